// What must outlive a reload or a new sign-in, kept per person. It never holds a comment's text.

const person = document.getElementById("workbench").dataset.person;

export class Stored {
  #key;
  #value;

  constructor(name, empty) {
    this.#key = `toxmark.${person}.${name}`;
    this.#value = empty;
  }

  // Read anew each time, because another tab may have written it.
  get value() {
    try {
      return JSON.parse(localStorage.getItem(this.#key)) ?? this.#value;
    } catch {
      return this.#value;
    }
  }

  set value(value) {
    this.#value = value;
    try {
      localStorage.setItem(this.#key, JSON.stringify(value));
    } catch {
      // With storage blocked or full, it lasts as long as the page.
    }
  }
}
