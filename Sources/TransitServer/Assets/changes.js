// The changes that can be made to one task or to several, each as one commit.
/* global embedded, handle, intent, ask, known, place, go, whileWriting, toast, complain, statusTitle, allStatuses, queryValue,
   choose, fitting, fillIn, textBox, dropDown */
/* exported commit, undo, searchTasks, changeTasks, pickers, addTask, addProject, addMilestone, milestonesOf, wordOptions */
"use strict";

function undo() {
  whileWriting(() => ask("undo")).then((result) => toast(`Undone: ${result.summary}`), complain);
}

/** @param {string} report @param {() => Promise<unknown>} write */
function commit(report, write) {
  return whileWriting(write).then(() => toast(report, { action: ["Undo", undo] }), complain);
}

const nameOf = (/** @type {Task[]} */ tasks) => (tasks.length === 1 ? handle(tasks[0]) : `${tasks.length} tasks`);

/** @param {{taskId: string}[]} tasks @param {object} change @param {string} report */
function changeTasks(tasks, change, report) {
  return commit(report, () => intent("batch", tasks.map((task) => ({
    intent: "update-task", input: Object.assign({ task: task.taskId, fields: ["taskId"] }, change),
  }))));
}

/**
 * The tasks that some typed words find, each as a choice.
 * @param {string} typed
 * @param {(task: Task) => unknown} run
 */
async function searchTasks(typed, run) {
  const query = typed.split(/[\s():"]+/).map((word) => word.replace(/^[-@]+/, "").toLowerCase()).join(" ");
  const found = await ask("list", { query, all: query.trim() !== "", limit: 20, sort: "updated" });
  /** @type {Task[]} */
  const tasks = found.groups.flatMap((/** @type {{tasks: Task[]}} */ group) => group.tasks);
  const isNamed = (/** @type {Task} */ task) => [handle(task).toLowerCase(), String(task.displayId)].includes(query.trim());
  return [...tasks.filter(isNamed), ...tasks.filter((task) => !isNamed(task))]
    .map((task) => ({ label: `${handle(task)} ${task.name}`, note: statusTitle(task.status), run: () => run(task) }));
}

const milestonesOf = (/** @type {string} */ projectId) => known.plan.milestones.filter((milestone) => milestone.projectId === projectId);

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
const pickers = {
  Status(tasks) {
    const move = (/** @type {string} */ status) => commit(`Moved ${nameOf(tasks)} to ${status}.`, () => intent("batch",
      tasks.map((task) => ({ intent: "update-status", input: { task: task.taskId, status, ifStatus: task.status } }))));
    choose(`Status of ${nameOf(tasks)}`, (typed) => fitting(allStatuses.map((status) => ({ label: statusTitle(status), run: () => move(status) })), typed));
  },
  Priority(tasks) {
    const choices = [...embedded.rules.priorities, ""].map((priority) =>
      ({ label: statusTitle(priority || "none"), run: () => changeTasks(tasks, { priority }, `Set the priority of ${nameOf(tasks)}.`) }));
    choose(`Priority of ${nameOf(tasks)}`, (typed) => fitting(choices, typed));
  },
  Assignee(tasks) {
    const names = ask("names");
    const choice = (/** @type {string} */ assignee) => ({
      label: assignee || "Nobody", note: assignee === known.actor ? "you" : "",
      run: () => changeTasks(tasks, { assignee }, `Assigned ${nameOf(tasks)} to ${assignee || "nobody"}.`),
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
      ({ label: milestone || "None", run: () => changeTasks(tasks, { milestone }, `Set the milestone of ${nameOf(tasks)}.`) }));
    choose(`Milestone of ${nameOf(tasks)}`, (typed) => fitting(choices, typed));
  },
};

const wordOptions = (/** @type {string[]} */ words) => words.map((word) => [word, statusTitle(word)]);
const currentProjects = () => known.plan.projects.filter((project) => !project.archived);

/** The project that a new record most likely belongs to: the one in the query, or the last that was used. */
let lastProject = "";

/** @returns {FormField} */
function projectField(preferred = "") {
  const asked = currentProjects().find((project) => place.q.includes(`project:${queryValue(project.name)}`));
  const options = currentProjects().map((project) => [project.projectId, project.name]);
  return { key: "projectId", label: "Project", control: dropDown("Project", options, preferred || (asked ? asked.projectId : lastProject)) };
}

/** @param {{status?: string, parentId?: string, projectId?: string}} preset */
function addTask(preset = {}) {
  if (currentProjects().length === 0) return addProject();
  return fillIn(preset.parentId ? "New subtask" : "New task", [
    { key: "name", label: "Name", control: textBox("Name") },
    { key: "description", label: "Description", control: textBox("Description", "multiline") },
    projectField(preset.projectId),
    { key: "type", label: "Type", control: dropDown("Type", wordOptions(embedded.rules.typeNames), "feature") },
    { key: "status", label: "Status", control: dropDown("Status", wordOptions(allStatuses), preset.status || allStatuses[0]) },
    { key: "priority", label: "Priority", control: dropDown("Priority", [["", "None"], ...wordOptions(embedded.rules.priorities)], "") },
  ], async (values) => {
    const task = await whileWriting(() => intent("create-task", Object.assign({}, preset, values)));
    lastProject = values.projectId;
    setTimeout(() => toast(`Added ${handle(task)}.`, { action: ["Open", () => go({ task: task.taskId })] }));
  });
}

function addProject() {
  fillIn("New project", [
    { key: "name", label: "Name", control: textBox("Name") },
    { key: "description", label: "What it is about", control: textBox("What it is about") },
  ], (values) => whileWriting(() => intent("create-project", Object.assign({ description: "" }, values))));
}

function addMilestone() {
  if (currentProjects().length === 0) return addProject();
  return fillIn("New milestone", [
    { key: "name", label: "Name", control: textBox("Name") },
    { key: "description", label: "Description", control: textBox("Description", "multiline") },
    projectField(),
    { key: "dueDate", label: "Due", control: textBox("Due", "date") },
  ], (values) => whileWriting(() => intent("create-milestone", values)));
}
