// A task's attachments, and taking files that are chosen, pasted or dropped.
import { attachmentAddress, intent } from "./api.js";
import { button, element, embedded } from "./board.js";
import { commit } from "./changes.js";
import { canWrite, labelled } from "./state.js";

/** @typedef {import("./board.js").Attachment} Attachment */
/** @typedef {import("./board.js").Task} Task */

const pictureTypes = ["image/png", "image/jpeg", "image/gif", "image/webp"];

/** @param {number} size */
const sizeText = (size) => (size < 1000 ? `${size} bytes` : size < 999500 ? `${Math.round(size / 1000)} kB` : `${(size / 1e6).toFixed(1)} MB`);

/** @param {File} file @returns {Promise<string>} */
function base64Of(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener("load", () => resolve(String(reader.result).split("base64,")[1] || ""));
    reader.addEventListener("error", () => reject(new Error(`“${file.name}” cannot be read. Choose a file, and not a folder.`)));
    reader.readAsDataURL(file);
  });
}

/** @param {File[]} files */
export function refuseLargeFiles(files) {
  const large = files.find((file) => file.size > embedded.attachmentBytes);
  if (large) throw new Error(`“${large.name}” is larger than the limit of ${embedded.attachmentBytes >> 20} MiB. Make it smaller, or link to it.`);
}

/** @param {string} task @param {File[]} files */
export async function upload(task, files) {
  refuseLargeFiles(files);
  for (const file of files) await intent("add-attachment", { task, name: file.name, base64: await base64Of(file), fields: ["taskId"] });
}

/** @param {string} task @param {File[]} files */
export const attach = (task, files) => commit(`Attached ${files.map((file) => file.name).join(", ")}.`, () => upload(task, files));

/**
 * Hands over the files that are pasted or dropped anywhere in an element.
 * @param {HTMLElement} host
 * @param {(files: File[]) => void} take
 */
export function takeFiles(host, take) {
  /** @param {Event} event @param {DataTransfer?} data */
  function receive(event, data) {
    host.classList.remove("dropping");
    if (!data || data.files.length === 0) return;
    event.preventDefault();
    take(Array.from(data.files));
  }
  host.addEventListener("paste", (event) => {
    // Cells of a spreadsheet come as text and as a picture, and in a text box the text is meant.
    const isText = event.clipboardData && event.clipboardData.types.includes("text/plain") && /** @type {Element} */ (event.target).closest("input, textarea");
    if (!isText) receive(event, event.clipboardData);
  });
  host.addEventListener("drop", (event) => receive(event, event.dataTransfer));
  host.addEventListener("dragleave", () => host.classList.remove("dropping"));
  host.addEventListener("dragover", (event) => {
    if (!event.dataTransfer || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    host.classList.add("dropping");
  });
}

/** @param {(files: File[]) => void} take */
export function filePicker(take) {
  const input = labelled("Attach files", Object.assign(document.createElement("input"), { type: "file", multiple: true, hidden: true }));
  const opener = button("link", "+ Attach a file or a screenshot", () => input.click());
  opener.setAttribute("type", "button");
  input.addEventListener("change", () => {
    const files = Array.from(input.files || []);
    input.value = "";
    if (files.length > 0) take(files);
  });
  return element("div", "picker", opener, element("span", "faint", " or paste or drop one"), input);
}

/** @param {Task} task @param {Attachment} file */
function drawAttachment(task, { name, size, type }) {
  const href = attachmentAddress(task.taskId, name);
  const isPicture = pictureTypes.includes(type);
  const link = Object.assign(element("a", "", isPicture && Object.assign(new Image(), { src: href, alt: "", loading: "lazy" }), element("span", "", name)), { href });
  link.setAttribute(isPicture ? "target" : "download", isPicture ? "_blank" : name);
  const remove = () => commit(`Removed ${name}.`, () => intent("remove-attachment", { task: task.taskId, name, fields: ["taskId"] }));
  return element("li", "", link, element("span", "faint", sizeText(size)), canWrite && labelled(`Remove ${name}`, button("plus", "✕", remove)));
}

/** @param {Task} task */
export function drawAttachments(task) {
  const files = task.attachments || [];
  if (files.length === 0 && !canWrite) return [];
  return [element("h3", "", "Attachments"), element("ul", "attachments", ...files.map((file) => drawAttachment(task, file))),
    canWrite && filePicker((chosen) => attach(task.taskId, chosen))];
}
