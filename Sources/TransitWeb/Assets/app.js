// The MCP App: draws a tool's result in the host's theme, and changes statuses through the host.
import { button, drawBoard, drawTask, element, embedded } from "./board.js";

/** @typedef {import("./board.js").Decorate} Decorate */

(() => {
  const frame = element("div", "", element("span", "faint", "Waiting for the tasks…"));
  const complaint = element("p", "alert");
  document.body.append(frame, complaint);
  /** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void}>} */
  const waiting = new Map();
  const usualRules = embedded.rules;
  let nextId = 1;
  /** @type {{task?: unknown, fields?: string[]}} */
  let toolInput = {};
  /** Makes the call that gives the current view again. */
  let refresh = () => callTool("show_board", toolInput);

  const post = (/** @type {object} */ message) => window.parent.postMessage(Object.assign({ jsonrpc: "2.0" }, message), "*");
  const complain = (/** @type {Error} */ error) => { complaint.textContent = error.message; };

  /** @param {string} method @param {object} params @returns {Promise<any>} */
  function request(method, params) {
    return new Promise((resolve, reject) => {
      waiting.set(nextId, { resolve, reject });
      post({ id: nextId++, method, params });
    });
  }

  /** @param {any} result */
  function verified(result) {
    if (result.isError) throw new Error(result.content.map((/** @type {{text: string}} */ part) => part.text).join(" "));
    return result;
  }

  const callTool = (/** @type {string} */ name, /** @type {object} */ input) => request("tools/call", { name, arguments: input }).then(verified);

  /** @type {Decorate} */
  function addButtons(card, task) {
    const columns = embedded.rules.columns;
    const index = columns.findIndex((column) => column.statuses.includes(task.status));
    const actions = element("div", "actions");
    for (const target of [index - 1, index + 1].filter((other) => columns[other])) {
      const status = columns[target].statuses[0];
      const move = button("", target < index ? `← ${status}` : `${status} →`, () => {
        complaint.textContent = "";
        // The precondition keeps a card that was drawn long ago from undoing what an agent has done since.
        callTool("update_task_status", { task: task.taskId, status, ifStatus: task.status })
          .catch(complain).then(refresh).then((result) => draw(result, true)).catch(complain);
      });
      move.dataset.status = status;
      actions.append(move);
    }
    card.append(actions);
  }

  /** @param {any} result @param {boolean} [isWhole] Whether it is the app's own call. @returns {Promise<void>} */
  async function draw(result, isWhole = false) {
    const data = verified(result).structuredContent;
    embedded.rules = (result._meta || {})["transit/rules"] || usualRules;
    if (data.columns) {
      refresh = () => callTool("show_board", Object.fromEntries(Object.entries(toolInput).filter(([key]) => key !== "fields")));
      if (!isWhole && toolInput.fields) return draw(await refresh(), true);
      return frame.replaceChildren(drawBoard(data, new Set(), addButtons));
    }
    const task = data.taskId || data.displayId || toolInput.task;
    if (!task) return frame.replaceChildren(element("span", "faint", "Added the task."));
    refresh = () => callTool("get_task", { task });
    // The result of create_task names the task and no more, and a call can have asked for only some fields.
    if (!isWhole && (toolInput.fields || data.labels === undefined || data.taskId === undefined)) return draw(await refresh(), true);
    const card = drawTask(data, (result._meta || {})["transit/projectColor"]);
    addButtons(card, data);
    return frame.replaceChildren(card);
  }

  /** @param {{theme?: string, styles?: {variables?: Record<string, string>}}} context */
  function applyTheme(context) {
    const root = document.documentElement;
    if (context.theme) root.dataset.theme = context.theme;
    for (const [name, value] of Object.entries((context.styles || {}).variables || {})) root.style.setProperty(name, value);
  }

  window.addEventListener("message", ({ source, data }) => {
    if (source !== window.parent || !data || data.jsonrpc !== "2.0") return;
    const pending = data.method === undefined ? waiting.get(data.id) : undefined;
    if (pending) {
      waiting.delete(data.id);
      if (data.error) pending.reject(new Error(data.error.message));
      else pending.resolve(data.result);
    } else if (data.method === "ui/notifications/tool-input") {
      toolInput = data.params.arguments || {};
    } else if (data.method === "ui/notifications/tool-result") {
      frame.replaceChildren();
      draw(data.params).catch(complain);
    } else if (data.method === "ui/notifications/host-context-changed") {
      applyTheme(data.params);
    } else if (data.method !== undefined && data.id !== undefined) {
      const isKnown = data.method === "ui/resource-teardown" || data.method === "ping";
      post(isKnown ? { id: data.id, result: {} } : { id: data.id, error: { code: -32601, message: "Unknown method" } });
    }
  });

  request("ui/initialize", { appInfo: { name: "Transit", version: "1" }, appCapabilities: {}, protocolVersion: "2026-01-26" })
    .then((result) => {
      applyTheme(result.hostContext || {});
      post({ method: "ui/notifications/initialized", params: {} });
      new ResizeObserver(() => {
        const { width, height } = document.body.getBoundingClientRect();
        post({ method: "ui/notifications/size-changed", params: { width: Math.ceil(width), height: Math.ceil(height) } });
      }).observe(document.body);
    }).catch(complain);
})();
