// Editing one field in place. A save sends only that field, with the value that the person had seen.
import { intent } from "./api.js";
import { button, element } from "./board.js";
import { reportedWrite } from "./changes.js";
import { dropDown, settleConflict, textBox } from "./dialogs.js";
import { canWrite, complain, forget, go, labelled, refresh, toast } from "./state.js";

/**
 * A task, a project or a milestone, as something to change.
 * @typedef {{id: string, intent: string, naming: object, read: () => Promise<any>}} Subject
 * @typedef {{subject: Subject, key: string, label: string, value: any, titleOf?: (value: string) => string}} Field
 */

/**
 * Texts that were typed and not saved, with the value that each started from.
 * @type {Map<string, {text: string, seen: string?}>}
 */
export const drafts = new Map();

const textOf = (/** @type {string | number | null} */ value) => (value === null ? "" : String(value));

/** @param {string} key */
const metadataKey = (key) => (key.startsWith("metadata.") ? key.slice("metadata.".length) : null);

/**
 * Saves a value, and lets the person choose if the field has changed meanwhile.
 * @param {Field} field @param {string} text
 * @returns {Promise<boolean>} False if they would rather go on editing.
 */
async function saveField(field, text) {
  const pairKey = metadataKey(field.key);
  const change = pairKey === null ? { [field.key]: text } : { metadata: { [pairKey]: text || null } };
  try {
    await reportedWrite(`Saved the ${field.label.toLowerCase()}.`, () => intent(field.subject.intent, Object.assign({ expected: { [field.key]: field.value } }, field.subject.naming, change)));
    return true;
  } catch (error) {
    if (/** @type {import("./api.js").ServerError} */ (error).code !== "PRECONDITION_FAILED") throw error;
    const record = await field.subject.read();
    const theirs = pairKey === null ? record[field.key] : record.metadata[pairKey];
    const value = theirs === undefined ? null : theirs;
    if (value === field.value) throw error;
    if (textOf(value) === text) return true;
    const titleOf = field.titleOf || String;
    const answer = await settleConflict(field.label, titleOf(text), titleOf(textOf(value)));
    if (answer === "mine") return saveField(Object.assign({}, field, { value }), text);
    return answer === "theirs";
  }
}

/**
 * A value that turns into a text box. One line is saved by Enter or by leaving it; a long text by its button.
 * @param {Field} field
 * @param {string} type `multiline`, or a type of input.
 * @param {Node | string | null | false} shown What stands for the value.
 */
export function editableText(field, type, shown = textOf(field.value)) {
  const isLong = type === "multiline";
  const content = shown || element("span", "faint", canWrite && isLong ? `Add a ${field.label.toLowerCase()}…` : "None");
  const host = element("div", isLong ? "editable long" : "editable");
  if (!canWrite) return element("div", "fixed", content);
  const opener = labelled(`Edit ${field.label}`, button(isLong && shown ? "link edit" : "value", "", () => startEditing(host, field, type)));
  opener.append(isLong && shown ? "Edit" : content);
  if (!isLong) opener.setAttribute("aria-label", `Edit ${field.label}: ${textOf(field.value) || "none"}`);
  host.append(...(isLong && shown ? [content, opener] : [opener]));
  if (drafts.has(`${field.subject.id} ${field.key}`)) startEditing(host, field, type, false);
  return host;
}

/** @param {HTMLElement} host @param {Field} shownField @param {string} type @param {boolean} takesFocus */
function startEditing(host, shownField, type, takesFocus = true) {
  const isLong = type === "multiline";
  const draftKey = `${shownField.subject.id} ${shownField.key}`;
  const draft = drafts.get(draftKey);
  const field = Object.assign({}, shownField, draft && { value: draft.seen });
  const resting = Array.from(host.childNodes);
  const box = textBox(field.label, type);
  let isSettling = false;

  function finish() {
    const hadFocus = host.contains(document.activeElement);
    isSettling = true;
    drafts.delete(draftKey);
    host.classList.remove("editing");
    host.replaceChildren(...resting);
    if (hadFocus) /** @type {HTMLElement} */ (host.lastElementChild).focus();
    refresh();
  }

  function save() {
    if (isSettling) return;
    if (box.validity.badInput) {
      toast(`The ${field.label.toLowerCase()} ${type} is not complete. Finish it, or press Esc.`, { isWarning: true });
      return;
    }
    isSettling = true;
    const text = box.value;
    const saving = text === textOf(field.value) ? Promise.resolve(true) : saveField(field, text);
    saving.catch((error) => void complain(error)).then((isDone) => {
      isSettling = false;
      if (isDone && box.value === text) return finish();
      // Whatever was typed while it was being saved is a further edit.
      if (isDone) field.value = text && type === "number" && metadataKey(field.key) === null ? Number(text) : text || null;
      if (isLong || !host.isConnected) drafts.set(draftKey, { text: box.value, seen: field.value });
      if (!host.isConnected && field.subject.intent === "update-task") return go({ task: field.subject.id });
      return isDone === false && box.focus();
    });
  }

  box.value = draft ? draft.text : textOf(field.value);
  host.classList.add("editing");
  host.replaceChildren(box);
  if (isLong) {
    host.append(element("div", "buttons", button("", "Cancel", finish), button("primary", "Save", save)));
    box.addEventListener("input", () => drafts.set(draftKey, { text: box.value, seen: field.value }));
  } else {
    // Going to another window is no decision about the text.
    box.addEventListener("blur", () => document.activeElement !== box && save());
  }
  /** @type {HTMLElement} */ (box).addEventListener("keydown", (event) => {
    const saves = event.key === "Enter" && (!isLong || event.ctrlKey || event.metaKey);
    const cancels = event.key === "Escape" && !(isLong && drafts.has(draftKey));
    if (event.isComposing || !(saves || cancels)) return;
    event.preventDefault();
    if (saves) save();
    else finish();
  });
  if (takesFocus) box.focus();
}

/**
 * @param {Field} field
 * @param {string[][]} options Each is a value and its title.
 */
export function editableChoice(field, options) {
  const titleOf = (/** @type {string} */ value) => (options.find(([each]) => each === value) || [value, value])[1];
  const isListed = options.some(([each]) => each === (field.value || ""));
  const select = dropDown(field.label, isListed ? options : [[String(field.value), String(field.value)], ...options], field.value || "");
  let seen = field.value;
  let isBrowsing = false;

  function save() {
    const chosen = select.value;
    isBrowsing = false;
    if (chosen === (seen || "")) return;
    const saving = saveField(Object.assign({}, field, { value: seen, titleOf }), chosen);
    seen = chosen || null;
    saving.catch(complain).then(() => {
      forget(select.closest(".region"));
      refresh();
    });
  }

  select.disabled = !canWrite;
  // Keys step through a closed list, and each step is a change. Only the value that they stop at is saved.
  select.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && select.value !== (seen || "")) event.preventDefault();
    if (event.key === "Enter") save();
    else isBrowsing = event.key !== " " && !event.altKey;
  });
  select.addEventListener("pointerdown", () => { isBrowsing = false; });
  select.addEventListener("change", () => isBrowsing || save());
  select.addEventListener("blur", save);
  return select;
}
