// The class, its groups of like answers, and the tutor's place among them.
//
// A student has an entry for each part. Groups are worked out from the entries whenever they are
// needed, so the page and a saved mark can never differ about who is in one.

import { shared, thisTab } from "./memory.js";

export function waits(entry) {
  return entry.mark === null || entry.flag !== "";
}

// A draft is a comment that is typed and not yet saved. Each is kept once, with its students' keys.
function storedDrafts(part) {
  return shared.get(`drafts ${part.label}`) ?? [];
}

export function draftsByKey(part) {
  return new Map(storedDrafts(part).flatMap(({ text, keys }) => keys.map((key) => [key, text])));
}

export function draftOf(student, part) {
  return draftsByKey(part).get(student.key) ?? null;
}

// Null takes their draft away.
export function setDraft(students, part, text) {
  const theirs = new Set(students.map((student) => student.key));
  const drafts = storedDrafts(part);
  for (const draft of drafts) draft.keys = draft.keys.filter((key) => !theirs.has(key));
  if (text !== null) drafts.push({ text, keys: [...theirs] });
  shared.set(`drafts ${part.label}`, drafts.filter(({ keys }) => keys.length));
}

function keysTakenOut(part) {
  return new Set(shared.get(`taken out ${part.label}`));
}

export function isTakenOut(student, part) {
  return keysTakenOut(part).has(student.key);
}

export function setTakenOut(student, part, takenOut) {
  const keys = keysTakenOut(part);
  if (takenOut) keys.add(student.key);
  else keys.delete(student.key);
  shared.set(`taken out ${part.label}`, [...keys]);
}

class Marksheet {
  parts = [];
  students = [];
  trouble = ""; // why the reports are behind, if they are
  #ranks = new Map(); // of each set of like answers, fixed so that no group moves once marked
  #place = null; // the student's key, the part's label, and whether all their parts are shown

  load({ parts, students, trouble }) {
    Object.assign(this, { parts, students, trouble });
    const keys = students.map((student) => student.key).sort();
    this.aliases = new Map(keys.map((key, index) => [key, `Student ${index + 1}`]));
    for (const part of parts) this.#rank(part);
    this.#place ??= thisTab.get("place");
    if (students.length && !(this.student && this.part)) {
      this.go(this.groups(parts[0])[0][0], parts[0], false);
      if (!waits(this.entry)) this.goToWaiting();
    }
  }

  update({ students, trouble }) {
    const changed = new Map(students.map((student) => [student.key, student]));
    this.students = this.students.map((student) => changed.get(student.key) ?? student);
    this.trouble = trouble;
  }

  // Those that wait come first, and then the largest.
  #rank(part) {
    const entries = this.students.map((student) => student.entries[part.label]);
    const alike = [...Map.groupBy(entries, (entry) => entry.like).values()];
    alike.sort((a, b) => b.some(waits) - a.some(waits) || b.length - a.length);
    for (const [{ like }] of alike) {
      if (!this.#ranks.has(like)) this.#ranks.set(like, this.#ranks.size);
    }
  }

  find(key) {
    return this.students.find((student) => student.key === key);
  }

  nameOf(student) {
    return student.name ?? this.aliases.get(student.key);
  }

  get student() {
    return this.find(this.#place?.key);
  }

  get part() {
    return this.parts.find((part) => part.label === this.#place?.label);
  }

  get entry() {
    return this.student.entries[this.part.label];
  }

  get oneStudent() {
    return this.#place.oneStudent;
  }

  // Who the next mark or comment is for. Their marks, suggestions and comments are all equal.
  get recipients() {
    const { student, part } = this;
    if (this.oneStudent) return [student];
    return this.groups(part).find((group) => group.includes(student));
  }

  // A student who was taken out comes just before the group that they left.
  groups(part) {
    const drafts = draftsByKey(part);
    const alone = keysTakenOut(part);
    const groups = Map.groupBy(this.students, ({ key, entries }) => {
      if (alone.has(key)) return key;
      const { group } = entries[part.label];
      return drafts.has(key) ? `${group} ${drafts.get(key)}` : group;
    });
    const rank = ([first]) => this.#ranks.get(first.entries[part.label].like);
    const takenOut = ([first]) => alone.has(first.key);
    return [...groups.values()].sort((a, b) => rank(a) - rank(b) || takenOut(b) - takenOut(a));
  }

  waiting(part) {
    return this.students.filter((student) => waits(student.entries[part.label])).length;
  }

  // The first student of each group that has an unsaved comment.
  drafts() {
    return this.parts.flatMap((part) => {
      const drafts = draftsByKey(part);
      return drafts.size ? this.#firsts(part).filter(({ student }) => drafts.has(student.key)) : [];
    });
  }

  #firsts(part) {
    return this.groups(part).map(([student]) => ({ student, part }));
  }

  go(student, part = this.part, oneStudent = this.oneStudent) {
    this.#place = { key: student.key, label: part.label, oneStudent };
    thisTab.set("place", this.#place);
  }

  goToPart(part) {
    if (this.oneStudent) return this.go(this.student, part);
    const firsts = this.groups(part).map(([student]) => student);
    this.go(firsts.find((student) => waits(student.entries[part.label])) ?? firsts[0], part);
  }

  // With one student on show it stays with them. Says whether anything else waits.
  goToWaiting() {
    const [first] = this.recipients;
    const places = this.oneStudent
      ? this.parts.map((part) => ({ student: first, part }))
      : this.parts.flatMap((part) => this.#firsts(part));
    const here = places.findIndex(({ student, part }) => student === first && part === this.part);
    const others = [...places.slice(here + 1), ...places.slice(0, here)];
    const next = others.find(({ student, part }) => waits(student.entries[part.label]));
    if (next) this.go(next.student, next.part);
    return Boolean(next);
  }
}

export const sheet = new Marksheet();
