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

// Elements that have not changed stay in place, so a click that has begun on one is never lost.
// With `reveal`, the list scrolls to its current element.
export function showList(id, elements, reveal = false) {
  const list = byId(id);
  const old = [...list.children];
  elements.forEach((element, index) => {
    if (!old[index]) list.append(element);
    else if (!old[index].isEqualNode(element)) old[index].replaceWith(element);
  });
  for (const extra of old.slice(elements.length)) extra.remove();
  if (reveal) list.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
}

// Sets the words of a button, and leaves the key that is shown beside them.
export function label(id, text) {
  const words = byId(id).firstElementChild;
  if (words.textContent !== text) words.textContent = words.title = text;
}

export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

// NaN unless it is a number. The Mark box has the server's pattern for one.
export function readNumber(typed) {
  const isNumber = new RegExp(byId("typed").pattern).test(typed);
  return isNumber ? Number(typed.replace("−", "-").replace(",", ".")) : NaN;
}
