// The class, its groups of like answers, and the tutor's place among them.
//
// A student has an entry for each part. Groups are worked out from the entries whenever they are
// needed, so the page and a saved mark can never differ about who is in one.

import { draftName, draftOf } from "./drafts.js";
import { memory, remember } from "./memory.js";

export function waits(entry) {
  return entry.mark === null || entry.flag !== "";
}

export function isTakenOut({ key }, part) {
  return memory.has(`taken out ${part.label} ${key}`);
}

export function setTakenOut({ key }, part, takenOut) {
  remember(`taken out ${part.label} ${key}`, takenOut || null);
}

class Marksheet {
  parts = [];
  students = [];
  trouble = ""; // why the reports are behind, if they are
  undo = null; // the step that can be taken back
  #ranks = new Map(); // of each set of like answers, fixed so that no group moves once marked

  load(reply) {
    Object.assign(this, reply);
    const keys = this.students.map((student) => student.key).sort();
    this.aliases = new Map(keys.map((key, index) => [key, `Student ${index + 1}`]));
    for (const part of this.parts) this.#rank(part);
    if (keys.length && !(this.student && this.part)) {
      this.go(this.groups(this.parts[0])[0][0], this.parts[0], false);
      if (!waits(this.entry)) this.goToWaiting();
    }
  }

  // The reply has only the students who were marked.
  update(reply) {
    const changed = new Map(reply.students.map((student) => [student.key, student]));
    const students = this.students.map((student) => changed.get(student.key) ?? student);
    Object.assign(this, reply, { students });
  }

  // The student's key, the part's label, and whether all of that student's parts are shown.
  get #place() {
    return memory.get("place");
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

  describe(students) {
    return students.length === 1 ? this.nameOf(students[0]) : `${students.length} students`;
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
    const groups = Map.groupBy(this.students, (student) => {
      if (isTakenOut(student, part)) return student.key;
      return student.entries[part.label].group + draftName(student, part);
    });
    const rank = ([first]) => this.#ranks.get(first.entries[part.label].like);
    const takenOut = ([first]) => isTakenOut(first, part);
    return [...groups.values()].sort((a, b) => rank(a) - rank(b) || takenOut(b) - takenOut(a));
  }

  waiting(part) {
    return this.students.filter((student) => waits(student.entries[part.label])).length;
  }

  // The first student of each group that has something typed or ticked, and not saved.
  drafts() {
    const firsts = this.parts.flatMap((part) => this.#firsts(part));
    return firsts.filter(({ student, part }) => draftOf(student, part));
  }

  #firsts(part) {
    return this.groups(part).map(([student]) => ({ student, part }));
  }

  go(student, part = this.part, oneStudent = this.oneStudent) {
    remember("place", { key: student.key, label: part.label, oneStudent });
  }

  goToPart(part) {
    if (this.oneStudent) return this.go(this.student, part);
    const firsts = this.groups(part).map(([student]) => student);
    this.go(firsts.find((student) => waits(student.entries[part.label])) ?? firsts[0], part);
  }

  // The students and the part of the step that can be undone.
  get lastMarked() {
    const [first] = this.undo?.marks ?? [];
    const part = this.parts.find(({ label }) => label === first?.label);
    const keys = new Set(this.undo?.marks.map(({ key }) => key));
    return part && { students: this.students.filter(({ key }) => keys.has(key)), part };
  }

  // If only one of a group is wanted, only that one is shown.
  show(students, part) {
    this.go(students[0], part, this.oneStudent && students.length === 1);
    if (students.length === 1 && this.recipients.length > 1) this.go(students[0], part, true);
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
