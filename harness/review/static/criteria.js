// Ticks criteria, and adds or changes one for everyone.

import { byId, counted, label, readNumber } from "./dom.js";
import { fillIn, formOf } from "./drafts.js";
import { save, state } from "./marking.js";
import { sheet } from "./marksheet.js";
import { memory, remember } from "./memory.js";

export function total(criteria, part) {
  const sum = criteria.reduce((sum, { points }) => sum + points, 0);
  return Number(Math.max(0, Math.min(part.points, sum)).toFixed(4));
}

export function tick(criterion) {
  const { student, part, recipients } = sheet;
  const { ticked } = formOf(student, part);
  const others = ticked.filter((id) => id !== criterion.id);
  fillIn(recipients, part, {
    ticked: others.length < ticked.length ? others : [...others, criterion.id],
  });
}

// Who has the criterion, and how many of their marks these points would move.
function effect(criterion, points) {
  const { part, students } = sheet;
  const entries = students.map(({ entries }) => entries[part.label]);
  const having = entries.filter(({ ticked }) => ticked.includes(criterion?.id));
  const changed = part.criteria.map((each) =>
    each.id === criterion?.id ? { ...each, points } : each,
  );
  const totalOf = (criteria, { ticked }) =>
    total(
      criteria.filter(({ id }) => ticked.includes(id)),
      part,
    );
  const moved = having.filter(
    (e) => e.follows && totalOf(changed, e) !== totalOf(part.criteria, e),
  );
  return { having: having.length, moves: moved.length };
}

// With no criterion, it adds one. What is typed is kept if the dialog is closed.
export function editCriterion(criterion = null) {
  const { part } = sheet;
  const [text, points] = [byId("criterion-text"), byId("criterion-points")];
  const name = `criterion ${part.label} ${criterion?.version}`;
  const isValid = () => Math.abs(readNumber(points.value)) <= part.points;
  let told = 0; // how many marks the button says will move

  function draw() {
    const { having, moves } = effect(criterion, readNumber(points.value));
    told = moves;
    const change = `Change it for ${counted(having, "student")}: ${counted(moves, "mark")} will move`;
    const words = criterion ? change : `Add it to (${part.label})`;
    label(
      "criterion-save",
      isValid() ? words : `Give points from -${part.points} to ${part.points}`,
    );
    byId("criterion-remove").hidden = !criterion || having > 0;
  }

  function send(request) {
    byId("criterion").close();
    save("/criteria", { part: part.label, seen: criterion?.version, ...request }, (reply) => {
      sheet.load(reply);
      remember(name, null);
      state.hint = `Saved the criteria for (${part.label}).`;
      const isNew = ({ id }) => !part.criteria.some((old) => old.id === id);
      const added = sheet.part.label === part.label && sheet.part.criteria.findLast(isNew);
      if (added && !criterion) tick(added);
    });
  }

  byId("criterion-form").oninput = () => {
    remember(name, [text.value, points.value]);
    draw();
  };
  byId("criterion-form").onsubmit = (event) => {
    event.preventDefault();
    if (!text.value.trim()) return text.focus();
    if (!isValid()) return points.focus();
    const words = text.value === criterion?.text ? null : text.value;
    send({ text: words, points: readNumber(points.value), moves: told });
  };
  byId("criterion-remove").onclick = () => send({ points: null });
  byId("criterion-title").textContent = criterion
    ? "Change this criterion for everyone"
    : "A new criterion";
  byId("criterion-dispute").textContent = criterion?.dispute ?? "";
  [text.value, points.value] = memory.get(name) ?? [criterion?.text ?? "", criterion?.points ?? ""];
  draw();
  byId("criterion").showModal();
}
