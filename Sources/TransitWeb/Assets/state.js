// What the page knows, the part of that which lives in the URL, and redrawing without disturbing the user.
import { button, element, embedded } from "./board.js";

/** @typedef {import("./markdown.js").MarkdownNode} MarkdownNode */
/** @typedef {import("./board.js").Progress} Progress */
/** @typedef {import("./board.js").Task} Task */

/**
 * @typedef {{view: string, q: string, group: string, sort: string, all: string, task: string}} Place
 * @typedef {{projectId: string, name: string, description: string, color: string, gitRepo: string?, archived: boolean,
 *   activeTaskCount: number}} WholeProject
 * @typedef {{milestoneId: string, name: string, status: string, projectId: string, projectName: string?, description: string?,
 *   descriptionTree?: MarkdownNode?, dueDate: string?, progress: Progress, estimate: number?,
 *   burnUp?: (Progress & {date: string})[]}} Milestone
 * @typedef {{tasks: number, estimate: number}} Tally
 * @typedef {{sprintId: string, name: string, startDate: string, endDate: string, status: string, current: boolean, committed: Tally,
 *   added: Tally, done: Tally, carriedOver: Tally, burnDown: (Tally & {date: string})[]}} Sprint
 * @typedef {{projects: WholeProject[], milestones: Milestone[], sprints: Sprint[], velocity?: (Tally & {sprints: number})?,
 *   views: {name: string, query: string}[], today: string}} Plan
 */

export const canWrite = !embedded.readOnly;

export const viewNames = ["board", "list", "milestones", "projects", "sprints"];

export const known = {
  /** @type {Plan} */
  plan: { projects: [], milestones: [], sprints: [], views: [], today: "" },
  /**
   * The tasks that are on the screen, by id.
   * @type {Map<string, Task>}
   */
  tasks: new Map(),
  /** @type {Set<string>} */
  selection: new Set(),
  /** How many cards of each column, or rows of the list, to ask for. */
  limit: 30,
  actor: "",
};

/** @type {Place} */
export const place = { view: "board", q: "", group: "", sort: "", all: "", task: "" };

export function readPlace() {
  const parameters = new URLSearchParams(location.search);
  for (const key of /** @type {(keyof Place)[]} */ (Object.keys(place))) place[key] = parameters.get(key) || "";
  if (!viewNames.includes(place.view)) place.view = "board";
}

/** @param {Partial<Place>} change */
function addressOf(change) {
  const given = Object.entries(Object.assign({}, place, change)).filter(([key, value]) => value && !(key === "view" && value === "board"));
  return given.length > 0 ? `/?${new URLSearchParams(given)}` : "/";
}

/**
 * @param {Partial<Place>} change
 * @param {boolean} replaces Whether Back should pass over the place that is left.
 */
export function go(change, replaces = false) {
  if (replaces) history.replaceState(null, "", addressOf(change));
  else history.pushState(null, "", addressOf(change));
  if (change.view !== undefined || change.q !== undefined) known.limit = 30;
  readPlace();
  return refresh();
}

/**
 * Each reads what it shows, and gives back the step that draws it.
 * @type {(() => Promise<() => void>)[]}
 */
const refreshers = [];
const refreshing = { isRunning: false, isDue: false, holds: 0, epoch: 0 };

export const onRefresh = (/** @type {() => Promise<() => void>} */ refresher) => refreshers.push(refresher);

/** Reads everything again. Requests that pile up become one, and an answer from before a hold is thrown away. */
export async function refresh() {
  refreshing.isDue = true;
  if (refreshing.isRunning) return;
  refreshing.isRunning = true;
  while (refreshing.isDue && refreshing.holds === 0) {
    refreshing.isDue = false;
    const epoch = refreshing.epoch;
    await Promise.all(refreshers.map((refresher) => refresher().then((draw) => {
      if (epoch === refreshing.epoch) draw();
      else refreshing.isDue = true;
    }).catch((error) => error.code !== "UNREACHABLE" && complain(error))));
  }
  refreshing.isRunning = false;
}

/** Keeps the page as it is until the returned function is called. */
export function holdRefreshes() {
  refreshing.holds += 1;
  refreshing.epoch += 1;
  return () => {
    refreshing.holds -= 1;
    if (refreshing.isDue) refresh();
  };
}

let lastWrite = Promise.resolve();

/**
 * Runs writes one after another. What the page shows ahead of them stays until they are done.
 * @template Result
 * @param {() => Promise<Result>} write
 */
export function whileWriting(write) {
  const release = holdRefreshes();
  const result = lastWrite.then(write).finally(() => {
    refreshing.isDue = true;
    release();
  });
  lastWrite = result.then(() => {}, () => {});
  return result;
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Draws into an element, unless its data is as before or something in it is being edited. The focus stays on its control.
 * @param {Element} host
 * @param {unknown} data
 * @param {() => (Node | string | null | undefined | false)[]} draw
 */
export function redraw(host, data, draw) {
  const mark = JSON.stringify(data);
  if (drawnFrom.get(host) === mark || host.querySelector(".editing")) return;
  drawnFrom.set(host, mark);
  const focused = document.activeElement;
  const key = focused && host.contains(focused) ? focused.getAttribute("data-key") : null;
  host.replaceChildren(...Array.from(element("div", "", ...draw()).childNodes));
  const again = key && host.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (again instanceof HTMLElement) again.focus({ preventScroll: true });
}

/** Makes the next `redraw` of an element draw, whatever its data. */
export const forget = (/** @type {Element?} */ host) => host && drawnFrom.delete(host);

const toasts = element("div", "toasts");
toasts.setAttribute("role", "status");

/** @param {string} text @param {{isWarning?: boolean, action?: [string, () => void]}} options */
export function toast(text, { isWarning = false, action } = {}) {
  const note = element("div", isWarning ? "toast warning" : "toast", element("span", "", text));
  // Only the last change can be undone, so only its note may offer that.
  for (const old of Array.from(toasts.children)) {
    if (!old.classList.contains("warning") || old.textContent === note.textContent) old.remove();
  }
  if (action) note.append(button("link", action[0], action[1]));
  // An open dialog covers all else.
  (Array.from(document.querySelectorAll("dialog[open]")).pop() || document.body).append(toasts);
  toasts.append(note);
  setTimeout(() => note.remove(), isWarning ? 12000 : 6000);
}

export const complain = (/** @type {Error} */ error) => toast(error.message, { isWarning: true });

export const when = (/** @type {string} */ date) => new Date(date).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
export const queryValue = (/** @type {string} */ text) => (/^[\w.-]+$/.test(text) && text !== "me" ? text : `"${text.replace(/["\\]/g, "\\$&")}"`);

/**
 * Names a control for screen readers, and for finding it again after a redraw.
 * @template {HTMLElement} Control
 * @param {string} label
 * @param {Control} control
 */
export function labelled(label, control) {
  control.setAttribute("aria-label", label);
  control.dataset.key = label;
  return control;
}

/** @param {Partial<Place>} change @param {...(Node | string)} children */
export function placeLink(change, ...children) {
  const link = element("a", "", ...children);
  link.setAttribute("href", addressOf(change));
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(change);
  });
  return link;
}
