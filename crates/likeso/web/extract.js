// The extract job: the user selects values in a text and names them, beside a live table.

import { ask, download, latestOnly } from "./api.js";
import { button, count, downloads, fillWith, h, marked, redraw, sentence, verdict } from "./dom.js";
import { History } from "./history.js";

/** @typedef {{text: string, start: number, end: number}} Value */
/** @typedef {Record<string, Value | undefined>} Marked A record's values by field. */
/** @typedef {{fields: string[], examples: Marked[], struck: Marked[]}} State */
/** @typedef {{records: {line: number, values: (Value | null)[]}[], count: number, report: import("./api.js").Report, notes: string[]}} Answer */

const COLOURS = 6;
const ROWS_SHOWN = 500;

/** @param {import("./api.js").Handle} file */
export async function extractView(file) {
  return new Extract(file, await ask("text", { file: file.id })).element;
}

/** @param {Marked} record */
const valuesOf = (record) => Object.values(record).flatMap((value) => value ?? []);
/** A heading's values are shared by many records, so a record is where its last value is. @param {Marked} record */
const placeOf = (record) => Math.max(...valuesOf(record).map(({ start }) => start));

class Extract {
  /** The records that the rule finds in the text that is shown. @type {Marked[]} */
  found = [];
  backdrop = h("pre", { "aria-hidden": "true" });
  results = h("div", { class: "records", tabindex: -1 });
  panel = h("div", { class: "findings", tabindex: -1 });
  fieldButtons = h("span", { class: "buttons" });
  hint = h("span", { class: "hint", role: "status" });
  askRecords = latestOnly("extract");

  /**
   * @param {import("./api.js").Handle} file
   * @param {{text: string, is_whole: boolean}} shown
   */
  constructor(file, { text, is_whole }) {
    this.file = file;
    this.text = text;
    this.history = new History(
      `extract/${file.id}`,
      /** @type {State} */ ({ fields: [], examples: [], struck: [] }),
      () => this.changed(),
    );
    // A read-only box has no caret, so the keyboard could not select in it. Typing is refused instead.
    const refuse = (/** @type {Event} */ event) => event.preventDefault();
    this.box = h("textarea", {
      "aria-label": "Text: select a value, then name its field",
      spellcheck: "false",
      wrap: "off",
      inputmode: "none",
      beforeinput: refuse,
      "data-first": true,
    });
    this.box.value = text;
    this.box.setSelectionRange(0, 0);
    this.box.addEventListener(
      "scroll",
      () => (this.backdrop.style.translate = `${-this.box.scrollLeft}px ${-this.box.scrollTop}px`),
    );
    const name = h("input", {
      "aria-label": "Name of the selected value's field",
      placeholder: "Name the selection",
      required: true,
    });
    this.box.addEventListener("keydown", (event) => event.key === "Enter" && (refuse(event), name.focus()));
    const submit = (/** @type {Event} */ event) => {
      refuse(event);
      if (this.mark(name.value.trim() || "value")) name.value = "";
    };
    const stem = file.name.replace(/\..*/, "");
    const saves = downloads([
      ["Table", () => download("extract/download", this.question(), `${stem}.csv`)],
      ["Rule", () => download("extract/download", { ...this.question(), what: "rule" }, `${stem}-rule.json`)],
    ]);
    const bar = h(
      "div",
      { class: "bar" },
      h("form", { submit }, name, h("button", {}, "Add field")),
      this.fieldButtons,
      ...this.history.buttons,
      this.hint,
    );
    const cut =
      !is_whole &&
      h("small", {}, "The start of the text is shown. The rule and the download cover all of it.");
    const keydown = (/** @type {KeyboardEvent} */ event) =>
      event.target === name || this.history.onKey(event);
    const work = h(
      "section",
      { class: "work" },
      bar,
      h("div", { class: "text" }, this.backdrop, this.box),
      cut,
      this.results,
    );
    this.element = h("div", { class: "job", keydown }, work, h("aside", {}, this.panel, saves));
    this.changed();
  }

  question() {
    const { fields, examples, struck } = this.history.state;
    const cells = (/** @type {Marked} */ record) => fields.map((field) => record[field]?.text ?? "");
    const records = examples.toSorted((a, b) => placeOf(a) - placeOf(b)).map(cells);
    return { file: this.file.id, examples: { columns: fields, records, not: struck.map(cells) } };
  }

  /** Takes the selection as the field's value in the record where it stands. @param {string} field */
  mark(field) {
    const selected = this.text.slice(this.box.selectionStart, this.box.selectionEnd);
    const [text, start] = [selected.trim(), this.box.selectionStart + selected.search(/\S/)];
    fillWith(this.hint, text ? "" : "First select a value in the text.");
    if (!text) return false;
    const { fields, examples, struck } = this.history.state;
    const lines = (/** @type {Marked} */ record) =>
      Math.min(
        ...valuesOf(record).map(
          (value) =>
            this.text.slice(Math.min(start, value.start), Math.max(start, value.start)).split("\n").length -
            1,
        ),
      );
    const nearest = (/** @type {Marked[]} */ records) =>
      records.toSorted(
        (a, b) => lines(a) - lines(b) || Math.abs(placeOf(a) - start) - Math.abs(placeOf(b) - start),
      )[0];
    // A value belongs to a record on its own line; failing that, to the nearest example that lacks its field.
    const near = this.found.filter((record) => Math.abs(placeOf(record) - start) < 2000);
    const record =
      nearest([...examples, ...near].filter((each) => lines(each) === 0)) ??
      nearest(examples.filter((each) => !each[field])) ??
      {};
    const example = { ...record, [field]: { text, start, end: start + text.length } };
    // The other examples do not say what a new field is in them, so they would say that it is missing.
    const others = fields.includes(field) ? examples.filter((each) => placeOf(each) !== placeOf(record)) : [];
    this.history.set({
      fields: [...new Set([...fields, field])],
      examples: [...others, example],
      struck: fields.includes(field) ? struck : [],
    });
    this.box.selectionStart = this.box.selectionEnd;
    this.box.focus();
    return true;
  }

  /** Selects a line of the text, counted from 1. @param {number} line */
  goToLine(line) {
    const lines = this.text.split("\n", line);
    const end = lines.join("\n").length;
    if (lines.length < line) return fillWith(this.hint, `Line ${line} is past the part that is shown.`);
    this.box.focus();
    this.box.setSelectionRange(end - lines[line - 1].length, end);
    this.box.scrollTop = (line - 3) * parseFloat(getComputedStyle(this.box).lineHeight);
  }

  /** @param {Marked} record */
  strike(record) {
    const { fields, examples, struck } = this.history.state;
    const kept = examples.filter((example) => placeOf(example) !== placeOf(record));
    this.history.set(
      kept.length > 0
        ? { fields, examples: kept, struck: [...struck, record] }
        : { fields: [], examples: [], struck: [] },
    );
  }

  async changed() {
    const state = this.history.state;
    const again = (/** @type {string} */ field, /** @type {number} */ index) =>
      button(field, () => this.mark(field), {
        class: `field field-${index % COLOURS}`,
        "aria-label": `The selection is a ${field}`,
      });
    redraw(this.fieldButtons, ...state.fields.map(again));
    if (state.fields.length === 0) {
      this.draw([]);
      const advice =
        "Select one value in the text, give it a name, and press Enter. Do the same for the other values of that record.";
      return redraw(this.panel, h("h2", {}, "Start here"), h("p", {}, advice));
    }
    try {
      /** @type {Answer | undefined} */
      const answer = await this.askRecords(this.question());
      if (!answer || state !== this.history.state) return;
      this.draw(
        answer.records.map(({ values }) =>
          Object.fromEntries(values.map((value, index) => [state.fields[index], value ?? undefined])),
        ),
      );
      const checks = answer.report.check.map(({ row, why }) =>
        h(
          "li",
          {},
          button(`Line ${row}`, () => this.goToLine(row), { class: "link" }),
          h("small", {}, sentence(why)),
        ),
      );
      const total = h(
        "p",
        { class: "note" },
        `${count(answer.count, "record")}. Strike out a wrong one, or select a missed value and press its field's button.`,
      );
      redraw(this.panel, ...verdict(answer.report, answer.notes), total, h("ul", {}, ...checks));
    } catch (error) {
      this.draw(state.examples);
      redraw(this.panel, h("div", { class: "error", role: "alert" }, sentence(error)));
    }
  }

  /** @param {Marked[]} records */
  draw(records) {
    const { fields, struck } = this.history.state;
    this.found = records;
    const spans = (/** @type {Marked} */ record, /** @type {string} */ kind) =>
      fields.flatMap((field, index) =>
        record[field] ? [{ ...record[field], kind: kind || `field-${index % COLOURS}` }] : [],
      );
    const all = [
      ...records.flatMap((record) => spans(record, "")),
      ...struck.flatMap((record) => spans(record, "struck")),
    ];
    fillWith(this.backdrop, marked(this.text, all));

    const head = h(
      "tr",
      {},
      ...fields.map((field, index) =>
        h("th", {}, h("span", { class: `field field-${index % COLOURS}` }, field)),
      ),
      h("th", { class: "action", "aria-label": "Strike out" }),
    );
    const rows = records.slice(0, ROWS_SHOWN).map((record, index) => {
      const strike = button("✕", () => this.strike(record), {
        class: "link",
        "aria-label": `Strike out record ${index + 1}`,
        title: "Strike out",
      });
      return h(
        "tr",
        {},
        ...fields.map((field) => h("td", {}, record[field]?.text)),
        h("td", { class: "action" }, strike),
      );
    });
    const table = h("table", { "aria-label": "Records" }, h("thead", {}, head), h("tbody", {}, ...rows));
    redraw(this.results, fields.length > 0 ? table : h("p", { class: "waiting" }, "The table appears here."));
  }
}
