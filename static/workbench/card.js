// One comment on the page: its editor, its list of highlights, and the action that it becomes.

import { SpanEditor } from "./span_editor.js";
import { Stored } from "./storage.js";

const KEPT_DRAFTS = 20;
const drafts = new Stored("drafts", []);

export class Card {
  #data;
  #shownAt = 0;

  constructor(element) {
    this.element = element;
    this.id = Number(element.dataset.comment);
    this.#data = JSON.parse(element.querySelector("script").textContent);
    this.editor = new SpanEditor(element.querySelector(".text"), this.#data, () => this.#changed());
    const draft = drafts.value.find(({ id, length }) => id === this.id && length === this.#data.text.length);
    if (draft) this.editor.replace(draft.spans);
    this.#list();
  }

  get isVeiled() {
    return this.element.classList.contains("veiled");
  }

  shown() {
    this.#shownAt = performance.now();
    this.editor.scrollToFirst();
  }

  // First the warning goes, then the blur.
  reveal() {
    if (this.isVeiled) this.element.classList.remove("veiled");
    else this.element.classList.toggle("revealed");
  }

  review(decision, reason = "") {
    return this.#action("reviews/", {
      comment: this.id,
      prediction: this.#data.prediction,
      spans: this.#spans(),
      decision,
      reason,
      seconds: (performance.now() - this.#shownAt) / 1000,
      copies: Boolean(this.element.querySelector("[name=copies]")?.checked),
    });
  }

  escalation(note) {
    return this.#action(`comments/${this.id}/escalate/`, { note, spans: this.#spans() });
  }

  skipping() {
    return this.#action(`comments/${this.id}/skip/`, {});
  }

  undoing() {
    return { ...this.#action(`comments/${this.id}/undo/`, {}), isUndo: true };
  }

  // A skipped comment keeps its draft for when it comes back.
  forgetDraft() {
    drafts.value = drafts.value.filter(({ id }) => id !== this.id);
  }

  isCopyOf(other) {
    return this.#data.text === other.#data.text;
  }

  #action(path, body) {
    return { path, body, comment: this.id };
  }

  #spans() {
    return this.editor.spans.map(({ start, end, kind }) => ({ start, end, kind }));
  }

  #changed() {
    const others = drafts.value.filter(({ id }) => id !== this.id).slice(-KEPT_DRAFTS);
    drafts.value = [...others, { id: this.id, length: this.#data.text.length, spans: this.editor.spans }];
    this.#list();
  }

  #list() {
    const list = this.element.querySelector(".chips");
    const controls = () => [...list.querySelectorAll("select, button")];
    const focused = controls().indexOf(document.activeElement);
    list.replaceChildren(...this.editor.spans.map((span) => this.#chip(span)));
    if (focused >= 0) (controls()[focused] ?? this.element.querySelector(".text")).focus();
  }

  #chip(span) {
    const chip = document.getElementById("chip").content.firstElementChild.cloneNode(true);
    const [words, origin, kind, remove] = chip.children;
    chip.className = span.score ? "model" : "human";
    if (this.editor.spans.length > 1 && span === this.editor.current) chip.ariaCurrent = "true";
    words.textContent = this.editor.textOf(span);
    origin.textContent = span.score ? `model ${Math.round(100 * span.score)}%` : "edited";
    kind.value = span.kind ?? "";
    kind.addEventListener("change", () => this.editor.setKind(kind.value || null, span));
    remove.addEventListener("click", () => this.editor.remove(span));
    return chip;
  }
}
