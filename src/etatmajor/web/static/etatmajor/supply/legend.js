// The legend of what the board shows now. It is drawn only while it is open.

import { sprite } from "./parts.js";

const HALF = 20; // as in board.css

export function showLegend(details, scene) {
  if (!details.open || !scene.map) return;
  const entries = [...scene.pieces.legend, ...(scene.map.scan ? [] : scene.map.legend)].map(([meaning, parts]) => {
    const entry = document.createElement("li");
    entry.append(sprite(parts, 1, devicePixelRatio, Math.round(HALF * devicePixelRatio)), meaning);
    return entry;
  });
  details.querySelector("ul").replaceChildren(...entries);
}
