// Gives and undoes marks: in the page at once, and then on the server.

import { byId } from "./dom.js";
import { drawFiles } from "./files.js";
import { Outbox, fetchJson } from "./saving.js";
import { Sheet, cellOf } from "./sheet.js";
import { draw } from "./view.js";

export let sheet = null;
const history = [];

const outbox = new Outbox(document.body.dataset.marks, {
  saved(step, { cells, trouble }) {
    step.forEach(({ cell, after }, n) => {
      cell.saved = cells[n];
      if (cell.given === after) Object.assign(cell, cells[n]);
    });
    if (trouble) warn(trouble);
    if (!outbox.steps.length) act(() => {});
  },
  refused(step, message) {
    for (const { cell } of step) Object.assign(cell, cell.saved);
    if (history.includes(step)) history.splice(history.indexOf(step), 1);
    warn(`Not saved: ${message}`);
    byId("last").textContent = "";
    act(() => sheet.goTo(step[0].id, step[0].part));
    load();
  },
});

// Marking stops until the tutor has seen this, or quick fingers would mark the wrong group.
function warn(message) {
  byId("alert").textContent = `${message} Press Esc or click here to go on.`;
  byId("alert").hidden = false;
}

export function act(action) {
  action();
  byId("saved").textContent = outbox.steps.length ? "Saving…" : "Saved";
  if (!sheet.group) return;
  draw(sheet, act);
  drawFiles(sheet);
}

const standing = ({ mark, suggested, flag, given }) => ({ mark, suggested, flag, given });
const outline = ({ parts, students, notices }) =>
  JSON.stringify([
    notices,
    parts.map((part) => [part.label, part.points]),
    students.map((s) => [s.code, Object.values(s.cells).map(standing)]),
  ]);

export async function load() {
  if (outbox.steps.length) return setTimeout(load, 100);
  const sent = outbox.sent;
  const data = await fetchJson(document.body.dataset.class).catch((error) => error);
  if (data instanceof Error) return byId("alert").hidden && warn(data.message);
  if (sent !== outbox.sent) return load();
  if (byId("ask").open) return byId("ask").addEventListener("close", load, { once: true });
  if (sheet && outline(data) === outline(sheet)) return;
  for (const student of data.students) {
    for (const cell of Object.values(student.cells)) cell.saved = standing(cell);
  }
  const old = sheet;
  sheet = new Sheet(data);
  for (const { part, members, comment } of old?.parts.flatMap((p) => p.groups) ?? []) {
    const ids = (students) => students.map((student) => student.id).join("/");
    const groups = comment ? sheet.parts.find((p) => p.label === part.label)?.groups : null;
    const same = groups?.find((group) => ids(group.members) === ids(members));
    if (same) same.comment = comment; // typed, and still waiting for its mark
  }
  if (old && byId("alert").hidden) warn("Marks or hand-ins changed elsewhere, and are now shown.");
  act(() => old?.group && sheet.goTo(old.student.id, old.part.label));
}

function send(changes) {
  const step = changes.flatMap((change) => {
    const cell = sheet.students.find((s) => s.id === change.id)?.cells[change.part];
    return cell ? [{ ...change, cell }] : [];
  });
  for (const { cell, after } of step) {
    Object.assign(cell, { given: after, mark: after?.value ?? null, flag: "" });
  }
  if (step.length) outbox.add(step);
  return step;
}

const students = (count) => (count === 1 ? "1 student" : `${count} students`);

// `valueOf` gives each member's mark from their cell, or null to remove the tutor's mark.
export function give(valueOf) {
  const { group, part } = sheet;
  const changes = group.members.map((student) => {
    const cell = cellOf(student, part);
    const value = valueOf(cell);
    const comment = group.comment ?? cell.given?.comment ?? "";
    const after = { value, out_of: part.points, digest: student.digest, comment };
    return { id: student.id, part: part.label, before: cell.given, after: value === null ? null : after };
  });
  group.comment = null;
  history.push(send(changes));
  const values = [...new Set(changes.map(({ after }) => after?.value ?? "no mark"))].join(", ");
  byId("last").textContent = `(${part.label}): ${values} for ${students(changes.length)}`;
}

export function undo() {
  const step = history.pop();
  byId("last").textContent = step ? `Undone for ${students(step.length)}` : "Nothing to undo";
  if (!step) return;
  send(step.map(({ id, part, before, after }) => ({ id, part, before: after, after: before })));
  sheet.goTo(step[0].id, step[0].part);
}
