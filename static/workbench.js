// Connects the span editor to the review form, the keyboard and htmx.

import { SpanEditor } from "./span_editor.js";

const workbench = document.getElementById("workbench");
const failure = document.getElementById("failure");
let editor = null;

function openCard() {
  const form = workbench.querySelector("form");
  failure.hidden = true;
  editor = null;
  if (!form) return;
  const read = (id) => JSON.parse(document.getElementById(id).textContent);
  const onChange = (spans, source) => {
    form.elements.spans.value = JSON.stringify(spans);
    form.querySelector(".chips").replaceChildren(...spans.map((span) => chip(span, source)));
  };
  const text = form.querySelector(".text");
  editor = new SpanEditor(text, read("comment-text"), read("comment-spans"), onChange);
  form.querySelector(".clear").addEventListener("click", () => editor.clear());
}

function chip(span, source) {
  const [item, button, words, detail] = ["li", "button", "bdi", "small"].map((tag) =>
    document.createElement(tag),
  );
  words.textContent = source.textOf(span);
  const finding = `${span.kind?.replace("_", " ") ?? ""} ${Math.round(100 * span.score)}%`;
  detail.textContent = `${span.score ? finding : "your edit"} ×`;
  button.type = "button";
  button.title = "Delete this highlight";
  button.append(words, detail);
  button.addEventListener("click", () => source.remove(span));
  item.append(button);
  return item;
}

function actionFor(event) {
  const key = event.key.toLowerCase();
  const button = [...workbench.querySelectorAll("[data-key]")].find((b) => b.dataset.key === key);
  // A key held down must not decide comments that nobody has read.
  if (button) return () => event.repeat || button.click();
  if (key === "z") return () => editor.undo();
  if (key === "arrowleft") return () => editor.moveCursor(-1);
  if (key === "arrowright") return () => editor.moveCursor(1);
  if (key === " " && !event.target.closest("button, a")) return () => editor.toggleAtCursor();
  return null;
}

function showFailure(message) {
  failure.textContent = `${message} Your edits are still here; try again.`;
  failure.hidden = false;
}

document.addEventListener("keydown", (event) => {
  const action = editor && !(event.ctrlKey || event.metaKey || event.altKey) && actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});
workbench.addEventListener("htmx:afterSwap", openCard);
workbench.addEventListener("htmx:sendError", () => showFailure("The server cannot be reached."));
workbench.addEventListener("htmx:responseError", ({ detail: { xhr } }) =>
  showFailure(xhr.status === 400 ? xhr.responseText : `The server answered ${xhr.status}.`),
);
// The first card can arrive before this module has loaded.
openCard();
