// Starts the page, and turns keys and clicks into commands. A key that can type always types.

import { COMMANDS, ON_MAC, tickNumber, typeMark } from "./commands.js";
import { byId } from "./dom.js";
import { fillIn } from "./drafts.js";
import { scroll } from "./files.js";
import { redraw, refresh, state } from "./marking.js";
import { sheet } from "./marksheet.js";
import { addressWithMemory, isAllSent, memory, recall } from "./memory.js";
import { makePanesResizable } from "./panes.js";
import { names } from "./server.js";
import { draw, drawForm, drawKeys } from "./view.js";

const ADDRESS = /http:\/\/(127\.0\.0\.1|localhost):\d+\/\?token=[\w-]+/;
const TEXT_BOXES = "textarea, input:not([type=checkbox])";

function run(action) {
  if (!sheet.student) return;
  state.hint = "";
  action();
  redraw();
}

// The letter, digit or Enter that was pressed with the modifier, whatever the keyboard's layout.
function chord({ key, code, altKey, ctrlKey, metaKey }) {
  if (metaKey || altKey === ctrlKey || ctrlKey !== ON_MAC) return null;
  if (key === "Enter") return key;
  return (/^[a-z]$/i.exec(key)?.[0] ?? /^(?:Key|Digit)(.)$/.exec(code)?.[1])?.toLowerCase();
}

function onKey(event) {
  const { key, target } = event;
  if (key === "Enter" && event.repeat) return event.preventDefault(); // or it would mark unseen work
  const pressed = event.getModifierState("AltGraph") ? null : chord(event);
  const types = [...key].length === 1 || key === "Dead" || key === "Process";
  if (types && !pressed) return sendToTextBox(event);
  const inDialog = target.closest("dialog[open]") || (key === "Enter" && target.closest("#move"));
  if (event.isComposing || inDialog) return;
  const isNative = event.shiftKey || target.matches("a, button, summary");
  if (key === "Enter" && !pressed && isNative) return;
  const action = actionFor(pressed ? `+${pressed}` : key, event);
  if (!action) return;
  event.preventDefault();
  run(action);
}

function actionFor(key, { repeat, shiftKey }) {
  const pages = { PageDown: 1, PageUp: -1 }[key];
  if (pages) return () => scroll(shiftKey ? "guide" : "file", pages);
  if (/^\+\d$/.test(key)) return () => repeat || tickNumber(Number(key) || 10);
  const command = Object.values(COMMANDS).find((each) => each.key === key);
  return command && (repeat && !command.repeats ? () => {} : command.run);
}

// The browser types the character into whichever box has the focus once this returns.
function sendToTextBox({ key, target, ctrlKey, metaKey, altKey }) {
  const shortcut = (metaKey || (ctrlKey && !altKey)) && key.toLowerCase() !== "v";
  if (shortcut || target.matches(TEXT_BOXES) || (key === " " && target.type === "checkbox")) return;
  byId("keys").close();
  (document.querySelector("dialog[open] input") ?? byId("comment")).focus();
}

function onClick({ target, detail }) {
  const { command, types } = target.closest("button")?.dataset ?? {};
  if (command) run(COMMANDS[command].click ?? COMMANDS[command].run);
  if (types !== undefined) run(() => typeMark(types && byId("typed").value + types));
  if (target.dataset.number) run(() => tickNumber(Number(target.dataset.number)));
  if (target.matches("dialog")) target.close(); // the click was outside its contents
  // So that the next key types, and Enter does not press what was clicked.
  const isFree = !document.activeElement.matches(TEXT_BOXES) && getSelection().isCollapsed;
  if (detail && isFree) byId("comment").focus({ preventScroll: true });
}

// The second half of a double click would save something that the tutor has not seen.
function dropSecondClick(event) {
  if (event.detail < 2 || !event.target.closest("#enter, #quick, #undo, #again, #criterion"))
    return;
  event.preventDefault();
  event.stopPropagation();
}

function moveToNewAddress(event) {
  event.preventDefault();
  const address = byId("address").value.match(ADDRESS)?.[0];
  if (!address) {
    byId("alert-text").textContent = "Paste the whole address, from http to the end of the line.";
    return;
  }
  window.onbeforeunload = null;
  location.assign(addressWithMemory(address));
}

function onInput({ id, value }) {
  if (id === "typed") typeMark(value);
  else fillIn(sheet.recipients, sheet.part, { comment: value });
  drawForm();
}

// What was typed while the class was loading goes after whatever the boxes are to hold.
function start() {
  const early = ["comment", "typed"].map((id) => [byId(id), byId(id).value]);
  draw();
  if (!sheet.student) return;
  removeEventListener("redraw", start);
  addEventListener("redraw", draw);
  for (const [box, text] of early) {
    box.oninput = () => onInput(box);
    box.value += text;
    if (text) onInput(box);
  }
}

drawKeys();
addEventListener("redraw", start);
byId("move").onsubmit = moveToNewAddress;
addEventListener("keydown", onKey);
// Alt that is pressed and let go would give the next letters to the browser's menus.
addEventListener("keyup", (event) => event.key === "Alt" && event.preventDefault());
addEventListener("click", dropSecondClick, { capture: true });
addEventListener("click", onClick);
// A button that is clicked leaves the focus in the box that the tutor is typing in.
addEventListener("mousedown", (event) => event.target.closest("button") && event.preventDefault());
window.onbeforeunload = (event) => {
  if (state.saving || !isAllSent()) event.preventDefault();
};
await recall().catch((error) => (state.alert = error));
names.hidden = memory.get("names hidden") === true;
makePanesResizable();
addEventListener("focus", refresh);
addEventListener("unsent", refresh); // which says so if the server has gone
addEventListener("visibilitychange", () => document.hidden || refresh());
refresh();
