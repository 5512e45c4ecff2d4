// What keys do, and the palette that lists it all.
import { ask } from "./api.js";
import { button, element, embedded, handle } from "./board.js";
import { items, moveFocus, select, targetsOf, toggleSelected } from "./cards.js";
import { addMilestone, addProject, addSprint, addTask, pickers, searchTasks, undo } from "./changes.js";
import { choose, fitting, openDialog } from "./dialogs.js";
import { nudge } from "./dragging.js";
import { openInbox } from "./inbox.js";
import { chooseView, queryBox } from "./querybox.js";
import { canWrite, complain, go, known, place, viewNames } from "./state.js";
import { openedTask } from "./taskpage.js";

/** @typedef {import("./board.js").Task} Task */

/** @typedef {{label: string, keys: string[], writes?: boolean, onTasks?: boolean, onPage?: boolean,
 *   run: (item: HTMLElement?) => unknown}} Command */

export const groupings = () =>
  ["milestone", "assignee", "parent", "project", "priority", "type", "sprint", ...embedded.rules.ownFields.map((field) => field.name)];

export const syncNow = () => ask("sync").catch(complain);

export function signOut() {
  if (confirm("Sign out? To come back, you will need a new invitation.")) ask("sign-out").then(() => location.reload(), complain);
}

export function switchTheme() {
  const root = document.documentElement;
  root.dataset.theme = getComputedStyle(root).colorScheme === "dark" ? "light" : "dark";
  try {
    localStorage.setItem("theme", root.dataset.theme);
  } catch (error) {
    // The choice then lasts for as long as the page.
  }
}

/** @type {Record<string, string>} */
const pickerKeys = { Status: "m", Priority: "P", Assignee: "A", Label: "L", Milestone: "M", Sprint: "S" };

/** @param {string} label @param {string[]} keys @param {number} across @param {number} down @returns {Command} */
const nudging = (label, keys, across, down) => ({ label, keys, writes: true, onTasks: true, run: (item) => item && nudge(item, across, down) });

/** @type {Command[]} */
const commands = [
  ...Object.entries(pickers).map(([name, pick]) => (
    { label: `Set ${name.toLowerCase()}`, keys: [pickerKeys[name]], writes: true, onTasks: true, onPage: true,
      run: (/** @type {HTMLElement?} */ item) => pick(targetsOf(item)) })),
  nudging("Move left", ["Shift+←", "<"], -1, 0), nudging("Move right", ["Shift+→", ">"], 1, 0),
  nudging("Move up", ["Shift+↑", "K"], 0, -1), nudging("Move down", ["Shift+↓", "J"], 0, 1),
  { label: "Select or deselect", keys: ["Space", "x"], writes: true, onTasks: true, run: (item) => item && toggleSelected(item) },
  { label: "New task", keys: ["a", "c"], writes: true, run: () => addTask() },
  { label: "Filter with a query", keys: ["/"], run: queryBox.focus },
  { label: "Saved views", keys: ["v"], run: chooseView },
  { label: "Undo your last change", keys: ["u", "Ctrl+Z"], writes: true, run: () => undo(), onPage: true },
  { label: "Select all that is shown", keys: ["Ctrl+A"], writes: true, run: () => select(items().map((item) => String(item.dataset.task))) },
  ...viewNames.map((view, index) => ({ label: `Go to ${view}`, keys: [String(index + 1)], run: () => go({ view, task: "" }) })),
  { label: "Next lanes or groups", keys: ["w"], run: () => go({ group: groupings()[groupings().indexOf(place.group) + 1] || "" }) },
  { label: "New milestone", keys: [], writes: true, run: addMilestone },
  { label: "New sprint", keys: [], writes: true, run: addSprint },
  { label: "New project", keys: [], writes: true, run: addProject },
  { label: "Open your inbox", keys: ["i"], run: openInbox },
  embedded.guest ? { label: "Sign out", keys: [], run: signOut } : { label: "Sync now", keys: ["s"], writes: true, run: syncNow },
  { label: "Switch light and dark", keys: [], run: switchTheme },
  { label: "Show the keys", keys: ["?"], run: showKeys },
];

const focusedItem = () => items().find((item) => item === document.activeElement) || null;

/** @param {HTMLElement?} item */
function commandsFor(item) {
  const applies = (/** @type {Command} */ command) => !command.onTasks || (targetsOf(item).length > 0 && (command.onPage || !openedTask()));
  return commands.filter((command) => (canWrite || !command.writes) && applies(command));
}

export function openPalette() {
  const item = focusedItem();
  const choices = commandsFor(item).map((command) => ({ label: command.label, note: command.keys[0], run: () => command.run(item) }));
  const open = (/** @type {Task} */ task) => go({ task: task.displayId === null ? task.taskId : handle(task) });
  choose("Type a command, or find a task", async (typed) => [...fitting(choices, typed), ...(typed.trim() ? await searchTasks(typed, open) : [])]);
}

function showKeys() {
  const fixed = [["Command palette", "Ctrl+K"], ["Go from card to card", "Arrows", "h j k l"], ["Open the task", "Enter"], ["Close, or clear the selection", "Esc"]];
  const usable = commands.filter((command) => command.keys.length > 0 && (canWrite || !command.writes));
  const rows = [...fixed, ...usable.map((command) => [command.label, ...command.keys])].map(([label, ...keys]) =>
    element("li", "", element("span", "", label), ...keys.map((key) => element("kbd", "", key))));
  const close = button("", "Close", () => dialog.close());
  const dialog = openDialog("keys", "Keys", element("h2", "", "Keys"), element("ul", "", ...rows), element("div", "buttons", close));
  dialog.scrollTop = 0;
}

/**
 * A key as the commands name it.
 * @param {KeyboardEvent} event
 */
function keyName(event) {
  /** @type {Record<string, string>} */
  const arrows = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓" };
  if (event.ctrlKey || event.metaKey) return `Ctrl+${event.shiftKey ? "Shift+" : ""}${event.key.toUpperCase()}`;
  if (arrows[event.key]) return (event.shiftKey ? "Shift+" : "") + arrows[event.key];
  return event.key === " " ? "Space" : event.key;
}

/** @type {Record<string, number[]>} */
const focusSteps = { "←": [-1, 0], h: [-1, 0], "→": [1, 0], l: [1, 0], "↑": [0, -1], k: [0, -1], "↓": [0, 1], j: [0, 1] };

/** @param {KeyboardEvent} event */
export function press(event) {
  const key = keyName(event);
  const item = focusedItem();
  const target = /** @type {Element} */ (event.target);
  if (event.defaultPrevented || event.altKey || document.querySelector("dialog[open]:not(.task)")) return;
  if (key === "Ctrl+K") {
    event.preventDefault();
    return openPalette();
  }
  const isForControl = target.closest("input, textarea, select") || (target.closest("button, a") && ["Space", "Enter"].includes(key));
  if (isForControl) return;
  const command = commandsFor(item).find((each) => each.keys.includes(key));
  if (document.querySelector("dialog.task[open]") && !(command && command.onPage)) return;
  if (command) command.run(item);
  else if (focusSteps[key]) moveFocus(item, focusSteps[key][0], focusSteps[key][1]);
  else if (key === "Enter" && item) item.click();
  else if (key === "Escape" && known.selection.size > 0) select([]);
  else return;
  event.preventDefault();
}
