// Only the first rows are laid out until more are asked for, so a class of thousands stays quick.
const FIRST = 200;
const body = document.querySelector("#table tbody");
const [search, choice, more, shown] = ["search", "choice", "more", "shown"].map((id) => document.getElementById(id));
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const rows = [...body.rows].map((row) => ({ row, text: plain(row.dataset.find) }));
const { compare } = new Intl.Collator(undefined, { numeric: true });
let most = FIRST;

function show(limit = most) {
  const words = plain(search.value).split(/\s+/);
  const wanted = rows.filter(({ row, text }) =>
    (!choice.value || row.classList.contains(choice.value)) && words.every((word) => text.includes(word)));
  body.replaceChildren(...wanted.slice(0, limit).map(({ row }) => row));
  more.hidden = wanted.length <= limit;
  more.textContent = `Show all ${wanted.length}`;
  shown.textContent = `${body.rows.length} of ${rows.length} shown`;
}

function sort(heading) {
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.cells) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const numeric = heading.classList.contains("figure");
  for (const entry of rows) {
    const text = entry.row.cells[heading.cellIndex].textContent.trim();
    entry.key = numeric ? parseFloat(text) : text;
  }
  // A waiting mark is neither high nor low, so it goes last in both directions.
  rows.sort((a, b) => numeric ? isNaN(a.key) - isNaN(b.key) || sign * (a.key - b.key) || 0 : sign * compare(a.key, b.key));
  show();
}

for (const button of document.querySelectorAll("#table thead button")) button.onclick = () => sort(button.parentNode);
search.oninput = choice.onchange = () => show((most = FIRST));
more.onclick = () => show((most = Infinity));
addEventListener("beforeprint", () => show(Infinity));
addEventListener("afterprint", () => show());
show();
