// Moving cards, by mouse, touch or keys. A card is shown in its new place at once, before the server has been told.
import { intent } from "./api.js";
import { element, embedded, handle, isEnded, isHandoff, showColumn } from "./board.js";
import { content, drawLastAnswer, targetsOf } from "./cards.js";
import { reportedWrite } from "./changes.js";
import { complain, forget, holdRefreshes, known, place, toast } from "./state.js";

/** @typedef {{column: HTMLElement, beside?: HTMLElement, isAfter?: boolean}} Landing */

const statusOf = (/** @type {HTMLElement} */ card) => (known.tasks.get(String(card.dataset.task)) || { status: "" }).status;
const cardsIn = (/** @type {Element} */ column) => /** @type {HTMLElement[]} */ (Array.from(column.querySelectorAll(".card")));

/**
 * The cards of a column that one could be put among. Handoffs stay first, and ended tasks keep the order that they ended in.
 * @param {Element} column
 * @param {HTMLElement} card
 */
function peersIn(column, card) {
  const statuses = embedded.rules.columns[Number(column.getAttribute("data-column"))].statuses;
  const status = statuses.includes(statusOf(card)) ? statusOf(card) : statuses[0];
  return cardsIn(column).filter((each) => !isEnded(status) && !isEnded(statusOf(each)) && isHandoff(statusOf(each)) === isHandoff(status));
}

const laneOf = (/** @type {Element} */ node) => node.closest(".lane");

/**
 * @param {HTMLElement} card The one in hand. Any others that are selected with it go too.
 * @param {Landing} landing
 */
function drop(card, { column, beside, isAfter }) {
  const tasks = targetsOf(card);
  const index = Number(column.dataset.column);
  const statuses = embedded.rules.columns[index].statuses;
  const lane = laneOf(column);
  const input = {
    tasks: tasks.map((task) => task.taskId), ifStatuses: tasks.map((task) => task.status), column: statuses[0],
    [isAfter ? "after" : "before"]: beside && beside.dataset.task,
    ...(lane && lane !== laneOf(card) ? { laneField: place.group, laneValue: lane.getAttribute("data-lane") } : {}),
    fields: ["taskId"],
  };
  const changesColumn = tasks.some((task) => !statuses.includes(task.status));
  const cards = cardsIn(content).filter((each) => tasks.some((task) => task.taskId === each.dataset.task));
  const marker = element("div", "");
  const neighbour = beside || cardsIn(column).find((each) => isHandoff(statuses[0]) || !isHandoff(statusOf(each)));
  if (neighbour) neighbour.insertAdjacentElement(isAfter ? "afterend" : "beforebegin", marker);
  else column.append(marker);
  marker.replaceWith(...cards);
  for (const task of tasks) if (!statuses.includes(task.status)) task.status = statuses[0];
  card.focus();
  // What is on the screen is no longer what was last read, so the next reading must be drawn even if it is the same.
  forget(content);
  const name = tasks.length === 1 ? handle(tasks[0]) : `${tasks.length} tasks`;
  reportedWrite(changesColumn ? `Moved ${name} to ${statuses[0]}.` : `Moved ${name}.`, () => intent("place-tasks", input)).catch((error) => {
    complain(error);
    if (error.code === "UNREACHABLE") drawLastAnswer();
  });
}

/**
 * Moves a card by one column or one place.
 * @param {HTMLElement} card
 * @param {number} across
 * @param {number} down
 */
export function nudge(card, across, down) {
  const from = /** @type {HTMLElement} */ (card.closest(".column"));
  if (!from) return;
  if (across !== 0) {
    const column = /** @type {HTMLElement?} */ (across < 0 ? from.previousElementSibling : from.nextElementSibling);
    if (!column) return;
    showColumn(content, Number(column.dataset.column));
    drop(card, { column });
    return;
  }
  const moving = targetsOf(card).map((task) => task.taskId);
  const others = cardsIn(from).filter((each) => each === card || !moving.includes(String(each.dataset.task)));
  const beside = others[others.indexOf(card) + down];
  if (!beside) return;
  if (peersIn(from, card).includes(beside)) drop(card, { column: from, beside, isAfter: down > 0 });
  else toast("Handoffs stay first, and ended tasks in the order that they ended in.", { isWarning: true });
}

/**
 * Where a card would land; nothing if that is where it is.
 * @param {HTMLElement} card
 * @param {number} x
 * @param {number} y
 * @returns {Landing?}
 */
function landingAt(card, x, y) {
  const under = document.elementFromPoint(x, y);
  const target = under && under.closest("[data-column]");
  if (!under || !target) return null;
  // On a phone, the other columns are their tabs.
  const selector = `.column[data-column="${target.getAttribute("data-column")}"]`;
  const column = /** @type {HTMLElement} */ (target.matches(".column") ? target : (laneOf(card) || content).querySelector(selector));
  const isOwn = column.contains(card);
  const cards = peersIn(column, card).filter((each) => !each.classList.contains("lifted"));
  const last = cards[cards.length - 1];
  // The empty part of another column asks for no place in its order.
  if (target !== column || !last || (!isOwn && y > last.getBoundingClientRect().bottom + 40)) return isOwn ? null : { column };
  const next = cards.find((each) => y < each.getBoundingClientRect().top + each.offsetHeight / 2);
  const all = peersIn(column, card);
  if (isOwn && all[all.indexOf(card) + 1] === next && known.selection.size < 2) return null;
  return { column, beside: next || last, isAfter: !next };
}

/** @param {Landing?} landing */
function showLanding(landing) {
  for (const old of Array.from(content.querySelectorAll(".receiving, .before, .after"))) old.classList.remove("receiving", "before", "after");
  if (!landing) return;
  landing.column.classList.add("receiving");
  if (landing.beside) landing.beside.classList.add(landing.isAfter ? "after" : "before");
}

/**
 * A finger must rest on a card for a moment, since otherwise it scrolls.
 * @param {HTMLElement} card
 */
export function makeDraggable(card) {
  /** @type {HTMLElement?} */
  let ghost = null;
  card.addEventListener("touchmove", (event) => ghost && event.preventDefault(), { passive: false });
  card.addEventListener("contextmenu", (event) => ghost && event.preventDefault());
  card.addEventListener("pointerdown", (down) => {
    if (down.button !== 0 || !down.isPrimary) return;
    const isTouch = down.pointerType === "touch";
    const listening = new AbortController();
    const box = card.getBoundingClientRect();
    const release = holdRefreshes();
    const resting = isTouch ? setTimeout(lift, 280) : 0;
    let point = down;

    function lift() {
      ghost = /** @type {HTMLElement} */ (card.cloneNode(true));
      ghost.className = "card ghost";
      ghost.style.width = `${box.width}px`;
      ghost.setAttribute("aria-hidden", "true");
      ghost.dataset.count = String(targetsOf(card).length);
      document.body.append(ghost);
      const moving = targetsOf(card).map((task) => task.taskId);
      for (const each of cardsIn(content)) each.classList.toggle("lifted", moving.includes(String(each.dataset.task)));
      follow();
    }

    /** Runs on every frame, so that the board scrolls while the pointer rests near its edge. */
    function follow() {
      if (!ghost) return;
      const edges = content.getBoundingClientRect();
      const push = (/** @type {number} */ at, /** @type {number} */ low, /** @type {number} */ high) =>
        (Math.max(0, at - (high - 50)) - Math.max(0, low + 50 - at)) / 4;
      content.scrollBy(push(point.clientX, edges.left, edges.right), push(point.clientY, edges.top, edges.bottom));
      ghost.style.translate = `${box.left + point.clientX - down.clientX}px ${box.top + point.clientY - down.clientY}px`;
      showLanding(landingAt(card, point.clientX, point.clientY));
      requestAnimationFrame(follow);
    }

    function end(/** @type {Landing?} */ landing) {
      listening.abort();
      clearTimeout(resting);
      if (ghost) {
        ghost.remove();
        ghost = null;
        showLanding(null);
        for (const each of cardsIn(content)) each.classList.remove("lifted");
        // The click that ends a drag opens nothing.
        const swallow = (/** @type {Event} */ event) => event.stopPropagation();
        addEventListener("click", swallow, true);
        setTimeout(() => removeEventListener("click", swallow, true));
        if (landing) drop(card, landing);
      }
      setTimeout(release);
    }

    const options = { signal: listening.signal };
    addEventListener("pointermove", (event) => {
      point = event;
      const isFar = Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > 6;
      if (ghost || !isFar) return;
      if (isTouch) end(null);
      else lift();
    }, options);
    addEventListener("pointerup", (event) => end(ghost && landingAt(card, event.clientX, event.clientY)), options);
    addEventListener("pointercancel", () => end(null), options);
    addEventListener("keydown", (event) => event.key === "Escape" && end(null), options);
  });
}
