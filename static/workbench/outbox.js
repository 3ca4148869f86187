// Sends a moderator's actions in order, and keeps each until the server has answered it.
// Every call can be repeated without harm, so one whose answer was lost is simply sent again.

import { Stored } from "./storage.js";

const RETRY_MS = 2000;
const TIMEOUT_MS = 20000;
// The page's own token, not the cookie's: whoever signs in next must not send these as theirs.
const HEADERS = JSON.parse(document.body.getAttribute("hx-headers"));

export class Trouble extends Error {}

export async function post(path, body) {
  const isForm = body instanceof URLSearchParams;
  try {
    const response = await fetch(path, {
      method: "POST",
      headers: isForm ? HEADERS : { ...HEADERS, "Content-Type": "application/json" },
      body: isForm ? body : JSON.stringify(body),
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    if (response.type === "opaqueredirect" || [401, 403].includes(response.status)) throw new Trouble("signed-out");
    if (response.status >= 500 || [408, 429].includes(response.status)) throw new Trouble("offline");
    return { ok: response.ok, text: await response.text() };
  } catch (error) {
    throw error instanceof Trouble ? error : new Trouble("offline");
  }
}

export class Outbox {
  #actions = new Stored("outbox", []);
  #listener;
  #isBusy = false;
  #isWanted = false;
  #retry;

  // The listener has refused(action, message), trouble(kind or null) and an async drained().
  constructor(listener) {
    this.#listener = listener;
  }

  get actions() {
    return this.#actions.value;
  }

  add(action) {
    this.#actions.value = [...this.actions, { ...action, id: Math.random() }];
    // The next comment is drawn first: a server on this machine would compete for the processor.
    setTimeout(() => this.flush());
  }

  async flush() {
    this.#isWanted = true;
    if (this.#isBusy) return;
    this.#isBusy = true;
    clearTimeout(this.#retry);
    try {
      while (this.#isWanted) {
        this.#isWanted = false;
        while (this.actions.length) await this.#send(this.actions[0]);
        await this.#listener.drained();
      }
      this.#listener.trouble(null);
    } catch (error) {
      if (!(error instanceof Trouble)) throw error;
      this.#listener.trouble(error.message);
      if (error.message === "offline") this.#retry = setTimeout(() => this.flush(), RETRY_MS);
    } finally {
      this.#isBusy = false;
    }
  }

  async #send(action) {
    const { ok, text } = await post(`/api/v1/${action.path}`, action.body);
    this.#actions.value = this.actions.filter(({ id }) => id !== action.id);
    if (!ok) this.#listener.refused(action, text.startsWith("{") ? JSON.parse(text).detail : "");
  }
}
