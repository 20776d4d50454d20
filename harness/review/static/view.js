// Draws the parts, the groups, the answers, and who is about to get what.

import { COMMANDS, SHARES, keyName } from "./commands.js";
import { criterionDrafts } from "./criteria.js";
import { byId, counted, label, make, showList } from "./dom.js";
import { formOf } from "./drafts.js";
import { drawFiles } from "./files.js";
import { canSave, redraw, state } from "./marking.js";
import { isTakenOut, sheet } from "./marksheet.js";
import { BUTTONS, proposal } from "./proposal.js";
import { Gone, names } from "./server.js";

const NAMES_LISTED = 3; // beside a group's size; its cards name everyone
const GIST = 120; // characters of an answer in the list of groups

let drawnPlace = "";
let clicked = ""; // the list that the pointer is on, which must not scroll under it

function onClick(list, go) {
  return () => {
    state.hint = "";
    clicked = list;
    go();
    redraw();
  };
}

function keysOf({ key, click }) {
  return keyName(key).replace("Escape", "Esc") + (click ? ", Enter" : "");
}

export function drawKeys() {
  for (const button of document.querySelectorAll("[data-command]")) {
    button.append(make("kbd", {}, keysOf(COMMANDS[button.dataset.command])));
  }
  const rows = Object.values(COMMANDS).map((command) => [keysOf(command), command.does]);
  rows.splice(2, 0, [`${keyName("+1")} to 9`, "Tick a criterion"]);
  rows.push(["PgDn, PgUp", "Scroll the file; with Shift, the question"]);
  for (const [keys, does] of rows) {
    byId("key-list").append(make("dt", {}, make("kbd", {}, keys)), make("dd", {}, does));
  }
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

function partButton({ label, title }) {
  const part = () => sheet.parts.find((each) => each.label === label);
  const waiting = sheet.waiting(part());
  const count = waiting ? chip("waits", waiting, `${waiting} waiting`) : chip("given", "✓");
  const earlier = sheet.students.filter(({ entries }) => entries[label].earlier).length;
  const onclick = onClick("parts", () => sheet.goToPart(part()));
  return make(
    "button",
    { ariaCurrent: label === sheet.part.label, onclick, tabIndex: -1 },
    make("span", {}, `(${label}) ${title}`),
    sheet.oneStudent ? markChip(sheet.student.entries[label]) : count,
    earlier && make("em", {}, counted(earlier, "earlier mark")),
  );
}

function groupButton(group, selected) {
  const [first] = group;
  const entry = first.entries[sheet.part.label];
  const onclick = onClick("groups", () => sheet.go(first));
  const earlier = entry.earlier && make("em", {}, "Earlier mark. ");
  return make(
    "button",
    { id: `group-${first.key}`, ariaCurrent: group.includes(selected), onclick, tabIndex: -1 },
    make("b", {}, sheet.describe(group)),
    markChip(entry),
    make("small", {}, earlier, entry.text.slice(0, GIST) || entry.title),
  );
}

function earlierMark({ value, out_of, comment, why }) {
  return `Earlier mark: ${value} of ${out_of}${comment && `, “${comment}”`}. ${why}`;
}

function card(student, part, current) {
  const entry = student.entries[part.label];
  const title = sheet.oneStudent ? `(${part.label}) ${part.title}` : sheet.nameOf(student);
  const brief = sheet.oneStudent && !current; // so that all the parts fit
  const lines = (className, texts) => texts.map((text) => text && make("p", { className }, text));
  const event = ({ when, what }) => make("li", {}, make("b", {}, `${when}: `), what);
  const history = entry.history.slice(brief ? -1 : 0).reverse();
  return make(
    "article",
    {
      id: `card-${student.key}-${part.label}`,
      ariaCurrent: current,
      onclick: current ? null : onClick("cards", () => sheet.go(student, part)),
    },
    make("h3", {}, make("span", {}, title), make("small", {}, entry.title), markChip(entry)),
    ...lines("flag", [entry.flag]),
    ...lines("earlier", [entry.earlier && earlierMark(entry.earlier)]),
    entry.text && make("blockquote", {}, entry.text),
    ...lines("evidence", brief ? [] : entry.evidence),
    ...lines("note", brief ? [] : student.notes),
    history.length &&
      make("ul", { className: "history", ariaLabel: "History" }, ...history.map(event)),
  );
}

function totalOf({ total, late, entries }) {
  const outOf = sheet.parts.reduce((sum, { points }) => sum + points, 0);
  if (total !== null) return `Total ${total} of ${outOf}${late ? ", after a late penalty" : ""}`;
  const soFar = Object.values(entries).reduce((sum, { mark }) => sum + mark, 0);
  return `Total waits: ${Number(soFar.toFixed(2))} of ${outOf} so far`;
}

function drawAnswers(moved) {
  const { student, part, recipients, oneStudent } = sheet;
  const show = (list, elements) => showList(list, elements, moved && list !== clicked);
  show("parts", sheet.parts.map(partButton));
  show("groups", oneStudent ? [] : sheet.groups(part).map((group) => groupButton(group, student)));
  const cards = oneStudent
    ? sheet.parts.map((each) => card(student, each, each === part))
    : recipients.map((each) => card(each, part, each === student));
  show("cards", cards);
  const takenOut = isTakenOut(student, part);
  const alike = recipients.length > 1 ? `${recipients.length} alike` : "Alone";
  byId("heading").textContent = oneStudent ? totalOf(student) : `(${part.label}) ${alike}`;
  byId("toggleAlone").hidden = oneStudent;
  byId("toggleAlone").ariaDisabled = recipients.length === 1 && !takenOut;
  label("toggleAlone", takenOut ? "Put back" : `Take out ${sheet.nameOf(student)}`);
  label("toggleStudent", oneStudent ? "The class" : "All parts");
}

function criterionRow({ text, points, dispute }, index) {
  const box = make("input", { type: "checkbox" });
  box.dataset.number = index + 1;
  return make(
    "label",
    { title: dispute || text, className: dispute && "disputed" },
    box,
    make("span", {}, text),
    make("b", {}, points > 0 ? `+${points}` : `${points}`),
    make("kbd", {}, index < 10 && keyName(`+${(index + 1) % 10}`)),
  );
}

// Setting a box to the text that it holds would move the caret.
function setValue(id, text) {
  if (byId(id).value !== text) byId(id).value = text;
}

function drawButton(id, { words, run }) {
  label(id, words);
  byId(id).ariaDisabled = !run || !canSave();
}

export function drawForm() {
  const { student, part, recipients } = sheet;
  const { typed, comment, ticked } = formOf(student, part);
  const who = sheet.describe(recipients);
  const listed = recipients.slice(0, NAMES_LISTED).map((each) => sheet.nameOf(each));
  const more =
    recipients.length > NAMES_LISTED ? ` and ${recipients.length - NAMES_LISTED} more` : "";
  const whoAll = recipients.length > 1 ? `${who}: ${listed.join(", ")}${more}` : who;
  byId("who").replaceChildren(`(${part.label}) for `, make("b", {}, whoAll));
  showList("criteria", part.criteria.map(criterionRow));
  const boxes = byId("criteria").querySelectorAll("input");
  part.criteria.forEach(({ id }, index) => (boxes[index].checked = ticked.includes(id)));
  byId("changeCriterion").ariaDisabled = !part.criteria.length;
  byId("comment-label").textContent = `Comment for ${who}`;
  setValue("comment", comment);
  setValue("typed", typed);

  for (const [id, share] of Object.entries(SHARES)) {
    drawButton(id, { words: `Give ${part.points * share} to ${who}`, run: true });
  }
  for (const [id, button] of Object.entries(BUTTONS)) drawButton(id, button());
  byId("restore").hidden = !sheet.entry.earlier;
  byId("remove").hidden = !byId("restore").hidden;
  const { words, run } = proposal();
  drawButton("enter", { words, run: true });
  byId("enter").className = run ? "primary" : "idle";
  drawStatus();
}

function drawStatus() {
  const waiting = sheet.parts.reduce((sum, part) => sum + sheet.waiting(part), 0);
  const max = sheet.parts.length * sheet.students.length;
  Object.assign(byId("progress"), { max, value: max - waiting });
  byId("waiting").textContent = waiting ? `${waiting} waiting` : "Nothing waits";

  const drafts = sheet.drafts().length + criterionDrafts().length;
  let saved = drafts ? `${drafts} not saved` : "Saved";
  if (state.failed || state.alert instanceof Gone) saved = "Not saved";
  if (state.saving) saved = "Saving…";
  label("showDraft", saved);
  byId("showDraft").className = saved === "Saved" || state.saving ? "" : "unsaved";

  const untimed = sheet.students.filter((student) => student.untimed).length;
  byId("finished").hidden = waiting > 0;
  byId("untimed").textContent = untimed
    ? `${counted(untimed, "total")} will wait for the time of handing in. The class page says how to give it.`
    : "";
  byId("back").ariaDisabled = !sheet.lastMarked;
  byId("hint").textContent = byId("hint").title = sheet.trouble || state.hint;
  byId("hint").className = sheet.trouble && "trouble";
  label("toggleNames", names.hidden ? "Show names" : "Hide names");
}

export function draw() {
  byId("alert").hidden = !state.alert;
  byId("alert-text").textContent = state.alert?.message ?? "";
  byId("move").hidden = !(state.alert instanceof Gone);
  if (!sheet.student) return;
  const place = [sheet.student.key, sheet.part.label, sheet.oneStudent].join();
  if (place !== drawnPlace) state.chosen = null; // it was meant for those who were on show
  drawAnswers(place !== drawnPlace);
  drawnPlace = place;
  clicked = "";
  drawForm();
  drawFiles();
}
