// The box in which a query is typed, with its completions, and the saved views.
import { ask, intent } from "./api.js";
import { element } from "./board.js";
import { commit } from "./changes.js";
import { choose, fitting, textBox } from "./dialogs.js";
import { canWrite, go, known, place, queryValue } from "./state.js";

export const queryBox = (() => {
  const input = /** @type {HTMLInputElement} */ (textBox("Query"));
  const list = element("ul", "options completions");
  const problem = element("p", "problem alert");
  let offer = { stem: "", endings: /** @type {string[]} */ ([]) };
  let cursor = -1;
  let timer = 0;

  input.placeholder = "Filter: @me label:ui -type:bug due:<7d words";
  input.spellcheck = false;
  list.id = "completions";
  list.setAttribute("role", "listbox");
  problem.setAttribute("role", "alert");
  for (const [name, value] of [["role", "combobox"], ["aria-controls", list.id], ["aria-autocomplete", "list"]]) input.setAttribute(name, value);

  function draw() {
    list.replaceChildren(...offer.endings.map((ending, index) => {
      const row = element("li", "", ending);
      row.id = `completion-${index}`;
      row.setAttribute("role", "option");
      row.setAttribute("aria-selected", String(index === cursor));
      row.addEventListener("pointerdown", (event) => {
        event.preventDefault();
        accept(ending);
      });
      return row;
    }));
    input.setAttribute("aria-expanded", String(offer.endings.length > 0));
    input.setAttribute("aria-activedescendant", cursor < 0 ? "" : `completion-${cursor}`);
  }

  function close() {
    offer = { stem: "", endings: [] };
    cursor = -1;
    draw();
  }

  function apply() {
    clearTimeout(timer);
    timer = 0;
    const view = place.view === "list" ? "list" : "board";
    if (input.value.trim() !== place.q) go({ q: input.value.trim(), view }, place.q !== "" && view === place.view);
  }

  async function changed() {
    const typed = input.value;
    close();
    clearTimeout(timer);
    timer = setTimeout(apply, 150);
    // Completions are a help, and the query itself reports what is wrong.
    const found = await ask("names", { query: typed }).catch(() => offer);
    if (typed !== input.value || document.activeElement !== input || /(^|\s)$/.test(typed)) return;
    offer = found;
    draw();
  }

  function accept(/** @type {string} */ ending) {
    input.value = offer.stem + ending + (/[:.]$/.test(ending) ? "" : " ");
    changed();
  }

  input.addEventListener("input", changed);
  input.addEventListener("blur", close);
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const isOpen = offer.endings.length > 0;
    if (event.isComposing) return;
    if (step && isOpen) {
      cursor = (Math.max(cursor, step < 0 ? 0 : -1) + step + offer.endings.length) % offer.endings.length;
      draw();
    } else if (isOpen && ((event.key === "Tab" && !event.shiftKey) || (event.key === "Enter" && cursor >= 0))) {
      accept(offer.endings[Math.max(0, cursor)]);
    } else if (event.key === "Enter" || event.key === "Escape") {
      if (event.key === "Escape" && !isOpen) input.value = "";
      apply();
      if (event.key === "Escape" && isOpen) close();
      else input.blur();
    } else {
      return;
    }
    event.preventDefault();
  });
  draw();

  return {
    element: element("div", "query", input, element("div", "below", list, problem)),
    focus: () => input.focus(),
    /**
     * Follows the URL, unless something is being typed.
     * @param {string} hint What is wrong with the query.
     */
    show(hint) {
      if (document.activeElement !== input && timer === 0) input.value = place.q;
      problem.textContent = hint;
      input.setAttribute("aria-invalid", String(hint !== ""));
    },
  };
})();

export function chooseView() {
  const show = (/** @type {string} */ name) => go({ q: `view:${queryValue(name)}`, view: place.view === "list" ? "list" : "board" });
  const views = known.plan.views;
  const query = place.q;
  choose(canWrite && query ? "Show a view, or type a name to save this query" : "Show a view", (typed) => {
    const name = typed.trim();
    const saving = { label: `Save this query as “${name}”`, run: () => commit(`Saved the view ${name}.`, () => intent("save-view", { name, query })) };
    const removals = views.map((view) =>
      ({ label: `Remove the view ${view.name}`, run: () => commit(`Removed the view ${view.name}.`, () => intent("remove-view", { name: view.name })) }));
    return [
      ...fitting(views.map((view) => ({ label: view.name, note: view.query, run: () => show(view.name) })), typed),
      ...(canWrite && name && query ? [saving] : []), ...(canWrite ? fitting(removals, typed) : []),
    ];
  });
}
