// Times the page on a large table: opening it, filling the rows in view after an example, and scrolling.
// `npm run timing -- ROWS REPEATS`

import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startBrowser, startServer } from "./setup.js";

const [rows = 1_000_000, repeats = 3] = process.argv.slice(2).map(Number);
const FIRST = ["Ada", "Grace", "Alan", "Edsger", "Barbara", "Donald", "Margaret"];
const LAST = ["Lovelace", "Hopper", "Turing", "Dijkstra", "Liskov"];
const FIRST_ROW = "Ada Lovelace,415-555-0132,1985-12-10";
const EXAMPLES = ["Lovelace, A.", "ada.lovelace", "(415) 555-0132", "10 Dec 1985", "Ada (1985)"];
/** About as quickly as people type. */
const KEY_MILLISECONDS = 80;

function table() {
  let seed = 1;
  const below = (bound) => (seed = (seed * 48271) % 2147483647) % bound;
  const row = () => {
    const day = new Date(below(20_000) * 86_400_000).toISOString().slice(0, 10);
    const phone = `${200 + below(800)}-${200 + below(800)}-${1000 + below(9000)}`;
    return `${FIRST[below(FIRST.length)]} ${LAST[below(LAST.length)]},${phone},${day}`;
  };
  return ["name,phone,born", FIRST_ROW, ...Array.from({ length: rows - 1 }, row), ""].join("\n");
}

/** In the page: from the next Enter key's event to the first frame after every result in view has its text. */
function watchFilling() {
  const isFilled = () => [...document.querySelectorAll("td.target")].every((cell) => cell.textContent);
  globalThis.filling = new Promise((resolve) => {
    const watch = ({ timeStamp }) =>
      new MutationObserver(
        () => isFilled() && requestAnimationFrame(() => resolve(performance.now() - timeStamp)),
      ).observe(document.querySelector("tbody"), { childList: true });
    document.addEventListener("keydown", watch, { capture: true, once: true });
  });
}

/** In the page: the time between frames, each of which scrolls a little. */
async function scrollFrames() {
  const frames = [await new Promise(requestAnimationFrame)];
  while (frames.length <= 30) {
    document.querySelector(".grid").scrollTop += 80;
    frames.push(await new Promise(requestAnimationFrame));
  }
  return frames.slice(1).map((time, index) => time - frames[index]);
}

async function measure(browser, file, example) {
  const server = await startServer(file);
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  try {
    const start = performance.now();
    await page.goto(server.url.href);
    await page.getByText("Start here").waitFor();
    const open = performance.now() - start;
    await page.keyboard.type(example, { delay: KEY_MILLISECONDS });
    await page.evaluate(watchFilling);
    await page.keyboard.press("Enter");
    const fill = await page.evaluate(() => globalThis.filling);
    return { open, fill, frame: await page.evaluate(scrollFrames) };
  } finally {
    await page.close();
    server.stop();
  }
}

const folder = await mkdtemp(join(tmpdir(), "likeso-timing-"));
const browser = await startBrowser();
try {
  const [file, runs] = [join(folder, "people.csv"), []];
  await writeFile(file, table());
  for (const example of Array(repeats).fill(EXAMPLES).flat())
    runs.push(await measure(browser, file, example));
  console.log(`| ${rows.toLocaleString("en")} rows, ms | Least | Median | Most |\n| --- | --: | --: | --: |`);
  const labels = { open: "Opening", fill: "Filling the rows in view", frame: "A frame of scrolling" };
  for (const [key, label] of Object.entries(labels)) {
    const times = runs.flatMap((run) => run[key]).sort((a, b) => a - b);
    console.log(
      `| ${label} | ${[0, times.length >> 1, -1].map((at) => times.at(at).toFixed(0)).join(" | ")} |`,
    );
  }
  console.log(`\n${runs.filter(({ fill }) => fill <= 100).length} of ${runs.length} filled within 100 ms.`);
} finally {
  await browser.close();
  await rm(folder, { recursive: true });
}
