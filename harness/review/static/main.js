// Starts the page, and turns keys and clicks into commands.

import { KEYS, MOVES, endComment, refuse, startComment, writeComment } from "./commands.js";
import { byId } from "./dom.js";
import { canMark, changes, noticeChanges, redraw, refresh, state } from "./marking.js";
import { sheet } from "./marksheet.js";
import { addressWithMemory, shared, takeMemoryFromAddress } from "./memory.js";
import { makePanesResizable } from "./panes.js";
import { draw, drawMarking, drawStatus } from "./view.js";

// While a mark is half typed, any other key is part of it: "1/2" is refused, and never read as 1.
const KEYS_WHILE_TYPING = ["Enter", "Escape", "ArrowDown", "ArrowUp"];
const KEYS_AFTER_A_NUMBER = ["c", "x"];
// A letter may be the start of a word, so it is a command only if no other character follows.
const LETTER_WAIT = 500; // milliseconds: longer than the gap between letters of a word
const LETTERS_AT_ONCE = ["c", "x", "j", "k"]; // they change no mark, and more keys often follow
const LETTERS_THAT_MARK = ["z", "h", "f", "e"];
const ADDRESS = /http:\/\/(127\.0\.0\.1|localhost):\d+\/\?token=[\w-]+/;

let letterTimer = null;
let leaving = false;

function run(command) {
  if (!sheet.student) return;
  runLetter(); // it was pressed first
  state.hint = "";
  command();
  redraw();
}

function type(character) {
  state.hint = "";
  state.typed += character;
  drawMarking();
  drawStatus();
}

// One pressed before the page was ready gives no mark, even if the page is ready after the wait.
function waitForMore(text) {
  const letter = text.toLowerCase();
  const early = LETTERS_THAT_MARK.includes(letter) && !canMark();
  state.letter = { text, command: early ? refuse : KEYS[letter] };
  letterTimer = setTimeout(runLetter, LETTER_WAIT);
  drawMarking();
}

function takeLetter() {
  const { letter } = state;
  clearTimeout(letterTimer);
  state.letter = null;
  return letter;
}

function runLetter() {
  if (state.letter) run(takeLetter().command);
}

function cancelLetter() {
  takeLetter();
  drawMarking();
}

// Words typed outside the comment box go into it.
function typeWord(character) {
  state.hint = "";
  startComment((takeLetter()?.text ?? "") + character);
}

function scrollPane(event) {
  const pane = byId(event.shiftKey ? "guide" : "file");
  pane.scrollBy(0, (event.key === "PageDown" ? 0.8 : -0.8) * pane.clientHeight);
}

// What a key does outside the comment box, or null to leave it to the browser.
function actionFor(event) {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const character = key.length === 1;
  const inMarkBox = event.target === byId("typed");
  const afterNumber = KEYS_AFTER_A_NUMBER.includes(key) && /^[\d.,]+$/.test(state.typed);
  if (state.letter && event.repeat) return () => {};
  if (state.letter && character) return () => typeWord(event.key);
  if (state.letter && !state.alert && ["Escape", "Backspace"].includes(key)) return cancelLetter;
  if ((key === "Enter" || key === " ") && event.target.matches("a, button, summary")) return null;
  if (key === "PageDown" || key === "PageUp") return () => scrollPane(event);
  if (/^[\d.,-]$/.test(key) || (state.typed && !KEYS_WHILE_TYPING.includes(key) && !afterNumber)) {
    if (inMarkBox) return null;
    if (key === "Backspace") return () => run(KEYS.Backspace);
    return character ? () => type(event.key) : null;
  }
  // A key that is held down must not mark answers that no one has seen.
  if (event.repeat && key in KEYS && !(key in MOVES)) return () => {};
  if (/^\p{L}$/u.test(key)) {
    if (event.shiftKey || !(key in KEYS)) return () => typeWord(event.key);
    if (!LETTERS_AT_ONCE.includes(key)) return () => waitForMore(event.key);
  }
  return key in KEYS ? () => run(KEYS[key]) : null;
}

function onKey(event) {
  const shortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  const elsewhere = event.target.closest("dialog[open], textarea, #move");
  if (shortcut || elsewhere || !sheet.student || (event.altKey && event.key in MOVES)) return;
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
}

function onCommentKey(event) {
  const ends = event.key === "Escape" || (event.key === "Enter" && !event.shiftKey);
  if (!ends || event.isComposing) return;
  event.preventDefault();
  byId("comment").blur();
}

function onClick(event) {
  const button = event.target.closest("button");
  if (event.detail) event.target.closest("a, button, summary")?.blur(); // or Enter would click it again
  if (button?.dataset.types) type(button.dataset.types);
  if (button?.dataset.key) run(KEYS[button.dataset.key]);
}

function moveToNewAddress(event) {
  event.preventDefault();
  const address = byId("address").value.match(ADDRESS)?.[0];
  if (!address) {
    byId("alert-text").textContent = "Paste the whole address, from http to the end of the line.";
    return;
  }
  leaving = true;
  location.assign(addressWithMemory(address));
}

function listenToFields() {
  const comment = byId("comment");
  comment.onkeydown = onCommentKey;
  comment.onfocus = () => (state.writing = true);
  comment.oninput = () => {
    writeComment(comment.value);
    drawMarking();
    drawStatus();
  };
  comment.onblur = () => {
    state.writing = false;
    endComment();
    drawMarking();
  };
  byId("typed").oninput = () => {
    state.typed = byId("typed").value;
    drawMarking();
  };
  byId("move").onsubmit = moveToNewAddress;
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.onclick = (event) => {
      if (event.target === dialog) dialog.close(); // the click was outside its contents
    };
  }
}

takeMemoryFromAddress();
if ("hideNames" in document.body.dataset) shared.set("names hidden", true);
makePanesResizable();
listenToFields();
changes.addEventListener("change", draw);
changes.addEventListener("ready", drawMarking);
addEventListener("keydown", onKey);
addEventListener("pointerdown", runLetter); // before a click can move to other students
addEventListener("click", onClick);
addEventListener("focus", refresh);
addEventListener("visibilitychange", () => document.hidden || refresh());
addEventListener("storage", ({ key }) => (key === "names hidden" ? refresh() : noticeChanges()));
addEventListener("beforeunload", (event) => {
  if (!leaving && (state.saving || state.letter || sheet.drafts().length)) event.preventDefault();
});
refresh();
