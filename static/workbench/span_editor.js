// Edits the highlights of one text. A span with a `score` is still as the model made it.

import { TextView, covering, overlaps } from "./text_view.js";

export class SpanEditor {
  byCharacter = false;
  spans = [];
  #view;
  #suggestions;
  #onChange;
  #past = [];
  #future = [];
  #drag = null;
  #cursor = null;
  // The place last edited: a kind goes to the span there.
  #touched = null;

  constructor(element, { text, spans, suggestions }, onChange) {
    this.#view = new TextView(element, text);
    this.#suggestions = suggestions;
    this.#onChange = onChange;
    this.spans = spans;
    element.addEventListener("pointerdown", (event) => this.#startDrag(event));
    element.addEventListener("pointermove", (event) => this.#continueDrag(event));
    element.addEventListener("pointerup", () => this.#endDrag());
    element.addEventListener("pointercancel", () => this.#cancelDrag());
    this.#paint();
  }

  get current() {
    return (this.#touched && this.#spanAt(this.#touched)) || this.spans[0];
  }

  textOf(range) {
    return this.#view.textOf(range);
  }

  scrollToFirst() {
    if (this.spans.length) this.#view.scrollTo(this.spans[0]);
  }

  replace(spans) {
    if (JSON.stringify(spans) === JSON.stringify(this.spans)) return this.#paint();
    this.#past.push(this.spans);
    this.#future = [];
    this.#show(spans);
  }

  remove(span = this.current) {
    this.replace(this.#without(span));
  }

  setKind(kind, span = this.current) {
    if (!span) return;
    this.#touched = span;
    this.replace(this.spans.map((each) => (each === span ? { start: span.start, end: span.end, kind } : each)));
  }

  undo() {
    return this.#travel(this.#past, this.#future);
  }

  redo() {
    return this.#travel(this.#future, this.#past);
  }

  toggleByCharacter() {
    this.byCharacter = !this.byCharacter;
    if (this.#cursor) this.moveCursor(0);
    return this.byCharacter;
  }

  // Moves by `step` words or characters, and returns what to read out.
  moveCursor(step, isSelecting = false) {
    const units = this.byCharacter ? this.#view.characters : this.#view.words;
    if (!units.length) return "";
    const from = this.#cursor;
    const after = from ? units.findIndex((unit) => unit.end > from.start) : -1;
    const index = from ? (after < 0 ? units.length : after) + step : step > 0 ? step - 1 : units.length + step;
    const to = units[Math.max(0, Math.min(units.length - 1, index))];
    if (isSelecting) this.replace(this.#dragged(from ?? to, to, this.byCharacter));
    return this.#putCursor(to);
  }

  // To the next highlight or suggestion, round and round.
  jump() {
    const stops = [...this.spans, ...this.#offered()].sort((a, b) => a.start - b.start);
    const stop = stops.find((each) => each.start > (this.#cursor?.start ?? -1)) ?? stops[0];
    const units = this.byCharacter ? this.#view.characters : this.#view.words;
    return stop ? this.#putCursor(units.find((unit) => overlaps(unit, stop)) ?? stop) : "";
  }

  toggleAtCursor() {
    const unit = this.#cursor;
    if (!unit) return;
    const touching = this.spans.filter((span) => overlaps(span, unit));
    if (!touching.length) return this.replace(this.#adding(this.spans, unit));
    const remains = touching.flatMap(({ start, end, kind }) => [
      { start, end: unit.start, kind },
      { start: unit.end, end, kind },
    ]);
    const others = this.spans.filter((span) => !touching.includes(span));
    const kept = remains.map((part) => this.#trimmed(part)).filter(({ start, end }) => start < end);
    this.replace(inOrder([...others, ...kept]));
  }

  #putCursor(unit) {
    this.#cursor = this.#touched = unit;
    this.#show(this.spans);
    this.#view.scrollTo(unit);
    this.#view.element.focus({ preventScroll: true });
    return `${this.textOf(unit)}${this.#spanAt(unit) ? ", highlighted" : ""}`;
  }

  #startDrag(event) {
    const isFine = this.byCharacter || event.altKey;
    const from = event.button === 0 && this.#view.at(event.clientX, event.clientY, isFine);
    if (!from) return;
    this.#view.element.setPointerCapture(event.pointerId);
    this.#drag = { from, to: from, isFine, hasMoved: false };
  }

  #continueDrag(event) {
    const drag = this.#drag;
    const to = drag && this.#view.at(event.clientX, event.clientY, drag.isFine);
    if (!to || to.start === drag.to.start) return;
    Object.assign(drag, { to, hasMoved: true });
    this.#paint(this.#dragged(drag.from, to, drag.isFine));
  }

  #endDrag() {
    if (!this.#drag) return;
    const { from, to, isFine, hasMoved } = this.#drag;
    const clicked = !hasMoved && this.#spanAt(from);
    this.#drag = null;
    this.#touched = covering(from, to);
    this.replace(clicked ? this.#without(clicked) : this.#dragged(from, to, isFine));
  }

  #cancelDrag() {
    this.#drag = null;
    this.#paint();
  }

  #dragged(from, to, isFine) {
    const span = this.#spanAt(from);
    if (!span) return this.#adding(this.spans, covering(from, to));
    // Dragging one end of a highlight leaves its other end where it is.
    const inside = (isFine ? this.#view.characters : this.#view.words).filter((unit) => overlaps(span, unit));
    const [first, last] = [inside[0] ?? span, inside.at(-1) ?? span];
    const isFirst = from.start <= first.start;
    const isLast = from.end >= last.end;
    let fixed = span;
    if (isFirst && !isLast) fixed = { start: last.start, end: span.end };
    if (isLast && !isFirst) fixed = { start: span.start, end: first.end };
    return this.#adding(this.#without(span), { ...covering(fixed, to), kind: span.kind });
  }

  // Adds a range, joined to the highlights that it touches or is only spaces away from.
  #adding(spans, range) {
    const added = this.#trimmed(range);
    if (added.start >= added.end) return spans;
    const apart = spans.filter((span) => {
      const gap = { start: Math.min(span.end, added.end), end: Math.max(span.start, added.start) };
      if (!/^ *$/.test(this.textOf(gap))) return true;
      Object.assign(added, covering(added, span), { kind: added.kind ?? span.kind });
      return false;
    });
    return inOrder([...apart, added]);
  }

  #trimmed({ start, end, kind = null }) {
    const isBlank = (at) => /\s/.test(this.textOf({ start: at, end: at + 1 }));
    while (start < end && isBlank(start)) start++;
    while (start < end && isBlank(end - 1)) end--;
    return { start, end, kind };
  }

  #without(span) {
    return this.spans.filter((other) => other !== span);
  }

  #spanAt(range) {
    return this.spans.find((span) => overlaps(span, range));
  }

  #offered(spans = this.spans) {
    return this.#suggestions.filter((word) => !spans.some((span) => overlaps(span, word)));
  }

  #travel(from, to) {
    if (!from.length) return false;
    to.push(this.spans);
    this.#show(from.pop());
    return true;
  }

  #show(spans) {
    this.spans = spans;
    this.#paint();
    this.#onChange();
  }

  #paint(spans = this.spans) {
    this.#view.paint([
      ...spans.map((span) => ({ ...span, look: `marked ${span.score ? "model" : "human"}` })),
      ...this.#offered(spans).map((word) => ({ ...word, look: "suggested" })),
      ...(this.#cursor ? [{ ...this.#cursor, look: "cursor" }] : []),
    ]);
  }
}

const inOrder = (spans) => spans.sort((a, b) => a.start - b.start);
