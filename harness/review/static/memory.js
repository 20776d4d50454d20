// What the browser keeps through a reload. Students are named in it only by their keys.

class Memory {
  constructor(storage) {
    this.storage = storage;
  }

  get(name) {
    return JSON.parse(this.storage.getItem(name));
  }

  // Null forgets it.
  set(name, value) {
    if (value === null) this.storage.removeItem(name);
    else this.storage.setItem(name, JSON.stringify(value));
  }
}

// Shared by all tabs: unsaved comments, who is taken out of a group, hidden names and pane sizes.
export const shared = new Memory(localStorage);
// This tab's own: the tutor's place, and the steps that they can undo.
export const thisTab = new Memory(sessionStorage);

// A restarted review has a new address, and a browser keeps each address's memory apart.
export function addressWithMemory(address) {
  const memory = { shared: { ...localStorage }, place: thisTab.get("place") };
  return `${address}#${encodeURIComponent(JSON.stringify(memory))}`;
}

export function takeMemoryFromAddress() {
  if (!location.hash.startsWith("#%7B")) return;
  const memory = JSON.parse(decodeURIComponent(location.hash.slice(1)));
  for (const [name, text] of Object.entries(memory.shared)) localStorage.setItem(name, text);
  thisTab.set("place", memory.place);
  history.replaceState(null, "", location.pathname + location.search);
}
