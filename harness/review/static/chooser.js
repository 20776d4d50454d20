// A dialog for choosing one of a list, which typing narrows.

import { byId, make } from "./dom.js";

// Letters whose accent is not a separate character.
const PLAIN_LETTERS = { ø: "o", ł: "l", đ: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe" };

function plainWords(text) {
  const letters = [
    ...text
      .toLowerCase()
      .normalize("NFKD")
      .replace(/[\p{M}'’]/gu, ""),
  ];
  const plain = letters.map((letter) => PLAIN_LETTERS[letter] ?? letter).join("");
  return plain.match(/[\p{L}\p{N}]+/gu) ?? [];
}

// Choices that hold every typed word, with whole words first: "ann" puts Ann before Joanna.
function matching(choices, typed) {
  const wanted = plainWords(typed);
  const holdsAll = ({ text }) => wanted.every((word) => plainWords(text).join(" ").includes(word));
  const wholeWords = ({ text }) => wanted.filter((word) => plainWords(text).includes(word)).length;
  return choices.filter(holdsAll).sort((a, b) => wholeWords(b) - wholeWords(a));
}

// Each choice has a `text`. `use` is called with the one that is chosen, if any is.
export function choose(title, choices, use) {
  const filter = byId("filter");
  let shown = choices;
  let current = 0;

  function finish(choice) {
    byId("chooser").close();
    use(choice);
  }

  function draw() {
    const buttons = shown.map((choice, index) =>
      make(
        "button",
        { ariaCurrent: index === current, onclick: () => finish(choice) },
        choice.text,
      ),
    );
    const nothing = make("p", { className: "note" }, "There is nothing to choose.");
    byId("choices").replaceChildren(...(shown.length ? buttons : [nothing]));
    buttons[current]?.scrollIntoView({ block: "nearest" });
  }

  filter.oninput = () => {
    shown = matching(choices, filter.value);
    current = 0;
    draw();
  };
  filter.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (step === undefined || event.isComposing || !shown.length) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.key === "Enter") return finish(shown[current]);
    current = Math.max(0, Math.min(shown.length - 1, current + step));
    draw();
  };
  byId("chooser-title").textContent = title;
  filter.value = "";
  draw();
  byId("chooser").showModal();
}
