// Draws the parts, the groups, the answers, and who is about to get what.

import { move } from "./commands.js";
import { byId, counted, label, make } from "./dom.js";
import { drawFiles } from "./files.js";
import * as marking from "./marking.js";
import { describe, state } from "./marking.js";
import { draftOf, isTakenOut, sheet } from "./marksheet.js";
import { Gone, namesHidden } from "./server.js";

const NAMES_LISTED = 3; // beside a group's size; its cards name everyone
const GIST = 120; // characters of an answer in the list of groups

function onClick(go) {
  return () => {
    state.hint = "";
    move(go);
    marking.redraw();
  };
}

function chip(kind, text, title = "") {
  return make("span", { className: `chip ${kind}`, title }, `${text}`);
}

function markChip(entry) {
  if (entry.flag) return chip("flagged", "check", entry.flag);
  if (entry.by_tutor) return chip("given", entry.mark, "A tutor's mark");
  if (entry.mark !== null) return chip("automatic", entry.mark, "The marker's own mark");
  return chip("waits", `${entry.suggested ?? ""}?`, "Waits for a tutor");
}

function names(students) {
  const listed = students.slice(0, NAMES_LISTED).map((student) => sheet.nameOf(student));
  const more = students.length - listed.length;
  return listed.join(", ") + (more ? ` and ${more} more` : "");
}

// Elements that have not changed are left in place, since a group can hold hundreds of cards.
function showList(id, elements) {
  const list = byId(id);
  const old = [...list.children];
  const current = elements.find((element) => element.ariaCurrent === "true");
  elements.forEach((element, index) => {
    if (!old[index]) list.append(element);
    else if (!old[index].isEqualNode(element)) old[index].replaceWith(element);
  });
  for (const extra of old.slice(elements.length)) extra.remove();
  if (current?.isConnected) current.scrollIntoView({ block: "nearest" });
}

function partButton(part) {
  const waiting = sheet.waiting(part);
  const count = waiting ? chip("waits", waiting, `${waiting} waiting`) : chip("given", "✓");
  const shown = sheet.oneStudent ? [sheet.student] : sheet.students;
  const earlier = shown.filter((student) => student.entries[part.label].earlier).length;
  return make(
    "button",
    { ariaCurrent: part === sheet.part, onclick: onClick(() => sheet.goToPart(part)) },
    make("span", {}, `(${part.label}) ${part.title}`),
    sheet.oneStudent ? markChip(sheet.student.entries[part.label]) : count,
    earlier && make("em", {}, counted(earlier, "earlier mark")),
  );
}

function groupButton(group, selected) {
  const [first] = group;
  const entry = first.entries[sheet.part.label];
  return make(
    "button",
    {
      id: `group-${first.key}`,
      ariaCurrent: group.includes(selected),
      onclick: onClick(() => sheet.go(first)),
    },
    make("b", {}, describe(group)),
    markChip(entry),
    make(
      "small",
      {},
      entry.earlier && make("em", {}, "Earlier mark. "),
      entry.text.slice(0, GIST) || entry.title,
    ),
  );
}

function earlierMark(entry, part, current) {
  const { value, out_of, comment, why } = entry.earlier;
  const restore = make("button", { id: "restore" }, `Restore ${value} `, make("kbd", {}, "E"));
  restore.dataset.key = "e";
  return make(
    "p",
    { className: "earlier" },
    `Earlier mark: ${value} of ${out_of}${comment && `, “${comment}”`}. ${why} `,
    current && marking.canRestore(entry, part) && restore,
  );
}

function card(student, part, current) {
  const entry = student.entries[part.label];
  const title = sheet.oneStudent ? `(${part.label}) ${part.title}` : sheet.nameOf(student);
  const brief = sheet.oneStudent && !current; // so that all the parts fit
  const lines = (className, texts) => texts.map((text) => text && make("p", { className }, text));
  return make(
    "article",
    {
      id: `card-${student.key}-${part.label}`,
      ariaCurrent: current,
      onclick: current ? null : onClick(() => sheet.go(student, part)),
    },
    make("h3", {}, make("span", {}, title), make("small", {}, entry.title), markChip(entry)),
    ...lines("flag", [entry.flag]),
    entry.earlier && earlierMark(entry, part, current),
    entry.text && make("blockquote", {}, entry.text),
    ...lines("evidence", brief ? [] : entry.evidence),
    ...lines("note", brief ? [] : student.notes),
    ...lines("comment", [sheet.oneStudent && entry.comment]),
  );
}

function drawAnswers() {
  const { student, part, recipients, oneStudent } = sheet;
  showList("parts", sheet.parts.map(partButton));
  const groups = oneStudent ? [] : sheet.groups(part);
  showList("groups", groups.map((group) => groupButton(group, student)));
  const cards = oneStudent
    ? sheet.parts.map((each) => card(student, each, each === part))
    : recipients.map((each) => card(each, part, each === student));
  showList("cards", cards);
  const takenOut = isTakenOut(student, part);
  const alike = recipients.length > 1 ? `${recipients.length} alike` : "Alone";
  byId("heading").textContent = oneStudent ? sheet.nameOf(student) : `(${part.label}) ${alike}`;
  byId("toggleAlone").hidden = oneStudent || (recipients.length === 1 && !takenOut);
  label("toggleAlone", takenOut ? "Put back" : `Take out ${sheet.nameOf(student)}`);
  label("toggleStudent", oneStudent ? "Back to the class" : "All parts");
}

// Setting a field to the text that it holds would move the caret.
function setValue(id, text) {
  if (byId(id).value !== text) byId(id).value = text;
}

export function drawMarking() {
  const { student, part, entry, recipients } = sheet;
  const draft = draftOf(student, part);
  const size = recipients.length > 1 ? `${describe(recipients)}: ` : "";
  byId("who").replaceChildren(`(${part.label}) for `, make("b", {}, size + names(recipients)));
  byId("comment-label").replaceChildren(
    `Comment for ${describe(recipients)}`,
    draft === null ? "" : make("em", {}, " (not saved yet)"),
  );
  setValue("comment", draft ?? entry.comment);
  setValue("typed", state.typed);

  byId("question").hidden = !state.asking;
  byId("number").hidden = byId("quick").hidden = state.asking;
  const last = marking.placeOf(marking.steps().at(-1));
  if (last) label("commentOnLast", `Just marked: ${describe(last.students)}`);
  label("commentOnThese", `On show: ${describe(recipients)}`);

  const { words, value, movesOn } = marking.proposal();
  label("enter", words);
  label("zero", "Give 0");
  label("half", `Give ${part.points / 2}`);
  label("full", `Give ${part.points}`);
  byId("enter").className = value === undefined && !movesOn ? "idle" : "primary";
  for (const button of document.querySelectorAll("#enter, #zero, #half, #full, #restore")) {
    button.ariaDisabled = !marking.canMark();
  }
  byId("remove").ariaDisabled = !marking.canMark() || !(entry.by_tutor || entry.flag);
}

export function drawStatus() {
  const waiting = sheet.parts.reduce((sum, part) => sum + sheet.waiting(part), 0);
  const max = sheet.parts.length * sheet.students.length;
  Object.assign(byId("progress"), { max, value: max - waiting });
  byId("waiting").textContent = waiting ? `${waiting} waiting` : "Nothing waits";

  const drafts = sheet.drafts().length;
  let saved = "Saved";
  if (drafts) saved = `${counted(drafts, "comment")} not saved`;
  if (state.failed) saved = "Not saved";
  if (state.saving) saved = "Saving…";
  byId("saved").textContent = saved;
  byId("saved").className = drafts || state.failed ? "unsaved" : "";
  byId("showDraft").hidden = !drafts;

  const last = marking.placeOf(marking.steps().at(-1));
  const said = last && state.last && `${state.last} ${describe(last.students)}`;
  byId("last").textContent = said ? `(${last.part.label}) ${said}` : "";
  byId("back").hidden = !said;
  byId("undo").ariaDisabled = !last;
  byId("hint").textContent = state.hint;
  byId("trouble").textContent = sheet.trouble;
  byId("trouble").hidden = !sheet.trouble;
  label("toggleNames", namesHidden() ? "Show names" : "Hide names");
}

export function draw() {
  byId("alert").hidden = !state.alert;
  byId("alert-text").textContent = state.alert?.message ?? "";
  byId("move").hidden = !(state.alert instanceof Gone);
  if (!sheet.student) return;
  drawStatus();
  drawAnswers();
  drawMarking();
  drawFiles();
}
