// Everything that a tutor can ask for, with its key. No key but Enter saves anything.

import { choose } from "./chooser.js";
import { criterionDrafts, editCriterion, tick } from "./criteria.js";
import { byId } from "./dom.js";
import { draftOf, dropDraft, fillIn, savedForm } from "./drafts.js";
import * as files from "./files.js";
import { mark, redraw, refresh, state } from "./marking.js";
import { setTakenOut, sheet } from "./marksheet.js";
import { remember } from "./memory.js";
import { BUTTONS, nextWaiting, proposal } from "./proposal.js";
import { names } from "./server.js";

// A Mac's Option key types letters such as é and #. Elsewhere Ctrl belongs to the browser.
export const ON_MAC = /Mac|iP/.test(navigator.platform);
export const SHARES = { zero: 0, half: 0.5, full: 1 };

export function keyName(key) {
  return key.replace(/^\+(.)/, (_, first) => `${ON_MAC ? "Ctrl" : "Alt"}+${first.toUpperCase()}`);
}

export function typeMark(typed) {
  state.chosen = null;
  fillIn(sheet.recipients, sheet.part, { typed });
}

function neighbour(list, current, step) {
  return list[list.indexOf(current) + step] ?? current;
}

function nextPart() {
  sheet.goToPart(sheet.parts[sheet.parts.indexOf(sheet.part) + 1] ?? sheet.parts[0]);
}

function stepGroup(step) {
  if (sheet.oneStudent) return sheet.goToPart(neighbour(sheet.parts, sheet.part, step));
  const groups = sheet.groups(sheet.part);
  const current = groups.find((group) => group.includes(sheet.student));
  sheet.go(neighbour(groups, current, step)[0]);
}

function stepStudent(step) {
  sheet.go(neighbour(sheet.recipients, sheet.student, step));
}

// What has been typed and ticked stays with the group.
function toggleAlone() {
  const { student, part, recipients } = sheet;
  if (sheet.oneStudent) return;
  if (recipients.length === 1 && draftOf(student, part)) {
    state.hint = "First save or delete what is typed for this student.";
    return;
  }
  setTakenOut(student, part, recipients.length > 1);
  dropDraft([student], part);
}

function toggleStudent() {
  sheet.go(sheet.student, sheet.part, !sheet.oneStudent);
}

function back() {
  if (sheet.lastMarked) sheet.show(sheet.lastMarked.students, sheet.lastMarked.part);
}

function showDraft() {
  const [unsaved] = criterionDrafts();
  if (unsaved) {
    if (unsaved.part !== sheet.part) sheet.goToPart(unsaved.part);
    return editCriterion(unsaved.criterion);
  }
  const drafts = sheet.drafts();
  const here = ({ student, part }) => part === sheet.part && sheet.recipients.includes(student);
  const next = drafts[(drafts.findIndex(here) + 1) % drafts.length];
  if (next) sheet.go(next.student, next.part, false);
}

function find() {
  const choices = sheet.students.map((student) => ({ text: sheet.nameOf(student), student }));
  choices.sort((a, b) => a.text.localeCompare(b.text, "en", { numeric: true }));
  choose("Find a student", choices, ({ student }) => {
    sheet.go(student, sheet.part, true);
    redraw();
  });
}

function changeCriterion() {
  choose("Which criterion?", sheet.part.criteria, editCriterion);
}

function toggleNames() {
  names.hidden = !names.hidden;
  remember("names hidden", names.hidden);
  refresh();
}

function enter() {
  const { words, run, box } = proposal();
  if (run) return run();
  state.chosen = null;
  state.hint = `${words}.`;
  if (box) byId(box).focus();
}

function again() {
  const { run } = BUTTONS.again();
  if (run) run();
  else state.hint = "Same again is for work that waits, with nothing typed or ticked.";
}

function escape() {
  if (state.alert) state.alert = null;
  else if (state.chosen) state.chosen = null;
  else if (draftOf(sheet.student, sheet.part)?.fields.typed) typeMark(savedForm(sheet.entry).typed);
  else if (sheet.oneStudent) toggleStudent();
}

// A click on one of these buttons saves. Its key only puts it on the blue button, for Enter.
function giving(share) {
  const value = () => sheet.part.points * share;
  return { run: () => typeMark(`${value()}`), click: () => mark("give", value()) };
}

function choosing(name) {
  return { run: () => (state.chosen = name), click: () => BUTTONS[name]().run?.() };
}

// A key with + is pressed with the modifier. Only those that move may be held down.
export const COMMANDS = {
  enter: { key: "Enter", does: "Do what the blue button says", run: enter },
  escape: { key: "Escape", does: "Dismiss, cancel, or clear the Mark box", run: escape },
  markBox: { key: "+m", does: "Go to the Mark box, or back to the comment", run: switchBox },
  zero: { key: "+z", does: "Zero marks", ...giving(SHARES.zero) },
  half: { key: "+h", does: "Half marks", ...giving(SHARES.half) },
  full: { key: "+f", does: "Full marks", ...giving(SHARES.full) },
  again: { key: "+Enter", does: "Repeat your last mark and ticks", run: again },
  restore: { key: "+e", does: "Restore an earlier mark", ...choosing("restore") },
  remove: { key: "+r", does: "Remove a mark, and keep its comment", ...choosing("remove") },
  undo: { key: "+u", does: "Undo your last change", ...choosing("undo") },
  addCriterion: { key: "+a", does: "Add a criterion", run: () => editCriterion() },
  changeCriterion: { key: "+c", does: "Change a criterion for everyone", run: changeCriterion },
  nextGroup: { key: "+j", does: "Next group", run: () => stepGroup(1), repeats: true },
  lastGroup: { key: "+k", does: "Previous group", run: () => stepGroup(-1), repeats: true },
  nextStudent: {
    key: "+n",
    does: "Next student in the group",
    run: () => stepStudent(1),
    repeats: true,
  },
  lastStudent: { key: "+p", does: "Previous student", run: () => stepStudent(-1), repeats: true },
  nextPart: { key: "+l", does: "Next part", run: nextPart },
  nextWaiting: { key: "+w", does: "Next mark that waits", run: nextWaiting },
  back: { key: "+b", does: "Back to the last mark", run: back },
  showDraft: { key: "+q", does: "Show what is typed but not saved", run: showDraft },
  toggleAlone: { key: "+x", does: "Take a student out, or put them back", run: toggleAlone },
  toggleStudent: { key: "+s", does: "All of one student's parts", run: toggleStudent },
  find: { key: "+g", does: "Find a student", run: find },
  toggleNames: { key: "+y", does: "Hide or show names", run: toggleNames },
  nextFile: { key: "+d", does: "Next document", run: files.nextFile },
  showPictures: { key: "+v", does: "Show hidden pictures", run: files.showPictures },
  zoomIn: { key: "+i", does: "Zoom in", run: () => files.zoom(1) },
  zoomOut: { key: "+o", does: "Zoom out", run: () => files.zoom(-1) },
  rotate: { key: "+t", does: "Turn the picture", run: files.rotate },
  help: { key: "F1", does: "This list", run: () => byId("keys").showModal() },
};

function switchBox() {
  byId(document.activeElement === byId("typed") ? "comment" : "typed").focus();
}

export function tickNumber(number) {
  const criterion = sheet.part.criteria[number - 1];
  state.chosen = null;
  if (criterion) tick(criterion);
}
