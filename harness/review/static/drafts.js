// The form for a student's part: the typed mark, the comment and the ticked criteria.
//
// A draft holds the fields that differ from what is saved. One draft can be for many students,
// and keeps them together even if it is emptied, so that typing never changes who it is for.

import { memory, remember } from "./memory.js";

function stored(part) {
  return [...memory].filter(([name]) => name.startsWith(`draft ${part.label} `));
}

// The newest for each student, by key. Two tabs may each have left one.
export function draftsOf(part) {
  const pairs = stored(part).flatMap(([name, draft]) => {
    const named = { name, ...draft };
    return Object.keys(draft.digests).map((key) => [key, named]);
  });
  return new Map(pairs);
}

export function isFilled(draft) {
  return Object.keys(draft?.fields ?? {}).length > 0;
}

// Null unless something differs from what is saved.
export function draftOf(student, part) {
  const draft = draftsOf(part).get(student.key);
  return isFilled(draft) ? draft : null;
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
  const drafts = draftsOf(part);
  const theirs = Map.groupBy(
    students.map(({ key }) => key),
    (key) => drafts.get(key)?.name,
  );
  theirs.delete(undefined);
  for (const [name, keys] of theirs) {
    const digests = { ...memory.get(name).digests };
    for (const key of keys) delete digests[key];
    remember(name, Object.keys(digests).length ? { ...memory.get(name), digests } : null);
  }
}

// Changes some fields of the form that these students share.
export function fillIn(students, part, changed) {
  const entry = students[0].entries[part.label];
  const fields = differences({ ...formOf(students[0], part), ...changed }, savedForm(entry));
  dropDraft(students, part);
  const begunOn = { comment: entry.comment, comment_version: entry.comment_version };
  const digests = Object.fromEntries(students.map(({ key, digest }) => [key, digest]));
  remember(`draft ${part.label} ${crypto.randomUUID()}`, { digests, fields, begunOn });
}
