// Talks to the server. Every failure becomes an Error whose message is fit to show.

/** @typedef {{id: number, name: string, is_table: boolean}} Handle */
/** @typedef {{row: number, why: string, candidates: string[]}} Check */
/** @typedef {{rule: string, sure: boolean, confidence: number, check: Check[], unfilled: number}} Report */

export const token = new URLSearchParams(location.search).get("token") ?? "";

/**
 * @param {string} path
 * @param {BodyInit} [body]
 */
async function send(path, body) {
  const method = body === undefined ? "GET" : "POST";
  const response = await fetch(`/api/${path}`, { method, body, headers: { "x-likeso-token": token } }).catch(
    () => {
      throw new Error("likeso is no longer running. Start it again, and open the address that it prints.");
    },
  );
  if (!response.ok) {
    const { error } = await response.json().catch(() => ({ error: response.statusText }));
    throw new Error(error);
  }
  return response;
}

/**
 * @param {string} path
 * @param {object} [question]
 * @returns {Promise<any>}
 */
export async function ask(path, question) {
  return (await send(path, question && JSON.stringify(question))).json();
}

/**
 * @param {string} name
 * @param {Blob} contents
 * @returns {Promise<Handle>}
 */
export async function upload(name, contents) {
  return (await send(`upload?name=${encodeURIComponent(name)}`, contents)).json();
}

/**
 * @param {string} name
 * @param {Blob} contents
 */
export function save(name, contents) {
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(contents),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * @param {string} path
 * @param {object} question
 * @param {string} name
 */
export async function download(path, question, name) {
  save(name, await (await send(path, JSON.stringify(question))).blob());
}

/**
 * A function that asks, and gives undefined for an answer that a later question has overtaken.
 * @param {string} path
 */
export function latestOnly(path) {
  let latest = 0;
  return async (/** @type {object} */ question) => {
    const own = ++latest;
    const outcome = await ask(path, question).then(
      (answer) => ({ answer, error: undefined }),
      (error) => ({ answer: undefined, error }),
    );
    if (own === latest && outcome.error) throw outcome.error;
    return own === latest ? outcome.answer : undefined;
  };
}

/**
 * A function that asks only so that the server has the answer ready. It asks one question at a time,
 * and of those that come meanwhile only the last. A failure is left for the real question to meet.
 * @param {string} path
 */
export function ahead(path) {
  /** @type {object | undefined} */
  let latest;
  let asked = Promise.resolve();
  return (/** @type {object} */ question) => {
    latest = question;
    asked = asked.then(() => (question === latest ? ask(path, question).catch(() => {}) : undefined));
  };
}
