// Builds elements. Text only ever becomes text nodes, never markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {{start: number, end: number, kind: string, title?: string}} Span */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} attributes
 *   A function listens for the event of its name. False and undefined are left out.
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined && value !== false)
      element.setAttribute(name, value === true ? "" : String(value));
  }
  return fillWith(element, ...children);
}

/**
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {Child[]} children
 */
export function fillWith(parent, ...children) {
  parent.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
  return parent;
}

/**
 * @param {Child} label
 * @param {() => unknown} click
 * @param {Parameters<typeof h>[1]} attributes
 */
export function button(label, click, attributes = {}) {
  return h("button", { type: "button", click, ...attributes }, label);
}

/**
 * The text, with the spans marked. One that overlaps an earlier one is cut short.
 * @param {string} text
 * @param {Span[]} spans
 */
export function marked(text, spans) {
  const parts = document.createDocumentFragment();
  let at = 0;
  for (const { start, end, kind, title } of spans.toSorted((a, b) => a.start - b.start)) {
    if (end <= Math.max(at, start)) continue;
    parts.append(
      text.slice(at, start),
      h("mark", { class: kind, title }, text.slice(Math.max(at, start), end)),
    );
    at = end;
  }
  parts.append(text.slice(at));
  return parts;
}

/** @param {unknown} error */
export function sentence(error) {
  const text = error instanceof Error ? error.message : String(error);
  return /^(likeso|\S+\.\w)/.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** The text, with what stands between backticks set as code. @param {string} text */
export function withCode(text) {
  return text
    .split(/(?<=^|\s)`(.*?)`(?=$|[\s,;.:])/)
    .map((part, index) => (index % 2 ? h("code", {}, part) : part));
}

/**
 * The rule in English, how far it can be trusted, and the learner's notes.
 * @param {import("./api.js").Report} report
 * @param {string[]} notes
 * @param {(text: string) => Child[]} set How the job's English is set.
 */
export function verdict(report, notes, set = (text) => [text]) {
  const trust = report.sure
    ? "✓ Sure"
    : `? Not sure: ${Math.round(100 * report.confidence)}% likely to be all right`;
  return [
    h("h2", {}, "Rule"),
    h("p", { class: "rule" }, ...set(sentence(report.rule))),
    h("p", { class: report.sure ? "badge sure" : "badge doubt", role: "status" }, trust),
    ...notes.map((note) => h("p", { class: "note" }, ...set(sentence(note)))),
  ];
}

/**
 * Buttons that save things, and a place beside them for what goes wrong.
 * @param {[label: string, save: () => unknown][]} choices
 */
export function downloads(choices) {
  const trouble = h("div", { class: "error", role: "alert" });
  const buttons = choices.map(([label, save], index) => {
    const click = async () => {
      fillWith(trouble);
      try {
        await save();
      } catch (error) {
        fillWith(trouble, sentence(error));
      }
    };
    return button(label, click, { class: index === 0 && "primary", "aria-label": `Download ${label}` });
  });
  return h(
    "div",
    { class: "downloads" },
    h("h2", {}, "Download"),
    h("div", { class: "buttons" }, ...buttons),
    trouble,
  );
}

/**
 * Redraws a part of the page, and keeps the keyboard's place if it was in there.
 * @param {HTMLElement} part
 * @param {Child[]} children
 */
export function redraw(part, ...children) {
  const place = [...part.querySelectorAll("button")].findIndex((each) => each === document.activeElement);
  fillWith(part, ...children);
  const buttons = part.querySelectorAll("button");
  if (place >= 0) (buttons[Math.min(place, buttons.length - 1)] ?? part).focus();
}
