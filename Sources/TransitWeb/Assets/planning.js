// The milestones with their burn-ups, and the projects.
import { ask, intent } from "./api.js";
import { button, drawProgress, element, embedded, statusTitle } from "./board.js";
import { content, emptyState } from "./cards.js";
import { addMilestone, addProject, commit } from "./changes.js";
import { editableChoice, editableText } from "./editing.js";
import { drawMarkdown } from "./markdown.js";
import { canWrite, known, place, placeLink, queryValue, redraw } from "./state.js";
import { property } from "./taskfields.js";

/** @typedef {import("./state.js").Milestone} Milestone */
/** @typedef {import("./state.js").Plan} Plan */
/** @typedef {import("./board.js").Progress} Progress */
/** @typedef {import("./state.js").WholeProject} WholeProject */

/** @param {string} tag @param {Record<string, string | number>} attributes @param {...(Node | string)} children */
export function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/**
 * The scope and the finished tasks, day by day.
 * @param {Milestone} milestone
 */
function drawBurnUp(milestone) {
  const points = milestone.burnUp || [];
  if (milestone.progress.total === 0 || points.length === 0) return element("p", "faint", "It has no tasks yet. Give a task this milestone to see its burn-up.");
  const plot = { left: 30, right: 414, top: 8, bottom: 108 };
  const most = Math.max(...points.map((point) => point.total));
  const first = points[0].date;
  const last = points[points.length - 1].date;
  const days = points.length === 1 ? [points[0], points[0]] : points;
  const x = (/** @type {number} */ index) => plot.left + (index / (days.length - 1)) * (plot.right - plot.left);
  const y = (/** @type {number} */ count) => plot.bottom - (count / most) * (plot.bottom - plot.top);
  const line = (/** @type {keyof Progress} */ key) => days.map((point, index) => `${x(index)},${y(point[key])}`).join(" ");
  const label = `Burn-up from ${first} to ${last}: ${milestone.progress.done} of ${milestone.progress.total} tasks done`;
  return element("figure", "", shape("svg", { viewBox: "0 0 420 128", role: "img", "aria-label": label },
    shape("line", { class: "axis", x1: plot.left, x2: plot.right, y1: plot.bottom, y2: plot.bottom }),
    shape("polygon", { class: "area", points: `${plot.left},${plot.bottom} ${line("done")} ${plot.right},${plot.bottom}` }),
    shape("polyline", { class: "scope", points: line("total") }), shape("polyline", { class: "done", points: line("done") }),
    shape("text", { x: plot.left - 6, y: plot.top + 4, "text-anchor": "end" }, String(most)),
    shape("text", { x: plot.left - 6, y: plot.bottom + 3, "text-anchor": "end" }, "0"),
    shape("text", { x: plot.left, y: 124 }, first), shape("text", { x: plot.right, y: 124, "text-anchor": "end" }, last),
    shape("text", { x: (plot.left + plot.right) / 2, y: 124, "text-anchor": "middle" }, "┅ scope  ━ done")));
}

/**
 * A page of records, each drawn again by itself, so that editing one holds up no other.
 * @template Item
 * @param {string} title @param {[string, () => unknown]} add
 * @param {Item[]} records @param {(record: Item) => string} idOf @param {(record: Item) => HTMLElement} draw
 */
export function drawRecords(title, add, records, idOf, draw, remark = "") {
  const ids = records.map(idOf);
  redraw(content, [title, ids, remark], () => [element("main", "records",
    element("div", "heading", element("h2", "", title, remark && element("span", "faint", remark)), canWrite && button("", add[0], add[1])),
    element("div", "grid", ...ids.map((id) => Object.assign(element("div", "region"), { id: `record-${id}` }))))]);
  for (const record of records) {
    const host = document.getElementById(`record-${idOf(record)}`);
    if (host) redraw(host, record, () => [draw(record)]);
  }
}

/** @param {Milestone} milestone */
function drawMilestone(milestone) {
  const milestoneId = milestone.milestoneId;
  const read = async () => /** @type {Plan} */ (await ask("plan")).milestones.find((each) => each.milestoneId === milestoneId);
  const subject = { id: milestoneId, intent: "update-milestone", naming: { milestoneId }, read };
  const field = (/** @type {"name" | "status" | "dueDate" | "description"} */ key, /** @type {string} */ label) => ({ subject, key, label, value: milestone[key] });
  const isLate = milestone.status === "open" && milestone.dueDate !== null && milestone.dueDate < known.plan.today;
  const project = known.plan.projects.find((each) => each.projectId === milestone.projectId);
  const query = `milestone:${queryValue(milestone.name)}${known.plan.projects.length > 1 ? ` project:${queryValue(milestone.projectName || "")}` : ""}`;
  const card = element("article", milestone.status === "open" ? "card record" : "card record ended",
    element("div", "top", element("span", "faint", milestone.projectName),
      element("span", "", placeLink({ view: "board", q: query }, "Board"), " · ", placeLink({ view: "list", q: query, all: "1" }, "List"))),
    element("h3", "", editableText(field("name", "Name"), "text")),
    editableText(field("description", "Description"), "multiline", milestone.description && drawMarkdown(milestone.description, milestone.descriptionTree)),
    property("Status", editableChoice(field("status", "Status"), ["open", "done", "abandoned"].map((word) => [word, statusTitle(word)]))),
    property("Due", editableText(field("dueDate", "Due"), "date", isLate ? element("span", "alert", `${milestone.dueDate}, overdue`) : milestone.dueDate)),
    milestone.estimate !== null && property("Estimate", element("div", "fixed", String(milestone.estimate))),
    drawProgress(milestone.progress, "tasks"), drawBurnUp(milestone));
  if (project) card.style.setProperty("--project", project.color);
  return card;
}

export function drawMilestones() {
  const all = known.plan.milestones;
  if (all.length === 0) {
    const text = "A milestone gathers tasks toward a date, and shows how they are going.";
    return redraw(content, place.view, () => [emptyState("No milestones yet", text, canWrite && ["New milestone", addMilestone])]);
  }
  const ordered = [...all.filter((each) => each.status === "open"), ...all.filter((each) => each.status !== "open")];
  return drawRecords("Milestones", ["New milestone", addMilestone], ordered, (each) => each.milestoneId, drawMilestone);
}

/** @param {WholeProject} project */
function drawProject(project) {
  const projectId = project.projectId;
  const read = async () => /** @type {Plan} */ (await ask("plan")).projects.find((each) => each.projectId === projectId);
  const subject = { id: projectId, intent: "update-project", naming: { projectId }, read };
  const field = (/** @type {"name" | "description" | "color" | "gitRepo"} */ key, /** @type {string} */ label) => ({ subject, key, label, value: project[key] });
  const verb = project.archived ? "Unarchive" : "Archive";
  const archive = () => commit(`${verb}d ${project.name}.`, () => intent("update-project", { projectId, archived: !project.archived }));
  const count = `${project.activeTaskCount} active ${project.activeTaskCount === 1 ? "task" : "tasks"}`;
  const card = element("article", project.archived ? "card record ended" : "card record",
    element("div", "top", placeLink({ view: "list", q: `project:${queryValue(project.name)}` }, count), canWrite && button("link", verb, archive)),
    element("h3", "", editableText(field("name", "Name"), "text")),
    editableText(field("description", "Description"), "multiline", element("div", "prose", project.description)),
    property("Colour", editableText(field("color", "Colour"), "color", element("span", "project", project.color))),
    !embedded.guest && property("Repository", editableText(field("gitRepo", "Repository"), "text")));
  card.style.setProperty("--project", project.color);
  return card;
}

export function drawProjects() {
  const all = known.plan.projects;
  if (all.length > 0) return drawRecords("Projects", ["New project", addProject], all, (each) => each.projectId, drawProject);
  return redraw(content, place.view, () => [emptyState("No projects yet", "Every task belongs to one.", canWrite && ["New project", addProject])]);
}
