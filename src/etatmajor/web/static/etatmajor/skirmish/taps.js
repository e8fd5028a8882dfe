// Taps that the server has not answered yet. Each has a key of its own, so that two tabs cannot overwrite each other's.

import { newId } from "../editing.js";

const prefix = `skirmish ${document.getElementById("live").dataset.home} `;
const unsaved = new Map(); // for a browser whose storage is full or forbidden

function stored() {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(prefix)).map((key) => JSON.parse(localStorage[key]));
  } catch {
    return [];
  }
}

export function waiting() {
  return [...stored(), ...unsaved.values()].sort((one, other) => one.rank - other.rank);
}

export function add(body, label) {
  const id = newId();
  const tap = { id, rank: (waiting().at(-1)?.rank ?? 0) + 1, url: location.pathname, body: String(body), label };
  try {
    localStorage.setItem(prefix + id, JSON.stringify(tap));
  } catch {
    unsaved.set(id, tap);
  }
  return id;
}

export function remove(id) {
  if (!unsaved.delete(id)) localStorage.removeItem(prefix + id);
}
