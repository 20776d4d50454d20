// What each key does. The buttons press the same keys.

import { ask, byId } from "./dom.js";
import { nextFile } from "./files.js";
import { act, give, load, sheet, undo } from "./marking.js";
import { cellOf, waits } from "./sheet.js";
import { nameOf, names, ownOf } from "./view.js";

const tell = (text) => (byId("last").textContent = text);
const beside = (list, item, step) => list[list.indexOf(item) + step] ?? item;

function giveAndGoOn(valueOf) {
  const waited = waits(sheet.group);
  give(valueOf);
  if (waited) sheet.goToWaiting();
}

function accept() {
  if (!waits(sheet.group)) sheet.goToWaiting();
  else if (sheet.cells.map(ownOf).includes(null)) tell("There is no suggestion: give a mark");
  else giveAndGoOn(ownOf);
}

function typeMark(text = "") {
  const { points } = sheet.part;
  const use = (reply) => {
    const value = /^(\d+|\d*\.\d+|\d*,\d\d?)$/.test(reply) ? Number(reply.replace(",", ".")) : NaN;
    if (!(value <= points)) return `Give a number from 0 to ${points}.`;
    act(() => giveAndGoOn(() => value));
  };
  ask({ question: `Mark out of ${points}`, text, use });
}

function digit(key) {
  const { points } = sheet.part;
  if (points > 9) typeMark(key);
  else if (Number(key) > points) tell(`This part is out of ${points}`);
  else giveAndGoOn(() => Number(key));
}

function comment() {
  const uses = new Map();
  for (const student of sheet.students) {
    const text = cellOf(student, sheet.part).given?.comment;
    if (text) uses.set(text, (uses.get(text) ?? 0) + 1);
  }
  const use = (text) =>
    act(() => {
      sheet.group.comment = text;
      if (waits(sheet.group)) tell("Now give the mark: the comment is saved with it");
      else give((cell) => cell.mark);
    });
  ask({
    question: "Comment for the student",
    text: sheet.group.comment ?? sheet.cells[0].given?.comment,
    choices: [...uses.keys()].sort((a, b) => uses.get(b) - uses.get(a)),
    use,
  });
}

function find() {
  const use = (reply) => {
    const has = (student) => nameOf(student).toLowerCase().includes(reply.toLowerCase());
    const exact = sheet.students.filter((student) => [nameOf(student), student.id].includes(reply));
    const found = exact.length ? exact : sheet.students.filter(has);
    if (found.length !== 1) return found.length ? "Choose one of these." : "No one has that name.";
    act(() => {
      sheet.goTo(found[0].id, sheet.part.label);
      sheet.takeOut();
    });
  };
  ask({ question: "Find a student", choices: sheet.students.map(nameOf).sort(), use });
}

const group = (step) => () => sheet.go(beside(sheet.part.groups, sheet.group, step));
const member = (step) => () => sheet.go(sheet.group, beside(sheet.group.members, sheet.student, step));
const part = (step) => () => sheet.goToPart(beside(sheet.parts, sheet.part, step));
const clear = () => sheet.cells.some((cell) => cell.given) && give(() => null);

const MOVES = {
  ArrowDown: group(1),
  ArrowUp: group(-1),
  j: group(1),
  k: group(-1),
  ArrowRight: member(1),
  ArrowLeft: member(-1),
};
const KEYS = {
  ...MOVES,
  ...Object.fromEntries([..."0123456789"].map((key) => [key, () => digit(key)])),
  Enter: accept,
  f: () => giveAndGoOn(() => sheet.part.points),
  h: () => giveAndGoOn(() => sheet.part.points / 2),
  m: typeMark,
  c: comment,
  Delete: clear,
  Backspace: clear,
  u: undo,
  x: () => sheet.putBack() || sheet.takeOut(),
  "]": part(1),
  "[": part(-1),
  w: () => sheet.goToWaiting(),
  "/": find,
  o: nextFile,
  n: () => (names.hidden = !names.hidden),
  "?": () => byId("help").showModal(),
};

function press(key) {
  if (sheet?.group && byId("alert").hidden) act(KEYS[key]);
}

addEventListener("keydown", (event) => {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const chord = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  if (document.querySelector("dialog[open]") || chord || (event.altKey && key in MOVES)) return;
  if (key === "Escape") byId("alert").hidden = true;
  if (!(key in KEYS) || (key === "Enter" && event.target.matches("a, button"))) return;
  event.preventDefault();
  // A key that is held down must not mark answers that no one has seen.
  if (!event.repeat || key in MOVES) press(key);
});
addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (event.detail) button?.blur(); // so that Enter accepts, and does not click it again
  if (button?.dataset.key && event.detail < 2) press(button.dataset.key);
  if (event.target === byId("alert")) byId("alert").hidden = true;
});
addEventListener("beforeunload", (event) => {
  const unsaved = (part) => part.groups.some((group) => group.comment);
  if (sheet?.parts.some(unsaved)) event.preventDefault();
});
addEventListener("focus", () => sheet && load());
load();
