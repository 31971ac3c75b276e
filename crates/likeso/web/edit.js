// The edit job: the user types in a text, and the remaining changes are offered as a diff.

import { ask, download, latestOnly } from "./api.js";
import { button, count, downloads, h, marked, redraw, sentence, verdict, withCode } from "./dom.js";
import { History } from "./history.js";

/** @typedef {{start: number, end: number, text: string, line: number, doubt: string | null}} Change */
/** @typedef {{changes: Change[], report: import("./api.js").Report, notes: string[]}} Answer */
/**
 * @typedef {object} State
 * @property {string} text
 * @property {[number, number][]} refused The changes that were turned down, as ranges of the text.
 * @property {Answer | null} offer What is still on offer. It stays as it is while changes are taken, in any order.
 */

const PAUSE_MS = 250;
const CHANGES_SHOWN = 200;

/** @param {import("./api.js").Handle} file */
export async function editView(file) {
  return new Edit(file, (await ask("edit/text", { file: file.id })).text).element;
}

/**
 * The ranges, after what stood from `start` to `end` has been replaced by so many characters.
 * @param {[number, number][]} ranges
 * @param {{start: number, end: number, length: number}} replaced
 * @returns {[number, number][]}
 */
function shifted(ranges, { start, end, length }) {
  const growth = length - (end - start);
  return ranges
    .filter(([from, to]) => to <= start || from >= end)
    .map(([from, to]) => (from >= end ? [from + growth, to + growth] : [from, to]));
}

/**
 * The stretch of the old text that differs from the new, and its new length.
 * @param {string} old
 * @param {string} text
 */
function difference(old, text) {
  const most = Math.min(old.length, text.length);
  let [start, tail] = [0, 0];
  while (start < most && old[start] === text[start]) start++;
  while (start + tail < most && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return { start, end: old.length - tail, length: text.length - tail - start };
}

class Edit {
  panel = h("div", { class: "findings", tabindex: -1 });
  diff = h("div", { class: "records", tabindex: -1 });
  askChanges = latestOnly("edit");
  typedAt = 0;

  /**
   * @param {import("./api.js").Handle} file
   * @param {string} original
   */
  constructor(file, original) {
    this.file = file;
    this.original = original;
    this.history = new History(
      `edit/${file.id}`,
      /** @type {State} */ ({ text: original, refused: [], offer: null }),
      () => this.changed(),
    );
    this.box = h("textarea", {
      "aria-label": "Text to edit",
      spellcheck: "false",
      wrap: "off",
      "data-first": true,
      input: () => this.typed(),
    });
    this.takeAll = button("Take all", () => this.take(this.history.state.offer?.changes ?? []), {
      class: "primary",
    });
    const saves = downloads([
      ["Text", () => download("edit/download", this.question(), file.name)],
      [
        "Rule",
        () =>
          download(
            "edit/download",
            { ...this.question(), what: "rule" },
            `${file.name.replace(/\..*/, "")}-rule.json`,
          ),
      ],
    ]);
    const work = h(
      "section",
      { class: "work" },
      h("div", { class: "bar" }, this.takeAll, ...this.history.buttons),
      h("div", { class: "text" }, this.box),
      this.diff,
    );
    this.element = h(
      "div",
      { class: "job", keydown: (event) => this.history.onKey(event) },
      work,
      h("aside", {}, this.panel, saves),
    );
    this.changed();
    this.box.setSelectionRange(0, 0);
  }

  question() {
    const { text, refused } = this.history.state;
    return { file: this.file.id, text, refused };
  }

  typed() {
    const { text, refused } = this.history.state;
    const goesOn = Date.now() - this.typedAt < 1000;
    this.typedAt = Date.now();
    this.history.set(
      { text: this.box.value, refused: shifted(refused, difference(text, this.box.value)), offer: null },
      goesOn,
    );
  }

  /** @param {Change[]} taken */
  take(taken) {
    let { text, refused, offer } = this.history.state;
    let left = offer?.changes.filter((change) => !taken.includes(change)) ?? [];
    for (const { start, end, text: added } of taken.toReversed()) {
      const growth = added.length - (end - start);
      const lines = added.split("\n").length - text.slice(start, end).split("\n").length;
      text = text.slice(0, start) + added + text.slice(end);
      refused = shifted(refused, { start, end, length: added.length });
      left = left.map((change) =>
        change.start < end
          ? change
          : { ...change, start: change.start + growth, end: change.end + growth, line: change.line + lines },
      );
    }
    offer &&= { ...offer, changes: left };
    this.typedAt = 0;
    this.history.set({ text, refused, offer });
  }

  /** @param {Change} change */
  refuse({ start, end }) {
    const { text, refused } = this.history.state;
    this.typedAt = 0;
    this.history.set({ text, refused: [...refused, [start, end]], offer: null });
  }

  changed() {
    const state = this.history.state;
    if (this.box.value !== state.text) this.box.value = state.text;
    clearTimeout(this.later);
    this.takeAll.disabled = !state.offer?.changes.length;
    this.diff.inert = !state.offer;
    if (state.offer) return this.draw(state.offer);
    if (state.text === this.original) {
      redraw(this.diff, h("p", { class: "waiting" }, "The remaining changes appear here."));
      return redraw(
        this.panel,
        h("h2", {}, "Start here"),
        h("p", {}, "Change the first place or two in the text, as you want them all changed."),
      );
    }
    this.later = setTimeout(async () => {
      try {
        const offer = await this.askChanges(this.question());
        if (offer && state === this.history.state) this.history.set({ ...state, offer }, true);
      } catch (error) {
        redraw(this.diff);
        redraw(this.panel, h("div", { class: "error", role: "alert" }, sentence(error)));
      }
    }, PAUSE_MS);
  }

  /** @param {Answer} offer */
  draw({ changes, report, notes }) {
    const { text } = this.history.state;
    const hunks = changes.slice(0, CHANGES_SHOWN).map((change) => {
      const head = text.slice(change.start && text.lastIndexOf("\n", change.start - 1) + 1, change.start);
      const [tail] = text.slice(change.end, change.end + 400).split("\n");
      const side = (/** @type {string} */ sign, /** @type {string} */ kind, /** @type {string} */ part) =>
        h(
          "pre",
          { class: kind },
          h("b", { "aria-label": kind }, sign),
          marked(head + part + tail, [{ start: head.length, end: head.length + part.length, kind }]),
        );
      const label = h(
        "span",
        {},
        `Line ${change.line}`,
        change.doubt && h("b", { class: "badge doubt" }, `? ${sentence(change.doubt)}`),
      );
      const choices = [
        button("Take", () => this.take([change]), { "aria-label": `Take the change in line ${change.line}` }),
        button("Leave", () => this.refuse(change), { "aria-label": `Leave line ${change.line} as it is` }),
      ];
      const sides = h(
        "div",
        {},
        side("−", "removed", text.slice(change.start, change.end)),
        side("+", "added", change.text),
      );
      return h("li", { class: "hunk" }, label, sides, h("div", { class: "buttons" }, ...choices));
    });
    redraw(
      this.diff,
      hunks.length > 0
        ? h("ul", { "aria-label": "Remaining changes" }, ...hunks)
        : h("p", { class: "waiting" }, "No changes are left."),
    );
    redraw(
      this.panel,
      ...verdict(report, notes, withCode),
      h("p", { class: "note" }, `${count(changes.length, "change")} left.`),
    );
  }
}
