// Draws the tree that the server makes of Markdown. Nothing in it becomes markup, and nothing in it loads by itself.
import { element, embedded } from "./board.js";

/**
 * @typedef {{kind: string, text?: string, address?: string, number?: number?, done?: boolean?, children?: MarkdownNode[]}} MarkdownNode
 * @typedef {{tick?: (number: number, done: boolean) => void, linkTask?: (handle: string) => Node}} MarkdownHooks
 */

/** @type {Record<string, string>} */
const markdownTags = {
  paragraph: "p", quote: "blockquote", rule: "hr", table: "table", headerRow: "tr", row: "tr", cell: "td", bullets: "ul",
  numbers: "ol", item: "li", codeBlock: "pre", verbatim: "p", code: "code", break: "br", emphasis: "em", strong: "strong",
  struck: "del",
};

/** @param {string} text @param {MarkdownHooks} hooks */
function drawMarkdownText(text, hooks) {
  const link = hooks.linkTask;
  if (!link) return [text];
  return text.split(new RegExp(`\\b((?:${embedded.rules.prefixes.join("|").toUpperCase()})-\\d+)\\b`)).map((piece, index) => (index % 2 === 1 ? link(piece) : piece));
}

/**
 * An image is a link to it, and an address that could run something is only shown.
 * @param {MarkdownNode} node
 */
function drawMarkdownLink(node) {
  const address = node.address || "";
  const label = (node.children || []).flatMap((child) => drawMarkdownNode(child, {}));
  const words = node.kind === "image" ? ["Image: ", ...(label.length > 0 ? label : [address])] : label;
  if (!/^(https?:\/\/|mailto:)/i.test(address)) return element("span", "", ...words, element("span", "faint", ` (${address})`));
  const link = element("a", "", ...words);
  link.setAttribute("href", address);
  link.setAttribute("target", "_blank");
  link.setAttribute("rel", "noopener noreferrer");
  link.title = address;
  return link;
}

/** @param {MarkdownNode} node @param {string} label @param {MarkdownHooks} hooks */
function drawMarkdownBox(node, label, hooks) {
  const box = document.createElement("input");
  box.type = "checkbox";
  box.checked = Boolean(node.done);
  box.disabled = !hooks.tick || !node.number;
  box.dataset.key = `item-${node.number}`;
  box.setAttribute("aria-label", label);
  box.addEventListener("change", () => hooks.tick && hooks.tick(Number(node.number), box.checked));
  return box;
}

/** @param {MarkdownNode} node @param {MarkdownHooks} hooks @returns {(Node | string)[]} */
function drawMarkdownNode(node, hooks) {
  if (node.kind === "text") return drawMarkdownText(node.text || "", hooks);
  if (node.kind === "link" || node.kind === "image") return [drawMarkdownLink(node)];
  const children = (node.children || []).flatMap((child) => drawMarkdownNode(child, hooks));
  if (node.kind === "document") return children;
  const tag = node.kind === "heading" ? `h${Math.min(6, 3 + Number(node.number))}` : markdownTags[node.kind];
  const drawn = element(tag, `md-${node.kind}`, (node.text || "").replace(/\n$/, ""));
  for (const child of children) drawn.append(child);
  if (node.kind === "numbers") drawn.setAttribute("start", String(node.number));
  if (node.kind === "item" && typeof node.done === "boolean") {
    drawn.classList.add("md-box");
    drawn.prepend(drawMarkdownBox(node, (drawn.firstChild && drawn.firstChild.textContent) || "", hooks));
  }
  return [drawn];
}

/**
 * @param {string} text
 * @param {MarkdownNode | null | undefined} tree Without one, the text is shown as it is.
 * @param {MarkdownHooks} hooks
 */
export function drawMarkdown(text, tree, hooks = {}) {
  if (!tree || !tree.children) return element("div", "prose", text);
  const drawn = element("div", "prose markdown");
  for (const child of drawMarkdownNode(tree, hooks)) drawn.append(child);
  return drawn;
}
