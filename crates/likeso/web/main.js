// The frame of the page: which job is shown, and on which file.

import { ask, upload } from "./api.js";
import { button, fillWith, h, sentence } from "./dom.js";
import { editView } from "./edit.js";
import { extractView } from "./extract.js";
import { fillView } from "./fill.js";
import { keep, recall } from "./history.js";
import { traceView } from "./trace.js";

/** @typedef {import("./api.js").Handle} Handle */
/** @typedef {{name: string, about: string, sample: string, pasted: string, view: (file: Handle) => Promise<HTMLElement>}} Job */

/** @type {Job[]} */
const JOBS = [
  {
    name: "Fill",
    about: "Type one cell of a new column, and get the others.",
    sample: "contacts.csv",
    pasted: "pasted.csv",
    view: fillView,
  },
  {
    name: "Extract",
    about: "Select a few values in a log or report, and get a table.",
    sample: "access.log",
    pasted: "pasted.txt",
    view: extractView,
  },
  {
    name: "Edit",
    about: "Make a change once or twice, and have it made everywhere.",
    sample: "settings.py.txt",
    pasted: "pasted.txt",
    view: editView,
  },
  {
    name: "Trace",
    about: "Load the states that a routine went through, and get its program.",
    sample: "gcd.csv",
    pasted: "pasted.csv",
    view: traceView,
  },
];

const element = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const picker = /** @type {HTMLInputElement} */ (element("picker"));

/** @type {{job: string, files: Record<string, Handle | undefined>}} */
let state = recall("page") ?? { job: "Fill", files: {} };
let uploadLimit = Infinity;

const currentJob = () => JOBS.find((job) => job.name === state.job) ?? JOBS[0];

/** @param {() => Promise<void>} work */
async function attempt(work) {
  fillWith(element("trouble"));
  await work().catch((error) => fillWith(element("trouble"), sentence(error)));
}

/**
 * @param {Job} job
 * @param {Handle | undefined} file
 */
async function show(job, file = state.files[job.name]) {
  const own = (state = { job: job.name, files: { ...state.files, [job.name]: file } });
  for (const tab of element("jobs").children)
    tab.setAttribute("aria-current", String(tab.textContent === job.name));
  fillWith(element("guesses"));
  fillWith(
    element("view"),
    file ? h("p", { class: "waiting", role: "status" }, `Reading ${file.name}…`) : welcome(),
  );
  const view = await (file && job.view(file))?.catch((error) => {
    if (own !== state) return;
    state.files[job.name] = undefined;
    fillWith(element("view"), welcome());
    fillWith(element("trouble"), sentence(error));
  });
  if (own !== state) return;
  keep("page", state);
  fillWith(element("file-name"), state.files[job.name]?.name);
  if (!file || !view) return;
  fillWith(element("view"), view)
    .querySelector(/** @type {"input"} */ ("[data-first]"))
    ?.focus();
  /** @type {string[]} */
  const guesses = await ask("guesses", { file: file.id });
  if (own === state) fillWith(element("guesses"), guesses.map((guess) => `${sentence(guess)}.`).join(" "));
}

/**
 * @param {Job} job
 * @param {string} name
 * @param {Blob} contents
 */
function open(job, name, contents) {
  return attempt(async () => {
    if (contents.size > uploadLimit) {
      throw new Error(
        `${name} is larger than the limit of ${uploadLimit >> 20} MB. The likeso command has no such limit.`,
      );
    }
    await show(job, await upload(name, contents));
  });
}

function welcome() {
  const sample = (/** @type {Job} */ job) => {
    const click = async () =>
      open(job, job.sample.replace(/\.txt$/, ""), await (await fetch(`samples/${job.sample}`)).blob());
    const words = [h("strong", {}, job.name), h("span", {}, job.about), h("em", {}, "Try a sample →")];
    return h(
      "button",
      { type: "button", class: job === currentJob() ? "card current" : "card", click },
      ...words,
    );
  };
  const choose = button("Choose a file", () => picker.click(), { class: "primary" });
  return h(
    "section",
    { class: "welcome" },
    h("h2", {}, "Show it one example, and it does the rest like so."),
    h(
      "div",
      { class: "drop" },
      h(
        "p",
        {},
        `Drop or paste a file here to ${currentJob().name.toLowerCase()}. It stays on this computer.`,
      ),
      choose,
    ),
    h("div", { class: "cards" }, ...JOBS.map(sample)),
  );
}

fillWith(element("jobs"), ...JOBS.map((job) => button(job.name, () => attempt(() => show(job)))));
element("open").addEventListener("click", () => picker.click());
picker.addEventListener("change", () => {
  const [file] = picker.files ?? [];
  if (file) open(currentJob(), file.name, file).then(() => (picker.value = ""));
});
document.addEventListener(
  "dragover",
  (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
);
document.addEventListener("drop", (event) => {
  const [file] = event.dataTransfer?.files ?? [];
  if (!file) return;
  event.preventDefault();
  open(currentJob(), file.name, file);
});
document.addEventListener("paste", (event) => {
  const [file] = event.clipboardData?.files ?? [];
  const text = event.clipboardData?.getData("text/plain");
  // A spreadsheet puts a picture of its cells beside their text, so text goes first.
  if (text && !state.files[state.job]) open(currentJob(), currentJob().pasted, new Blob([text]));
  else if (file && !text) open(currentJob(), file.name, file);
});

attempt(async () => {
  /** @type {{given: Handle | null, upload_limit: number}} */
  const { given, upload_limit } = await ask("start");
  uploadLimit = upload_limit;
  if (given && !recall("page"))
    state = given.is_table
      ? { job: "Fill", files: { Fill: given } }
      : { job: "Extract", files: { Extract: given, Edit: given } };
  await show(currentJob());
});
