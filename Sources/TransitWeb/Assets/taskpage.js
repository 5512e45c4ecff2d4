// A task's page, which lies over the view that it was opened from.
import { ask } from "./api.js";
import { attach, takeFiles } from "./attachments.js";
import { button, describeProof, element, embedded, handle } from "./board.js";
import { items } from "./cards.js";
import { drawCommentBox, drawComments } from "./comments.js";
import { openDialog } from "./dialogs.js";
import { canWrite, go, known, labelled, place, redraw, when } from "./state.js";
import { mainParts, sideParts } from "./taskfields.js";

/** @typedef {import("./taskfields.js").Part} Part */
/** @typedef {import("./board.js").Task} Task */

/** @typedef {{commit: string, author: string, date: string, subject: string, changes: string[]?}} HistoryEntry */

/** @type {{dialog: HTMLDialogElement, id: string, show: (task: Task) => void, task?: Task} | undefined} */
let taskPage;

export const openedTask = () => taskPage && taskPage.task;

/** @param {HistoryEntry[]} entries */
function drawHistory(entries) {
  const list = (/** @type {string} */ title, /** @type {HistoryEntry[]} */ some) => (some.length === 0 ? [] : [
    element("h3", "", title),
    element("ul", "history", ...some.map((entry) => element("li", "", !embedded.guest && element("code", "faint", entry.commit.slice(0, 7)),
      element("span", "", entry.changes ? entry.changes.join("; ") : entry.subject), element("span", "faint", `${entry.author} · ${when(entry.date)}`)))),
  ]);
  return [...list("Commits that mention it", entries.filter((entry) => !entry.changes)), ...list("History", entries.filter((entry) => entry.changes))];
}

/**
 * @param {string} id The task's id, or nothing for a page that only says why there is no task.
 * @param {string} problem
 */
function openTaskPage(id, problem) {
  const region = () => element("div", "region");
  const [crumbs, proof, comments, history] = [region(), region(), region(), region()];
  const hosts = [...mainParts, ...sideParts].map((part) => ({ part, host: region() }));
  const regionsOf = (/** @type {Part[]} */ parts) => hosts.filter(({ part }) => parts.includes(part)).map(({ host }) => host);
  const close = labelled("Close", button("plus", "✕", () => dialog.close()));
  const body = id === "" ? element("p", "alert", problem) : element("div", "sheet",
    element("div", "story", ...regionsOf(mainParts), proof), labelled("Fields", element("aside", "", ...regionsOf(sideParts))),
    element("div", "talk", comments, canWrite && drawCommentBox(id), history));
  const dialog = openDialog("task", "Task", element("div", "bar", crumbs, close), body);
  if (canWrite && id !== "") takeFiles(dialog, (files) => attach(id, files));
  dialog.tabIndex = -1;
  dialog.focus();
  dialog.addEventListener("mousedown", (event) => event.target === dialog && event.clientX < dialog.getBoundingClientRect().left && dialog.close());
  dialog.addEventListener("close", () => {
    if (!taskPage || taskPage.dialog !== dialog) return;
    taskPage = undefined;
    if (place.task) go({ task: "" });
    const card = items().find((item) => item.dataset.task === id);
    if (card) card.focus({ preventScroll: true });
  });

  let isReadingHistory = false;
  let historyOf = "";
  function show(/** @type {Task} */ task) {
    const project = known.plan.projects.find((each) => each.projectId === task.projectId);
    if (project) dialog.style.setProperty("--project", project.color);
    dialog.setAttribute("aria-label", `${handle(task)} ${task.name}`);
    redraw(crumbs, [task.projectName, task.displayId], () => [element("span", "project faint", task.projectName), " / ", element("strong", "", handle(task))]);
    for (const { part, host } of hosts) redraw(host, [part.data(task)], () => part.draw(task));
    dialog.classList.toggle("waiting", Boolean(task.waiting));
    redraw(proof, [task.verified, task.verification], () => (task.verification ? [element("h3", "", "Verification"), element("p", `proof ${task.verified}`, describeProof(task))] : []));
    redraw(comments, task.comments, () => drawComments(task));
    // The control that had the focus may be gone.
    if (document.activeElement === document.body) dialog.focus({ preventScroll: true });
    historyOf = task.taskId;
    readHistory();
  }

  /** History can take a while, so the rest of the page does not wait for it. */
  async function readHistory() {
    if (isReadingHistory) return;
    isReadingHistory = true;
    while (historyOf && dialog.open) {
      const task = historyOf;
      historyOf = "";
      const entries = await ask("history", { task }).catch(() => null);
      if (entries) redraw(history, entries, () => drawHistory(entries));
    }
    isReadingHistory = false;
  }
  return { dialog, id, show };
}

/** @param {Promise<unknown>} plan The reading of the projects and milestones, which the page offers as choices. */
export async function loadTaskPage(plan) {
  const wanted = place.task;
  const found = wanted ? await ask("task", { task: wanted }).catch((error) => ({ taskId: "", problem: error })) : null;
  await plan;
  return () => {
    const old = taskPage;
    // A page that is open stays as it is while the server cannot be asked.
    if (wanted !== place.task || (old && found && found.problem && found.problem.code !== "TASK_NOT_FOUND")) return;
    if (old && (!found || old.id !== found.taskId)) {
      taskPage = undefined;
      old.dialog.close();
    }
    if (!found) return;
    taskPage = taskPage || openTaskPage(found.taskId, found.problem ? found.problem.message : "");
    if (!found.taskId) return;
    taskPage.task = found;
    taskPage.show(found);
  };
}
