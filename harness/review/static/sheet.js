// The class in the page: its groups of like answers, and the tutor's place among them.

export const cellOf = (student, part) => student.cells[part.label];
const cellWaits = (cell) => cell.mark === null || cell.flag !== "";
export const waits = (group) => group.members.some((s) => cellWaits(cellOf(s, group.part)));

// Those in one group must stand alike too, or one key would replace a mark given to only some.
function likeness(cell) {
  if (!cell.like || cell.flag) return null;
  const given = cell.given && [cell.given.value, cell.given.comment];
  return JSON.stringify([cell.like, cell.mark, cell.suggested === null, given]);
}

function groupsOf(part, students) {
  const groups = new Map();
  for (const student of students) {
    const key = likeness(cellOf(student, part)) ?? student;
    if (!groups.has(key)) groups.set(key, { part, members: [], comment: null });
    groups.get(key).members.push(student);
  }
  const inOrder = (a, b) => waits(b) - waits(a) || b.members.length - a.members.length;
  return [...groups.values()].sort(inOrder);
}

export class Sheet {
  // Groups are formed only here, so that nothing moves while marks are being given.
  constructor({ parts, students, notices }) {
    Object.assign(this, { parts, students, notices });
    // Numbered by an address that is a hash, since the class's order would give names away.
    [...students]
      .sort((a, b) => (a.code < b.code ? -1 : 1))
      .forEach((student, index) => (student.alias = `Student ${index + 1}`));
    for (const part of parts) part.groups = groupsOf(part, students);
    const all = parts.flatMap((part) => part.groups);
    if (all.length) this.go(all.find(waits) ?? all[0]);
  }

  get part() {
    return this.group.part;
  }

  get cells() {
    return this.group.members.map((student) => cellOf(student, this.part));
  }

  waiting(part) {
    return this.students.filter((student) => cellWaits(cellOf(student, part))).length;
  }

  go(group, student = group.members[0]) {
    Object.assign(this, { group, student });
  }

  goTo(id, label) {
    const student = this.students.find((s) => s.id === id);
    const part = this.parts.find((p) => p.label === label);
    if (student && part) this.go(part.groups.find((g) => g.members.includes(student)), student);
  }

  goToPart(part) {
    this.go(part.groups.find(waits) ?? part.groups[0]);
  }

  goToWaiting() {
    const all = this.parts.flatMap((part) => part.groups);
    const after = all.indexOf(this.group) + 1;
    const next = [...all.slice(after), ...all.slice(0, after)].find(waits);
    if (next && next !== this.group) this.go(next);
  }

  // The student goes just before their group, which is then the next to be marked.
  takeOut() {
    const { group, student, part } = this;
    if (group.members.length === 1) return;
    group.members = group.members.filter((member) => member !== student);
    const alone = { part, members: [student], comment: null, from: group };
    part.groups.splice(part.groups.indexOf(group), 0, alone);
    this.go(alone);
  }

  putBack() {
    const { group, student, part } = this;
    const home = group.from;
    if (!home || !part.groups.includes(home) || group.members.length > 1) return false;
    if (likeness(cellOf(student, part)) !== likeness(cellOf(home.members[0], part))) return false;
    part.groups.splice(part.groups.indexOf(group), 1);
    home.members = this.students.filter((s) => s === student || home.members.includes(s));
    this.go(home, student);
    return true;
  }
}
