// Draws the parts, the groups and the answers.

import { byId, make } from "./dom.js";
import { cellOf, waits } from "./sheet.js";

export const names = { hidden: "hideNames" in document.body.dataset };
export const nameOf = (student) =>
  names.hidden ? student.alias : [...new Set([student.name, student.id])].join(" · ");

// Students sign their work, so hiding a name also takes it out of what they wrote.
export function masked(text, student) {
  if (!names.hidden) return text;
  student.mask ??= new RegExp(
    [student.id, student.name, ...student.name.split(/[\s,_]+/)]
      .filter((word) => word.length > 1 && !/^\d{1,3}$/.test(word))
      .map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"))
      .map((word) => `(?<![\\p{sc=Latin}\\d])${word}(?![\\p{sc=Latin}\\d])`)
      .join("|") || "$^",
    "giu",
  );
  return text.replace(student.mask, "▒▒▒");
}

function span(values) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return low === high ? `${low}` : `${low}–${high}`;
}

function chip(cells) {
  const [state, text] = cells.some((cell) => cell.flag)
    ? ["flagged", "check"]
    : cells.every((cell) => cell.mark !== null)
      ? [cells[0].given ? "given" : "automatic", span(cells.map((cell) => cell.mark))]
      : cells.every((cell) => cell.suggested !== null)
        ? ["waits", `${span(cells.map((cell) => cell.suggested))}?`]
        : ["waits", "?"];
  return make("span", { className: `chip ${state}`, title: state }, text);
}

export const ownOf = (cell) => (cell.flag ? cell.mark : (cell.mark ?? cell.suggested));

function drawParts(sheet, act) {
  const count = (n) => make("span", { className: `chip ${n ? "waits" : "given"}` }, n || "✓");
  const tab = (part) =>
    make(
      "button",
      { ariaCurrent: part === sheet.part, onclick: () => act(() => sheet.goToPart(part)) },
      make("span", { className: "title", title: part.title }, `(${part.label}) ${part.title}`),
      count(sheet.waiting(part)),
    );
  byId("parts").replaceChildren(...sheet.parts.map(tab));
  const waiting = sheet.parts.reduce((sum, part) => sum + sheet.waiting(part), 0);
  const max = sheet.parts.length * sheet.students.length;
  Object.assign(byId("progress"), { max, value: max - waiting });
  byId("waiting").textContent = `${waiting} waiting`;
  byId("done").hidden = waiting > 0;
  byId("notices").textContent = sheet.notices.join("\n");
  byId("notices").hidden = !sheet.notices.length;
}

// Keeps an element for as long as it would look the same: a class can have hundreds.
function kept(owner, look, build) {
  const key = JSON.stringify([names.hidden, look]);
  if (owner.drawn?.key !== key) owner.drawn = { key, element: build() };
  return owner.drawn.element;
}

function show(id, elements, current) {
  const old = byId(id).children;
  const wanted = new Set(elements);
  for (const element of [...old]) if (!wanted.has(element)) element.remove();
  elements.forEach((element, n) => old[n] !== element && byId(id).insertBefore(element, old[n]));
  byId(id).querySelectorAll("[aria-current=true]").forEach((e) => (e.ariaCurrent = false));
  elements[current].ariaCurrent = true;
  elements[current].scrollIntoView({ block: "nearest" });
}

function drawGroups(sheet, act) {
  const row = (group) => {
    const cells = group.members.map((student) => cellOf(student, group.part));
    const [first] = group.members;
    const look = [first.id, cells.map((cell) => [cell.mark, cell.flag, !cell.given])];
    const who = cells.length > 1 ? `${cells.length} students` : nameOf(first);
    const gist = (!group.part.code && cells[0].text.slice(0, 120)) || cells[0].title;
    return kept(group, look, () =>
      make(
        "button",
        { onclick: () => act(() => sheet.go(group)) },
        make("b", {}, who),
        chip(cells),
        make("small", {}, masked(gist, first)),
      ),
    );
  };
  show("groups", sheet.part.groups.map(row), sheet.part.groups.indexOf(sheet.group));
}

function drawVerdict(sheet) {
  const { group, part, cells } = sheet;
  const button = (key, shown, text, className = "") => {
    const element = make("button", { className }, make("kbd", {}, shown), ` ${text}`);
    element.dataset.key = key;
    return element;
  };
  const own = cells.map(ownOf);
  const verb = cells[0].flag ? "Confirm" : "Accept";
  const by = cells[0].given ? "by a tutor" : "automatic";
  const first = !waits(group)
    ? make("span", {}, `${span(own)} of ${part.points}, ${by}`)
    : own.includes(null)
      ? make("span", {}, `No suggestion: give 0 to ${part.points}`)
      : button("Enter", "Enter", `${verb} ${span(own)} of ${part.points}`, "primary");
  const comment = group.comment ?? cells[0].given?.comment;
  const size = cells.length > 1 && make("small", {}, `${cells.length} alike, marked together`);
  const others = [button("0", "0", "none"), button("h", "H", "half"), button("f", "F", "full")];
  byId("verdict").replaceChildren(
    make("h2", {}, masked(cells[0].title, group.members[0]), size),
    make("div", { className: "marks" }, first, make("i"), ...others),
    comment ? make("p", { className: "comment" }, comment) : "",
  );
}

function drawCards(sheet, act) {
  const { group, part } = sheet;
  const card = (student) => {
    const cell = cellOf(student, part);
    const line = (className) => (text) => text && make("p", { className }, masked(text, student));
    return kept(cell, [cell.mark, cell.flag, !cell.given], () =>
      make(
        "article",
        { onclick: () => act(() => sheet.goTo(student.id, part.label)) },
        make("h3", {}, nameOf(student), make("small", {}, names.hidden ? "" : cell.source), chip([cell])),
        line("flag")(cell.flag),
        cell.text && make(part.code ? "pre" : "blockquote", {}, masked(cell.text, student)),
        ...cell.evidence.map(line("evidence")),
        ...student.notes.map(line("note")),
      ),
    );
  };
  show("cards", group.members.map(card), group.members.indexOf(sheet.student));
}

export function draw(sheet, act) {
  drawParts(sheet, act);
  drawGroups(sheet, act);
  drawVerdict(sheet);
  drawCards(sheet, act);
}
