// Counts unbroken work, across reloads.

import { Stored } from "./storage.js";

const MINUTE_MS = 60_000;
// A pause this long was a break.
const BREAK_MS = 5 * MINUTE_MS;

export function remindOfBreaks(minutes, notice) {
  const work = new Stored("work", { since: 0, last: 0 });
  const restart = () => {
    work.value = { since: Date.now(), last: Date.now() };
    notice.hidden = true;
  };
  const noteActivity = () => {
    const { since, last } = work.value;
    if (Date.now() - last > BREAK_MS) return restart();
    work.value = { since, last: Date.now() };
    notice.hidden = Date.now() - since < minutes * MINUTE_MS;
  };
  for (const type of ["keyup", "pointerup"]) addEventListener(type, noteActivity);
  notice.querySelector("button").addEventListener("click", restart);
  noteActivity();
}
