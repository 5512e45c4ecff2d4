// A task's comments: reading, writing, editing and deleting them.
import { intent } from "./api.js";
import { button, commentMarks, element, embedded } from "./board.js";
import { commit, reportedWrite } from "./changes.js";
import { textBox } from "./dialogs.js";
import { drafts } from "./editing.js";
import { drawMarkdown } from "./markdown.js";
import { canWrite, complain, refresh, when, whileWriting } from "./state.js";
import { markdownHooks } from "./taskfields.js";

/** @typedef {import("./board.js").Task} Task */
/** @typedef {import("./board.js").TaskComment} TaskComment */

/**
 * It is made once for each page, so that nothing typed in it is ever drawn over.
 * @param {string} id
 */
export function drawCommentBox(id) {
  const box = textBox("Comment", "multiline");
  const draftKey = `${id} comment`;
  /** @param {string} style @param {string} label @param {string} name The intent. */
  function sender(style, label, name) {
    const control = /** @type {HTMLButtonElement} */ (button(style, label, async () => {
      const text = box.value;
      if (text.trim() === "") return;
      control.disabled = true;
      await whileWriting(() => intent(name, { task: id, text, fields: ["taskId"] })).then(() => {
        box.value = box.value.startsWith(text) ? box.value.slice(text.length) : box.value;
        drafts.delete(draftKey);
      }, complain);
      control.disabled = false;
    }));
    return control;
  }
  const send = sender("primary", "Comment", "add-comment");
  box.placeholder = "Leave a comment. Markdown works.";
  box.value = (drafts.get(draftKey) || { text: "" }).text;
  box.addEventListener("input", () => (box.value ? drafts.set(draftKey, { text: box.value, seen: null }) : drafts.delete(draftKey)));
  /** @type {HTMLElement} */ (box).addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && send.click());
  return element("div", "composer", box, element("div", "buttons", sender("answer", "Answer, and offer it again", "answer"), send));
}

/** @param {Task} task @param {TaskComment} comment */
function drawComment(task, comment) {
  const naming = { task: task.taskId, commentId: comment.commentId, fields: ["taskId"] };
  const body = element("div", "", drawMarkdown(comment.text, comment.tree, markdownHooks));
  function edit() {
    if (body.classList.contains("editing")) return;
    const resting = Array.from(body.childNodes);
    const box = Object.assign(textBox("Edit the comment", "multiline"), { value: comment.text });
    const finish = () => {
      body.classList.remove("editing");
      body.replaceChildren(...resting);
      refresh();
    };
    const save = () => reportedWrite("Saved the comment.", () => intent("update-comment", Object.assign({ text: box.value, ifText: comment.text }, naming))).then(finish, complain);
    body.classList.add("editing");
    body.replaceChildren(box, element("div", "buttons", button("", "Cancel", finish), button("primary", "Save", save)));
    box.focus();
  }
  const mayChange = canWrite && (!embedded.guest || embedded.guest === comment.author);
  const heading = element("div", "byline", element("strong", "", comment.author), element("span", "faint", ` · ${when(comment.creationDate)}${commentMarks(comment)}`),
    mayChange && button("link", "Edit", edit), mayChange && button("link", "Delete", () => commit("Deleted the comment.", () => intent("delete-comment", naming))));
  const losers = ((comment.superseded || {}).text || []).map((text) => element("p", "faint prose", `Edited at the same time to: ${text}`));
  return element("article", "comment", heading, body, ...losers);
}

export const drawComments = (/** @type {Task} */ task) => [element("h3", "", "Comments"), ...(task.comments || []).map((comment) => drawComment(task, comment))];
