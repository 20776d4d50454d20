// What each button that saves would do now, in words that say who gets what.
//
// A proposal has `words`, and `run` unless there is nothing that it can do.

import { editCriterion, total } from "./criteria.js";
import { byId, counted, readNumber } from "./dom.js";
import { draftOf, fillIn, formOf, isOvertaken } from "./drafts.js";
import * as marking from "./marking.js";
import { sheet, waits } from "./marksheet.js";
import { memory } from "./memory.js";

function who() {
  return sheet.describe(sheet.recipients);
}

export const BUTTONS = {
  restore() {
    const { earlier } = sheet.entry;
    if (earlier?.out_of !== sheet.part.points) return { words: "No earlier mark can be restored" };
    const run = () => marking.mark("restore", earlier.value);
    return { words: `Restore ${earlier.value} of ${earlier.out_of} to ${who()}`, run };
  },

  remove() {
    const { by_tutor, flag, comment } = sheet.entry;
    const what = by_tutor || flag ? "mark" : comment && "comment";
    if (!what) return { words: "No mark to remove" };
    return { words: `Remove the ${what} of ${who()}`, run: () => marking.mark("remove") };
  },

  // It is for work that the tutor has only read, so it never replaces a mark or anything typed.
  again() {
    const { student, part, entry } = sheet;
    const last = memory.get(`again ${part.label}`);
    if (!last || entry.mark !== null || draftOf(student, part)) return { words: "Same again" };
    const { length } = part.criteria.filter(({ id }) => last.ticked.includes(id));
    const value = last.follows ? total(part, last.ticked) : last.value;
    const ticks = length ? ` and ${counted(length, "tick")}` : "";
    const run = () => marking.mark("give", value, last.follows, last.ticked);
    return { words: `Same again: ${value}${ticks} to ${who()}`, run };
  },

  undo() {
    const { undo, lastMarked: last } = sheet;
    if (!undo) return { words: "Nothing to undo" };
    const parts = [...new Set(undo.marks.map(({ label }) => `(${label})`))].join(", ");
    const what = last ? `${parts} for ${sheet.describe(last.students)}` : undo.edits[0];
    return { words: `Undo ${what}`, run: marking.undo };
  },
};

function giving(verb, value, follows = false) {
  const to = verb.startsWith("Give") ? "to" : "for";
  const commented = formOf(sheet.student, sheet.part).comment.trim() ? ", with the comment" : "";
  const words = `${verb} ${value} of ${sheet.part.points} ${to} ${who()}${commented}`;
  return { words, run: () => marking.mark("give", value, follows) };
}

// These save nothing: they put what was typed into the box that it belongs in.
function moving(words, fields, box) {
  const run = () => {
    fillIn(sheet.recipients, sheet.part, fields);
    byId(box).focus();
  };
  return { words, run };
}

export function nextWaiting() {
  if (!sheet.goToWaiting()) marking.state.hint = "Nothing else waits here.";
}

// For Enter, and the blue button.
export function proposal() {
  const { student, entry, part } = sheet;
  if (marking.state.chosen) return BUTTONS[marking.state.chosen]();
  const draft = draftOf(student, part);
  if (!draft && !waits(entry)) {
    if (!sheet.parts.some((each) => sheet.waiting(each))) return { words: "Everything is marked" };
    return { words: "Go to the next mark that waits", run: nextWaiting };
  }
  if (draft && sheet.recipients.some((each) => isOvertaken(each, part))) {
    return moving("The work or its mark has changed. Look at it", {}, "comment");
  }

  const { typed, comment, ticked } = formOf(student, part);
  const isMark = (text) => readNumber(text) >= 0 && readNumber(text) <= part.points;
  const typeMark = { words: `Type a mark from 0 to ${part.points}`, box: "typed" };
  const criteria = part.criteria.filter(({ id }) => ticked.includes(id));
  const disputed = criteria.find(({ dispute }) => dispute);
  if (disputed && !draft)
    return { words: "Settle the criterion", run: () => editCriterion(disputed) };
  if (isMark(typed)) return giving("Give", readNumber(typed));
  if (/\p{L}/u.test(typed)) {
    const fields = { typed: "", comment: [comment, typed].filter(Boolean).join("\n") };
    return moving("Move those words to the comment", fields, "comment");
  }
  if (typed.trim()) return typeMark;
  if (draft?.fields.comment && !Number.isNaN(readNumber(comment))) {
    const fields = { typed: comment.trim(), comment: entry.comment };
    return moving(`Move ${comment.trim()} to the Mark box`, fields, "comment");
  }
  // A remark or a deduction, ticked alone, must not take a good mark to 0 unasked.
  const had = entry.follows ? 0 : (entry.mark ?? entry.suggested);
  if (had && criteria.length && criteria.every(({ points }) => points <= 0)) {
    return { words: `These ticks earn nothing. Type ${had}, or another mark`, box: "typed" };
  }
  if (criteria.length) return giving("Give", total(part, ticked), true);
  if (entry.follows) return typeMark; // its last tick has gone
  if (entry.mark !== null) return giving(entry.flag ? "Confirm" : "Keep", entry.mark);
  if (entry.suggested !== null && !entry.flag) return giving("Give the suggested", entry.suggested);
  return typeMark;
}
