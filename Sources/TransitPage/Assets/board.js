// Draws a board, a card and a task's details. Task text only ever becomes a text node.
/* exported embedded, element, button, drawBoard, drawTask */
"use strict";

/**
 * @typedef {{author: string, creationDate: string, text: string}} TaskComment
 * @typedef {{done: number, total: number}} Progress
 * @typedef {{taskId: string, displayId: number?, name: string?, status: string?, kind?: string}} Relative
 * @typedef {{taskId: string, displayId: number?, name: string, status: string, type: string, projectId: string,
 *   projectName: string?, priority: string?, assignee: string?, labels: string[], creationDate: string,
 *   lastStatusChangeDate: string, waitingFor?: string[], branch?: string, description?: string?,
 *   metadata?: Record<string, string>, superseded?: Record<string, string[]>, comments?: TaskComment[],
 *   milestoneName: string?, dueDate: string?, deferDate: string?, overdue?: boolean, deferred?: boolean,
 *   progress?: Progress, checklistProgress?: Progress, checklist?: {text: string, done: boolean}[],
 *   unknownWords?: Record<string, string>, parent?: Relative?, subtasks?: Relative[], blockers?: Relative[],
 *   blocks?: Relative[], links?: Relative[], linkedFrom?: Relative[]}} Task
 * @typedef {{projectId: string, name: string, color: string, olderCount: number}} Project
 * @typedef {{name: string, shortName: string, count: number, tasks: Task[]}} Column
 * @typedef {{branch: string?, columns: Column[], olderCount: number, projects: Project[]}} Board
 * @typedef {{columns: {statuses: string[], name: string, empty: string}[], flags: Record<string, string>,
 *   types: Record<string, string>, links: Record<string, string[]>, fields: {key: string, title: string}[]}} Rules
 * @typedef {(card: HTMLElement, task: Task) => void} Decorate
 */

/** @type {{rules: Rules, board: Board}} */
const embedded = JSON.parse(String(/** @type {HTMLElement} */ (document.getElementById("data")).textContent));

/** The column that the narrow layout shows. It starts at Active. */
let currentTab = 3;

/** @param {string} tag @param {string} className @param {...(Node | string | null | undefined | false)} children */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  for (const child of children) if (child) node.append(child);
  return node;
}

/** @param {string} className @param {string} label @param {() => void} action */
function button(className, label, action) {
  const node = element("button", className, label);
  node.addEventListener("click", action);
  return node;
}

/** @param {{taskId: string, displayId: number?}} task */
function handle(task) {
  return task.displayId === null ? `T-• ${task.taskId.slice(0, 8)}` : `T-${task.displayId}`;
}

/** @param {Progress | undefined} progress @param {string} noun */
function drawProgress(progress, noun) {
  if (!progress || progress.total === 0) return null;
  const bar = document.createElement("progress");
  bar.max = progress.total;
  bar.value = progress.done;
  return element("div", "progress faint", bar, `${progress.done}/${progress.total} ${noun}`);
}

/** The milestone and the dates. @param {Task} task */
function planningTags(task) {
  return [
    task.milestoneName && element("span", "milestone", `◆ ${task.milestoneName}`),
    task.dueDate && element("span", task.overdue ? "alert overdue" : "faint", `${task.overdue ? "! overdue" : "due"} ${task.dueDate}`),
    task.deferred && element("span", "faint", `deferred to ${task.deferDate}`),
    ...Object.entries(task.unknownWords || {}).map(([field, word]) => element("span", "alert", `? ${field} ${word}`)),
  ];
}

/** @param {Task} task @param {string | undefined} color */
function drawCard(task, color) {
  const badge = element("span", "badge", task.type);
  badge.style.setProperty("--type", embedded.rules.types[task.type]);
  const items = task.checklist && { done: task.checklist.filter((item) => item.done).length, total: task.checklist.length };
  const flag = embedded.rules.flags[task.status];
  const card = element(
    "article", task.status === "abandoned" ? "card abandoned" : "card",
    element("div", "top", element("span", "faint", task.projectName || "(missing project)"),
      element("span", task.displayId === null ? "faint" : "", handle(task))),
    flag && element("div", "flag", `► ${flag}`),
    element("div", "name", task.name),
    element("div", "tags", badge,
      task.priority && element("span", task.priority === "high" ? "alert" : "faint", `${task.priority} priority`),
      task.assignee && element("span", "", `@${task.assignee}`),
      ...task.labels.map((label) => element("span", "faint", `#${label}`)),
      ...planningTags(task),
      task.waitingFor && element("span", "alert", `waits for ${task.waitingFor.join(", ")}`),
      task.branch && element("span", "faint", `on ${task.branch}`)),
    drawProgress(task.progress, "subtasks"), drawProgress(task.checklistProgress || items, "items"));
  card.style.setProperty("--project", color || "#87909c");
  card.dataset.task = task.taskId;
  return card;
}

/**
 * The title and text of each field that a card does not draw, where the task has a value.
 * @param {Record<string, unknown>} task
 */
function otherFacts(task) {
  const facts = embedded.rules.fields.map((field) => [field.title, [task[field.key] || []].flat().join(", ")]);
  return facts.filter(([, text]) => text !== "");
}

/** A title and a line for each task that this one has to do with. @param {Task} task */
function relatives(task) {
  const line = (/** @type {Relative} */ other) =>
    (other.name === null ? `${other.taskId.slice(0, 8)} (not on this branch)` : `${handle(other)} ${other.name} (${other.status})`);
  const linkTitle = (/** @type {Relative} */ link, /** @type {number} */ end) =>
    (embedded.rules.links[String(link.kind)] || [])[end] || String(link.kind);
  /** @type {[string, Relative[] | undefined][]} */
  const groups = [["Parent", task.parent ? [task.parent] : []], ["Subtasks", task.subtasks], ["Blockers", task.blockers], ["Blocks", task.blocks]];
  return [
    ...groups.map(([title, others]) => [title, (others || []).map(line).join("\n")]).filter(([, text]) => text !== ""),
    ...(task.links || []).map((link) => [linkTitle(link, 0), line(link)]),
    ...(task.linkedFrom || []).map((link) => [linkTitle(link, 1), line(link)]),
  ];
}

/**
 * A card with every field.
 * @param {Task} task
 * @param {string | undefined} color
 */
function drawTask(task, color) {
  const when = (/** @type {string} */ date) => new Date(date).toLocaleString();
  const card = drawCard(task, color);
  const facts = [
    ["Status", `${task.status}, since ${when(task.lastStatusChangeDate)}`], ["Created", when(task.creationDate)],
    ...(task.deferDate ? [["Deferred to", task.deferDate]] : []),
    ...otherFacts(task),
    ...relatives(task),
    ...Object.entries(task.metadata || {}),
    ...Object.entries(task.superseded || {}).map(([field, values]) => [`Superseded ${field}`, values.join("\n")]),
  ];
  const list = element("dl", "");
  for (const [label, value] of facts) list.append(element("dt", "faint", label), element("dd", "", value));
  card.append(list);
  if (task.description) card.append(element("h3", "", "Description"), element("p", "prose", task.description));
  for (const comment of task.comments || []) {
    card.append(element("h3", "", comment.author, element("span", "faint", ` · ${when(comment.creationDate)}`)),
      element("p", "prose", comment.text));
  }
  return card;
}

/**
 * @param {Board} board
 * @param {Set<string>} filter The projects to show; all if empty.
 * @param {Decorate} decorate
 */
function drawBoard(board, filter, decorate) {
  const colors = new Map(board.projects.map((project) => [project.projectId, project.color]));
  const tabs = element("div", "tabs");
  tabs.setAttribute("role", "tablist");
  const columns = element("div", "columns");
  const select = (/** @type {number} */ index) => {
    currentTab = index;
    Array.from(tabs.children).forEach((tab, other) => tab.setAttribute("aria-selected", String(other === index)));
    Array.from(columns.children).forEach((column, other) => column.classList.toggle("current", other === index));
  };
  board.columns.forEach((column, index) => {
    const tasks = column.tasks.filter((task) => filter.size === 0 || filter.has(task.projectId));
    const count = filter.size === 0 ? column.count : tasks.length;
    const section = element("section", "column", element("h2", "", column.name, element("span", "faint", String(count))));
    const firstAbandoned = tasks.find((task) => task.status === "abandoned");
    for (const task of tasks) {
      if (task === firstAbandoned) section.append(element("div", "separator faint", "Abandoned"));
      const card = drawCard(task, colors.get(task.projectId));
      decorate(card, task);
      section.append(card);
    }
    if (count === 0) section.append(element("div", "faint", embedded.rules.columns[index].empty));
    if (count > tasks.length) section.append(element("div", "faint", `… and ${count - tasks.length} more`));
    const tab = button("", `${column.shortName} ${count}`, () => select(index));
    tab.setAttribute("role", "tab");
    tabs.append(tab);
    columns.append(section);
  });
  select(currentTab);
  const chosen = board.projects.filter((project) => filter.has(project.projectId));
  const older = filter.size === 0 ? board.olderCount : chosen.reduce((sum, project) => sum + project.olderCount, 0);
  const advice = board.projects.length === 0 ? "There are no projects yet. Create one with: transit project add"
    : board.columns.every((column) => column.count === 0) && "The board is empty. Add a task with: transit add";
  const footer = `${older} older ${older === 1 ? "task" : "tasks"} ended more than 48 hours ago. `
    + "List with: transit list --status done --status abandoned";
  return element("main", "", advice && element("p", "", advice), tabs, columns, older > 0 && element("p", "faint", footer));
}
