// Only the first rows are laid out until more are asked for, so a class of thousands stays quick.
const FIRST = 200;
const body = document.querySelector("#table tbody");
const headings = [...document.querySelectorAll("#table thead th")];
const [search, choice, more, shown, filtered] = ["search", "choice", "more", "shown", "filtered"].map((id) => document.getElementById(id));
// Punctuation is left out. "not optimal" becomes one word, so that a search for "optimal" does not find it.
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replace(/[\p{P}\p{S}\s]+/gu, " ").replace(/\bnot (?=optimal)/g, "not_");
const rows = [...body.rows].map((row) => ({ row, who: plain(row.dataset.who), found: ` ${plain(row.dataset.found)}` }));
const { compare } = new Intl.Collator(undefined, { numeric: true });
// Kept in the history, so that Back returns to the same rows and open folds, under the same controls.
const view = history.state ?? { search: "", choice: "", column: null, sign: 1, all: false, open: null };
const folds = [...document.querySelectorAll("details")];

function show(all = view.all) {
  const words = plain(view.search).split(/\s+/);
  // Any part of a name or id is found, and the start of any other word.
  const wanted = rows.filter(({ row, who, found }) =>
    (!view.choice || row.classList.contains(view.choice)) && words.every((word) => who.includes(word) || found.includes(` ${word}`)));
  body.replaceChildren(...wanted.slice(0, all ? Infinity : FIRST).map(({ row }) => row));
  more.hidden = body.rows.length === wanted.length;
  more.textContent = `Show all ${wanted.length}`;
  shown.textContent = `${body.rows.length} of ${rows.length} shown`;
  const filters = [view.choice && choice.selectedOptions[0].text, view.search.trim() && `“${view.search.trim()}”`];
  filtered.hidden = wanted.length === rows.length;
  filtered.textContent = `Only ${wanted.length} of ${rows.length} students are listed: ${filters.filter(Boolean).join(", ")}`;
}

function sort() {
  const { column, sign } = view;
  if (column === null) return;
  headings.forEach((heading, at) => (heading.ariaSort = at !== column ? null : sign > 0 ? "ascending" : "descending"));
  const numeric = "numeric" in headings[column].dataset;
  for (const entry of rows) {
    const cell = entry.row.cells[column];
    entry.key = numeric ? parseFloat(cell.dataset.key) : cell.textContent.trim();
  }
  // A waiting mark or an unknown growth is neither high nor low, so it goes last in both directions.
  rows.sort((a, b) => numeric ? isNaN(a.key) - isNaN(b.key) || sign * (a.key - b.key) || 0 : sign * compare(a.key, b.key));
}

function change(update) {
  Object.assign(view, update);
  if ("column" in update) sort();
  show();
  history.replaceState(view, "");
}

headings.forEach((heading, column) => {
  heading.querySelector("button").onclick = () => change({ column, sign: column === view.column ? -view.sign : 1 });
});
search.oninput = choice.onchange = () => change({ search: search.value, choice: choice.value, all: false });
more.onclick = () => change({ all: true });
view.open?.forEach((open, at) => folds[at] && (folds[at].open = open));
function keepFolds() {
  view.open = folds.map((fold) => fold.open);
  history.replaceState(view, "");
}
// A link is followed only after its click has been heard, whereas a fold's own event comes late.
addEventListener("click", (event) => event.target.closest("a") && keepFolds());
function showControls() {
  search.value = view.search;
  choice.value = view.choice;
}
addEventListener("pageshow", showControls);
// Following a link within the page starts a history entry with no state.
addEventListener("hashchange", () => history.replaceState(view, ""));
addEventListener("beforeprint", () => show(true));
addEventListener("afterprint", () => show());
showControls();
sort();
show();
