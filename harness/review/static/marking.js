// Gives, removes and undoes marks. The page moves on only once a mark is in the marks file.

import { counted } from "./dom.js";
import { draftOf, draftsByKey, setDraft, sheet, waits } from "./marksheet.js";
import { thisTab } from "./memory.js";
import { Conflict, Gone, getJson, namesHidden, post } from "./server.js";

// Milliseconds for which nothing can be marked after the page has moved by itself. It is longer
// than a double click or a doubled key, and shorter than the quickest reading of an answer.
const PAUSE = 400;
const MOST_STEPS = 200; // kept for undoing, since a browser's storage is small

export const state = {
  typed: "", // the mark that is being typed
  letter: null, // a command's letter, while it may yet be the start of a word
  saving: false,
  failed: false, // the last save did
  paused: false,
  alert: null, // an Error; nothing can be marked until it is dismissed
  last: "", // what was last saved or undone
  hint: "",
  justMarked: false, // the page moved on after a mark, and the tutor has not moved since
  writing: false, // the comment box has the keys
  asking: false, // whether a comment is for those just marked or for those on show
};

export const changes = new EventTarget();

export function redraw() {
  changes.dispatchEvent(new Event("change"));
}

let pauseTimer = null;

export function pause(milliseconds = PAUSE) {
  state.paused = true;
  clearTimeout(pauseTimer);
  pauseTimer = setTimeout(() => {
    state.paused = false;
    changes.dispatchEvent(new Event("ready"));
  }, milliseconds);
}

export function canMark() {
  return !(state.saving || state.paused || state.letter || state.alert || state.asking);
}

export function describe(students) {
  return students.length === 1 ? sheet.nameOf(students[0]) : counted(students.length, "student");
}

export function steps() {
  return thisTab.get("steps") ?? [];
}

// NaN unless it is a mark for this part. Three digits after a comma could be thousands.
function readMark(text, part) {
  if (!/^(\d+\.?|\d*\.\d+|\d*,\d\d?)$/.test(text)) return NaN;
  const value = Number(text.replace(",", "."));
  return value <= part.points ? value : NaN;
}

// What Enter does now: its words, and the mark that it gives, if it gives one.
export function proposal() {
  const { entry, part, recipients } = sheet;
  const who = describe(recipients);
  const giving = (verb, value) => ({ value, words: `${verb} ${value} of ${part.points} to ${who}` });
  if (state.typed.trim()) {
    const value = readMark(state.typed.trim(), part);
    if (Number.isNaN(value)) return { words: `Type a number from 0 to ${part.points}` };
    return giving("Give", value);
  }
  if (entry.mark !== null && entry.flag) return giving("Confirm", entry.mark);
  if (entry.mark !== null && draftOf(sheet.student, part) !== null) {
    return giving("Save the comment, with", entry.mark);
  }
  if (entry.mark !== null) return { words: "Go to the next mark that waits", movesOn: true };
  if (entry.suggested !== null && !entry.flag) return giving("Give the suggested", entry.suggested);
  return { words: `No suggestion: choose a mark from 0 to ${part.points}` };
}

export function canRestore(entry, part) {
  return entry.earlier?.out_of === part.points;
}

// What is on show, to tell whether that changed while the tutor was not looking.
function onShow() {
  if (!sheet.student || !sheet.part) return null;
  const { recipients, part } = sheet;
  return recipients.map(({ key, entries }) => key + entries[part.label].version).sort().join();
}

let drawn = null;
changes.addEventListener("change", () => (drawn = onShow()));

// Another tab can change the group on show through the memory that tabs share, or the server.
export function noticeChanges() {
  if (drawn !== null && drawn !== onShow()) {
    state.alert ??= new Error("What was on show has changed elsewhere. Look at it again.");
    state.justMarked = false;
  }
  redraw();
}

let requests = 0; // lets a slow reply see that a newer request has overtaken it
let loaded = "";

async function load() {
  const mine = ++requests;
  const reply = await getJson("/class");
  const text = JSON.stringify(reply);
  if (mine !== requests || text === loaded) return false;
  loaded = text;
  sheet.load(reply);
  return true;
}

export async function refresh() {
  if (state.saving) return;
  try {
    if (await load()) noticeChanges();
  } catch (error) {
    state.alert = error;
    redraw();
  }
}

// Runs one request that changes marks, and shows why if it fails. Nothing typed is dropped.
async function saving(failure, send) {
  const hidden = namesHidden();
  Object.assign(state, { saving: true, justMarked: false });
  requests += 1;
  loaded = "";
  redraw();
  try {
    await send();
    state.failed = false;
  } catch (error) {
    error.message = `${failure} ${error.message}`;
    Object.assign(state, { alert: error, failed: true, last: "" });
    if (!(error instanceof Gone)) await load().catch(() => {});
  }
  state.saving = false;
  pause();
  redraw();
  if (hidden !== namesHidden()) refresh();
}

// `action` is "give", "restore" or "remove".
export function mark(action, value = 0) {
  const { student, part, entry, recipients } = sheet;
  const typed = state.typed;
  const draft = action === "remove" ? null : draftOf(student, part);
  const seen = Object.fromEntries(recipients.map((s) => [s.key, s.entries[part.label].version]));
  const request = { action, part: part.label, seen, value, comment: draft?.trim() ?? null };
  const stayed = () => sheet.part.label === part.label && sheet.student.key in seen;
  state.typed = "";
  return saving("Not saved.", async () => {
    const reply = await post("/marks", request).catch((error) => {
      if (stayed()) state.typed ||= typed;
      throw error;
    });
    sheet.update(reply);
    const drafts = draftsByKey(part); // one that was changed meanwhile is still unsaved
    setDraft(recipients.filter(({ key }) => drafts.get(key) === draft), part, null);
    const step = { name: reply.step, keys: Object.keys(seen), label: part.label, draft };
    thisTab.set("steps", [...steps(), step].slice(-MOST_STEPS));
    state.last = action === "remove" ? "Removed the mark of" : `Gave ${value} of ${part.points} to`;
    if (action !== "remove" && waits(entry) && stayed() && !state.writing) {
      state.justMarked = sheet.goToWaiting();
    }
  });
}

// The students and the part of a step, as far as they are still in the class.
export function placeOf(step) {
  const keys = new Set(step?.keys);
  const students = sheet.students.filter(({ key }) => keys.has(key));
  const part = sheet.parts.find(({ label }) => label === step?.label);
  return part && students.length ? { students, part } : null;
}

// Shows those that a step was for. If only one of a group was marked, only that one is shown.
export function goToStep(step) {
  const place = placeOf(step);
  if (!place) return;
  const [first] = place.students;
  sheet.go(first, place.part, sheet.oneStudent && place.students.length === 1);
  if (place.students.length === 1 && sheet.recipients.length > 1) sheet.go(first, place.part, true);
}

export function undo() {
  const step = steps().at(-1);
  const forget = () => thisTab.set("steps", steps().slice(0, -1));
  state.typed = "";
  return saving("Not undone.", async () => {
    await post("/undo", step.name).catch((error) => {
      if (error instanceof Conflict) forget();
      throw error;
    });
    forget();
    await load();
    const place = placeOf(step);
    if (!place) return;
    const drafts = draftsByKey(place.part);
    setDraft(place.students.filter(({ key }) => !drafts.has(key)), place.part, step.draft);
    goToStep(step);
    Object.assign(state, { last: "", hint: "Undone." });
  });
}
