// What lasts through a reload or a restart. The server keeps it, and the tab keeps what the server
// has not yet taken. A tab reads it only once, so another tab can never replace what is typed here.

import { getJson, post } from "./server.js";

export const memory = new Map();

const carried = location.hash.startsWith("#%7B") && decodeURIComponent(location.hash.slice(1));
const unsent = JSON.parse(carried || sessionStorage.getItem("unsent") || "{}");
let sending = false;
let queued = false;

export async function recall() {
  history.replaceState(null, "", location.pathname + location.search);
  for (const [name, value] of Object.entries({ ...(await getJson("/memory")), ...unsent })) {
    if (value !== null) memory.set(name, value);
  }
  send();
}

// Null forgets it.
export function remember(name, value) {
  if (value === null) memory.delete(name);
  else memory.set(name, value);
  unsent[name] = value;
  if (!queued) queueMicrotask(send); // so that changes made together arrive together
  queued = true;
}

export function isAllSent() {
  return Object.keys(unsent).length === 0;
}

async function send() {
  queued = false;
  sessionStorage.setItem("unsent", JSON.stringify(unsent));
  if (sending || isAllSent()) return;
  const sent = { ...unsent };
  sending = true;
  const arrived = await post("/memory", sent).catch(() => false);
  sending = false;
  // If not, it goes with the next change, or to the next address.
  if (!arrived) return dispatchEvent(new Event("unsent"));
  for (const name in sent) if (unsent[name] === sent[name]) delete unsent[name];
  send();
}

export function addressWithMemory(address) {
  return `${address}#${encodeURIComponent(JSON.stringify(unsent))}`;
}
