// The trace job: the recovered program, with the statements that are still open marked.

import { ask, save } from "./api.js";
import { downloads, h, verdict } from "./dom.js";

/** @typedef {{statement: string, untaken: boolean, rivals: {statement: string}[]}} Open */

/** @param {import("./api.js").Handle} file */
export async function traceView(file) {
  /** @type {import("./api.js").Report & {open: Open[], next_start: string | null}} */
  const report = await ask("trace", { file: file.id });
  const doubt = (/** @type {Open} */ { untaken, rivals }) =>
    untaken
      ? "one branch was never taken"
      : `could be ${rivals
          .slice(0, 2)
          .map(({ statement }) => statement)
          .join(", or ")}`;
  const lines = report.rule
    .trimEnd()
    .split("\n")
    .map((line) => {
      const code = line
        .trim()
        .replace(/\s+#.*/, "")
        .replace(/^(?:if|elif|while) (.*):$/, "$1");
      const open = report.open.find(
        ({ statement }) => statement.replace(/^(?:if|elif|while) (.*?):?$/, "$1") === code,
      );
      return h(
        "li",
        { class: open && "open" },
        h("code", {}, line),
        open && h("span", {}, `? ${doubt(open)}`),
      );
    });
  const [, , trust] = verdict(report, []);
  const next =
    report.next_start &&
    h("p", {}, "A run from this start would settle the most: ", h("code", {}, report.next_start));
  const about = report.sure
    ? "The traces settle every statement."
    : "The marked statements fit the traces, but so do others.";
  const findings = h(
    "div",
    { class: "findings" },
    h("h2", {}, "Program"),
    h("p", { class: "rule" }, about),
    trust,
    next,
  );
  const saves = downloads([["Python", () => save("program.py", new Blob([report.rule]))]]);
  const program = h("ol", { class: "program", "aria-label": "Program", tabindex: 0 }, ...lines);
  return h(
    "div",
    { class: "job" },
    h("section", { class: "work" }, program),
    h("aside", {}, findings, saves),
  );
}
