// Shows one student's original documents and code beside their answer.

import { byId, make } from "./dom.js";
import { fetchJson } from "./saving.js";
import { cellOf } from "./sheet.js";
import { masked, names } from "./view.js";

let showing = {};

function code(files, student) {
  const listing = ({ name, html }) => {
    const element = make("div", { className: "code", innerHTML: html }); // escaped by the server
    const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) texts.currentNode.data = masked(texts.currentNode.data, student);
    return make("div", {}, make("h3", {}, masked(name, student)), element);
  };
  return files.length ? files.map(listing) : [make("p", {}, "No code was handed in.")];
}

function original({ kind, url }) {
  if (kind === "picture") return make("img", { src: url, alt: "The student's picture" });
  if (kind === "download") {
    const link = make("a", { href: url, download: "" }, "Download it");
    return make("p", {}, "A browser cannot show this kind of file. ", link);
  }
  const frame = make("iframe", { title: "The student's file", referrerPolicy: "no-referrer" });
  if (kind !== "pdf") frame.sandbox = "";
  frame.src = kind === "pdf" ? `${url}#navpanes=0&view=FitH` : url;
  return frame;
}

// Tab 0 is the code, and the documents follow.
async function open(tab) {
  const mine = (showing = { ...showing, tab });
  const { student } = mine;
  const titles = student.originals.map(({ name }, n) => (names.hidden ? `File ${n + 1}` : name));
  const button = (title, n) => make("button", { ariaCurrent: n === tab, onclick: () => open(n) }, title);
  byId("files").replaceChildren(...["Code", ...titles].map(button), make("kbd", {}, "O"));
  byId("file").replaceChildren(tab ? original(student.originals[tab - 1]) : "");
  if (tab) return;
  const shown = await fetchJson(student.code).then(
    ({ files }) => code(files, student),
    (error) => [make("p", {}, error.message)],
  );
  if (showing === mine) byId("file").replaceChildren(...shown);
}

export const nextFile = () => open((showing.tab + 1) % (showing.student.originals.length + 1));

export function drawFiles({ student, part }) {
  const key = JSON.stringify([student.code, part.label, names.hidden]);
  if (key === showing.key) return;
  showing = { key, student };
  const { source, text } = cellOf(student, part);
  const named = student.originals.findIndex(({ name }) => name === source) + 1;
  let tab = named || (text ? 0 : Math.min(1, student.originals.length));
  // Beside an answer that was read, the code is of more use than a link to download it.
  if (text && student.originals[tab - 1]?.kind === "download") tab = 0;
  // A name cannot be taken out of a document, so with names hidden one opens only on request.
  open(part.code || names.hidden ? 0 : tab);
}
