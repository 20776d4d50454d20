// Ticks criteria, and adds or changes one for everyone.

import { byId, counted, label, readNumber } from "./dom.js";
import { fillIn, formOf } from "./drafts.js";
import { redraw, save, state } from "./marking.js";
import { sheet } from "./marksheet.js";
import { memory, remember } from "./memory.js";

// So that a button can say it at once. The server works out the mark, and refuses any other total.
export function total({ criteria, points }, ticked) {
  const sum = criteria.reduce((sum, each) => sum + each.points * ticked.includes(each.id), 0);
  return Math.max(0, Math.min(points, Number(sum.toFixed(4))));
}

export function tick({ id }) {
  const { student, part, recipients } = sheet;
  const ticked = new Set(formOf(student, part).ticked);
  if (!ticked.delete(id)) ticked.add(id);
  fillIn(recipients, part, { ticked: [...ticked] });
}

// Who has the criterion, and how many of their marks these points would move.
function effect(part, id, points) {
  const entries = sheet.students.map(({ entries }) => entries[part.label]);
  const having = entries.filter(({ ticked }) => ticked.includes(id));
  const criteria = part.criteria.map((each) => (each.id === id ? { id, points } : each));
  const moved = ({ follows, ticked }) =>
    follows && total({ ...part, criteria }, ticked) !== total(part, ticked);
  return { having: having.length, moves: having.filter(moved).length };
}

function draftName(part, criterion) {
  return `criterion ${part.label} ${criterion?.version ?? "new"}`;
}

// Those that have been typed in and not saved. A new criterion is null.
export function criterionDrafts() {
  return sheet.parts
    .flatMap((part) => [null, ...part.criteria].map((criterion) => ({ part, criterion })))
    .filter(({ part, criterion }) => memory.has(draftName(part, criterion)));
}

// With no criterion, it adds one. What is typed is kept if the dialog is closed.
export function editCriterion(criterion = null) {
  const { part } = sheet;
  const [form, text, points] = ["form", "text", "points"].map((id) => byId(`criterion-${id}`));
  const name = draftName(part, criterion);
  const saved = [criterion?.text ?? "", `${criterion?.points ?? ""}`];
  const isValid = () => Math.abs(readNumber(points.value)) <= part.points;
  let told = 0; // how many marks the button says will move

  function draw() {
    const { having, moves } = effect(part, criterion?.id, readNumber(points.value));
    told = moves;
    const change = `Change it for ${counted(having, "student")}: ${counted(moves, "mark")} will move`;
    const words = criterion ? change : `Add it to (${part.label})`;
    const ask = `Give points from -${part.points} to ${part.points}`;
    label("criterion-save", isValid() ? words : ask);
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

  function keep(typed) {
    remember(name, typed.every((value, index) => value === saved[index]) ? null : typed);
    draw();
    redraw();
  }

  form.oninput = () => keep([text.value, points.value]);
  form.onsubmit = (event) => {
    event.preventDefault();
    if (!text.value.trim()) return text.focus();
    if (!isValid()) return points.focus();
    const words = text.value === saved[0] ? null : text.value;
    send({ text: words, points: readNumber(points.value), moves: told });
  };
  byId("criterion-discard").onclick = () => {
    keep(saved);
    byId("criterion").close();
  };
  byId("criterion-remove").onclick = () => send({ points: null });
  const title = criterion ? "Change this criterion for everyone" : "A new criterion";
  byId("criterion-title").textContent = title;
  byId("criterion-dispute").textContent = criterion?.dispute ?? "";
  [text.value, points.value] = memory.get(name) ?? saved;
  draw();
  byId("criterion").showModal();
}
