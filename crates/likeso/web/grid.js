// A grid that draws only the rows in view, with one cell active and perhaps being typed in.

import { fillWith, h } from "./dom.js";
import { moved } from "./keys.js";

/** @typedef {import("./keys.js").Place} Place */
/**
 * @typedef {object} Source What the grid shows. Rows are counted from 0, in the order shown.
 * @property {() => HTMLElement[]} headers
 * @property {(row: number) => {number: number, cells: HTMLElement[]}} row
 * @property {(first: number, last: number) => void} showing
 * @property {(place: Place) => string} text
 * @property {(place: Place) => boolean} canEdit
 * @property {(place: Place, text: string | undefined) => void} edit Undefined takes the typed text away.
 * @property {(place: Place, text: string) => void} draft Told of the text while it is being typed.
 * @property {(place: Place) => void} point
 */

const ROW_HEIGHT = 32;
const HEAD_HEIGHT = 52;
/** Browsers cannot scroll much further, so a longer table scrolls faster instead. */
const TALLEST = 8_000_000;

export class Grid {
  /** @type {Place} */
  active = { row: 0, column: 0 };
  #first = 0;
  /** @type {Place | undefined} */
  #editing;
  #head = h("tr", { role: "row", "aria-rowindex": 1 });
  #body = h("tbody");
  #editor = h("input", {
    class: "editor",
    "aria-label": "Result for this row",
    hidden: true,
    spellcheck: "false",
  });

  /**
   * @param {number} rows
   * @param {Source} source
   */
  constructor(rows, source) {
    this.rows = rows;
    this.source = source;
    const attributes = {
      role: "grid",
      tabindex: 0,
      "aria-label": "Table",
      "aria-rowcount": rows + 1,
      "data-first": true,
    };
    this.table = h(
      "table",
      { ...attributes, keydown: (event) => this.#onKey(event) },
      h("thead", {}, this.#head),
      this.#body,
    );
    const length = h("div", { class: "length" }, h("div", { class: "window" }, this.table, this.#editor));
    length.style.height = `${HEAD_HEIGHT + Math.min(rows * ROW_HEIGHT, TALLEST) + ROW_HEIGHT}px`;
    this.element = h("div", { class: "grid", tabindex: -1, scroll: () => this.#onScroll() }, length);
    new ResizeObserver(() => {
      this.draw();
      this.#revealColumn();
    }).observe(this.element);

    this.#body.addEventListener("mousedown", (event) =>
      this.#onMouse(event, (place) => this.#onPress(event, place)),
    );
    this.#body.addEventListener("mouseover", (event) => this.#onMouse(event, (place) => source.point(place)));
    this.#body.addEventListener("mouseleave", () => source.point(this.active));
    this.#editor.addEventListener("keydown", (event) => this.#onEditorKey(event));
    this.#editor.addEventListener(
      "input",
      () => this.#editing && source.draft(this.#editing, this.#editor.value),
    );
    this.#editor.addEventListener("blur", () => document.hasFocus() && this.#finish(true));
    document.addEventListener("copy", (event) => this.#onClipboard(event));
    document.addEventListener("paste", (event) => this.#onClipboard(event));
  }

  get #page() {
    return Math.max(1, Math.floor((this.element.clientHeight - HEAD_HEIGHT) / ROW_HEIGHT));
  }

  /** How many rows a pixel of scrolling passes. */
  get #pace() {
    return (
      Math.max(0, this.rows - this.#page) / Math.max(1, this.element.scrollHeight - this.element.clientHeight)
    );
  }

  drawHeaders() {
    fillWith(
      this.#head,
      h("th", { class: "number", role: "columnheader", "aria-label": "Row" }),
      ...this.source.headers(),
    );
  }

  /** Draws the headers at new widths, and keeps the active column in view. */
  refit() {
    this.drawHeaders();
    this.#revealColumn();
  }

  draw() {
    const last = Math.min(this.rows, this.#first + this.#page) - 1;
    // The server can work while the rows are drawn.
    this.source.showing(this.#first, last);
    const lines = [];
    for (let row = this.#first; row <= last; row++) {
      const { number, cells } = this.source.row(row);
      cells.forEach((cell, column) => {
        Object.assign(cell, { id: `cell-${row}-${column}`, role: "gridcell" });
        cell.setAttribute("aria-selected", String(row === this.active.row && column === this.active.column));
      });
      const label = h("th", { class: "number", role: "rowheader" }, number.toLocaleString("en"));
      lines.push(h("tr", { role: "row", "aria-rowindex": row + 2 }, label, ...cells));
    }
    fillWith(this.#body, ...lines);
    this.table.setAttribute("aria-activedescendant", this.cell(this.active)?.id ?? "");
    this.#placeEditor();
    this.source.point(this.active);
  }

  /** @param {Place} place */
  cell({ row, column }) {
    return /** @type {HTMLElement | null} */ (this.#body.querySelector(`#cell-${row}-${column}`));
  }

  /** @param {Place} place */
  goTo(place) {
    this.active = place;
    const first = Math.max(Math.min(this.#first, place.row), place.row - this.#page + 1);
    if (first !== this.#first && this.#pace > 0) this.element.scrollTop = (this.#first = first) / this.#pace;
    this.draw();
    this.#revealColumn();
    this.table.focus({ preventScroll: true });
  }

  #revealColumn() {
    const [cell, view] = [this.cell(this.active), this.element];
    if (cell)
      view.scrollLeft = Math.max(
        Math.min(view.scrollLeft, cell.offsetLeft - 80),
        cell.offsetLeft + cell.offsetWidth - view.clientWidth,
      );
  }

  #onScroll() {
    const first = this.element.scrollTop * this.#pace;
    // A pixel may be more than a row, so the row that `goTo` chose stands while the pixel does.
    if (Math.abs(first - this.#first) < Math.max(0.5, this.#pace)) return;
    this.#first = Math.round(first);
    this.draw();
  }

  /**
   * @param {MouseEvent} event
   * @param {(place: Place) => void} act
   */
  #onMouse(event, act) {
    const [, row, column] = /** @type {Element} */ (event.target).closest("td")?.id.split("-") ?? [];
    if (row) act({ row: Number(row), column: Number(column) });
  }

  /**
   * @param {MouseEvent} event
   * @param {Place} place
   */
  #onPress(event, place) {
    event.preventDefault();
    this.#finish(true);
    this.goTo(place);
    if (event.detail === 2) this.#start(this.source.text(place));
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.target !== this.table) return;
    const last = { row: this.rows - 1, column: this.#head.children.length - 2 };
    const next = moved(event, this.active, last, this.#page);
    const isTyped = [...event.key].length === 1 && !event.metaKey && (!event.ctrlKey || event.altKey);
    // The key then goes to the editor, which has the focus by the time that it is typed.
    if (isTyped || event.key === "Dead" || event.key === "Process") return this.#start("");
    if (next) this.goTo(next);
    else if (event.key === "F2") this.#start(this.source.text(this.active));
    else if (!["Delete", "Backspace"].includes(event.key)) return;
    else if (this.source.canEdit(this.active)) this.source.edit(this.active, undefined);
    event.preventDefault();
  }

  /** @param {KeyboardEvent} event */
  #onEditorKey(event) {
    event.stopPropagation();
    if (event.isComposing || !["Enter", "Tab", "ArrowUp", "ArrowDown", "Escape"].includes(event.key)) return;
    event.preventDefault();
    const next = moved(event, this.active, { row: this.rows - 1, column: this.#head.children.length - 2 }, 1);
    this.#finish(event.key !== "Escape");
    this.goTo(next ?? this.active);
  }

  /** @param {ClipboardEvent} event */
  #onClipboard(event) {
    if (document.activeElement !== this.table || !event.clipboardData) return;
    const pasted = event.clipboardData.getData("text/plain").replace(/\r?\n$/, "");
    if (event.type === "copy") event.clipboardData.setData("text/plain", this.source.text(this.active));
    else if (pasted && this.source.canEdit(this.active)) {
      const lines = pasted.split(/\r?\n/).slice(0, this.rows - this.active.row);
      lines.forEach((line, offset) =>
        this.source.edit({ ...this.active, row: this.active.row + offset }, line),
      );
    }
    event.preventDefault();
  }

  /** @param {string} text */
  #start(text) {
    if (!this.source.canEdit(this.active)) return;
    this.goTo(this.active);
    this.#editing = this.active;
    Object.assign(this.#editor, { value: text, hidden: false });
    this.#placeEditor();
    this.#editor.focus({ preventScroll: true });
  }

  /** @param {boolean} keeps */
  #finish(keeps) {
    const place = this.#editing;
    this.#editing = undefined;
    this.#editor.hidden = true;
    if (place && keeps) this.source.edit(place, this.#editor.value);
  }

  #placeEditor() {
    const cell = this.#editing && this.cell(this.#editing);
    const style = cell
      ? { left: `${cell.offsetLeft}px`, top: `${cell.offsetTop}px`, width: `${cell.offsetWidth}px` }
      : {};
    Object.assign(this.#editor.style, style, { opacity: cell ? "1" : "0" });
  }
}
