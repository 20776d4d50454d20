// The form for a student's part: the typed mark, the comment and the ticked criteria.
//
// A draft holds the fields that differ from what is saved. One draft can be for many students,
// and keeps them together even if it is emptied, so that typing never changes who it is for.
// Each student's part has a single link to a draft, so typing or saving in any tab ends the last.

import { memory, remember } from "./memory.js";

function linkName({ key }, { label }) {
  return `typed for ${label} ${key}`;
}

export function draftName(student, part) {
  return memory.get(linkName(student, part))?.draft;
}

// Null unless something differs from what is saved.
export function draftOf(student, part) {
  const draft = memory.get(draftName(student, part));
  return draft && Object.keys(draft.fields).length ? draft : null;
}

// Whether their work or their mark has changed since the draft was last typed in.
export function isOvertaken(student, part) {
  return memory.get(linkName(student, part)).version !== student.entries[part.label].version;
}

export function savedForm({ by_tutor, ticked, follows, mark, comment }) {
  return { typed: by_tutor && ticked.length && !follows ? `${mark}` : "", comment, ticked };
}

export function formOf(student, part) {
  const entry = student.entries[part.label];
  const { fields = {}, begunOn } = draftOf(student, part) ?? {};
  const form = { ...savedForm(entry), ...fields };
  if (!form.comment.includes(entry.comment) && "comment" in fields) {
    // The same comment reads differently once names are hidden or shown.
    const isSame = begunOn.comment_version === entry.comment_version;
    if (isSame) form.comment = form.comment.replace(begunOn.comment, () => entry.comment);
    else form.comment = `${entry.comment}\n${form.comment}`; // someone saved it meanwhile
  }
  form.ticked = part.criteria.map(({ id }) => id).filter((id) => form.ticked.includes(id));
  return form;
}

// The fields of `form` that differ from `other`.
export function differences(form, other) {
  const text = (value) => (Array.isArray(value) ? value.toSorted().join() : value);
  const differing = Object.entries(form).filter(
    ([name, value]) => text(value) !== text(other[name]),
  );
  return Object.fromEntries(differing);
}

export function dropDraft(students, part) {
  for (const student of students) remember(linkName(student, part), null);
  const linked = new Set([...memory.values()].map(({ draft }) => draft));
  for (const name of memory.keys()) {
    if (name.startsWith("draft ") && !linked.has(name)) remember(name, null);
  }
}

// Changes some fields of the form that these students share.
export function fillIn(students, part, changed) {
  const entry = students[0].entries[part.label];
  const fields = differences({ ...formOf(students[0], part), ...changed }, savedForm(entry));
  const begunOn = { comment: entry.comment, comment_version: entry.comment_version };
  const draft = `draft ${crypto.randomUUID()}`;
  dropDraft(students, part);
  remember(draft, { fields, begunOn });
  for (const student of students) {
    remember(linkName(student, part), { draft, version: student.entries[part.label].version });
  }
}
