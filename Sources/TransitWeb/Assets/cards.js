// The board and the list, and selecting among their cards and rows.
import { ask } from "./api.js";
import { button, categoryOf, drawBoard, drawTags, element, embedded, handle, isAbandoned, showColumn, statusTitle } from "./board.js";
import { addTask, pickers } from "./changes.js";
import { makeDraggable } from "./dragging.js";
import { queryBox } from "./querybox.js";
import { canWrite, forget, go, known, labelled, place, placeLink, redraw, refresh } from "./state.js";
import { openedTask } from "./taskpage.js";

/** @typedef {import("./board.js").Board} Board */
/** @typedef {import("./board.js").Claim} Claim */
/** @typedef {import("./board.js").Decorate} Decorate */
/** @typedef {import("./board.js").Task} Task */

export const content = element("div", "content");
export const selectionBar = labelled("Selected tasks", element("div", "selection"));
selectionBar.setAttribute("role", "toolbar");

export const items = () => /** @type {HTMLElement[]} */ (Array.from(content.querySelectorAll("[data-task]")));
const idOf = (/** @type {HTMLElement} */ item) => String(item.dataset.task);

/**
 * The tasks that a change is for: the open one, or else the selected ones, unless it starts from another.
 * @param {HTMLElement?} item
 */
export function targetsOf(item) {
  const open = openedTask();
  if (open) return [open];
  const ids = item && !known.selection.has(idOf(item)) ? [idOf(item)] : items().map(idOf).filter((id) => known.selection.has(id));
  return Array.from(new Set(ids)).flatMap((id) => known.tasks.get(id) || []);
}

/**
 * A task that is out of sight drops out of the selection, so that no change reaches it.
 * @param {Iterable<string>} ids
 */
export function select(ids) {
  const shown = new Set(items().map(idOf));
  known.selection = new Set(Array.from(ids).filter((id) => canWrite && shown.has(id)));
  for (const item of items()) {
    item.classList.toggle("selected", known.selection.has(idOf(item)));
    item.setAttribute("aria-description", known.selection.has(idOf(item)) ? "selected" : "");
  }
  redraw(selectionBar, known.selection.size, () => (known.selection.size === 0 ? [] : [
    element("strong", "", `${known.selection.size} selected`),
    ...Object.entries(pickers).map(([name, pick]) => labelled(name, button("", name, () => pick(targetsOf(null))))),
    labelled("Clear the selection", button("", "✕", () => select([]))),
  ]));
}

/** @param {HTMLElement} item */
export function toggleSelected(item) {
  const others = Array.from(known.selection).filter((id) => id !== idOf(item));
  select(known.selection.has(idOf(item)) ? others : [...others, idOf(item)]);
}

/**
 * Selects from the nearest selected item of the same column to this one.
 * @param {HTMLElement} item
 */
function selectRange(item) {
  const run = items().filter((other) => other.closest(".column") === item.closest(".column"));
  const start = run.findIndex((other) => known.selection.has(idOf(other)));
  const end = run.indexOf(item);
  const range = start < 0 ? [item] : run.slice(Math.min(start, end), Math.max(start, end) + 1);
  select([...known.selection, ...range.map(idOf)]);
}

/** Only one item is a stop for Tab. The arrow keys reach the others. */
let tabStop = "";

/** @type {Decorate} */
function activate(item, task) {
  const mark = element("span", "mark");
  known.tasks.set(task.taskId, task);
  item.dataset.task = task.taskId;
  item.dataset.key = task.taskId;
  item.tabIndex = -1;
  item.setAttribute("aria-label", `${handle(task)} ${task.name}, ${statusTitle(task.status)}`);
  mark.title = "Select";
  if (canWrite) item.prepend(mark);
  item.addEventListener("focus", () => {
    tabStop = task.taskId;
    for (const other of items()) other.tabIndex = other === item ? 0 : -1;
  });
  item.addEventListener("click", (event) => {
    if (event.shiftKey) selectRange(item);
    else if (event.ctrlKey || event.metaKey || event.target === mark) toggleSelected(item);
    else go({ task: task.displayId === null ? task.taskId : handle(task) });
  });
}

/**
 * Goes to the nearest item in a direction.
 * @param {HTMLElement?} from
 * @param {number} across
 * @param {number} down
 */
export function moveFocus(from, across, down) {
  const all = items();
  const columnOf = (/** @type {HTMLElement} */ item) => Number((item.closest(".column") || item).getAttribute("data-column"));
  if (!from) return void (all.find((item) => item.tabIndex === 0 && item.offsetParent) || all.find((item) => item.offsetParent) || content).focus();
  if (down !== 0) {
    const run = all.filter((item) => columnOf(item) === columnOf(from));
    return void (run[run.indexOf(from) + down] || from).focus();
  }
  const columns = all.map(columnOf).filter((column) => Math.sign(column - columnOf(from)) === across);
  if (columns.length === 0) return undefined;
  const column = across > 0 ? Math.min(...columns) : Math.max(...columns);
  const height = from.getBoundingClientRect().top;
  showColumn(content, column);
  const distance = (/** @type {HTMLElement} */ item) => Math.abs(item.getBoundingClientRect().top - height);
  return void all.filter((item) => columnOf(item) === column).sort((a, b) => distance(a) - distance(b))[0].focus();
}

/** @param {string} title @param {string} text @param {[string, () => unknown] | false} action */
export function emptyState(title, text, action) {
  return element("div", "nothing", element("h2", "", title), element("p", "faint", text), action && button("primary", action[0], action[1]));
}

function noTasks() {
  if (place.q) return emptyState("No task matches", "Try fewer terms, or look among ended tasks in the list.", ["Clear the query", () => go({ q: "" })]);
  return emptyState("Nothing to do yet", "Tasks that you, your team or your agents add show up here.", canWrite && ["New task", () => addTask()]);
}

/** Asks for more as the end of what is shown comes into sight. */
const endWatcher = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && showMore(), { root: content });

function showMore() {
  endWatcher.disconnect();
  known.limit *= 2;
  refresh();
}

/** @param {string} name @param {object} more @param {(data: any) => (Node | false)[]} draw */
async function loadTasks(name, more, draw) {
  const input = Object.assign({ query: place.q, group: place.group, limit: known.limit }, more);
  const data = await ask(name, input).catch((error) => {
    if (!error.message.includes("query")) throw error;
    return { problem: error.message };
  });
  return () => {
    queryBox.show(data.problem || "");
    // While a query is half typed, the last answer stays.
    if (data.problem) return;
    // Drawing adds to the tasks, and a move changes them ahead of the server.
    const answer = JSON.stringify(data);
    lastAnswer = () => {
      // The plan is read at another moment, and so may be of another workflow than these tasks.
      embedded.rules = data.rules;
      showTasks([name, place.q, place.group, answer], () => draw(JSON.parse(answer)));
    };
    lastAnswer();
  };
}

let lastAnswer = () => {};

/** Takes back what was shown ahead of a write that never arrived. */
export function drawLastAnswer() {
  forget(content);
  lastAnswer();
}

/** @param {unknown} data @param {() => (Node | false)[]} draw */
function showTasks(data, draw) {
  const focused = items().find((item) => item === document.activeElement);
  const run = items().filter((item) => focused && item.parentElement === focused.parentElement);
  const at = focused ? run.indexOf(focused) : 0;
  redraw(content, data, () => {
    known.tasks.clear();
    endWatcher.disconnect();
    return draw();
  });
  const drawn = new Map(items().map((item) => [idOf(item), item]));
  // When the focused task leaves the view, the focus goes to its neighbour, so that triage can go on.
  const heir = [...run.slice(at), ...run.slice(0, at).reverse()].map((item) => drawn.get(idOf(item))).find(Boolean);
  if (heir && document.activeElement === document.body) heir.focus();
  const stop = drawn.get(tabStop) || items()[0];
  if (stop) stop.tabIndex = 0;
  select(known.selection);
}

export function loadBoard() {
  return loadTasks("board", {}, (/** @type {Board & {claims: Record<string, Claim>, laneCount: number?}} */ board) => {
    if (board.columns.every((column) => column.count === 0)) return [noTasks()];
    for (const column of [board, ...(board.lanes || [])].flatMap((part) => part.columns)) {
      for (const task of column.tasks) task.claim = board.claims[task.taskId];
    }
    const drawn = drawBoard(board, new Set(), (card, task) => {
      activate(card, task);
      if (canWrite) makeDraggable(card);
    });
    drawn.querySelectorAll(".columns h2").forEach((heading, index) => {
      const column = embedded.rules.columns[index];
      if (canWrite) heading.append(labelled(`Add a task to ${column.name}`, button("plus", "+", () => addTask({ status: column.statuses[0] }))));
    });
    for (const more of Array.from(drawn.querySelectorAll(".more"))) {
      more.replaceChildren(button("link", `Show ${String(more.textContent).replace("… and ", "")}`, showMore));
      if (!board.lanes) endWatcher.observe(more);
    }
    const older = drawn.querySelector(".older");
    if (older) older.replaceChildren(placeLink({ view: "list", q: "is:ended", sort: "updated" }, `${board.olderCount} ended more than 48 hours ago`));
    const hasMoreLanes = Boolean(board.lanes) && Number(board.laneCount) > (board.lanes || []).length;
    return [drawn, hasMoreLanes && button("link", "Show more lanes", showMore)];
  });
}

/** @param {Task} task */
function drawRow(task) {
  const project = known.plan.projects.find((each) => each.projectId === task.projectId);
  const status = element("span", "status", statusTitle(task.status));
  const row = element("article", isAbandoned(task) ? "row abandoned" : "row", element("span", "handle faint", handle(task)), status,
    element("span", "name", task.name), drawTags(task), element("span", "project faint", task.projectName));
  status.dataset.category = categoryOf(task.status);
  if (project) row.style.setProperty("--project", project.color);
  activate(row, task);
  return row;
}

export function loadList() {
  /** @typedef {{groups: {title: string?, count: number, tasks: Task[]}[], total: number, hasMore: boolean, claims: Record<string, Claim>}} List */
  return loadTasks("list", { sort: place.sort, all: place.all !== "", limit: known.limit * 3 }, (/** @type {List} */ list) => {
    if (list.total === 0) return [noTasks()];
    const groups = list.groups.map((group) => element("section", "",
      element("h2", "", ["status", "type", "priority"].includes(place.group) ? statusTitle(String(group.title)) : group.title || "Tasks", element("span", "faint", String(group.count))),
      ...group.tasks.map((task) => drawRow(Object.assign(task, { claim: list.claims[task.taskId] })))));
    const more = list.hasMore && element("div", "more", button("link", "Show more", showMore));
    if (more) endWatcher.observe(more);
    return [element("main", "list", ...groups, more)];
  });
}
