// Finds and builds elements. Strings always go in as text.

export function byId(id) {
  return document.getElementById(id);
}

// Children that are null, false or empty are left out.
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

// Sets the words of a button, and leaves the key that is shown beside them.
export function label(id, text) {
  byId(id).firstElementChild.textContent = text;
}

export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
