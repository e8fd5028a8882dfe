// Taps that the server has not answered yet. Each has a key of its own, so that two tabs cannot overwrite each other's.

import { newId } from "../editing.js";

const { queue, home } = document.getElementById("live").dataset;
const prefixes = [queue, home].filter(Boolean).map((name) => `skirmish ${name} `); // release 1.0 kept them by address
const unsaved = new Map(); // for a browser whose storage is full or forbidden

function stored() {
  try {
    const keys = Object.keys(localStorage).filter((key) => prefixes.some((prefix) => key.startsWith(prefix)));
    return keys.map((key) => JSON.parse(localStorage[key]));
  } catch {
    return [];
  }
}

export function waiting() {
  return [...stored(), ...unsaved.values()].sort((one, other) => one.rank - other.rank);
}

export const fieldsOf = (tap) => new URLSearchParams(tap.body);

// The page that it was made on, by the present link: the one that it was made by may have been replaced since.
export const addressOf = (tap) => tap.url.replace(/^\/[^/]+\/[^/]+\//, home);

function keep(tap) {
  remove(tap.id, prefixes.slice(1));
  try {
    localStorage.setItem(prefixes[0] + tap.id, JSON.stringify(tap));
  } catch {
    remove(tap.id);
    unsaved.set(tap.id, tap);
  }
}

// The `target` of an Undo or a Redo is the id of the tap that it is about, if that one still waits.
export function add(body, label, target) {
  const tap = { id: newId(), rank: (waiting().at(-1)?.rank ?? 0) + 1, url: location.pathname, body: String(body), label, target };
  keep(tap);
  return tap.id;
}

export function remove(id, among = prefixes) {
  unsaved.delete(id);
  try {
    for (const prefix of among) localStorage.removeItem(prefix + id);
  } catch {
    // Then nothing was stored.
  }
}

// The server has answered this tap, which `made` a version unless it changed nothing. The taps behind it were made with
// it in view, so that version is no one else's change to them. An Undo of it must never fall on an earlier change.
export function settle({ id }, made) {
  for (const tap of waiting()) {
    const fields = fieldsOf(tap);
    const shown = Number(fields.get("shown"));
    if (!made && tap.target === id) remove(tap.id);
    else if (made && shown && shown < made && (tap.target === id || shown === made - 1)) {
      fields.set("shown", made);
      keep({ ...tap, body: String(fields) });
    }
  }
  remove(id);
}

// What is `done` and `undone` once the waiting taps are counted. Both begin with the step that the server named, if any.
export function history(taps, done, undone) {
  for (const tap of taps) {
    const action = fieldsOf(tap).get("do");
    if (action === "undo") undone.push(...done.splice(-1));
    else if (action === "redo") done.push(...undone.splice(-1));
    else [done, undone] = [[...done, tap], []];
  }
  return { done, undone };
}
