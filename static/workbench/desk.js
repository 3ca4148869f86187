// The comments that a moderator holds. The next one is already drawn, so a decision shows it at
// once and reaches the server afterwards.

import { Card } from "./card.js";
import { Outbox, Trouble, post } from "./outbox.js";

// Nobody reads a comment this fast: a second decision so soon is a double press.
const DOUBLE_PRESS_MS = 300;
const KEPT_FOR_UNDO = 20;
const RENEW_MS = 120_000;
const POLL_MS = 3000;

const byId = (id) => document.getElementById(id);

export class Desk {
  cards = [];
  #sent = [];
  #undone = [];
  #idle = [byId("workbench").firstElementChild];
  #loading = this.#idle[0];
  #outbox = new Outbox(this);
  #sentAt = -Infinity;
  #syncedAt = 0;
  #wantsSkipped = false;
  #first = Number(location.hash.slice(1));

  constructor() {
    this.#outbox.flush();
    setInterval(() => this.card || document.hidden || this.#outbox.flush(), POLL_MS);
    addEventListener("online", () => this.#outbox.flush());
    // Leases last while someone is there, and run out when they walk away.
    for (const type of ["keydown", "pointermove", "focus"]) addEventListener(type, () => this.#renew());
  }

  get card() {
    return this.cards[0];
  }

  get isReady() {
    return performance.now() - this.#sentAt > DOUBLE_PRESS_MS;
  }

  send(action, summary) {
    const card = this.cards.shift();
    if (action.body.copies) this.cards = this.cards.filter((other) => !other.isCopyOf(card));
    if (action.body.decision) card.forgetDraft();
    this.#sent = [...this.#sent.slice(-KEPT_FOR_UNDO), { card, action, summary }];
    this.#sentAt = performance.now();
    if (this.#undone.at(-1)?.card === card) this.#undone.pop();
    this.#outbox.add(action);
    this.#show(`${summary} comment ${card.id}.`);
  }

  undoSent() {
    const last = this.#sent.pop();
    if (!last) return;
    this.cards = [last.card, ...this.cards.filter(({ id }) => id !== last.card.id)];
    this.#undone.push({ ...last, spans: last.card.editor.spans });
    this.#outbox.add(last.card.undoing());
    this.#show(`Comment ${last.card.id} is back.`);
  }

  redoSent() {
    const last = this.#undone.at(-1);
    if (last && last.card === this.card && last.spans === this.card.editor.spans) this.send(last.action, last.summary);
  }

  bringBackSkipped() {
    this.#wantsSkipped = true;
    this.#outbox.flush();
  }

  refused({ comment, isUndo }, message) {
    const notice = byId("refused");
    notice.querySelector("span").textContent = `${isUndo ? "That could not be undone" : "That was not saved"}. ${message}`;
    notice.querySelector("a").href = `/comments/${comment}/`;
    notice.hidden = false;
    this.#sent = this.#sent.filter(({ card }) => card.id !== comment);
    if (isUndo) this.cards = this.cards.filter(({ id }) => id !== comment);
    this.#show();
  }

  trouble(kind) {
    for (const id of ["offline", "signed-out"]) byId(id).hidden = id !== kind;
  }

  async drained() {
    this.#syncedAt = performance.now();
    const form = new URLSearchParams(this.cards.map(({ id }) => ["have", id]));
    if (this.#wantsSkipped) form.append("skipped", "");
    const { ok, text } = await post(`/review/hand/${location.search}`, form);
    if (!ok) throw new Trouble("offline");
    this.#wantsSkipped = false;
    const hand = Object.assign(document.createElement("template"), { innerHTML: text }).content.firstElementChild;
    this.#take(JSON.parse(hand.dataset.held), [...hand.children]);
  }

  #take(held, elements) {
    // The server had not yet heard of these when it answered.
    const pending = new Set(this.#outbox.actions.map(({ comment }) => comment));
    const kept = this.cards.filter(({ id }) => held.includes(id) || pending.has(id));
    if (this.card && kept[0] !== this.card) {
      // The next key press was meant for the comment that has just gone.
      this.#sentAt = performance.now() + DOUBLE_PRESS_MS;
      byId("status").textContent = `Comment ${this.card.id} has gone to someone else.`;
    }
    this.cards = kept;
    const isNew = (id) => !pending.has(id) && !this.cards.some((card) => card.id === id);
    const fresh = elements.filter(({ dataset }) => dataset.comment && isNew(Number(dataset.comment)));
    this.cards.push(...fresh.map((element) => new Card(element)));
    if (this.#first) this.cards.sort((a, b) => (b.id === this.#first) - (a.id === this.#first));
    this.#first = 0;
    if (held.length) this.#idle = [this.#loading];
    else if (!elements[0].isEqualNode(this.#idle[0])) this.#idle = elements;
    this.#show();
  }

  #renew() {
    if (performance.now() - this.#syncedAt > RENEW_MS) this.#outbox.flush();
  }

  #show(status) {
    if (status) byId("status").textContent = status;
    byId("undo-sent").hidden = !this.#sent.length;
    byId("actions").hidden = !this.card;
    const element = this.card?.element ?? this.#idle[0];
    if (element.isConnected) return;
    byId("workbench").replaceChildren(element);
    this.card?.shown();
    if (!document.querySelector("dialog[open]")) {
      element.querySelector(this.card?.isVeiled ? ".veil button" : ".text")?.focus({ preventScroll: true });
    }
  }
}
