// The published page: the board, a project filter, a theme switch and each task's details.
import { button, drawBoard, drawTask, element, embedded } from "./board.js";

/** @typedef {import("./board.js").Decorate} Decorate */

(() => {
  const board = embedded.board;
  /** @type {Set<string>} */
  const filter = new Set();
  const dialog = document.createElement("dialog");
  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
  const frame = element("div", "");
  document.body.append(frame, dialog);

  /** @type {Decorate} */
  function openOnClick(card, task) {
    const open = () => {
      dialog.replaceChildren(drawTask(task, card.style.getPropertyValue("--project")), button("chip", "Close", () => dialog.close()));
      dialog.showModal();
    };
    card.tabIndex = 0;
    card.addEventListener("click", open);
    card.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      open();
    });
  }

  function switchTheme() {
    const root = document.documentElement;
    root.dataset.theme = getComputedStyle(root).colorScheme === "dark" ? "light" : "dark";
  }

  function draw() {
    const chips = board.projects.map((project) => {
      const chip = button("chip", project.name, () => {
        if (!filter.delete(project.projectId)) filter.add(project.projectId);
        draw();
      });
      chip.style.setProperty("--project", project.color);
      chip.setAttribute("aria-pressed", String(filter.has(project.projectId)));
      return chip;
    });
    const clear = filter.size > 0 && button("chip", `Clear filter (${filter.size})`, () => {
      filter.clear();
      draw();
    });
    const header = element("header", "", element("h1", "", "Transit"), element("span", "faint", board.branch),
      ...chips, clear, button("chip", "Light / dark", switchTheme));
    frame.replaceChildren(header, drawBoard(board, filter, openOnClick));
  }

  draw();
})();
