// Loads the class and saves changes to it. The page moves on only once a mark is in the marks file.

import { differences, dropDraft, fillIn, formOf } from "./drafts.js";
import { sheet, waits } from "./marksheet.js";
import { remember } from "./memory.js";
import { getJson, names, post } from "./server.js";

export const state = {
  saving: false,
  failed: false, // the last save did
  alert: null, // an Error; nothing can be saved until it is dismissed
  chosen: null, // "restore", "remove" or "undo", once its key has been pressed and before Enter
  hint: "",
};

export function redraw() {
  dispatchEvent(new Event("redraw"));
}

export function canSave() {
  return !(state.saving || state.alert);
}

// What is on show, to tell whether that changed while the tutor was not looking.
function onShow() {
  if (!sheet.student || !sheet.part) return null;
  const { recipients, part } = sheet;
  return recipients
    .map(({ key, entries }) => key + entries[part.label].version)
    .sort()
    .join();
}

let requests = 0; // lets a slow reply see that a newer request has overtaken it

export async function refresh() {
  if (state.saving) return;
  const mine = ++requests;
  try {
    const reply = await getJson("/class");
    if (mine !== requests) return;
    const before = onShow();
    sheet.load(reply);
    if (before !== null && before !== onShow()) {
      state.alert ??= new Error("What was on show has changed elsewhere. Look at it again.");
    }
  } catch (error) {
    state.alert = error;
  }
  redraw();
}

// Posts one change, and passes the reply to `use`. If it fails, all that was typed stays.
export async function save(path, request, use) {
  if (!canSave()) {
    state.hint = state.alert
      ? "Read the red message first."
      : "The last mark is still being saved.";
    return;
  }
  const { hidden } = names;
  Object.assign(state, { saving: true, chosen: null });
  requests += 1;
  redraw();
  try {
    use(await post(path, request));
    state.failed = false;
  } catch (error) {
    error.message = `Not saved. ${error.message}`;
    Object.assign(state, { alert: error, failed: true });
    const now = await getJson("/class").catch(() => null);
    if (now) sheet.load(now);
  }
  state.saving = false;
  redraw();
  if (hidden !== names.hidden) refresh();
}

// `action` is "give", "restore" or "remove". With `follows`, the value is the criteria's total.
export function mark(action, value = 0, follows = false, ticked = null) {
  const { student, part, entry, recipients } = sheet;
  const form = formOf(student, part);
  const seen = Object.fromEntries(recipients.map((s) => [s.key, s.entries[part.label].version]));
  const comment = form.comment === entry.comment ? null : form.comment;
  ticked ??= form.ticked;
  const request = { action, part: part.label, seen, value, follows, comment, ticked };
  const who = `(${part.label}) for ${sheet.describe(recipients)}`;
  save("/marks", request, (reply) => {
    const typedSince = differences(formOf(student, part), form);
    sheet.update(reply);
    state.hint =
      action === "remove" ? `Removed ${who}.` : `Saved ${who}: ${value} of ${part.points}.`;
    if (action === "remove") return;
    const byHand = action === "give" && (value !== entry.suggested || ticked.length);
    if (byHand) remember(`again ${part.label}`, { value, follows, ticked });
    dropDraft(reply.students, part);
    // The page stays while the tutor is typing, so that a comment is never split between groups.
    if (Object.keys(typedSince).length) return fillIn(reply.students, part, typedSince);
    const stillHere = sheet.part.label === part.label && sheet.student.key in seen;
    if (waits(entry) && stillHere) sheet.goToWaiting();
  });
}

// A comment that is taken back returns to the form.
export function undo() {
  const last = sheet.lastMarked;
  save("/undo", sheet.undo.time, (reply) => {
    sheet.load(reply);
    state.hint = "Undone.";
    if (!last) return;
    const { label } = last.part;
    const part = sheet.parts.find((each) => each.label === label);
    for (const [comment, some] of Map.groupBy(last.students, (s) => s.entries[label].comment)) {
      const now = some.map(({ key }) => sheet.find(key));
      if (comment && now.every((s) => !formOf(s, part).comment)) fillIn(now, part, { comment });
    }
    sheet.show(last.students, part);
  });
}
