// Draws a text as words, and finds what is under the pointer.
// A range is {start, end} in code points, as on the server; only the DOM counts UTF-16 units.

const WORDS = new Intl.Segmenter("en", { granularity: "word" });
const CHARACTERS = new Intl.Segmenter("en", { granularity: "grapheme" });

export const overlaps = (a, b) => a.start < b.end && b.start < a.end;
export const covering = (a, b) => ({ start: Math.min(a.start, b.start), end: Math.max(a.end, b.end) });

export class TextView {
  #codePoints;
  #pieces;
  #characters;

  constructor(element, text) {
    this.element = element;
    this.#codePoints = Array.from(text);
    this.#pieces = ranges(WORDS, text, 0);
    this.#pieces.forEach((piece, index) => {
      piece.node = document.createElement("span");
      piece.node.dataset.piece = index;
      piece.node.textContent = piece.segment;
      piece.isWord = piece.isWordLike || /\p{Extended_Pictographic}|\p{RI}/u.test(piece.segment);
      if (piece.isWord) piece.node.className = "word";
      piece.look = "";
      element.append(piece.node);
    });
    this.words = this.#pieces.filter((piece) => piece.isWord);
  }

  get characters() {
    return (this.#characters ??= ranges(CHARACTERS, this.#codePoints.join(""), 0).filter(isVisible));
  }

  textOf({ start, end }) {
    return this.#codePoints.slice(start, end).join("");
  }

  // The word or gap, or the one character, at a point of the window.
  at(x, y, isCharacter) {
    const node = document.elementFromPoint(x, y)?.closest("[data-piece]");
    const piece = node?.parentNode === this.element ? this.#pieces[node.dataset.piece] : null;
    if (!piece || !isCharacter) return piece;
    const distance = (box) => Math.hypot(gap(x, box.left, box.right), gap(y, box.top, box.bottom));
    const measured = ranges(CHARACTERS, piece.segment, piece.start).map((character) => ({
      character,
      distance: Math.min(...Array.from(domRange(node, character).getClientRects(), distance)),
    }));
    return measured.reduce((a, b) => (b.distance < a.distance ? b : a)).character;
  }

  // Each mark is a range with a `look`, its CSS classes, and optionally a `score`.
  paint(marks) {
    const waiting = marks.toSorted((a, b) => b.start - a.start);
    let open = [];
    for (const piece of this.#pieces) {
      while (waiting.at(-1)?.start < piece.end) open.push(waiting.pop());
      if (open.length) open = open.filter((mark) => mark.end > piece.start);
      const runs = open.length ? runsOf(piece, open) : [];
      const look = runs.length ? JSON.stringify(runs) : "";
      if (look === piece.look) continue;
      piece.look = look;
      piece.node.replaceChildren(...(runs.length ? runs.map((run) => this.#node(run)) : [piece.segment]));
    }
  }

  scrollTo(range) {
    this.#pieces.find((piece) => overlaps(piece, range))?.node.scrollIntoView({ block: "nearest" });
  }

  #node(run) {
    const node = document.createElement("span");
    node.className = run.look;
    node.textContent = this.textOf(run);
    if (run.score) node.style.setProperty("--confidence", run.score);
    return node;
  }
}

function ranges(segmenter, text, start) {
  return Array.from(segmenter.segment(text), ({ segment, index, isWordLike }) => {
    const range = { start, end: start + Array.from(segment).length, segment, index, isWordLike };
    start = range.end;
    return range;
  });
}

// A piece cut wherever a mark starts or ends inside it.
function runsOf(piece, marks) {
  const inside = marks.flatMap(({ start, end }) => [start, end]).filter((at) => piece.start < at && at < piece.end);
  const edges = [...new Set([piece.start, piece.end, ...inside])].sort((a, b) => a - b);
  return edges.slice(1).map((end, index) => {
    const run = { start: edges[index], end };
    const own = marks.filter((mark) => overlaps(mark, run));
    const span = own.find((mark) => mark.look.startsWith("marked"));
    const ends = [span?.start === run.start && "first", span?.end === end && "last"];
    return { ...run, look: [...own.map((mark) => mark.look), ...ends].filter(Boolean).join(" "), score: span?.score };
  });
}

function domRange(node, { index, segment }) {
  const place = (units) => {
    const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
    while (walker.nextNode().length < units) units -= walker.currentNode.length;
    return [walker.currentNode, units];
  };
  const range = new Range();
  range.setStart(...place(index));
  range.setEnd(...place(index + segment.length));
  return range;
}

const gap = (at, from, to) => Math.max(from - at, at - to, 0) + Math.abs(at - (from + to) / 2) / 1e4;
const isVisible = ({ segment }) => /\S/.test(segment);
