// The sprints, with their burn-downs.
import { ask, intent } from "./api.js";
import { button, element } from "./board.js";
import { content, emptyState } from "./cards.js";
import { addSprint, commit, openSprints } from "./changes.js";
import { choose, fitting } from "./dialogs.js";
import { editableText } from "./editing.js";
import { drawRecords, shape } from "./planning.js";
import { canWrite, known, place, placeLink, queryValue, redraw } from "./state.js";
import { property } from "./taskfields.js";

/** @typedef {import("./state.js").Plan} Plan */
/** @typedef {import("./state.js").Sprint} Sprint */
/** @typedef {import("./state.js").Tally} Tally */

/** @param {Tally} tally */
const tallyText = ({ tasks, estimate }) => `${tasks} ${tasks === 1 ? "task" : "tasks"}${estimate > 0 ? `, Σ${estimate}` : ""}`;

/**
 * What was left at the end of each day, beside an even pace. It goes by estimates, or without any, by tasks.
 * @param {Sprint} sprint
 */
function drawBurnDown(sprint) {
  const unit = sprint.committed.estimate + sprint.added.estimate > 0 ? "estimate" : "tasks";
  const planned = sprint.committed[unit];
  const left = sprint.burnDown.map((day) => day[unit]);
  const most = Math.max(planned, ...left);
  if (most === 0) return element("p", "faint", "It has no tasks yet. Give a task this sprint to see its burn-down.");
  const plot = { left: 30, right: 414, top: 8, bottom: 108 };
  const length = Math.round((Date.parse(sprint.endDate) - Date.parse(sprint.startDate)) / 86400000) + 1;
  const x = (/** @type {number} */ days) => plot.left + (days / Math.max(length, left.length)) * (plot.right - plot.left);
  const y = (/** @type {number} */ size) => plot.bottom - (size / most) * (plot.bottom - plot.top);
  const line = [planned, ...left].map((size, days) => `${x(days)},${y(size)}`).join(" ");
  const lastDay = left.length > length ? sprint.burnDown[left.length - 1].date : sprint.endDate;
  const label = `Burn-down from ${sprint.startDate} to ${lastDay}: ${left[left.length - 1]} left of ${planned} committed`;
  return element("figure", "", shape("svg", { viewBox: "0 0 420 128", role: "img", "aria-label": label },
    shape("line", { class: "axis", x1: plot.left, x2: plot.right, y1: plot.bottom, y2: plot.bottom }),
    shape("polygon", { class: "area", points: `${plot.left},${plot.bottom} ${line} ${x(left.length)},${plot.bottom}` }),
    shape("polyline", { class: "scope", points: `${x(0)},${y(planned)} ${x(length)},${y(0)}` }), shape("polyline", { class: "done", points: line }),
    shape("text", { x: plot.left - 6, y: plot.top + 4, "text-anchor": "end" }, String(most)),
    shape("text", { x: plot.left - 6, y: plot.bottom + 3, "text-anchor": "end" }, "0"),
    shape("text", { x: plot.left, y: 124 }, sprint.startDate), shape("text", { x: plot.right, y: 124, "text-anchor": "end" }, lastDay),
    shape("text", { x: (plot.left + plot.right) / 2, y: 124, "text-anchor": "middle" }, `┅ even pace  ━ ${unit} left`)));
}

/** @param {Sprint} sprint */
function closeSprint({ sprintId, name }) {
  const close = (/** @type {string?} */ carryTo) => commit(`Closed ${name}.`, () => intent("close-sprint", { sprintId, carryTo }));
  const others = openSprints().filter((other) => other.sprintId !== sprintId);
  const choices = [
    ...others.map((other) => ({ label: `Carry its active tasks to ${other.name}`, run: () => close(other.sprintId) })),
    { label: "Leave its active tasks in it", run: () => close(null) },
  ];
  choose(`Close ${name}`, (typed) => fitting(choices, typed));
}

/** @param {Sprint} sprint */
function drawSprint(sprint) {
  const sprintId = sprint.sprintId;
  const isOpen = sprint.status === "open";
  const read = async () => /** @type {Plan} */ (await ask("plan")).sprints.find((each) => each.sprintId === sprintId);
  const subject = { id: sprintId, intent: "update-sprint", naming: { sprintId }, read };
  const fact = (/** @type {string} */ label, /** @type {string} */ text) => property(label, element("div", "fixed", text));
  const day = (/** @type {"startDate" | "endDate"} */ key, /** @type {string} */ label) =>
    (isOpen ? property(label, editableText({ subject, key, label, value: sprint[key] }, "date")) : fact(label, sprint[key]));
  const query = `sprint:${queryValue(sprint.name)}`;
  return element("article", isOpen ? "card record sprint" : "card record sprint ended",
    element("div", "top", element("span", "faint", sprint.current ? "current" : sprint.status),
      element("span", "", placeLink({ view: "board", q: query }, "Board"), " · ", placeLink({ view: "list", q: query, all: "1" }, "List"),
        canWrite && isOpen && " · ", canWrite && isOpen && button("link", "Close", () => closeSprint(sprint)))),
    element("h3", "", editableText({ subject, key: "name", label: "Name", value: sprint.name }, "text")),
    day("startDate", "First day"), day("endDate", "Last day"),
    fact("Committed", tallyText(sprint.committed)), fact("Added", tallyText(sprint.added)), fact("Done", tallyText(sprint.done)),
    !isOpen && fact("Carried over", tallyText(sprint.carriedOver)), drawBurnDown(sprint));
}

export function drawSprints() {
  const { sprints, velocity } = known.plan;
  if (sprints.length === 0) {
    const text = "A sprint gathers the tasks of a few days or weeks, from any project, and shows what is left.";
    return redraw(content, place.view, () => [emptyState("No sprints yet", text, canWrite && ["New sprint", addSprint])]);
  }
  const ordered = [...openSprints(), ...sprints.filter((sprint) => sprint.status !== "open").reverse()];
  return drawRecords("Sprints", ["New sprint", addSprint], ordered, (each) => each.sprintId, drawSprint, velocity ? `Velocity: ${tallyText(velocity)}` : "");
}
