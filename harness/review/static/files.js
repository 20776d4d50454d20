// The right-hand panes: the question or the failing case, and one of the student's files.

import { byId, make, showList } from "./dom.js";
import { sheet } from "./marksheet.js";
import { getHtml, names } from "./server.js";

const CODE = -1; // the first tab; the student's documents are numbered from 0
const A4 = 210 / 297; // the shape of a picture that has not yet loaded
const ZOOMS = [0.5, 0.75, 1, 1.5, 2, 3, 4]; // as shares of the pane's width

const showing = { guide: null, work: null, tab: CODE, view: null };
const views = new Map(); // how each file was left: its zoom, turns, scrolling and hidden pictures
const latest = new Map(); // each pane's newest request

// The pane is emptied at once, so that it never shows one student's work beside another's name.
async function fill(id, path, query) {
  const pane = byId(id);
  const request = getHtml(path, query);
  latest.set(id, request);
  pane.replaceChildren(make("p", { className: "note", ariaBusy: true }, "Loading…"));
  try {
    const html = await request;
    if (latest.get(id) === request) pane.innerHTML = html;
  } catch (error) {
    if (latest.get(id) !== request) return;
    pane.replaceChildren(make("p", { className: "note" }, error.message));
    showing.guide = null; // so that it is asked for again
  }
}

async function open(tab) {
  const { student, part } = sheet;
  const pane = byId("file");
  const name = `${student.key} ${tab === CODE ? `code ${part.label}` : tab}`;
  if (!views.has(name)) views.set(name, { zoom: 1, turns: 0, scroll: [0, 0], query: {} });
  const view = views.get(name);
  Object.assign(showing, { tab, view });
  const button = (title, number) =>
    make("button", { title, ariaCurrent: number === tab, onclick: () => open(number) }, title);
  showList("files", [button("Code", CODE), ...student.files.map(button)], true);
  pane.onscroll = null;
  if (tab === CODE) await fill("file", `/code/${student.key}/${sheet.parts.indexOf(part)}`);
  else await fill("file", `/document/${student.key}/${tab}`, view.query);
  if (view !== showing.view) return;
  for (const picture of pictures()) {
    picture.onload = placePictures;
    picture.onerror = () => picture.parentElement.replaceWith(undrawable());
  }
  placePictures();
  pane.scrollTo(...view.scroll);
  pane.onscroll = () => (view.scroll = [pane.scrollLeft, pane.scrollTop]);
}

function undrawable() {
  return make("p", { className: "note" }, "A picture cannot be shown here. Download the file.");
}

function pictures() {
  return [...byId("file").querySelectorAll("figure img")];
}

// A turned picture keeps its old box, so its figure is given the shape that it is seen to have.
function placePictures() {
  const { zoom, turns } = showing.view;
  const sideways = turns % 2 === 1;
  for (const picture of pictures()) {
    const shape = picture.naturalWidth / picture.naturalHeight || A4;
    const figure = picture.parentElement;
    figure.style.width = `${zoom * 100}%`;
    figure.style.aspectRatio = sideways ? 1 / shape : shape;
    picture.style.width = `${sideways ? shape * 100 : 100}%`;
    picture.style.rotate = `${turns * 90}deg`;
  }
}

export function zoom(step) {
  const { view } = showing;
  view.zoom = ZOOMS[ZOOMS.indexOf(view.zoom) + step] ?? view.zoom;
  placePictures();
}

export function rotate() {
  showing.view.turns += 1;
  placePictures();
}

export function scroll(id, pages) {
  byId(id).scrollBy(0, pages * 0.8 * byId(id).clientHeight);
}

export function nextFile() {
  open(showing.tab + 1 < sheet.student.files.length ? showing.tab + 1 : CODE);
}

export function showPictures() {
  showing.view.query = { pictures: "shown" };
  open(showing.tab);
}

// Each pane is filled only when its subject changes, so that it keeps its scrolling and its zoom.
export function drawFiles() {
  const { student, part, entry } = sheet;
  const work = [student.key, student.digest, student.files, part.label, names.hidden].join();
  const guide = part.code ? work + entry.evidence : part.label;
  if (guide !== showing.guide) fill("guide", `/guide/${student.key}/${sheet.parts.indexOf(part)}`);
  showing.guide = guide;
  if (work === showing.work) return;
  showing.work = work;
  // Where no answer was found, the tutor will want to look for it in a document.
  const mustLook = !part.code && !entry.text && student.files.length > 0;
  open(entry.file ?? (mustLook ? 0 : CODE));
}
