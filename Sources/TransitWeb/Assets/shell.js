// The frame around every view, and the start of the page.
import { ask, listen, troubles } from "./api.js";
import { button, element, embedded, statusTitle } from "./board.js";
import { content, emptyState, loadBoard, loadList, select, selectionBar } from "./cards.js";
import { addTask } from "./changes.js";
import { groupings, openPalette, press, signOut, switchTheme, syncNow } from "./commands.js";
import { dropDown } from "./dialogs.js";
import { drafts } from "./editing.js";
import { inboxButton, refreshInbox } from "./inbox.js";
import { drawMilestones, drawProjects } from "./planning.js";
import { chooseView, queryBox } from "./querybox.js";
import { drawSprints } from "./sprints.js";
import { canWrite, forget, go, known, labelled, onRefresh, place, placeLink, readPlace, redraw, refresh, toast, viewNames } from "./state.js";
import { loadTaskPage } from "./taskpage.js";

(() => {
  const navigation = labelled("Views", element("nav", ""));
  const options = element("div", "options-of-view");
  const standing = element("div", "standing");
  const banner = element("div", "banner");
  banner.setAttribute("role", "alert");

  /** @param {string} label @param {"group" | "sort" | "all"} key @param {string[][]} choices */
  function placeChoice(label, key, choices) {
    const control = dropDown(label, choices, place[key]);
    control.addEventListener("change", () => go({ [key]: control.value }));
    return control;
  }

  function drawFrame() {
    const isList = place.view === "list";
    const showsTasks = isList || place.view === "board";
    const noun = isList ? "Group" : "Lanes";
    const fields = isList ? ["status", "label", ...groupings()] : groupings();
    const orders = ["priority", "due", "updated", "created", "number", "estimate", ...embedded.rules.ownFields.map((field) => field.name)];
    document.title = `${place.task ? `${place.task} · ` : ""}${statusTitle(place.view)} · Transit`;
    redraw(navigation, place, () => viewNames.map((view) => {
      const link = placeLink({ view, task: "", group: view === "board" && !groupings().includes(place.group) ? "" : place.group }, statusTitle(view));
      link.dataset.key = view;
      if (view === place.view) link.setAttribute("aria-current", "page");
      return link;
    }));
    redraw(options, [place.view, place.group, place.sort, place.all, fields], () => [
      labelled("Saved views", button("", "Views", chooseView)),
      placeChoice(noun, "group", [["", isList ? "No groups" : "No lanes"], ...fields.map((field) => [field, `By ${field}`])]),
      isList && placeChoice("Order", "sort", [["", "Board order"], ...orders.map((order) => [order, `Sort by ${order}`])]),
      isList && placeChoice("Ended tasks", "all", [["", "Active"], ["1", "Ended too"]]),
    ]);
    tools.hidden = !showsTasks;
  }

  /** @param {any} status */
  function drawStanding(status) {
    const counts = [status.unpushed > 0 && `↑${status.unpushed}`, status.unmerged > 0 && `↓${status.unmerged}`].filter(Boolean).join(" ");
    const resting = !status.automatic ? "Sync off" : !status.published ? "Not pushed yet" : counts ? "" : "Synced";
    /** @type {Record<string, string>} */
    const words = { running: "Syncing…", failed: "Sync failed" };
    const text = !status.remote ? "No remote" : words[status.state] || `${resting} ${counts}`.trim();
    const sync = button("sync", text, () => {
      if (status.failure) toast(status.failure, { isWarning: true });
      if (canWrite) syncNow();
    });
    sync.dataset.state = text === "Synced" ? "synced" : status.state;
    sync.dataset.key = "sync";
    sync.title = status.failure || "Sync now";
    known.actor = status.actor || "";
    return [element("span", "faint branch", status.branch), sync];
  }

  /** The workflow and the projects are read with every view. Only the views of tasks can do without waiting for them. */
  let plan = Promise.resolve();
  onRefresh(async () => {
    const view = place.view;
    drawFrame();
    plan = ask("plan", { burnUps: view === "milestones", burnDowns: view === "sprints" }).then((answer) => {
      known.plan = answer;
      embedded.rules = answer.rules;
      drawFrame();
    });
    /** @type {Record<string, () => void>} */
    const pages = { projects: drawProjects, milestones: drawMilestones, sprints: drawSprints };
    const loading = view === "board" ? loadBoard() : view === "list" ? loadList() : Promise.resolve(pages[view]);
    const draw = await Promise.all([loading, plan]).then(([step]) => step, (error) => {
      if (error.code === "UNREACHABLE") throw error;
      return () => redraw(content, error.message, () => [emptyState("The tasks cannot be read", error.message, false)]);
    });
    return () => {
      if (view !== place.view) return;
      // An edit that is under way holds up a redraw, but not the leaving of its view.
      if (content.dataset.view !== view) {
        content.replaceChildren();
        forget(content);
      }
      content.dataset.view = view;
      draw();
      select(known.selection);
    };
  });
  onRefresh(() => loadTaskPage(plan.catch(() => {})));
  onRefresh(async () => {
    refreshInbox();
    const status = embedded.guest ? null : await ask("status").catch(() => null);
    return () => status && redraw(standing, status, () => drawStanding(status));
  });

  /** @param {string} name @param {any} data */
  function hear(name, data) {
    if (name === "notice") return toast(data.message, { isWarning: data.warning });
    const trouble = name === "lost" || name === "refused" ? troubles[name] : "";
    banner.textContent = trouble;
    // An open dialog covers all else.
    (document.querySelector("dialog.task[open]") || document.body).prepend(banner);
    return trouble ? undefined : refresh();
  }

  const tools = element("div", "tools", queryBox.element, options);
  const header = element("header", "", element("h1", "", "Transit"), navigation, standing, inboxButton,
    labelled("Command palette", button("", /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘K" : "Ctrl K", openPalette)), labelled("Switch light and dark", button("", "◐", switchTheme)),
    canWrite ? button("primary", "New task", () => addTask()) : element("span", "chip", "Read-only"));
  try {
    const theme = localStorage.getItem("theme");
    if (theme) document.documentElement.dataset.theme = theme;
  } catch (error) {
    // The system's theme applies.
  }
  if (embedded.guest) {
    known.actor = embedded.guest;
    standing.append(Object.assign(button("link who", embedded.guest, signOut), { title: "Sign out" }));
  }
  document.body.append(banner, header, tools, content, selectionBar);
  document.addEventListener("keydown", press);
  addEventListener("beforeunload", (event) => drafts.size > 0 && event.preventDefault());
  addEventListener("popstate", () => {
    readPlace();
    refresh();
  });
  readPlace();
  refresh();
  listen(hear);
})();
