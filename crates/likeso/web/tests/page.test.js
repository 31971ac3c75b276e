import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { after, before, test } from "node:test";
import { startBrowser, startServer } from "./setup.js";

const SCRIPT = "<script>alert(1)</script>";
const PEOPLE = `name;note\r\nAda Lovelace;${SCRIPT}\r\nGrace Hopper;navy\r\nAlan Turing;<b>x</b>\r\n`;

let server, browser;
before(async () => {
  server = await startServer();
  browser = await startBrowser();
});
after(async () => {
  server?.stop();
  await browser?.close();
});

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const cell = (page, name) => page.getByRole("gridcell", { name }).waitFor();

/** Does the steps in a job. No script may fail or be added, and no other site be asked. */
async function inJob(job, steps) {
  const page = await browser.newPage();
  const faults = [];
  page.setDefaultTimeout(10_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (sent) => new URL(sent.url()).origin === server.url.origin || faults.push(sent.url()));
  await page.goto(server.url.href);
  await page.getByText("Choose a file").waitFor();
  await press(page, job);
  await steps(page);
  assert.equal(await page.locator("body script").count(), 0);
  assert.deepEqual(faults, []);
  await page.close();
}

function withFile(job, name, contents, steps) {
  return inJob(job, async (page) => {
    await page
      .locator("#picker")
      .setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(contents) });
    await page.locator(".job, #trouble:not(:empty)").waitFor();
    await steps(page);
  });
}

/** Drops or pastes a file with this name, or without a name plain text. */
function hand(page, type, contents, name) {
  const send = (body, { type, contents, name }) => {
    const { DataTransfer, DragEvent, ClipboardEvent } = body.ownerDocument.defaultView;
    const data = new DataTransfer();
    if (name) data.items.add(new File([contents], name));
    else data.setData("text/plain", contents);
    const event = new (type === "drop" ? DragEvent : ClipboardEvent)(type, {
      bubbles: true,
      cancelable: true,
      dataTransfer: data,
      clipboardData: data,
    });
    body.dispatchEvent(event);
    return event.defaultPrevented;
  };
  return page.locator("body").evaluate(send, { type, contents, name });
}

async function downloaded(page, label) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, `Download ${label}`)]);
  return readFile(await file.path(), "utf8");
}

async function enter(page, words) {
  await page.keyboard.type(words);
  await page.keyboard.press("Enter");
}

function select(page, words) {
  return page.locator("textarea").evaluate((box, words) => {
    box.focus();
    box.setSelectionRange(box.value.indexOf(words), box.value.indexOf(words) + words.length);
  }, words);
}

test("fill: one typed cell fills the column, and the download keeps the file's format", () =>
  withFile("Fill", "people.csv", PEOPLE, async (page) => {
    await cell(page, SCRIPT);
    await enter(page, "Lovelace, A.");
    await cell(page, "Turing, A.");
    assert.deepEqual(await page.locator("mark.source").allTextContents(), ["G", "Hopper"]);
    await page.getByRole("gridcell", { name: "Turing, A." }).hover();
    await page.locator("mark.source", { hasText: "Turing" }).waitFor();
    assert.equal(
      await downloaded(page, "Table"),
      `name;note;result\r\nAda Lovelace;${SCRIPT};Lovelace, A.\r\nGrace Hopper;navy;Hopper, G.\r\nAlan Turing;<b>x</b>;Turing, A.\r\n`,
    );
    assert.match(await downloaded(page, "Rule"), /"result"/);
    assert.match(await downloaded(page, "Python"), /^def /m);
  }));

test("fill: a column that the file has begun is finished, and its own cells can be typed over", () =>
  withFile("Fill", "codes.csv", "code,out\nAB-12,AB\nCD-345,\nEF-6,\n", async (page) => {
    await cell(page, /^(check)? ?EF$/);
    assert.equal(await downloaded(page, "Table"), "code,out\nAB-12,AB\nCD-345,CD\nEF-6,EF\n");
    await page.locator("td.given").click();
    await enter(page, "12");
    await cell(page, /^(check)? ?345$/);
    assert.equal(await downloaded(page, "Table"), "code,out\nAB-12,12\nCD-345,345\nEF-6,6\n");
  }));

test("fill: a named column's rule is saved as SQL", () =>
  withFile("Fill", "codes.csv", "code\nAB-12\nCD-345\n", async (page) => {
    await page.getByLabel("Name of a new column").focus();
    await enter(page, "number");
    await enter(page, "12");
    await cell(page, /^(check)? ?345$/);
    assert.equal(await downloaded(page, "Table"), "code,number\nAB-12,12\nCD-345,345\n");
    assert.match(await downloaded(page, "SQL"), /"code"/);
  }));

test("fill: doubtful rows come to the top, and a candidate is one click away", async () => {
  const contacts = await readFile(new URL("../samples/contacts.csv", import.meta.url), "utf8");
  await withFile("Fill", "contacts.csv", contacts, async (page) => {
    await Promise.all([
      page.waitForResponse(
        async (answer) => answer.url().endsWith("report") && "report" in (await answer.json()),
      ),
      enter(page, "Lovelace, A."),
    ]);
    await page.getByText("Which is right?").waitFor();
    await press(page, "Doubtful rows first");
    await page.locator("tbody tr:first-child td.flagged").waitFor();
    const candidate = page.locator(".candidate").first();
    const wanted = await candidate.textContent();
    await candidate.click();
    await page.locator("tbody tr:first-child td.given", { hasText: wanted }).waitFor();
  });
});

test("fill: what is being typed is learned ahead, and is no example until it is entered", () =>
  withFile("Fill", "people.csv", PEOPLE, async (page) => {
    await cell(page, "Grace Hopper");
    await Promise.all([
      page.waitForResponse((answer) => answer.request().postData()?.includes('"LOVELACE"') ?? false),
      page.keyboard.type("LOVELACE"),
    ]);
    await page.keyboard.press("Escape");
    assert.deepEqual(await page.locator("td.target").allTextContents(), ["", "", ""]);
    assert.match(await downloaded(page, "Table"), /navy;\r\n/);
  }));

test("fill: undo, redo and a reload keep the typed examples", () =>
  withFile("Fill", "people.csv", PEOPLE, async (page) => {
    await enter(page, "LOVELACE");
    await cell(page, /TURING/);
    await page.keyboard.press("Control+z");
    await page.getByText("Start here").waitFor();
    await page.keyboard.press("Control+y");
    await cell(page, /TURING/);
    await page.reload();
    await cell(page, /TURING/);
    assert.deepEqual(await page.locator("td.given").allTextContents(), ["LOVELACE"]);
  }));

test("a dropped file opens, and so does a pasted one in its place", () =>
  inJob("Fill", async (page) => {
    assert.ok(await hand(page, "drop", PEOPLE, "people.csv"), "the browser would leave the page");
    await cell(page, "Grace Hopper");
    await hand(page, "paste", "code\nAB-12\n", "codes.csv");
    await cell(page, "AB-12");
    assert.equal(await page.locator("#file-name").textContent(), "codes.csv");
  }));

test("cells pasted from a spreadsheet open as a table, and text pasted after that is an example", () =>
  inJob("Fill", async (page) => {
    await hand(page, "paste", "name\tcity\r\nAda Lovelace\tLondon\r\nGrace Hopper\tNew York\r\n");
    await cell(page, /^New York$/);
    await hand(page, "paste", "LOVELACE\r\n");
    await cell(page, /HOPPER/);
  }));

test("a title row and an encoding that were guessed are told, for that file alone", async () => {
  const titled = Buffer.from("Kunden im März\n\nname;city\nJürgen Müller;Köln\nZoë Weiß;Zürich\n", "latin1");
  await withFile("Fill", "kunden.csv", titled, async (page) => {
    await page
      .getByText(/Row \d of kunden.csv is taken as the header. kunden.csv is read as windows-1252./)
      .waitFor();
    await hand(page, "drop", PEOPLE, "people.csv");
    await cell(page, "Grace Hopper");
    assert.equal(await page.locator("#guesses").textContent(), "");
  });
  await withFile("Extract", "kunden.txt", titled, (page) =>
    page.getByText("kunden.txt is read as windows-1252.").waitFor(),
  );
});

test("extract: named selections make a table, and a wrong record is struck out", () => {
  const log = `é user=ada took 12 ms\né user=${SCRIPT} took 7 ms\nrestarted\né user=alan took 130 ms\né user=test took 0 ms\n`;
  return withFile("Extract", "app.log", log, async (page) => {
    for (const [field, value] of Object.entries({ user: "ada", time: "12" })) {
      await select(page, value);
      await page.keyboard.press("Enter");
      await enter(page, field);
      await page.locator("th", { hasText: field }).waitFor();
    }
    await page.getByRole("cell", { name: SCRIPT }).waitFor();
    assert.deepEqual(await page.locator("mark.field-1").allTextContents(), ["12", "7", "130", "0"]);
    await press(page, "Strike out record 4");
    await page.getByText("3 records.").waitFor();
    assert.equal(await downloaded(page, "Table"), `user,time\nada,12\n${SCRIPT},7\nalan,130\n`);
  });
});

test("edit: the remaining changes are taken singly and all at once", () => {
  const source = `a = c["host"]\r\nb = c["port"]\r\n# ${SCRIPT}\r\nd = c["user"]\r\ne = c["path"] # ${SCRIPT}\r\nf = c["mode"]\r\n`;
  return withFile("Edit", "settings.py", source, async (page) => {
    for (const key of ["host", "port"]) {
      await select(page, `["${key}"]`);
      await page.keyboard.insertText(`.get("${key}")`);
    }
    await page.getByText("3 changes left.").waitFor();
    assert.doesNotMatch(await page.locator(".rule").textContent(), /`/);
    assert.match(await page.locator(".rule code").last().textContent(), /\.get\(/);
    await press(page, "Take the change in line 5");
    await page.getByText("2 changes left.").waitFor();
    await press(page, "Take all");
    assert.equal(await downloaded(page, "Text"), source.replace(/\[(".*")\]/g, ".get($1)"));
  });
});

test("trace: the program is shown and saved", async () => {
  const traces = await readFile(new URL("../samples/gcd.csv", import.meta.url), "utf8");
  await withFile("Trace", `${SCRIPT.replace("/", "")}.csv`, traces, async (page) => {
    const lines = await page.locator(".program code").allTextContents();
    assert.match(lines.join("\n"), /while .*i % j/s);
    assert.equal((await downloaded(page, "Python")).trimEnd(), lines.join("\n"));
  });
});

test("trace: a cell that is no state is shown as text in the error", () =>
  withFile("Trace", "bad.csv", `i,j\n1,2\n${SCRIPT},3\n`, async (page) => {
    assert.match(await page.locator("main, #trouble").allInnerTexts().then(String), /<script>/);
  }));

/** Sends the head of a request to the test's own server. */
async function send(path, headers, method = "GET") {
  const sent = request(new URL(path, server.url), { method, headers });
  sent.flushHeaders();
  const [response] = await once(sent, "response");
  const body = await text(response);
  sent.destroy();
  return { status: response.statusCode, body };
}

const token = () => ({ "x-likeso-token": server.url.searchParams.get("token") });

test("data needs the token, the server's own Host and its own Origin", async () => {
  const status = async (headers) => (await send("/api/start", headers)).status;
  assert.equal(await status({ ...token(), origin: server.url.origin }), 200);
  assert.equal(await status({}), 401);
  assert.equal(await status({ "x-likeso-token": "0".repeat(32) }), 401);
  assert.equal(await status({ ...token(), host: `other.example:${server.url.port}` }), 403);
  assert.equal(await status({ ...token(), origin: "http://other.example" }), 403);
  assert.equal(await status({ ...token(), origin: "null" }), 403);
  assert.equal((await send("/package.json", {})).status, 404);
});

test("an upload past the limit is refused in plain words", async () => {
  const { status, body } = await send(
    "/api/upload?name=big.csv",
    { ...token(), "content-length": 2 ** 28 + 1 },
    "POST",
  );
  assert.equal(status, 413);
  assert.equal(JSON.parse(body).error, "big.csv is larger than the limit of 256 MB");
});
