// The panel beside the fill job's grid: a column's rule, and its rows to check.

import { button, count, h, sentence, verdict } from "./dom.js";

/** @typedef {{report?: import("./api.js").Report, inputs?: string[][], notes?: string[], error?: string}} Summary */

/**
 * @param {string} name The column's.
 * @param {Summary} summary
 * @param {{answer: (row: number, text: string) => void, goToRow: (row: number) => void}} actions
 */
export function findings(name, { report, inputs = [], notes = [] }, { answer, goToRow }) {
  if (!report) {
    const advice = `Type what one row of “${name}” should be, and press Enter. The others follow.`;
    return [h("h2", {}, "Start here"), h("p", {}, advice)];
  }
  const cards = report.check.map(({ row, why, candidates }, index) => {
    const pick = (/** @type {string} */ text) =>
      button(text || "(empty)", () => answer(row, text), {
        class: "candidate",
        "aria-label": `Row ${row} is ${text || "empty"}`,
      });
    const go = button(`Row ${row.toLocaleString("en")}`, () => goToRow(row), { class: "link" });
    return h(
      "li",
      {},
      h("div", { class: "inputs" }, go, inputs[index].join(" · ")),
      h("small", {}, sentence(why)),
      h("div", { class: "buttons" }, ...candidates.map(pick)),
    );
  });
  const unfilled =
    report.unfilled > 0 && h("p", { class: "note" }, `${count(report.unfilled, "row")} without a result.`);
  return [
    ...verdict(report, notes),
    unfilled,
    cards.length > 0 && h("h2", {}, "Which is right?"),
    h("ul", {}, ...cards),
  ];
}
