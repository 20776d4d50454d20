// Talks to `grade review`.

const TOKEN = new URLSearchParams(location.search).get("token");
const STOPPED =
  "grade review has stopped or been restarted. Each run prints a new address: " +
  "paste it here to carry on with everything that you typed.";

export class Gone extends Error {}

export const names = { hidden: false }; // whether the server is to leave them out

async function ask(path, query, options) {
  const all = { token: TOKEN, names: names.hidden ? "hidden" : "shown", ...query };
  const response = await fetch(`${path}?${new URLSearchParams(all)}`, options).catch(() => null);
  if (!response || response.status === 403) throw new Gone(STOPPED);
  if (response.ok) return response;
  const reply = await response.json().catch(() => ({}));
  throw new Error(reply.error ?? `grade review failed, with status ${response.status}.`);
}

export async function getJson(path) {
  return (await ask(path)).json();
}

// The server has escaped every piece of a student's text in it.
export async function getHtml(path, query) {
  return (await ask(path, query)).text();
}

export async function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  return (await ask(path, {}, { method: "POST", headers, body: JSON.stringify(body) })).json();
}
