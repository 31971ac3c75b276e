// What the user has typed: kept over a reload, and open to undo and redo.

import { token } from "./api.js";
import { button } from "./dom.js";

const MOST_UNDONE = 200;

/**
 * @param {string} key
 * @returns {any}
 */
export function recall(key) {
  return JSON.parse(sessionStorage.getItem(`${token}/${key}`) ?? "null");
}

/**
 * @param {string} key
 * @param {unknown} value
 */
export function keep(key, value) {
  try {
    sessionStorage.setItem(`${token}/${key}`, JSON.stringify(value));
    window.onbeforeunload = null;
  } catch {
    // The browser has no room for it, so it must ask before a reload loses it.
    window.onbeforeunload = (event) => event.preventDefault();
  }
}

/** @template State */
export class History {
  /** @type {State[]} */
  #past = [];
  /** @type {State[]} */
  #future = [];

  /**
   * @param {string} key
   * @param {State} fresh
   * @param {() => void} changed
   */
  constructor(key, fresh, changed) {
    /** @type {State} */
    this.state = recall(key) ?? fresh;
    this.key = key;
    this.changed = changed;
    this.buttons = [
      button("Undo", () => this.undo(), { disabled: true }),
      button("Redo", () => this.redo(), { disabled: true }),
    ];
  }

  /**
   * @param {State} state
   * @param {boolean} goesOn Whether this is more of the last change, and no step of its own.
   */
  set(state, goesOn = false) {
    if (!goesOn) this.#past = [...this.#past.slice(-MOST_UNDONE), this.state];
    this.#future = [];
    this.#take(state);
  }

  undo() {
    this.#move(this.#past, this.#future);
  }

  redo() {
    this.#move(this.#future, this.#past);
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
    if (key !== "z" && key !== "y") return;
    event.preventDefault();
    if (key === "y" || event.shiftKey) this.redo();
    else this.undo();
  }

  /**
   * @param {State[]} from
   * @param {State[]} to
   */
  #move(from, to) {
    const state = from.pop();
    if (state === undefined) return;
    to.push(this.state);
    this.#take(state);
  }

  /** @param {State} state */
  #take(state) {
    this.state = state;
    keep(this.key, state);
    this.buttons[0].disabled = this.#past.length === 0;
    this.buttons[1].disabled = this.#future.length === 0;
    this.changed();
  }
}
