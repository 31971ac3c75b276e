// The fill job: a table, the columns that the user adds, and the rows to check.

import { ahead, ask, download, latestOnly } from "./api.js";
import { button, count, downloads, fillWith, h, marked, redraw, sentence } from "./dom.js";
import { findings } from "./findings.js";
import { Grid } from "./grid.js";
import { History } from "./history.js";

/** @typedef {import("./keys.js").Place} Place */
/** @typedef {{name: string, typed: Record<number, string>}} Target */
/** @typedef {{text: string | null, given: boolean, sources: [number, number, number][]}} Result */
/** @typedef {{row: number, cells: string[], results: Result[]}} Row */
/** @typedef {import("./findings.js").Summary} Summary */
/** @typedef {{rows: number, patterns: {pattern: string, count: number, samples: string[]}[]}} Profile */

const SMALL_FRONTIER = 100;
const LARGE_FRONTIER = 1000;
const ROWS_AHEAD = 60;

/** A column's width in pixels, for these texts. @param {string[]} texts */
const widthFor = (texts) => Math.min(320, 28 + 7.5 * Math.max(8, ...texts.map((text) => text.length)));

/** @param {import("./api.js").Handle} file */
export async function fillView(file) {
  const table = await ask("table", { file: file.id });
  if (table.rows === 0) throw new Error(`${file.name} has no rows under its header.`);
  return new Fill(file, table).element;
}

class Fill {
  /** @type {Map<number, Row>} */
  rows = new Map();
  /** @type {Summary[]} */
  summaries = [];
  /** @type {Profile[]} */
  profiles = [];
  /** The rows that are shown first, until the user asks again. @type {number[]} */
  onTop = [];
  /** The rows that are fetched or on their way, in the order shown. */
  fetched = { first: 0, last: -1 };
  /** The targets that have been searched with the large frontier, as JSON. @type {Set<string>} */
  searched = new Set();
  /** Set by the first rows, so that scrolling moves no column. @type {number[] | undefined} */
  widths;
  current = 0;
  panel = h("div", { class: "findings", tabindex: -1 });
  askRows = latestOnly("fill");
  askAhead = ahead("fill");
  askReport = latestOnly("fill/report");

  /**
   * @param {import("./api.js").Handle} file
   * @param {{columns: string[], rows: number, open: number | null}} table
   */
  constructor(file, table) {
    this.file = file;
    this.table = table;
    const first = {
      name: table.open === null ? this.freeName("result", []) : table.columns[table.open],
      typed: {},
    };
    this.history = new History(`fill/${file.id}`, /** @type {Target[]} */ ([first]), () => this.changed());
    this.grid = new Grid(table.rows, this);
    this.grid.active = { row: 0, column: this.names.indexOf(this.targets[0].name) };
    this.lifted = button("Doubtful rows first", () => this.lift(this.onTop.length === 0), {
      "aria-pressed": "false",
    });
    const stem = file.name.replace(/\..*/, "");
    /** @type {(what: string, name: string) => () => Promise<void>} */
    const save = (what, name) => () => download("fill/download", { ...this.question(), what }, name);
    const saves = downloads([
      ["Table", save("result", file.name.replace(/^[^.]*/, "$&-filled"))],
      ["Rule", save("rule", `${stem}-rule.json`)],
      ["Python", save("python", `${stem}.py`)],
      ["SQL", save("sql", `${stem}.sql`)],
    ]);
    const bar = h(
      "div",
      { class: "bar" },
      this.adder(),
      ...this.history.buttons,
      this.lifted,
      h("span", { class: "hint" }, count(table.rows, "row")),
    );
    const keydown = (/** @type {KeyboardEvent} */ event) =>
      event.target instanceof HTMLInputElement || this.history.onKey(event);
    this.element = h(
      "div",
      { class: "job", keydown },
      h("section", { class: "work" }, bar, this.grid.element),
      h("aside", {}, this.panel, saves),
    );
    this.changed();
    ask("patterns", { file: file.id }).then(
      (profiles) => {
        this.profiles = profiles;
        this.grid.drawHeaders();
      },
      (error) => this.fail(error),
    );
  }

  get targets() {
    return this.history.state;
  }

  /** The table's columns, then the added ones. */
  get names() {
    return [...new Set([...this.table.columns, ...this.targets.map(({ name }) => name)])];
  }

  /**
   * @param {string} wanted
   * @param {Target[]} targets
   * @returns {string}
   */
  freeName(wanted, targets) {
    const key = (/** @type {string} */ name) => name.toLowerCase().replace(/[\s_-]/g, "");
    const isTaken = [...this.table.columns, ...targets.map(({ name }) => name)].some(
      (name) => key(name) === key(wanted),
    );
    return isTaken
      ? this.freeName(
          `${wanted.replace(/ \d+$/, "")} ${Number(/ (\d+)$/.exec(wanted)?.[1] ?? 1) + 1}`,
          targets,
        )
      : wanted;
  }

  adder() {
    const name = h("input", {
      "aria-label": "Name of a new column",
      placeholder: "New column",
      required: true,
    });
    const submit = (/** @type {Event} */ event) => {
      event.preventDefault();
      // An added column that is still empty makes way for the named one.
      const kept = this.targets.filter(
        (target) => Object.keys(target.typed).length > 0 || this.table.columns.includes(target.name),
      );
      this.history.set([...kept, { name: this.freeName(name.value.trim() || "result", kept), typed: {} }]);
      name.value = "";
      this.grid.goTo({ row: 0, column: this.names.length - 1 });
    };
    return h("form", { submit }, name, h("button", {}, "Add column"));
  }

  question(large = -1, state = this.targets) {
    const frontier = (/** @type {Target} */ target, /** @type {number} */ index) =>
      index === large || this.searched.has(JSON.stringify(target)) ? LARGE_FRONTIER : SMALL_FRONTIER;
    const targets = state.map((target, index) => ({ ...target, frontier: frontier(target, index) }));
    return { file: this.file.id, targets, target: this.current };
  }

  changed() {
    this.current = Math.min(this.current, this.targets.length - 1);
    this.grid.active.column = Math.min(this.grid.active.column, this.names.length - 1);
    this.summaries = [];
    this.refetch();
    this.grid.drawHeaders();
    clearTimeout(this.later);
    this.later = setTimeout(() => this.searchFurther().catch((error) => this.fail(error)), 150);
  }

  refetch() {
    this.fetched = { first: 0, last: -1 };
    this.grid.draw();
  }

  /** Searches the large frontier and runs on every row, while the first answer is already on show. */
  async searchFurther() {
    const [targets, current] = [this.targets, this.current];
    const summary = await this.askReport(this.question(current));
    if (!summary || targets !== this.targets) return;
    this.searched.add(JSON.stringify(targets[current]));
    this.summaries[current] = summary;
    this.refetch();
  }

  /** @param {unknown} error */
  fail(error) {
    redraw(this.panel, h("div", { class: "error", role: "alert" }, sentence(error)));
  }

  /** @param {boolean} lifts */
  lift(lifts) {
    this.onTop = lifts ? (this.summaries[this.current]?.report?.check ?? []).map(({ row }) => row) : [];
    this.lifted.setAttribute("aria-pressed", String(this.onTop.length > 0));
    this.fetched = { first: 0, last: -1 };
    this.grid.goTo({ ...this.grid.active, row: 0 });
  }

  /** The number of the row that is shown at this place. @param {number} row */
  numberAt(row) {
    const skip = (/** @type {number} */ number, /** @type {number} */ lifted) =>
      number + Number(lifted <= number);
    return this.onTop[row] ?? this.onTop.toSorted((a, b) => a - b).reduce(skip, row - this.onTop.length + 1);
  }

  /** @param {number} column */
  targetAt(column) {
    return this.targets.findIndex(({ name }) => name === this.names[column]);
  }

  /**
   * @param {number} first
   * @param {number} last
   */
  async showing(first, last) {
    if (first >= this.fetched.first && last <= this.fetched.last) return;
    const wanted = (this.fetched = {
      first: Math.max(0, first - ROWS_AHEAD),
      last: Math.min(this.table.rows - 1, last + ROWS_AHEAD),
    });
    const rows = Array.from({ length: wanted.last - wanted.first + 1 }, (_, offset) =>
      this.numberAt(wanted.first + offset),
    );
    /** @type {{rows: Row[], rules: Summary[]} | undefined} */
    const answer = await this.askRows({ ...this.question(), rows }).catch((error) => this.fail(error));
    if (!answer) return;
    this.rows = new Map(answer.rows.map((row) => [row.row, row]));
    this.summaries = answer.rules.map((summary, index) => this.summaries[index] ?? summary);
    if (!this.widths) {
      this.widths = this.table.columns.map((name, column) =>
        widthFor([name, ...answer.rows.map(({ cells }) => cells[column])]),
      );
      this.grid.refit();
    }
    this.grid.draw();
    this.drawPanel();
  }

  headers() {
    return this.names.map((name, column) => {
      const { rows, patterns } = this.profiles[column] ?? { rows: 0, patterns: [] };
      const isTarget = this.targetAt(column) >= 0;
      const labels = patterns.map(
        ({ count, samples }) => `${Math.round((100 * count) / rows)}% like “${samples[0]}”`,
      );
      const bars = patterns.map((pattern, index) => {
        const bar = h("span", { title: `${labels[index]}: ${pattern.pattern}` });
        bar.style.width = `${(100 * pattern.count) / rows}%`;
        return bar;
      });
      const below = isTarget
        ? h("small", {}, "type an example")
        : h("div", { class: "patterns", role: "img", "aria-label": labels.join(", ") }, ...bars);
      const header = h(
        "th",
        { role: "columnheader", class: isTarget && "target" },
        h("div", { title: name }, name),
        below,
      );
      if (this.widths && !isTarget) header.style.width = `${this.widths[column]}px`;
      return header;
    });
  }

  /** @param {number} row */
  row(row) {
    const number = this.numberAt(row);
    const cells = this.names.map((_, column) => {
      const [index, text] = [this.targetAt(column), this.text({ row, column })];
      if (index < 0) return h("td", { "aria-readonly": "true" }, text);
      const result = this.rows.get(number)?.results[index];
      if (number in this.targets[index].typed || result?.given)
        return h("td", { class: "target given" }, text);
      const check = this.summaries[index]?.report?.check.find((each) => each.row === number);
      const flag = result?.text === null ? "no result" : check && "check";
      return h(
        "td",
        { class: flag ? "target flagged" : "target", title: check?.why },
        flag && h("b", {}, flag),
        text,
      );
    });
    return { number, cells };
  }

  /** @param {Place} place */
  text({ row, column }) {
    const [number, index] = [this.numberAt(row), this.targetAt(column)];
    const known = this.rows.get(number);
    return (
      (index < 0
        ? known?.cells[column]
        : (this.targets[index].typed[number] ?? known?.results[index]?.text)) ?? ""
    );
  }

  /** @param {Place} place */
  canEdit({ row, column }) {
    return this.targetAt(column) >= 0 && row < this.table.rows;
  }

  /**
   * @param {Place} place
   * @param {string | undefined} text
   */
  edit({ row, column }, text) {
    this.answer(this.targetAt(column), this.numberAt(row), text);
  }

  /**
   * @param {number} index
   * @param {number} number
   * @param {string | undefined} text
   */
  answer(index, number, text) {
    if (this.targets[index].typed[number] !== text) this.history.set(this.targetsWith(index, number, text));
  }

  /**
   * Has the rule learned while the example is typed, so that it is mostly there by the Enter key.
   * @param {Place} place
   * @param {string} text
   */
  draft({ row, column }, text) {
    this.askAhead(this.question(-1, this.targetsWith(this.targetAt(column), this.numberAt(row), text)));
  }

  /**
   * @param {number} index
   * @param {number} number
   * @param {string | undefined} text
   */
  targetsWith(index, number, text) {
    const typed = { ...this.targets[index].typed };
    if (text === undefined) delete typed[number];
    else typed[number] = text;
    return this.targets.with(index, { ...this.targets[index], typed });
  }

  /** Lights up the parts of the row that the result here comes from. @param {Place} place */
  point({ row, column }) {
    const [index, known] = [this.targetAt(column), this.rows.get(this.numberAt(row))];
    for (const cell of new Set(
      [...this.grid.table.querySelectorAll("mark")].map((mark) => mark.parentElement),
    )) {
      if (cell) fillWith(cell, cell.textContent);
    }
    known?.cells.forEach((text, input) => {
      const sources = known.results[index]?.sources.filter(([from]) => from === input) ?? [];
      const cell = sources.length > 0 && this.grid.cell({ row, column: input });
      if (cell)
        fillWith(
          cell,
          marked(
            text,
            sources.map(([, start, end]) => ({ start, end, kind: "source" })),
          ),
        );
    });
    const active = this.targetAt(this.grid.active.column);
    if (active >= 0 && active !== this.current) {
      this.current = active;
      this.drawPanel();
      this.searchFurther().catch((error) => this.fail(error));
    }
  }

  drawPanel() {
    const summary = this.summaries[this.current] ?? {};
    if (summary.error) return this.fail(summary.error);
    const actions = {
      answer: this.answer.bind(this, this.current),
      goToRow: this.goToRow.bind(this),
    };
    redraw(this.panel, ...findings(this.targets[this.current].name, summary, actions));
  }

  /** @param {number} number */
  goToRow(number) {
    const row = this.onTop.includes(number)
      ? this.onTop.indexOf(number)
      : number - 1 + this.onTop.filter((lifted) => lifted > number).length;
    this.grid.goTo({ row, column: this.names.indexOf(this.targets[this.current].name) });
  }
}
