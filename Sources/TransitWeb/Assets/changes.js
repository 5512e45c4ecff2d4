// The changes that can be made to one task or to several, each as one commit.
import { ask, intent, lastChange } from "./api.js";
import { attach, filePicker, refuseLargeFiles, takeFiles, upload } from "./attachments.js";
import { button, element, embedded, handle, statusTitle } from "./board.js";
import { choose, dropDown, fillIn, fitting, textBox } from "./dialogs.js";
import { complain, go, known, labelled, place, toast, whileWriting } from "./state.js";

/** @typedef {import("./dialogs.js").Choice} Choice */
/** @typedef {import("./dialogs.js").FormField} FormField */
/** @typedef {import("./board.js").Task} Task */

/** @param {string} [change] The mark of the change that is meant; by default the last one. */
export function undo(change) {
  whileWriting(() => ask("undo", { change })).then((result) => toast(`Undone: ${result.summary}`), complain);
}

/**
 * Writes, and offers to undo that very change.
 * @param {string} report
 * @param {() => Promise<unknown>} write
 */
export async function reportedWrite(report, write) {
  const mark = await whileWriting(() => {
    lastChange.mark = "";
    return write().then(() => lastChange.mark);
  });
  toast(mark ? report : "That changed nothing.", { action: mark ? ["Undo", () => undo(mark)] : undefined });
}

export const commit = (/** @type {string} */ report, /** @type {() => Promise<unknown>} */ write) => reportedWrite(report, write).catch(complain);

/**
 * Gives tasks one value, unless one of them has had that field changed since it was shown.
 * @param {Task[]} tasks
 * @param {string} key What the task's JSON calls the field.
 * @param {string} value
 * @param {string} [inputKey] What an edit calls it.
 */
function setField(tasks, key, value, inputKey = key) {
  const items = tasks.map((/** @type {any} */ task) => ({
    intent: "update-task", input: { task: task.taskId, [inputKey]: value, expected: { [key]: task[key] }, fields: ["taskId"] },
  }));
  // The next key may come before the next reading.
  for (const task of tasks) Object.assign(task, { [key]: value || null });
  const report = key === "status" ? `Moved ${nameOf(tasks)} to ${value}.` : `Set the ${inputKey} of ${nameOf(tasks)} to ${value || "none"}.`;
  return commit(report, () => intent("batch", items));
}

const nameOf = (/** @type {Task[]} */ tasks) => (tasks.length === 1 ? handle(tasks[0]) : `${tasks.length} tasks`);

/** @param {{taskId: string}[]} tasks @param {object} change @param {string} report */
export function changeTasks(tasks, change, report) {
  return commit(report, () => intent("batch", tasks.map((task) => ({
    intent: "update-task", input: Object.assign({ task: task.taskId, fields: ["taskId"] }, change),
  }))));
}

/**
 * The tasks that some typed words find, each as a choice.
 * @param {string} typed
 * @param {(task: Task) => unknown} run
 */
export async function searchTasks(typed, run) {
  const query = typed.split(/[\s():"]+/).map((word) => word.replace(/^[-@]+/, "").toLowerCase()).join(" ");
  const found = await ask("list", { query, all: query.trim() !== "", limit: 20, sort: "updated" });
  /** @type {Task[]} */
  const tasks = found.groups.flatMap((/** @type {{tasks: Task[]}} */ group) => group.tasks);
  const isMeant = (/** @type {Task} */ task) => [handle(task).toLowerCase(), String(task.displayId)].includes(query.trim());
  return [...tasks.filter(isMeant), ...tasks.filter((task) => !isMeant(task))]
    .map((task) => ({ label: `${handle(task)} ${task.name}`, note: statusTitle(task.status), run: () => run(task) }));
}

export const openSprints = () => known.plan.sprints.filter((sprint) => sprint.status === "open");
export const milestonesOf = (/** @type {string} */ projectId) => known.plan.milestones.filter((milestone) => milestone.projectId === projectId);

/**
 * The names that fit, and what was typed if it is new.
 * @param {string[]} names
 * @param {string} typed
 * @param {(name: string) => Choice} choice
 */
function namesOrNew(names, typed, choice) {
  const name = typed.trim();
  const isNew = name !== "" && !names.includes(name);
  return [...fitting(names.map(choice), typed), ...(isNew ? [Object.assign(choice(name), { note: "new" })] : [])];
}

/**
 * Each asks for a value, and gives it to some tasks.
 * @type {Record<string, (tasks: Task[]) => void>}
 */
export const pickers = {
  Status(tasks) {
    const move = (/** @type {string} */ status) => setField(tasks, "status", status);
    choose(`Status of ${nameOf(tasks)}`, (typed) => fitting(embedded.rules.statuses.map((status) => ({ label: statusTitle(status), run: () => move(status) })), typed));
  },
  Priority(tasks) {
    const choices = [...embedded.rules.priorities, ""].map((priority) =>
      ({ label: statusTitle(priority || "none"), run: () => setField(tasks, "priority", priority) }));
    choose(`Priority of ${nameOf(tasks)}`, (typed) => fitting(choices, typed));
  },
  Assignee(tasks) {
    const names = ask("names");
    const choice = (/** @type {string} */ assignee) => ({
      label: assignee || "Nobody", note: assignee === known.actor ? "you" : "",
      run: () => setField(tasks, "assignee", assignee),
    });
    choose(`Assignee of ${nameOf(tasks)}`, async (typed) => namesOrNew(Array.from(new Set([known.actor, ...(await names).assignees, ""])), typed, choice));
  },
  Label(tasks) {
    const names = ask("names");
    const choice = (/** @type {string} */ label) => (tasks.every((task) => task.labels.includes(label))
      ? { label, note: "remove", run: () => changeTasks(tasks, { removeLabels: [label] }, `Took ${label} off ${nameOf(tasks)}.`) }
      : { label, run: () => changeTasks(tasks, { addLabels: [label] }, `Labelled ${nameOf(tasks)} ${label}.`) });
    choose(`Label of ${nameOf(tasks)}`, async (typed) => namesOrNew((await names).labels, typed, choice));
  },
  Milestone(tasks) {
    const open = tasks.flatMap((task) => milestonesOf(task.projectId)).filter((milestone) => milestone.status === "open");
    const choices = [...new Set(open.map((milestone) => milestone.name)), ""].map((milestone) =>
      ({ label: milestone || "None", run: () => setField(tasks, "milestoneName", milestone, "milestone") }));
    choose(`Milestone of ${nameOf(tasks)}`, (typed) => fitting(choices, typed));
  },
  Sprint(tasks) {
    const choices = [...openSprints().map((sprint) => sprint.name), ""].map((sprint) =>
      ({ label: sprint || "None", run: () => setField(tasks, "sprintName", sprint, "sprint") }));
    choose(`Sprint of ${nameOf(tasks)}`, (typed) => fitting(choices, typed));
  },
};

export const wordOptions = (/** @type {string[]} */ words) => words.map((word) => [word, statusTitle(word)]);
const currentProjects = () => known.plan.projects.filter((project) => !project.archived);
const areAllProjectsArchived = () => known.plan.projects.length > 0 && currentProjects().length === 0;

let lastProject = "";

/**
 * The value that the query asks of a key, if it asks for just one.
 * @param {string} key
 */
function askedFor(key) {
  const match = /\bOR\b/.test(place.q) ? null : new RegExp(`(?:^|\\s)${key}:(?:"([^"\\\\]+)"|([^\\s",()]+))(?=\\s|$)`, "i").exec(place.q);
  return match ? match[1] || match[2] : "";
}

const isNamed = (/** @type {{name: string}} */ record, /** @type {string} */ name) => record.name.toLowerCase() === name.toLowerCase();

/**
 * The project that a new record most likely belongs to: the one that the query is about, or the last that was used.
 * A store without projects has nothing to choose from, and gets one with its first record.
 * @returns {FormField[]}
 */
function projectFields(preferred = "") {
  if (known.plan.projects.length === 0) return [];
  const asked = currentProjects().find((project) => isNamed(project, askedFor("project")))
    || known.plan.milestones.find((milestone) => isNamed(milestone, askedFor("milestone")));
  const options = currentProjects().map((project) => [project.projectId, project.name]);
  return [{ key: "projectId", label: "Project", control: dropDown("Project", options, preferred || (asked ? asked.projectId : lastProject)) }];
}

/**
 * A short field that starts with what the query asks for, so that the new task shows where it was added.
 * @param {string} key
 * @param {string} value
 * @returns {FormField}
 */
function presetField(key, value) {
  const control = textBox(statusTitle(key));
  control.value = value;
  control.setAttribute("value", value);
  return { key, label: statusTitle(key), control, isShort: true };
}

export const choiceOptions = (/** @type {string[]} */ choices) => [["", "None"], ...choices.map((choice) => [choice, choice])];

/** @param {import("./board.js").OwnField} field @returns {FormField} */
function ownFormField({ name, type, choices }) {
  const label = statusTitle(name);
  return { key: `metadata.${name}`, label, isShort: true, control: choices ? dropDown(label, choiceOptions(choices), askedFor(name)) : textBox(label, type) };
}

/** @param {{status?: string, parentId?: string, projectId?: string}} preset */
export function addTask(preset = {}) {
  if (areAllProjectsArchived()) return addProject();
  /** @type {Set<File>} */
  const files = new Set();
  const chosen = element("ul", "attachments");
  const take = (/** @type {File[]} */ more) => more.forEach((file) => {
    const row = element("li", "", element("span", "", file.name), labelled(`Remove ${file.name}`, button("plus", "✕", () => files.delete(file) && row.remove())));
    files.add(file);
    chosen.append(row);
  });
  const dialog = fillIn(preset.parentId ? "New subtask" : "New task", [
    { key: "name", label: "Name", control: textBox("Name") },
    { key: "description", label: "Description", control: textBox("Description", "multiline") },
    ...projectFields(preset.projectId),
    { key: "type", label: "Type", control: dropDown("Type", wordOptions(embedded.rules.typeNames), embedded.rules.usualType) },
    { key: "status", label: "Status", control: dropDown("Status", wordOptions(embedded.rules.statuses), preset.status || embedded.rules.start) },
    { key: "priority", label: "Priority", control: dropDown("Priority", [["", "None"], ...wordOptions(embedded.rules.priorities)], "") },
    presetField("assignee", /(^|\s)(@|assignee:)me(\s|$)/.test(place.q) ? known.actor : askedFor("assignee")),
    presetField("milestone", askedFor("milestone")), presetField("label", askedFor("label")),
    ...(openSprints().length > 0 ? [presetField("sprint", askedFor("sprint")), presetField("estimate", "")] : []),
    ...embedded.rules.ownFields.map(ownFormField),
  ], async ({ label, ...given }) => {
    refuseLargeFiles(Array.from(files));
    const pairs = Object.entries(given).map(([key, value]) => [...key.split("."), value]);
    const values = Object.fromEntries(pairs.filter((pair) => pair.length === 2));
    const metadata = Object.fromEntries(pairs.filter((pair) => pair.length === 3).map((pair) => pair.slice(1)));
    const task = await whileWriting(() => intent("create-task", Object.assign({ labels: label ? [label] : [], metadata }, preset, values)));
    lastProject = values.projectId || "";
    const where = values.projectId ? "" : `, in a new project${embedded.guest ? "" : " that is named for the repository"}`;
    // The task is there by now, so the form must not stay open to add it again.
    const failure = await whileWriting(() => upload(task.taskId, Array.from(files))).then(() => null, (error) => error.message);
    setTimeout(() => (failure
      ? toast(`Added ${handle(task)}, but not all its files. ${failure}`, { isWarning: true, action: ["Try again", () => attach(task.taskId, Array.from(files))] })
      : toast(`Added ${handle(task)}${where}.`, { action: ["Open", () => go({ task: task.taskId })] })));
  }, element("div", "wide", chosen, filePicker(take)));
  return takeFiles(dialog, take);
}

export function addProject() {
  fillIn("New project", [
    { key: "name", label: "Name", control: textBox("Name") },
    { key: "description", label: "What it is about", control: textBox("What it is about") },
  ], (values) => whileWriting(() => intent("create-project", Object.assign({ description: "" }, values))));
}

export function addMilestone() {
  if (areAllProjectsArchived()) return addProject();
  return fillIn("New milestone", [
    { key: "name", label: "Name", control: textBox("Name") },
    { key: "description", label: "Description", control: textBox("Description", "multiline") },
    ...projectFields(),
    { key: "dueDate", label: "Due", control: textBox("Due", "date") },
  ], (values) => whileWriting(() => intent("create-milestone", values)));
}

export function addSprint() {
  fillIn("New sprint", [
    { key: "name", label: "Name", control: textBox("Name") },
    { key: "startDate", label: "First day", control: Object.assign(textBox("First day", "date"), { required: true }) },
    { key: "endDate", label: "Last day", control: Object.assign(textBox("Last day", "date"), { required: true }) },
  ], (values) => whileWriting(() => intent("create-sprint", values)));
}
