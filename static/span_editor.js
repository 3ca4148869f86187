// Edits the highlights of one text. Offsets count code points, as the server's do.

const segmenter = new Intl.Segmenter("en", { granularity: "word" });

export class SpanEditor {
  #element;
  #onChange;
  #characters;
  #pieces;
  #spans = [];
  #history = [];
  #drag = null;
  #cursor = null;

  constructor(element, text, spans, onChange) {
    this.#element = element;
    this.#onChange = onChange;
    this.#characters = Array.from(text);
    this.#pieces = this.#draw(text, spans);
    element.addEventListener("pointerdown", (event) => this.#startDrag(event));
    element.addEventListener("pointermove", (event) => this.#continueDrag(event));
    element.addEventListener("pointerup", () => this.#endDrag());
    element.addEventListener("pointercancel", () => this.#cancelDrag());
    this.#show(spans);
    element.querySelector(".marked")?.scrollIntoView({ block: "nearest" });
  }

  textOf({ start, end }) {
    return this.#characters.slice(start, end).join("");
  }

  clear() {
    this.#commit([]);
  }

  remove(span) {
    this.#commit(this.#without(span));
  }

  undo() {
    if (this.#history.length) this.#show(this.#history.pop());
  }

  moveCursor(step) {
    const words = this.#pieces.filter((piece) => piece.isWord);
    const index = this.#cursor ? words.indexOf(this.#cursor) + step : Math.min(step, 0);
    this.#cursor?.node.classList.remove("cursor");
    this.#cursor = words.at(index % words.length);
    this.#cursor?.node.classList.add("cursor");
    this.#cursor?.node.scrollIntoView({ block: "nearest" });
    this.#element.focus({ preventScroll: true });
  }

  toggleAtCursor() {
    const word = this.#cursor;
    if (!word) return;
    const span = this.#spanAt(word);
    if (!span) return this.#commit(this.#adding(this.#spans, word));
    const remains = [
      { start: span.start, end: word.start, kind: span.kind },
      { start: word.end, end: span.end, kind: span.kind },
    ];
    this.#commit(remains.reduce((spans, part) => this.#adding(spans, part), this.#without(span)));
  }

  // One node per word or gap, cut again wherever a given span starts or ends inside one.
  #draw(text, spans) {
    const edges = new Set(spans.flatMap((span) => [span.start, span.end]));
    const pieces = [];
    let start = 0;
    for (const { segment, isWordLike } of segmenter.segment(text)) {
      const segmentEnd = start + Array.from(segment).length;
      for (let end = start + 1; end <= segmentEnd; end++) {
        if (end < segmentEnd && !edges.has(end)) continue;
        const node = document.createElement("span");
        const isWord = isWordLike || /\p{Extended_Pictographic}/u.test(segment);
        node.textContent = this.textOf({ start, end });
        node.classList.toggle("word", isWord);
        node.dataset.piece = pieces.length;
        pieces.push({ start, end, isWord, node });
        this.#element.append(node);
        start = end;
      }
    }
    return pieces;
  }

  #startDrag(event) {
    const piece = this.#pieceUnder(event);
    if (!piece || event.button !== 0) return;
    this.#element.setPointerCapture(event.pointerId);
    this.#drag = { from: piece, to: piece, hasMoved: false };
  }

  #continueDrag(event) {
    const piece = this.#drag && this.#pieceUnder(event);
    if (!piece || piece === this.#drag.to) return;
    Object.assign(this.#drag, { to: piece, hasMoved: true });
    this.#paint(this.#afterDrag());
  }

  #endDrag() {
    if (this.#drag) this.#commit(this.#afterDrag());
    this.#drag = null;
  }

  #cancelDrag() {
    this.#drag = null;
    this.#paint(this.#spans);
  }

  #afterDrag() {
    const { from, to, hasMoved } = this.#drag;
    const span = this.#spanAt(from);
    if (!span) return this.#adding(this.#spans, covering(from, to));
    if (!hasMoved) return this.#without(span);
    // Dragging one end of a highlight leaves its other end where it is.
    const inside = this.#pieces.filter((piece) => contains(span, piece));
    const [first, last] = [inside[0], inside.at(-1)];
    const fixed = from === first ? last : from === last ? first : span;
    return this.#adding(this.#without(span), { ...covering(fixed, to), kind: span.kind });
  }

  // Adds a range without the blanks at its ends, joined to the highlights it touches.
  #adding(spans, { start, end, kind = null }) {
    while (start < end && /\s/.test(this.#characters[start])) start++;
    while (start < end && /\s/.test(this.#characters[end - 1])) end--;
    if (start === end) return spans;
    const added = { start, end, kind };
    const apart = spans.filter((span) => {
      const gap = { start: Math.min(span.end, end), end: Math.max(span.start, start) };
      if (!/^ *$/.test(this.textOf(gap))) return true;
      Object.assign(added, covering(added, span), { kind: added.kind ?? span.kind });
      return false;
    });
    return [...apart, added].sort((a, b) => a.start - b.start);
  }

  #without(span) {
    return this.#spans.filter((other) => other !== span);
  }

  #spanAt(piece) {
    return this.#spans.find((span) => contains(span, piece));
  }

  #pieceUnder({ clientX, clientY }) {
    return this.#pieces[document.elementFromPoint(clientX, clientY)?.dataset.piece];
  }

  #commit(spans) {
    if (spans !== this.#spans) this.#history.push(this.#spans);
    this.#show(spans);
  }

  #show(spans) {
    this.#spans = spans;
    this.#paint(spans);
    this.#onChange(spans, this);
  }

  #paint(spans) {
    let next = 0;
    for (const piece of this.#pieces) {
      while (spans[next]?.end <= piece.start) next++;
      const span = spans[next];
      const isMarked = Boolean(span) && contains(span, piece);
      piece.node.classList.toggle("marked", isMarked);
      piece.node.classList.toggle("first", isMarked && piece.start === span.start);
      piece.node.classList.toggle("last", isMarked && piece.end === span.end);
    }
  }
}

function contains(outer, inner) {
  return outer.start <= inner.start && inner.end <= outer.end;
}

function covering(a, b) {
  return { start: Math.min(a.start, b.start), end: Math.max(a.end, b.end) };
}
