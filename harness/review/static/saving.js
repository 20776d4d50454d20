// Sends changes to the server in order, in the background, so that no key waits for a disk.

export async function fetchJson(url, body) {
  const options = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(url, options).catch(() => null);
  const reply = await response?.json().catch(() => null);
  if (response?.ok && reply) return reply;
  throw new Error(reply?.error ?? "grade review is not answering. Start it again.");
}

export class Outbox {
  steps = [];
  sent = 0; // lets a slow load see that it has been overtaken

  constructor(url, { saved, refused }) {
    Object.assign(this, { url, saved, refused });
    addEventListener("beforeunload", (event) => this.steps.length && event.preventDefault());
  }

  // A step is a list of changes that are saved together or not at all.
  add(step) {
    this.sent += 1;
    if (this.steps.push(step) === 1) this.#drain();
  }

  async #drain() {
    while (this.steps.length) {
      const step = this.steps[0];
      const changes = step.map(({ id, part, before, after }) => ({ id, part, before, after }));
      const reply = await fetchJson(this.url, changes).catch((error) => error);
      this.steps.shift();
      if (reply instanceof Error) this.refused(step, reply.message);
      else this.saved(step, reply);
    }
  }
}
