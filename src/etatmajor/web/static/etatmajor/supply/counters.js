// The counters of the board. The server draws their faces; this stacks them and writes their names.

import { HEX } from "./parts.js";

const FACED = 12; // pixels to a hex, below which a counter is a plain square
const NAMED = 42; // and below which it shows only its symbol and its supply
const MOST_SHOWN = 3;

let known = new Map();

// A face that was already on the board stays the same object, so that its sprite is not drawn again after each move.
export function reuse(faces) {
  const keys = faces.map((face) => JSON.stringify(face));
  known = new Map(keys.map((key, i) => [key, known.get(key) ?? faces[i]]));
  return keys.map((key) => known.get(key));
}

// The last is on top: the picked unit, else one that a drag would change, else a chosen one, else the one in most trouble.
export function stacked(units, picked) {
  const rank = (unit) => (unit === picked ? 99 : 8 * Boolean(unit.gain) + 4 * unit.chosen + unit.face.urgency);
  return [...units].sort((one, other) => rank(one) - rank(other));
}

export function drawStack(pen, art, units, picked, hex) {
  const shown = stacked(units, picked).slice(-MOST_SHOWN);
  const [x, y] = [hex.x, hex.y].map((value) => value * HEX - 1.5 * (shown.length - 1));
  shown.forEach((unit, i) => {
    const under = shown.length - 1 - i;
    drawCounter(pen, art, unit, x + 3.5 * under, y + 3.5 * under, unit === picked || unit.chosen, !under);
  });
  if (units.length < 2 || pen.zoom * HEX < NAMED) return;
  pen.stamp(art.count, [x - 26, y - 24]);
  pen.text({ text: String(units.length), x: x - 26, y: y - 20.3, size: 11, fill: art.ink, width: 11 });
}

export function drawCounter(pen, art, { face, name }, x, y, lit, named = true) {
  if (lit) pen.stamp(art.chosen, [x, y]);
  const scale = pen.zoom * HEX;
  if (scale < FACED) return Object.assign(pen.context, { fillStyle: face.afar }).fillRect(x - 27, y - 27, 54, 54);
  pen.stamp(scale < NAMED ? face.small : face.parts, [x, y]);
  if (!named || scale < NAMED) return;
  // A long name loses its middle before it is squeezed past reading: its ends tell units apart.
  const text = name.length > 13 ? `${name.slice(0, 6)}…${name.slice(-5)}` : name;
  pen.text({ ...art.name, text, x, y: y + art.name.y, size: art.name.size * (text.length > 8 ? 0.88 : 1), fill: face.ink });
}
