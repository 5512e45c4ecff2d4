// The dialogs: choosing from a list, filling in a form, and settling a conflict.
import { button, element } from "./board.js";
import { complain, labelled } from "./state.js";

/**
 * @typedef {{label: string, note?: string, run: () => unknown}} Choice
 * @typedef {{key: string, label: string, control: HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement,
 *   isShort?: boolean}} FormField
 */

/** @param {string} className @param {string} label @param {...Node} children */
export function openDialog(className, label, ...children) {
  const dialog = labelled(label, document.createElement("dialog"));
  dialog.className = className;
  dialog.append(...children);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * @param {string} label
 * @param {string} type `multiline`, or a type of input.
 */
export function textBox(label, type = "text") {
  if (type === "multiline") return labelled(label, document.createElement("textarea"));
  const input = labelled(label, document.createElement("input"));
  input.type = type;
  if (type === "number") input.step = "any";
  input.autocomplete = "off";
  return input;
}

/**
 * @param {string} label
 * @param {string[][]} options Each is a value and its title.
 * @param {string} value
 */
export function dropDown(label, options, value) {
  const select = labelled(label, document.createElement("select"));
  for (const [each, title] of options) select.append(new Option(title, each, false, each === value));
  return select;
}

/**
 * The choices that hold every typed word, those that start so first.
 * @param {Choice[]} choices
 * @param {string} typed
 */
export function fitting(choices, typed) {
  const wanted = typed.trim().toLowerCase();
  const found = choices.filter((choice) => wanted.split(/\s+/).every((word) => choice.label.toLowerCase().includes(word)));
  const starts = (/** @type {Choice} */ choice) => choice.label.toLowerCase().startsWith(wanted);
  return [...found.filter(starts), ...found.filter((choice) => !starts(choice))];
}

/** @param {string} title @param {(typed: string) => Choice[] | Promise<Choice[]>} search */
export function choose(title, search) {
  const input = textBox(title);
  const list = element("ul", "options");
  /** @type {Choice[]} */
  let choices = [];
  let cursor = 0;
  let searching = Promise.resolve();
  input.placeholder = `${title}…`;
  list.id = "choices";
  list.setAttribute("role", "listbox");
  for (const [name, value] of [["role", "combobox"], ["aria-controls", list.id], ["aria-expanded", "true"]]) input.setAttribute(name, value);
  const dialog = openDialog("chooser", title, input, list);

  function pick(/** @type {Choice | undefined} */ choice) {
    if (!choice || !dialog.open) return;
    dialog.close();
    Promise.resolve(choice.run()).catch(complain);
  }

  function draw() {
    list.replaceChildren(...choices.map((choice, index) => {
      const row = element("li", "", element("span", "", choice.label), element("span", "faint", choice.note));
      row.id = `choice-${index}`;
      row.setAttribute("role", "option");
      row.setAttribute("aria-selected", String(index === cursor));
      row.addEventListener("click", () => pick(choice));
      return row;
    }));
    if (choices.length === 0) list.append(element("li", "faint", "Nothing matches."));
    input.setAttribute("aria-activedescendant", `choice-${cursor}`);
    list.children[cursor].scrollIntoView({ block: "nearest" });
  }

  function look() {
    const typed = input.value;
    searching = Promise.resolve(search(typed)).then((found) => {
      if (typed !== input.value) return;
      choices = found.slice(0, 50);
      cursor = 0;
      draw();
    }).catch(complain);
  }

  input.addEventListener("input", look);
  dialog.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    // A key may come before the answer to what was typed.
    searching = searching.then(() => {
      if (!step) return pick(choices[cursor]);
      cursor = Math.max(0, Math.min(choices.length - 1, cursor + step));
      return draw();
    });
  });
  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
  look();
}

/**
 * Shows a form. It stays open, with all that was typed, until `save` succeeds.
 * @param {string} title
 * @param {FormField[]} fields The first must be filled in.
 * @param {(values: Record<string, string>) => Promise<unknown>} save
 * @param {Node} [extra] What goes below the first two fields.
 */
export function fillIn(title, fields, save, extra) {
  const problem = element("p", "alert");
  const submit = /** @type {HTMLButtonElement} */ (element("button", "primary", "Create"));
  const cancel = button("", "Cancel", () => dialog.close());
  const rows = fields.map(({ label, control, isShort }) =>
    element("label", isShort || control instanceof HTMLSelectElement || control.type === "date" ? "" : "wide", element("span", "faint", label), control));
  const form = /** @type {HTMLFormElement} */ (element("form", "", element("h2", "", title), ...rows.slice(0, 2), extra, ...rows.slice(2), problem, element("div", "buttons", cancel, submit)));
  problem.setAttribute("role", "alert");
  cancel.setAttribute("type", "button");
  fields[0].control.required = true;
  const dialog = openDialog("form", title, form);
  dialog.addEventListener("cancel", (event) => {
    const hasTyping = fields.some(({ control }) => !(control instanceof HTMLSelectElement) && control.value !== control.defaultValue);
    if (hasTyping && !confirm("Discard what you have typed?")) event.preventDefault();
  });
  form.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && form.requestSubmit());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (submit.disabled) return;
    submit.disabled = true;
    const values = Object.fromEntries(fields.map(({ key, control }) => [key, control.value]).filter(([, value]) => value !== ""));
    save(values).then(() => dialog.close(), (error) => {
      problem.textContent = error.message;
      submit.disabled = false;
    });
  });
  return dialog;
}

/**
 * Shows two values of one field.
 * @param {string} label @param {string} mine @param {string} theirs
 * @returns {Promise<string>} `mine`, `theirs`, or nothing if the person goes back to editing.
 */
export function settleConflict(label, mine, theirs) {
  return new Promise((resolve) => {
    const side = (/** @type {string} */ title, /** @type {string} */ text, /** @type {string} */ action, /** @type {string} */ answer) =>
      element("section", "", element("h3", "", title), element("div", text ? "prose" : "prose faint", text || "(empty)"),
        button("", action, () => dialog.close(answer)));
    const heading = element("h2", "", `${label} was changed while you were editing`);
    const sides = element("div", "sides", side("Now saved", theirs, "Keep theirs", "theirs"), side("Yours", mine, "Use mine", "mine"));
    const back = button("", "Go on editing", () => dialog.close());
    const dialog = openDialog("conflict", "Conflict", heading, sides, element("div", "buttons", back));
    dialog.addEventListener("close", () => resolve(dialog.returnValue));
    back.focus();
  });
}
