// Connects keys, buttons and dialogs to the desk and the editor.

import { remindOfBreaks } from "./breaks.js";
import { Desk } from "./desk.js";

const byId = (id) => document.getElementById(id);
const settings = byId("workbench").dataset;
const KINDS = [...byId("chip").content.querySelectorAll("option")].map(({ value }) => value).filter(Boolean);
const desk = new Desk();

const say = (text) => (byId("spoken").textContent = text);
// A comment that is still behind its warning can be passed on, but not judged unseen.
const onCard = (act) => (...given) => desk.card && desk.isReady && act(desk.card, ...given);
const onText = (act) => (...given) => desk.card && !desk.card.isVeiled && act(desk.card.editor, ...given);
const deciding = (act) => onCard((card, ...given) => card.isVeiled || act(card, ...given));

function ask(id) {
  byId(id).querySelector("form").reset();
  byId(id).dataset.comment = desk.card?.id;
  byId(id).returnValue = "";
  byId(id).showModal();
}

const commands = {
  keep: deciding((card) => desk.send(card.review("keep"), "Kept")),
  remove: deciding((card, reason) => desk.send(card.review("remove", reason), "Removed")),
  clean: deciding((card) => (card.editor.replace([]), commands.keep())),
  reason: deciding(() => byId("reasons") && ask("reasons")),
  escalate: onCard(() => ask("escalation")),
  skip: onCard((card) => desk.send(card.skipping(), "Skipped")),
  copies: () => desk.card?.element.querySelector("[name=copies]")?.click(),
  reveal: () => desk.card?.reveal(),
  clear: onText((editor) => editor.replace([])),
  undo: onText((editor) => editor.undo()),
  redo: () => desk.card?.editor.redo() || desk.redoSent(),
  undoSent: () => desk.undoSent(),
  undoAny: () => commands.undo() || desk.undoSent(),
  characters: onText((editor) => {
    desk.card.element.querySelector("[data-command=characters]").ariaPressed = editor.toggleByCharacter();
  }),
  guidelines: () => ask("guidelines"),
  keys: () => ask("keys"),
  skipped: () => desk.bringBackSkipped(),
  dismiss: () => (byId("refused").hidden = true),
};

const LETTERS = {
  k: commands.keep,
  r: commands.remove,
  w: commands.reason,
  a: commands.clean,
  e: commands.escalate,
  s: commands.skip,
  i: commands.copies,
  v: commands.reveal,
  c: commands.clear,
  z: commands.undo,
  y: commands.redo,
  u: commands.undoSent,
  l: commands.characters,
  g: commands.guidelines,
  "?": commands.keys,
  n: onText((editor) => say(editor.jump())),
  x: onText((editor) => editor.remove()),
  ...Object.fromEntries(KINDS.map((kind, index) => [index + 1, onText((editor) => editor.setKind(kind))])),
};
const STEPS = { ArrowRight: 1, ArrowLeft: -1, ArrowDown: 10, ArrowUp: -10, End: 1e9, Home: -1e9 };

function commandFor(event) {
  const { key, target, shiftKey } = event;
  if (event.ctrlKey || event.metaKey) {
    return { z: shiftKey ? commands.redo : commands.undoAny, y: commands.redo }[key.toLowerCase()];
  }
  if (event.altKey) return null;
  const isSideways = key === "ArrowLeft" || key === "ArrowRight";
  if (key in STEPS && (isSideways || target.matches(".text"))) {
    const isMirrored = isSideways && desk.card?.element.querySelector(".text").matches(":dir(rtl)");
    return onText((editor) => say(editor.moveCursor(STEPS[key] * (isMirrored ? -1 : 1), shiftKey)));
  }
  if (key === " " && !target.closest("button, a, input, summary")) return onText((editor) => editor.toggleAtCursor());
  if (key === "Delete" || key === "Backspace") return LETTERS.x;
  return "shortcuts" in settings ? LETTERS[key.toLowerCase()] : null;
}

document.addEventListener("keydown", (event) => {
  const dialog = document.querySelector("dialog[open]");
  if (dialog) return keyInDialog(dialog, event);
  // A highlight's list of kinds keeps its own keys, but must not stand in the way of deciding.
  const isTaken = event.target.matches("select") && !(event.target.closest(".chips") && /^[krawes]$/.test(event.key));
  const command = !isTaken && commandFor(event);
  if (!command) return;
  event.preventDefault();
  // A key held down must not decide comments that nobody has read.
  if (!event.repeat || event.key in STEPS) command();
});

function keyInDialog(dialog, event) {
  const isTyping = event.target.matches("textarea");
  if (event.repeat || event.isComposing || (isTyping && (event.key !== "Enter" || event.shiftKey))) return;
  const button = [...dialog.querySelectorAll("[data-key]")].find(({ dataset }) => dataset.key === event.key);
  if (!button || (event.key === "Enter" && !isTyping)) return;
  event.preventDefault();
  button.click();
}

document.addEventListener("click", ({ target }) => commands[target.closest("[data-command]")?.dataset.command]?.());

// On submit rather than on close, which comes a moment later and could meet another comment.
document.addEventListener("submit", ({ target: form, submitter }) => {
  const dialog = form.closest("dialog");
  if (!submitter?.value || Number(dialog?.dataset.comment) !== desk.card?.id) return;
  dialog.close();
  if (dialog.id === "reasons") commands.remove(submitter.value);
  else desk.send(desk.card.escalation(form.elements.note.value), "Escalated");
});

byId("scope")?.addEventListener("change", ({ target }) => location.assign(`/review/${target.value}`));
if (Number(settings.breakMinutes)) remindOfBreaks(Number(settings.breakMinutes), byId("break"));
