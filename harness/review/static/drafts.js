// The form for a student's part: the typed mark, the comment and the ticked criteria.
//
// A draft holds the fields that differ from what is saved. One draft can be for many students.

import { memory, remember } from "./memory.js";

function stored(part) {
  return [...memory].filter(([name]) => name.startsWith(`draft ${part.label} `));
}

// The newest for each student, by key. Two tabs may each have left one.
export function draftsOf(part) {
  const pairs = stored(part).flatMap(([name, { keys, fields }]) =>
    keys.map((key) => [key, { name, fields }]),
  );
  return new Map(pairs);
}

export function draftOf(student, part) {
  return draftsOf(part).get(student.key)?.fields ?? null;
}

function savedForm({ by_tutor, ticked, follows, mark, comment }) {
  return { typed: by_tutor && ticked.length && !follows ? `${mark}` : "", comment, ticked };
}

// A comment that someone saved after this one was begun is put above it, and not replaced.
export function formOf(student, part) {
  const entry = student.entries[part.label];
  const { begunOn = entry.comment_version, ...form } = {
    ...savedForm(entry),
    ...draftOf(student, part),
  };
  if (begunOn !== entry.comment_version && !form.comment.includes(entry.comment)) {
    form.comment = `${entry.comment}\n${form.comment}`;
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
  const drafts = draftsOf(part);
  const theirs = Map.groupBy(
    students.map(({ key }) => key),
    (key) => drafts.get(key)?.name,
  );
  theirs.delete(undefined);
  for (const [name, keys] of theirs) {
    const gone = new Set(keys);
    const left = memory.get(name).keys.filter((key) => !gone.has(key));
    remember(name, left.length ? { ...memory.get(name), keys: left } : null);
  }
}

// Changes some fields of the form that these students share.
export function fillIn(students, part, changed) {
  const entry = students[0].entries[part.label];
  const fields = differences({ ...formOf(students[0], part), ...changed }, savedForm(entry));
  dropDraft(students, part);
  if (!Object.keys(fields).length) return;
  if ("comment" in fields) fields.begunOn = entry.comment_version;
  const keys = students.map(({ key }) => key);
  remember(`draft ${part.label} ${crypto.randomUUID()}`, { keys, fields });
}
