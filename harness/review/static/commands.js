// Everything that a tutor can ask for. Each has a key, and a button presses that key.

import { choose } from "./chooser.js";
import { byId } from "./dom.js";
import * as files from "./files.js";
import * as marking from "./marking.js";
import { state } from "./marking.js";
import { draftOf, isTakenOut, setDraft, setTakenOut, sheet } from "./marksheet.js";
import { shared } from "./memory.js";
import { namesHidden } from "./server.js";

const BLANK = "▒▒▒"; // stands for a hidden name

// A typed mark was meant for those who were on show, so it does not follow the tutor to others.
export function move(go) {
  const { part, recipients } = sheet;
  go();
  if (sheet.part !== part || !recipients.includes(sheet.student)) state.typed = "";
  Object.assign(state, { justMarked: false, asking: false });
}

function neighbour(list, index, step) {
  return list[index + step] ?? list[index];
}

function stepPart(step) {
  const part = neighbour(sheet.parts, sheet.parts.indexOf(sheet.part), step);
  if (part !== sheet.part) move(() => sheet.goToPart(part));
}

function stepGroup(step) {
  if (sheet.oneStudent) return stepPart(step);
  const groups = sheet.groups(sheet.part);
  const index = groups.findIndex((group) => group.includes(sheet.student));
  move(() => sheet.go(neighbour(groups, index, step)[0]));
}

function stepStudent(step) {
  const { recipients, student } = sheet;
  move(() => sheet.go(neighbour(recipients, recipients.indexOf(student), step)));
}

function nextWaiting() {
  move(() => {
    if (sheet.goToWaiting()) return;
    state.hint = sheet.oneStudent ? "Nothing else waits for this student." : "Nothing else waits.";
  });
}

export function refuse() {
  if (state.alert) state.hint = "Read the red message first.";
  else if (state.asking) state.hint = "First say who the comment is for.";
  else state.hint = "Too quick: that key or click did nothing.";
}

// Says why, if nothing can be marked just now.
function ready() {
  marking.noticeChanges();
  if (!marking.canMark()) refuse();
  return marking.canMark();
}

function give(value) {
  if (ready()) marking.mark("give", value);
}

function enter() {
  if (!ready()) return;
  const { value, words, movesOn } = marking.proposal();
  if (value !== undefined) return give(value);
  if (!movesOn) state.hint = `${words}.`;
  else {
    nextWaiting();
    marking.pause();
  }
}

function restore() {
  if (!marking.canRestore(sheet.entry, sheet.part)) state.hint = "No earlier mark can be restored.";
  else if (ready()) marking.mark("restore", sheet.entry.earlier.value);
}

function remove() {
  if (!sheet.entry.by_tutor && !sheet.entry.flag) state.hint = "No tutor has given this mark.";
  else if (ready()) marking.mark("remove");
}

function undo() {
  if (!marking.steps().length) state.hint = "There is nothing to undo.";
  else if (!state.saving) marking.undo();
}

// A comment that is being written leaves the group with the student.
function toggleAlone() {
  const { student, part, recipients } = sheet;
  if (sheet.oneStudent) return;
  if (isTakenOut(student, part)) setTakenOut(student, part, false);
  else if (recipients.length > 1) {
    setTakenOut(student, part, true);
    setDraft(recipients.filter((other) => other !== student), part, null);
  }
  Object.assign(state, { justMarked: false, asking: false });
}

export function writeComment(text) {
  setDraft(sheet.recipients, sheet.part, text === sheet.entry.comment ? null : text);
}

// Just after a mark, a comment could be meant for either side of it, so the tutor is asked.
export function endComment() {
  state.asking = state.justMarked && draftOf(sheet.student, sheet.part) !== null;
}

function comment() {
  byId("comment").focus();
  byId("comment").setSelectionRange(byId("comment").value.length, byId("comment").value.length);
}

export function startComment(text) {
  writeComment([byId("comment").value, text].filter(Boolean).join("\n"));
  marking.redraw();
  comment();
}

function commentOnLast() {
  const text = draftOf(sheet.student, sheet.part);
  setDraft(sheet.recipients, sheet.part, null);
  move(() => marking.goToStep(marking.steps().at(-1)));
  writeComment([sheet.entry.comment, text].filter(Boolean).join("\n"));
}

function commentOnThese() {
  Object.assign(state, { justMarked: false, asking: false });
}

function back() {
  if (!marking.steps().length) return;
  move(() => marking.goToStep(marking.steps().at(-1)));
  marking.redraw();
  comment();
}

// The commonest first. A comment that names someone is of no use for anyone else.
function reuse() {
  const comments = sheet.students.map((student) => student.entries[sheet.part.label].comment);
  const usable = comments.filter((text) => text && !text.includes(BLANK));
  const copies = [...Map.groupBy(usable, (text) => text).values()];
  const choices = copies.sort((a, b) => b.length - a.length).map(([text]) => ({ text }));
  choose("Reuse a comment from this part", choices, ({ text }) => {
    writeComment([draftOf(sheet.student, sheet.part), text].filter(Boolean).join("\n"));
    endComment();
    marking.redraw();
  });
}

function find() {
  const choices = sheet.students.map((student) => ({ text: sheet.nameOf(student), student }));
  choices.sort((a, b) => a.text.localeCompare(b.text, "en", { numeric: true }));
  choose("Find a student", choices, ({ student }) => {
    move(() => sheet.go(student, sheet.part, true));
    marking.pause();
    marking.redraw();
  });
}

function showDraft() {
  const drafts = sheet.drafts();
  const here = ({ student, part }) => part === sheet.part && sheet.recipients.includes(student);
  const next = drafts[(drafts.findIndex(here) + 1) % drafts.length];
  if (next) move(() => sheet.go(next.student, next.part, false));
}

function toggleStudent() {
  move(() => sheet.go(sheet.student, sheet.part, !sheet.oneStudent));
  state.typed = "";
}

function toggleNames() {
  shared.set("names hidden", !namesHidden());
  marking.refresh();
}

function escape() {
  if (state.alert) state.alert = null;
  else if (state.typed) state.typed = "";
  else if (sheet.oneStudent) toggleStudent();
}

export const MOVES = {
  ArrowDown: () => stepGroup(1),
  ArrowUp: () => stepGroup(-1),
  j: () => stepGroup(1),
  k: () => stepGroup(-1),
  ArrowRight: () => (state.asking ? commentOnThese() : stepStudent(1)),
  ArrowLeft: () => (state.asking ? commentOnLast() : stepStudent(-1)),
};
export const KEYS = {
  ...MOVES,
  Enter: enter,
  z: () => give(0),
  h: () => give(sheet.part.points / 2),
  f: () => give(sheet.part.points),
  e: restore,
  Delete: remove,
  Backspace: () => (state.typed = ""),
  u: undo,
  c: comment,
  p: reuse,
  b: back,
  d: showDraft,
  "]": () => stepPart(1),
  "[": () => stepPart(-1),
  w: nextWaiting,
  x: toggleAlone,
  s: toggleStudent,
  "/": find,
  n: toggleNames,
  o: files.nextFile,
  v: files.showPictures,
  ">": () => files.zoom(1),
  "<": () => files.zoom(-1),
  r: files.rotate,
  "?": () => byId("keys").showModal(),
  Escape: escape,
};
