// Builds elements, and asks the tutor a question. Strings always go in as text.

export const byId = (id) => document.getElementById(id);

export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child || child === 0));
  return element;
}

// `use` gets the choice or the typed text, and may return a problem to keep the question open.
export function ask({ question, text = "", choices = [], use }) {
  const [dialog, input] = [byId("ask"), byId("reply")];
  let shown = choices;
  let chosen = -1;
  const finish = (reply) => {
    byId("problem").textContent = use(reply) ?? "";
    if (byId("problem").textContent) return;
    dialog.close();
    input.blur();
  };
  const draw = () => {
    const button = (choice, index) =>
      make("button", { ariaCurrent: index === chosen, onclick: () => finish(choice) }, choice);
    byId("choices").replaceChildren(...shown.map(button));
    byId("choices").children[chosen]?.scrollIntoView({ block: "nearest" });
  };
  input.oninput = () => {
    shown = choices.filter((choice) => choice.toLowerCase().includes(input.value.toLowerCase()));
    chosen = -1;
    draw();
  };
  input.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    event.stopPropagation();
    if (!step) return finish(shown[chosen] ?? input.value.trim());
    chosen = Math.max(-1, Math.min(shown.length - 1, chosen + step));
    draw();
  };
  byId("question").textContent = question;
  byId("problem").textContent = "";
  input.value = text;
  draw();
  dialog.showModal();
  input.focus();
}
