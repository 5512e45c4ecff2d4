// The parts of a task's page. Each names the data that it shows, and is drawn again only when that changes.
import { intent } from "./api.js";
import { drawAttachments } from "./attachments.js";
import { button, categoryOf, drawClaim, drawProgress, element, embedded, handle, statusTitle } from "./board.js";
import { addTask, changeTasks, choiceOptions, commit, milestonesOf, pickers, searchTasks, wordOptions } from "./changes.js";
import { choose, fillIn, fitting, textBox } from "./dialogs.js";
import { editableChoice, editableText } from "./editing.js";
import { drawMarkdown } from "./markdown.js";
import { canWrite, forget, go, known, labelled, placeLink, when, whileWriting } from "./state.js";

/** @typedef {import("./editing.js").Field} Field */
/** @typedef {import("./markdown.js").MarkdownHooks} MarkdownHooks */
/** @typedef {import("./board.js").Relative} Relative */
/** @typedef {import("./board.js").Task} Task */

/** @typedef {{data: (task: Task) => unknown, draw: (task: Task) => (Node | null | undefined | false)[]}} Part */

/** @param {string} label @param {...(Node | string | false)} value */
export const property = (label, ...value) => element("div", "property", element("span", "faint", label), element("div", "", ...value));

/** @type {MarkdownHooks} */
export const markdownHooks = { linkTask: (task) => placeLink({ task }, task) };

/** @param {Task} task @param {string} key @param {string} label @returns {Field} */
function fieldOf(task, key, label) {
  const subject = { id: task.taskId, intent: "update-task", naming: { task: task.taskId }, read: () => intent("get-task", { task: task.taskId }) };
  return { subject, key, label, value: /** @type {any} */ (task)[key] };
}

/** @param {string} key @param {string} label @param {(task: Task) => string[][]} options @returns {Part} */
function choicePart(key, label, options) {
  return {
    data: (task) => [fieldOf(task, key, label).value, options(task)],
    draw: (task) => [property(label, editableChoice(fieldOf(task, key, label), options(task)))],
  };
}

/** @param {string} key @param {string} label @param {string} type @returns {Part} */
function textPart(key, label, type) {
  return { data: (task) => [fieldOf(task, key, label).value], draw: (task) => [property(label, editableText(fieldOf(task, key, label), type))] };
}

/** @param {string} label @param {string} sign @param {() => unknown} action */
const smallButton = (label, sign, action) => canWrite && labelled(label, button("plus", sign, action));

/** @param {string} title @param {...(Node | null | false)} more */
const partHeading = (title, ...more) => element("h3", "", title, ...more);

/** @param {string} role @param {Relative} other @param {(() => unknown)?} remove */
function drawRelative(role, other, remove) {
  const status = element("span", "status", statusTitle(other.status || ""));
  status.dataset.category = categoryOf(other.status);
  const link = other.name === null ? element("span", "faint", `${other.taskId.slice(0, 8)} (not ${embedded.guest ? "here" : "on this branch"})`)
    : placeLink({ task: other.displayId === null ? other.taskId : handle(other) }, element("span", "faint", handle(other)), ` ${other.name}`);
  return element("li", "", role && element("span", "faint role", role), link, other.status !== null && status,
    remove && smallButton(`Remove ${handle(other)}`, "✕", remove));
}

/** @param {Task} task */
function addRelation(task) {
  const change = (/** @type {{taskId: string}} */ holder, /** @type {object} */ edit) => changeTasks([holder], edit, "Added the relation.");
  /** @type {[string, (other: Task) => unknown][]} */
  const kinds = [
    ["Blocked by", (other) => change(task, { addBlockers: [other.taskId] })], ["Blocks", (other) => change(other, { addBlockers: [task.taskId] })],
    ["Subtask of", (other) => change(task, { parentId: other.taskId })], ["Parent of", (other) => change(other, { parentId: task.taskId })],
  ];
  for (const [kind, [title]] of Object.entries(embedded.rules.links)) kinds.push([title, (other) => change(task, { addLinks: [{ kind, task: other.taskId }] })]);
  kinds.push(["The same as, so fold it into", (other) => commit(`Folded ${handle(task)} into ${handle(other)}.`,
    () => intent("merge-tasks", { task: task.taskId, into: other.taskId, fields: ["taskId"] }).then(() => void go({ task: other.taskId })))]);
  const choices = kinds.map(([label, run]) => ({ label, run: () => choose(label, (typed) => searchTasks(typed, run)) }));
  choose("Kind of relation", (typed) => fitting(choices, typed));
}

/** @param {Task} task */
function drawRelations(task) {
  const removal = (/** @type {{taskId: string}} */ holder, /** @type {object} */ edit) => () => changeTasks([holder], edit, "Removed the relation.");
  const title = (/** @type {Relative} */ link, /** @type {number} */ end) => (embedded.rules.links[String(link.kind)] || [])[end] || String(link.kind);
  const rows = [
    ...(task.parent ? [drawRelative("Subtask of", task.parent, removal(task, { parentId: null }))] : []),
    ...(task.blockers || []).map((other) => drawRelative("Blocked by", other, removal(task, { removeBlockers: [other.taskId] }))),
    ...(task.blocks || []).map((other) => drawRelative("Blocks", other, removal(other, { removeBlockers: [task.taskId] }))),
    ...(task.links || []).map((link) => drawRelative(title(link, 0), link, removal(task, { removeLinks: [{ kind: link.kind, task: link.taskId }] }))),
    ...(task.linkedFrom || []).map((link) => drawRelative(title(link, 1), link, removal(link, { removeLinks: [{ kind: link.kind, task: task.taskId }] }))),
  ];
  return [partHeading("Blockers and links", smallButton("Add a blocker or a link", "+", () => addRelation(task))), element("ul", "relatives", ...rows)];
}

/** @param {Task} task */
function drawDescription(task) {
  const host = element("div", "");
  const tick = (/** @type {number} */ number, /** @type {boolean} */ done) => {
    const text = (task.checklist || [])[number - 1].text;
    forget(host.closest(".region"));
    commit(`${done ? "Ticked" : "Unticked"} “${text}”.`, () => intent("tick-item", { task: task.taskId, number, text, done }));
  };
  const shown = task.description && drawMarkdown(task.description, task.descriptionTree, Object.assign({ tick: canWrite ? tick : undefined }, markdownHooks));
  const addItem = () => fillIn("New checklist item", [{ key: "text", label: "Text", control: textBox("Text") }],
    ({ text }) => whileWriting(() => intent("update-task", { task: task.taskId, addItems: [text] })));
  host.append(editableText(fieldOf(task, "description", "Description"), "multiline", shown || null));
  if (canWrite) host.append(labelled("Add a checklist item", button("link", "+ Checklist item", addItem)));
  return [host];
}

/** @param {Task} task */
function drawSuperseded(task) {
  const rows = Object.entries(task.superseded || {}).flatMap(([field, values]) => values.map((value) => element("li", "",
    element("span", "faint role", field), element("span", "prose", value === null ? "(cleared)" : value),
    canWrite && button("", "Take back", () => commit(`Took back the ${field}.`, () => intent("restore-value", { task: task.taskId, field, value }))))));
  return rows.length === 0 ? [] : [element("div", "superseded", partHeading(embedded.guest ? "Replaced by an edit made at the same time" : "Lost in a merge"), element("ul", "relatives", ...rows))];
}

/** @param {Task} task */
function drawOwnFields(task) {
  const values = new Map(Object.entries(task.metadata || {}));
  return embedded.rules.ownFields.map(({ name, type, choices }) => {
    const field = Object.assign(fieldOf(task, `metadata.${name}`, statusTitle(name)), { value: values.has(name) ? values.get(name) : null });
    return property(field.label, choices ? editableChoice(field, choiceOptions(choices)) : editableText(field, type));
  });
}

/** @param {Task} task */
function drawMetadata(task) {
  const add = () => fillIn("New metadata", [{ key: "key", label: "Key", control: textBox("Key") }, { key: "value", label: "Value", control: textBox("Value") }],
    ({ key, value }) => whileWriting(() => intent("update-task", { task: task.taskId, metadata: { [key]: value || "" }, expected: { [`metadata.${key}`]: null } })));
  const isShown = (/** @type {string} */ key) => !Object.keys(task.fields || {}).includes(key) && !(embedded.guest && key.startsWith("git."));
  const rows = Object.entries(task.metadata || {}).filter(([key]) => isShown(key)).map(([key, value]) =>
    property(key, editableText(Object.assign(fieldOf(task, `metadata.${key}`, key), { value }), value.includes("\n") ? "multiline" : "text")));
  return [partHeading("Metadata", smallButton("Add metadata", "+", add)), ...rows];
}

/** @type {Part[]} */
export const mainParts = [
  { data: (task) => task.name, draw: (task) => [element("h2", "title", editableText(fieldOf(task, "name", "Name"), "text"))] },
  { data: (task) => task.superseded, draw: drawSuperseded },
  { data: (task) => [task.description], draw: drawDescription },
  { data: (task) => task.attachments, draw: drawAttachments },
  {
    data: (task) => [task.subtasks, task.projectId],
    draw: (task) => [
      partHeading("Subtasks", smallButton("Add a subtask", "+", () => addTask({ parentId: task.taskId, projectId: task.projectId })), drawProgress(task.progress, "")),
      element("ul", "relatives", ...(task.subtasks || []).map((other) =>
        drawRelative("", other, () => changeTasks([other], { parentId: null }, `${handle(other)} is no longer a subtask.`)))),
    ],
  },
  { data: (task) => [task.parent, task.blockers, task.blocks, task.links, task.linkedFrom], draw: drawRelations },
];

/** @type {Part[]} */
export const sideParts = [
  choicePart("status", "Status", () => wordOptions(embedded.rules.statuses)),
  choicePart("priority", "Priority", () => [["", "None"], ...wordOptions(embedded.rules.priorities)]),
  choicePart("type", "Type", () => wordOptions(embedded.rules.typeNames)),
  textPart("assignee", "Assignee", "text"),
  {
    data: (task) => [task.claim],
    draw: (task) => [task.claim && property("Claim", `${task.claim.holder} `, drawClaim(task.claim), " ",
      canWrite && button("link", "Release", () => commit(`Released ${handle(task)}.`, () => intent("release-task", { task: task.taskId }))))],
  },
  {
    data: (task) => task.labels,
    draw: (task) => [property("Labels", ...task.labels.map((label) => element("span", "chip", label,
      smallButton(`Remove the label ${label}`, "✕", () => changeTasks([task], { removeLabels: [label] }, `Took ${label} off ${handle(task)}.`)))),
    smallButton("Add a label", "+", () => pickers.Label([task])))],
  },
  choicePart("projectId", "Project", (task) =>
    known.plan.projects.filter((each) => !each.archived || each.projectId === task.projectId).map((each) => [each.projectId, each.name])),
  choicePart("milestoneId", "Milestone", (task) => [["", "None"], ...milestonesOf(task.projectId)
    .filter((each) => each.status === "open" || each.milestoneId === task.milestoneId).map((each) => [each.milestoneId, each.name])]),
  choicePart("sprintId", "Sprint", (task) => [["", "None"], ...known.plan.sprints
    .filter((each) => each.status === "open" || each.name === task.sprintName).map((each) => [each.sprintId, each.name])]),
  textPart("estimate", "Estimate", "number"),
  {
    data: (task) => [task.estimate, task.totalEstimate],
    draw: (task) => [task.totalEstimate !== task.estimate && property("With subtasks", element("div", "fixed", String(task.totalEstimate)))],
  },
  {
    data: (task) => [task.issue, task.issueUrl],
    draw: ({ issue, issueUrl }) => [!!issue && property("Issue", issueUrl && /^https?:/.test(issueUrl)
      ? Object.assign(element("a", "", issue), { href: issueUrl, target: "_blank", rel: "noreferrer" }) : issue)],
  },
  textPart("dueDate", "Due", "date"),
  textPart("deferDate", "Deferred to", "date"),
  ...embedded.rules.fields.map(({ key, title }) => textPart(key, title, "text")),
  { data: (task) => [task.fields, embedded.rules.ownFields], draw: drawOwnFields },
  { data: (task) => [task.metadata, embedded.rules.ownFields], draw: drawMetadata },
  {
    data: (task) => task.lastStatusChangeDate,
    draw: (task) => [element("p", "faint dates", `Created ${when(task.creationDate)}`, element("br", ""), `Status set ${when(task.lastStatusChangeDate)}`)],
  },
];
