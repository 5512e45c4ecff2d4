// Draws a board, a card and a task's details. Task text only ever becomes a text node.
import { drawMarkdown } from "./markdown.js";

/** @typedef {import("./markdown.js").MarkdownNode} MarkdownNode */

/**
 * @typedef {{commentId: string, author: string, creationDate: string, text: string, tree?: MarkdownNode?,
 *   editDate?: string, from?: Relative, kind?: string, superseded?: Record<string, (string | null)[]>}} TaskComment
 * @typedef {{holder: string, state: string, expires: string?, confirmed: boolean, branch: string?}} Claim
 * @typedef {{done: number, total: number}} Progress
 * @typedef {{name: string, size: number, type: string, path: string}} Attachment
 * @typedef {{taskId: string, displayId: number?, name: string?, status: string?, kind?: string}} Relative
 * @typedef {{taskId: string, displayId: number?, name: string, status: string, type: string, projectId: string,
 *   projectName: string?, priority: string?, assignee: string?, labels: string[], creationDate: string,
 *   lastStatusChangeDate: string, waitingFor?: string[], branch?: string, description?: string?,
 *   verified?: string?, verification?: {command: string, status: number, actor: string, date: string}?, waiting?: boolean,
 *   failedAttempts?: number?, openQuestion?: string?,
 *   metadata?: Record<string, string>, superseded?: Record<string, (string | null)[]>, comments?: TaskComment[],
 *   milestoneName: string?, dueDate: string?, deferDate: string?, overdue?: boolean, deferred?: boolean,
 *   progress?: Progress, checklistProgress?: Progress, checklist?: {text: string, done: boolean}[],
 *   unknownWords?: Record<string, string>, parent?: Relative?, subtasks?: Relative[], blockers?: Relative[],
 *   descriptionTree?: MarkdownNode?, claim?: Claim?, milestoneId: string?, parentId: string?,
 *   sprintName: string?, estimate: number?, totalEstimate?: number?, fields?: Record<string, string | number | null>,
 *   issue?: string, issueUrl?: string?, attachments?: Attachment[], blocks?: Relative[], links?: Relative[], linkedFrom?: Relative[]}} Task
 * @typedef {{projectId: string, name: string, color: string, olderCount: number}} Project
 * @typedef {{name: string, shortName: string, count: number, limit: number?, overLimit: boolean, estimate: number?,
 *   tasks: Task[]}} Column
 * @typedef {{title: string, value: string?, columns: Column[]}} Lane
 * @typedef {{branch: string?, columns: Column[], olderCount: number, projects: Project[], lanes?: Lane[]}} Board
 * @typedef {{columns: {statuses: string[], name: string, empty: string}[], flags: Record<string, string>,
 *   types: Record<string, string>, links: Record<string, string[]>, fields: {key: string, title: string}[],
 *   priorities: string[], typeNames: string[], usualType: string, statuses: string[], start: string,
 *   categories: Record<string, string>, prefix: string, prefixes: string[], ownFields: OwnField[]}} Rules
 * @typedef {{name: string, type: string, choices?: string[]}} OwnField
 * @typedef {(card: HTMLElement, task: Task) => void} Decorate
 */

/** @type {{rules: Rules, board: Board, readOnly?: boolean, guest?: string?, attachmentBytes: number}} */
export const embedded = JSON.parse(String(/** @type {HTMLElement} */ (document.getElementById("data")).textContent));

/**
 * The column that the narrow layout shows. It starts at the last one with active work.
 * @type {number | undefined}
 */
let currentTab;

/** @param {string} tag @param {string} className @param {...(Node | string | null | undefined | false)} children */
export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  for (const child of children) if (child) node.append(child);
  return node;
}

/** @param {string} className @param {string} label @param {() => void} action */
export function button(className, label, action) {
  const node = element("button", className, label);
  node.addEventListener("click", action);
  return node;
}

/** @param {{taskId: string, displayId: number?}} task */
export function handle(task) {
  return `${embedded.rules.prefix}-${task.displayId === null ? `• ${task.taskId.slice(0, 8)}` : task.displayId}`;
}

export const categoryOf = (/** @type {string?} */ status) => embedded.rules.categories[String(status)] || "";
export const isHandoff = (/** @type {string} */ status) => ["ready", "review"].includes(categoryOf(status));
export const isEnded = (/** @type {string} */ status) => ["done", "abandoned"].includes(categoryOf(status));
export const isAbandoned = (/** @type {{status: string}} */ task) => categoryOf(task.status) === "abandoned";
export const statusTitle = (/** @type {string} */ word) =>
  (word.length < 3 ? word.toUpperCase() : word.charAt(0).toUpperCase() + word.slice(1).replace(/-/g, " "));

/** @param {Progress | undefined} progress @param {string} noun */
export function drawProgress(progress, noun) {
  if (!progress || progress.total === 0) return null;
  const bar = document.createElement("progress");
  bar.setAttribute("aria-label", `${noun} done`);
  bar.max = progress.total;
  bar.value = progress.done;
  return element("div", "progress faint", bar, `${progress.done}/${progress.total} ${noun}`);
}

/**
 * The milestone, the sprint, the estimate and the dates.
 * @param {Task} task
 */
function planningTags(task) {
  return [
    task.milestoneName && element("span", "milestone", `◆ ${task.milestoneName}`),
    task.sprintName && element("span", "milestone", `↻ ${task.sprintName}`),
    task.estimate !== null && element("span", "faint", `≈${task.estimate}`),
    task.dueDate && element("span", task.overdue ? "alert overdue" : "faint", `${task.overdue ? "! overdue" : "due"} ${task.dueDate}`),
    task.deferred && element("span", "faint", `deferred to ${task.deferDate}`),
    ...Object.entries(task.unknownWords || {}).map(([field, word]) => element("span", "alert", `? ${field} ${word}`)),
  ];
}

/** @param {Claim} claim */
export function drawClaim(claim) {
  const until = claim.expires && new Date(claim.expires).toLocaleTimeString([], { hour: "2-digit", minute: "2-digit" });
  /** @type {Record<string, string>} */
  const words = { working: until ? `claimed until ${until}` : "claimed", lapsed: "lease ran out", "handed-over": "handed over" };
  const text = `⚑ ${words[claim.state] || claim.state}${claim.confirmed ? "" : ", not confirmed"}`;
  const tag = element("span", claim.state === "lapsed" || !claim.confirmed ? "claim alert" : "claim", text);
  tag.title = `${claim.holder}${claim.branch && !embedded.guest ? ` on ${claim.branch}` : ""}`;
  return tag;
}

/**
 * The type, and each optional field that the task uses.
 * @param {Task} task
 */
export function drawTags(task) {
  const badge = element("span", "badge", task.type);
  badge.style.setProperty("--type", embedded.rules.types[task.type]);
  /** @type {Record<string, string>} */
  const marks = { high: "▲", medium: "■", low: "▼" };
  /** @type {Record<string, string>} */
  const proofs = { passed: "✓ verified", failed: "✗ verification failed", stale: "~ verification stale" };
  const assignee = task.assignee || (task.claim && task.claim.holder);
  return element("div", "tags", badge,
    task.priority && element("span", task.priority === "high" ? "alert" : "faint", `${marks[task.priority]} ${task.priority}`),
    assignee && element("span", "", `@${assignee}`),
    task.claim && task.claim.state !== "ended" && drawClaim(task.claim),
    ...task.labels.map((label) => element("span", "faint", `#${label}`)),
    ...Object.entries(task.fields || {}).map(([name, value]) => value !== null && element("span", "faint", `${name}:${value}`)),
    ...planningTags(task),
    task.waitingFor && element("span", "alert", `waits for ${task.waitingFor.join(", ")}`),
    task.waiting && element("span", "alert waiting", "? waits for a person"),
    Boolean(task.failedAttempts) && !isEnded(task.status) && element("span", "faint", `${task.failedAttempts} failed`),
    task.verified && element("span", `proof ${task.verified}`, proofs[task.verified]),
    task.branch && element("span", "faint", `on ${task.branch}`));
}

/** @param {Task} task @param {string | undefined} color */
function drawCard(task, color) {
  const items = task.checklist && { done: task.checklist.filter((item) => item.done).length, total: task.checklist.length };
  const flag = embedded.rules.flags[task.status];
  const card = element(
    "article", isAbandoned(task) ? "card abandoned" : "card",
    element("div", "top", element("span", "faint", task.projectName || "(missing project)"),
      element("span", task.displayId === null ? "faint" : "", handle(task))),
    flag && element("div", "flag", `► ${flag}`),
    element("div", "name", task.name),
    drawTags(task),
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

/**
 * A title and a line for each task that this one has to do with.
 * @param {Task} task
 */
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

/** @param {Task} task */
export function describeProof({ verified, verification }) {
  if (!verification) return "";
  const ending = verification.status === 0 ? "passed" : `failed with the status ${verification.status}`;
  const age = verified === "stale" ? ". The code has changed since" : "";
  return `${verification.command} ${ending} for ${verification.actor}, ${new Date(verification.date).toLocaleString()}${age}`;
}

/** @param {TaskComment} comment */
export const commentMarks = ({ kind, from, editDate }) =>
  [kind, from && `on ${handle(from)}`, editDate && "edited"].filter(Boolean).map((mark) => ` · ${mark}`).join("");

/**
 * A card with every field.
 * @param {Task} task
 * @param {string | undefined} color
 */
export function drawTask(task, color) {
  const when = (/** @type {string} */ date) => new Date(date).toLocaleString();
  const card = drawCard(task, color);
  const facts = [
    ["Status", `${task.status}, since ${when(task.lastStatusChangeDate)}`], ["Created", when(task.creationDate)],
    ...(task.deferDate ? [["Deferred to", task.deferDate]] : []),
    ...(task.totalEstimate === task.estimate ? [] : [["Estimate", `${task.totalEstimate} with its subtasks`]]),
    ...(task.verification ? [["Verified", describeProof(task)]] : []),
    ...otherFacts(task),
    ...(task.attachments || []).map((file) => ["Attachment", file.name]),
    ...relatives(task),
    ...Object.entries(task.metadata || {}),
    ...Object.entries(task.superseded || {}).map(([field, values]) => [`Superseded ${field}`, values.map((value) => value === null ? "(cleared)" : value).join("\n")]),
  ];
  const list = element("dl", "");
  for (const [label, value] of facts) list.append(element("dt", "faint", label), element("dd", "", value));
  card.append(list);
  if (task.description) card.append(element("h3", "", "Description"), drawMarkdown(task.description, task.descriptionTree));
  for (const comment of task.comments || []) {
    card.append(element("h3", "", comment.author, element("span", "faint", ` · ${when(comment.creationDate)}${commentMarks(comment)}`)),
      drawMarkdown(comment.text, comment.tree),
      ...((comment.superseded || {}).text || []).map((text) => element("p", "faint", `Superseded: ${text === null ? "(cleared)" : text}`)));
  }
  return card;
}

/**
 * Makes a column the one that the narrow layout shows.
 * @param {Element} board
 * @param {number} index
 */
export function showColumn(board, index) {
  currentTab = index;
  for (const tab of Array.from(board.querySelectorAll(".tabs button"))) {
    const isCurrent = tab.getAttribute("data-column") === String(index);
    const row = /** @type {Element} */ (tab.parentElement);
    tab.setAttribute("aria-selected", String(isCurrent));
    // The board may not be in the document yet.
    if (isCurrent) requestAnimationFrame(() => row.scrollBy(tab.getBoundingClientRect().left + (tab.clientWidth - innerWidth) / 2, 0));
  }
  for (const column of Array.from(board.querySelectorAll(".column"))) {
    column.classList.toggle("current", column.getAttribute("data-column") === String(index));
  }
}

/** @param {Column} column @param {Set<string>} filter @returns {Column} */
function filtered(column, filter) {
  if (filter.size === 0) return column;
  const tasks = column.tasks.filter((task) => filter.has(task.projectId));
  const estimate = tasks.reduce((sum, task) => sum + (isAbandoned(task) ? 0 : task.estimate || 0), 0);
  return Object.assign({}, column, { tasks, count: tasks.length, estimate: Number(estimate.toFixed(6)) || null });
}

/** @param {Column} column @param {number} index @param {(task: Task) => HTMLElement} draw @param {boolean} isInLane */
function drawColumn(column, index, draw, isInLane) {
  const section = element("section", "column", !isInLane && drawHeading(column));
  section.dataset.column = String(index);
  section.setAttribute("aria-label", column.name);
  const firstAbandoned = embedded.rules.columns[index].statuses.some((status) => !isAbandoned({ status })) && column.tasks.find(isAbandoned);
  for (const task of column.tasks) {
    if (task === firstAbandoned) section.append(element("div", "separator faint", statusTitle(task.status)));
    section.append(draw(task));
  }
  if (column.count === 0 && !isInLane) section.append(element("div", "empty faint", embedded.rules.columns[index].empty));
  if (column.count > column.tasks.length) section.append(element("div", "more faint", `… and ${column.count - column.tasks.length} more`));
  return section;
}

const countOf = (/** @type {Column} */ column) => `${column.count}${column.limit ? `/${column.limit}` : ""}${column.overLimit ? " !" : ""}`;

/** @param {Column} column */
function drawHeading(column) {
  const count = element("span", column.overLimit ? "alert" : "faint", countOf(column));
  if (column.limit) count.title = `${column.overLimit ? "Over its" : "It has a"} limit of ${column.limit}`;
  return element("h2", column.overLimit ? "over" : "", column.name, count, column.estimate !== null && element("span", "faint", `Σ${column.estimate}`));
}

/** @param {Lane} lane @param {(task: Task) => HTMLElement} draw */
function drawLane(lane, draw) {
  const count = lane.columns.reduce((sum, column) => sum + column.count, 0);
  const drawn = element("div", "lane", element("h3", "", lane.title, element("span", "faint", String(count))),
    element("div", "columns", ...lane.columns.map((column, index) => drawColumn(column, index, draw, true))));
  drawn.dataset.lane = lane.value || "";
  return drawn;
}

/**
 * @param {Board} board
 * @param {Set<string>} filter The projects to show; all if empty.
 * @param {Decorate} decorate
 */
export function drawBoard(board, filter, decorate) {
  const colors = new Map(board.projects.map((project) => [project.projectId, project.color]));
  const draw = (/** @type {Task} */ task) => {
    const card = drawCard(task, colors.get(task.projectId));
    decorate(card, task);
    return card;
  };
  const columns = board.columns.map((column) => filtered(column, filter));
  const drawn = element("main", "");
  drawn.style.setProperty("--columns", String(columns.length));
  const tabs = element("div", "tabs", ...columns.map((column, index) => {
    const tab = button(column.overLimit ? "alert" : "", `${column.shortName} ${countOf(column)}`, () => showColumn(drawn, index));
    tab.setAttribute("role", "tab");
    tab.dataset.column = String(index);
    return tab;
  }));
  tabs.setAttribute("role", "tablist");
  const body = board.lanes
    ? [element("div", "columns headings", ...columns.map(drawHeading)), ...board.lanes.map((lane) => drawLane(lane, draw))]
    : [element("div", "columns", ...columns.map((column, index) => drawColumn(column, index, draw, false)))];
  const chosen = board.projects.filter((project) => filter.has(project.projectId));
  const older = filter.size === 0 ? board.olderCount : chosen.reduce((sum, project) => sum + project.olderCount, 0);
  const advice = board.columns.every((column) => column.count === 0) && "The board is empty. Add a task with: transit add";
  const footer = `${older} older ${older === 1 ? "task" : "tasks"} ended more than 48 hours ago. `
    + "List with: transit list is:ended";
  if (advice) drawn.append(element("p", "advice", advice));
  drawn.append(tabs, ...body);
  if (older > 0) drawn.append(element("p", "older faint", footer));
  const filled = columns.flatMap((column, index) => (column.count > 0 ? [index] : []));
  const [withWork = filled[0] || 0] = filled.filter((index) => !embedded.rules.columns[index].statuses.every(isEnded)).reverse();
  showColumn(drawn, currentTab === undefined || currentTab >= columns.length ? withWork : currentTab);
  return drawn;
}
