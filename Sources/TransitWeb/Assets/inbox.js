// What others did that concerns the user: a button with a count, and the list behind it.
import { ask } from "./api.js";
import { button, element, handle } from "./board.js";
import { openDialog } from "./dialogs.js";
import { complain, go, when } from "./state.js";

/** @typedef {{id: string, kind: string, task: import("./board.js").Relative, actor: string, date: string, text: string}} InboxItem */

/** @type {Record<string, string>} */
const inboxVerbs = { mention: "mentioned you", comment: "commented", question: "asks", unblocked: "unblocked it" };

const inbox = { items: /** @type {InboxItem[]} */ ([]), ids: /** @type {string[]} */ ([]), isResting: false, isDue: false, readings: 0 };
const inboxList = element("div", "");

export const inboxButton = button("inbox", "Inbox", openInbox);

/** @param {string[]} read The items to clear first. */
async function loadInbox(read) {
  const reading = ++inbox.readings;
  const answer = await ask("inbox", { read });
  if (reading !== inbox.readings) return;
  Object.assign(inbox, answer);
  inboxButton.replaceChildren("Inbox", ...(inbox.ids.length > 0 ? [" ", element("span", "count", String(inbox.ids.length))] : []));
  inboxList.replaceChildren(inbox.items.length > 0 ? element("ul", "", ...inbox.items.map(drawInboxItem))
    : element("p", "faint", "Nothing new. You will hear here when someone assigns or mentions you, or changes a task of yours."));
}

/** Each person's inbox is worked out by itself, so on a busy board it is read less often than the cards. */
export async function refreshInbox() {
  inbox.isDue = true;
  if (inbox.isResting) return;
  inbox.isResting = true;
  for (let rest = 500; inbox.isDue; rest = Math.min(rest * 2, 15000)) {
    inbox.isDue = false;
    // The rest of the page reports what is wrong.
    await loadInbox([]).catch(() => {});
    await new Promise((resolve) => setTimeout(resolve, rest));
  }
  inbox.isResting = false;
}

/** @param {InboxItem} item */
function drawInboxItem({ id, kind, task, actor, date, text }) {
  const open = button("", "", () => {
    /** @type {HTMLDialogElement} */ (inboxList.closest("dialog")).close();
    loadInbox([id]).catch(complain);
    go({ task: task.displayId === null ? task.taskId : handle(task) });
  });
  open.append(element("strong", "", `${handle(task)} ${task.name}`), element("span", "faint", `${actor} ${inboxVerbs[kind] || ""} · ${when(date)}`), element("span", "", text));
  return element("li", "", open);
}

export function openInbox() {
  const clear = button("", "Mark all as read", () => loadInbox(inbox.ids).catch(complain));
  const dialog = openDialog("inbox", "Inbox", element("h2", "", "Inbox"), inboxList, element("div", "buttons", clear, button("", "Close", () => dialog.close())));
  loadInbox([]).catch(complain);
}
