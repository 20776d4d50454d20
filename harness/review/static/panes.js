// Lets the tutor resize the panes, by dragging a divider or with the arrow keys on it.

import { memory, remember } from "./memory.js";

const STEP = 24; // pixels for each key press

// A divider sets the size of the pane before it. The style sheet keeps that within bounds.
function resizable(divider) {
  const name = divider.dataset.size;
  const vertical = divider.ariaOrientation === "vertical";
  const pane = () => divider.previousElementSibling.getBoundingClientRect();

  function resize(pixels) {
    document.body.style.setProperty(`--${name}`, `${pixels}px`);
    remember(`size ${name}`, pixels);
  }

  divider.onpointerdown = (event) => divider.setPointerCapture(event.pointerId);
  divider.onpointermove = (event) => {
    if (!divider.hasPointerCapture(event.pointerId)) return;
    resize(vertical ? event.clientX - pane().left : event.clientY - pane().top);
  };
  divider.onkeydown = (event) => {
    const direction = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (!direction) return;
    resize((vertical ? pane().width : pane().height) + direction * STEP);
  };
  const remembered = memory.get(`size ${name}`);
  if (remembered) resize(remembered);
}

export function makePanesResizable() {
  document.querySelectorAll(".divider").forEach(resizable);
}
