// Drawing the map and the pieces on a canvas whose unit is one hex.

import { RADIUS, middle } from "./hexes.js";

const INK = "#2b2722";
const DETAILED = 14; // pixels to a hex, below which hexes are plain boxes
const LETTERED = 26;
const STATUS = {
  draw: { fill: "#8fd6bd", ink: INK, glyph: "●", urgency: 0 },
  throw: { fill: "#a3d3f2", ink: INK, glyph: "▲", urgency: 0 },
  eats: { fill: "#f6c453", ink: INK, glyph: "■", urgency: 1 },
  out: { fill: "#c24a00", ink: "#fff", glyph: "✕", urgency: 2 },
  enemy: { fill: "#55565e", ink: "#fff", glyph: "", urgency: 0 },
};
// Each look is a few strokes, one over another: colour, width and dashes.
const STROKES = {
  river: [["#4b8fb8", 0.11], ["#a9d0e4", 0.05]],
  stream: [["#4b8fb8", 0.05]],
  hexside: [["#6b4f2e", 0.09, [0.03, 0.06]]],
  road: [["#7a5a36", 0.08], ["#fbf3dc", 0.04]],
  trail: [["#7a5a36", 0.035, [0.1, 0.07]]],
  standard: [[INK, 0.07], ["#fff", 0.035, [0.13, 0.13]]],
  narrow: [[INK, 0.03], [INK, 0.11, [0.02, 0.11]]],
  controlled: [["#f0e442cc", 0.24]],
  path: [["#fff", 0.17], ["#0072b2", 0.1]],
  brush: [["#d5182a", 0.1]],
};

export function text(context, words, x, y, size, fill, { halo, most = 9, bold } = {}) {
  context.save();
  context.translate(x, y);
  context.scale(size / 20, size / 20); // browsers do not draw fonts of a fraction of a pixel well
  context.font = `${bold ? "600 " : ""}20px system-ui, sans-serif`;
  Object.assign(context, { fillStyle: fill, strokeStyle: "#fffdf6dd", lineWidth: 5 });
  // A long name loses its middle before it is squeezed past reading: its ends tell units apart.
  const fit = Math.floor((most / size) * 3.8);
  if (words.length > fit && fit > 4) words = `${words.slice(0, fit >> 1)}…${words.slice(1 - (fit >> 1))}`;
  if (halo) context.strokeText(words, 0, 0, (most * 20) / size);
  context.fillText(words, 0, 0, (most * 20) / size);
  context.restore();
}

export function lines(context, runs, look, offset = 0) {
  for (const [strokeStyle, lineWidth, dashes] of STROKES[look]) {
    context.save();
    Object.assign(context, { strokeStyle, lineWidth, lineCap: dashes ? "butt" : "round" }).setLineDash(dashes ?? []);
    for (const run of runs) {
      context.beginPath();
      for (const { x, y } of run) context.lineTo(x + offset, y + offset);
      context.stroke();
    }
    context.restore();
  }
}

export function hexside([one, other]) {
  const { x, y } = middle(one, other);
  return [-RADIUS / 2, RADIUS / 2].map((half) => ({ x: x + (other.y - one.y) * half, y: y - (other.x - one.x) * half }));
}

export function hexagon(context, map, { x, y }, size = 1) {
  context.beginPath();
  for (const [across, down] of map.corners) context.lineTo(x + across * size, y + down * size);
  context.closePath();
}

export function disc(context, { x, y }, radius, fill) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  Object.assign(context, { fillStyle: fill, strokeStyle: INK, lineWidth: 0.02 }).fill();
  context.stroke();
}

export function counter(context, unit, { x, y }, scale, picked) {
  const { fill, ink, glyph } = STATUS[unit.status];
  for (const [colour, edge] of [...(picked ? [[INK, 0.44], ["#fff200", 0.415]] : []), [INK, 0.345], [fill, 0.325]]) {
    context.fillStyle = colour;
    context.fillRect(x - edge, y - edge + 0.03, 2 * edge, 2 * edge - 0.06);
  }
  if (unit.marked) {
    context.beginPath();
    for (const [across, down] of [[0.345, 0.315], [0.115, 0.315], [0.345, 0.085]]) context.lineTo(x + across, y + down);
    context.closePath();
    Object.assign(context, { fillStyle: INK, strokeStyle: "#fff", lineWidth: 0.02 }).fill();
    context.stroke();
  }
  if (scale < LETTERED) return;
  text(context, unit.name, x, y - 0.13, 0.2, ink, { most: 0.6, bold: true });
  text(context, `${glyph} ${unit.caption}`.trim(), x, y + 0.14, 0.2, ink, { most: 0.6 });
}

// The last is on top: the picked unit, else the one in most trouble.
export function stacked(units, picked) {
  const rank = (unit) => (unit === picked ? 9 : STATUS[unit.status].urgency);
  return [...units].sort((one, other) => rank(one) - rank(other));
}

export class Painter {
  constructor(context, [left, top, width, height], scale, scene) {
    Object.assign(this, { context, scale, scene, map: scene.map });
    this.shows = ({ x, y }) => x > left - 1 && x < left + width + 1 && y > top - 1 && y < top + height + 1;
  }

  all() {
    const { scene, map, context } = this;
    if (scene.image) {
      const [left, top, width, height] = map.scan.box;
      context.save();
      context.transform(width, 0, 0, height, left, top); // a size may be negative, on a mirrored scan
      context.drawImage(scene.image, 0, 0, 1, 1);
      context.restore();
    }
    if (scene.brush?.tool === "fit") return;
    const painting = scene.tab === "paint";
    const hexes = map.all.filter(this.shows);
    if (!scene.image) this.#fill(hexes, (hex) => map.fills[map.painted[hex.label] ?? map.terrain]);
    else if (painting) this.#fill(hexes, (hex) => map.painted[hex.label] && `${map.fills[map.painted[hex.label]]}cc`);
    if (!painting) this.#overlays();
    if (this.scale >= DETAILED) this.#grid(hexes);
    if (painting || !scene.image) this.#ways();
    this.#suggestions();
    if (!painting) lines(context, scene.paths.map((path) => map.of(path)), "path");
    if (this.scale >= LETTERED) this.#places();
    if (!painting) (this.#pieces(), this.#routes());
  }

  #routes() {
    for (const { hexes, label } of this.scene.routes ?? []) {
      const run = this.map.of(hexes);
      lines(this.context, [run], "path");
      if (label) text(this.context, label, run[run.length >> 1].x, run[run.length >> 1].y, 0.28, INK, { halo: true, bold: true });
    }
  }

  #seen(labels) {
    return this.map.of(labels).filter(this.shows);
  }

  #fill(hexes, colourOf) {
    const [width, height] = this.map.pointy ? [1, 0.87] : [0.87, 1];
    const seam = 0.5 / this.scale;
    for (const hex of hexes) {
      const colour = colourOf(hex);
      if (!colour) continue;
      this.context.fillStyle = colour;
      if (this.scale < DETAILED) this.context.fillRect(hex.x - width / 2, hex.y - height / 2, width + seam, height + seam);
      else (hexagon(this.context, this.map, hex), this.context.fill());
    }
  }

  // Several terrains have much the same colour, so each dot is named too.
  #suggestions() {
    for (const [hex, kind] of (this.scene.suggested ?? []).filter(([hex]) => this.shows(hex))) {
      disc(this.context, hex, 0.27, this.map.fills[kind]);
      if (this.scale >= LETTERED) text(this.context, this.map.names[kind].slice(0, 4), hex.x, hex.y, 0.21, INK, { most: 0.48 });
    }
  }

  #grid(hexes) {
    Object.assign(this.context, { strokeStyle: this.scene.image && this.scene.tab === "paint" ? "#d5182a99" : "#7d715655", lineWidth: 0.8 / this.scale });
    for (const hex of hexes) (hexagon(this.context, this.map, hex), this.context.stroke());
    if (this.scale >= 48) for (const hex of hexes) text(this.context, hex.label, hex.x, hex.y - 0.38, 0.16, "#665e51");
  }

  #overlays() {
    const { overlays, pieces, advice } = this.scene;
    if (overlays.has("zones")) this.#fill(this.#seen(pieces.zones), () => "#cc79a766");
    // Inside the hex and with an edge, so as not to be taken for terrain.
    const mark = (hex, fillStyle, strokeStyle) => {
      hexagon(this.context, this.map, hex, 0.78);
      Object.assign(this.context, { fillStyle, strokeStyle, lineWidth: 0.03 }).fill();
      this.context.stroke();
    };
    for (const hex of this.#seen(Object.keys(advice.reach ?? {}))) mark(hex, `${STATUS[advice.reach[hex.label]].fill}bb`, "#27394b77");
    for (const hex of this.#seen(Object.keys(advice.threats ?? {}))) mark(hex, "#f8c0b0", "#a31218");
    if (!overlays.has("rail")) return;
    lines(this.context, pieces.rail.map((run) => this.map.of(run)), "controlled");
    for (const hex of this.#seen(pieces.railheads)) disc(this.context, hex, 0.17, "#f0e442");
  }

  #ways() {
    const { map, context } = this;
    for (const [kind, pairs] of Object.entries(map.hexsides)) {
      const seen = pairs.map((pair) => map.of(pair)).filter(([one]) => this.shows(one));
      lines(context, seen.map(hexside), ["river", "stream"].includes(map.looks[kind]) ? map.looks[kind] : "hexside");
    }
    for (const [kind, gauge, labels] of map.lines) {
      const run = map.of(labels);
      if (!run.some(this.shows)) continue;
      if (kind === "rail") lines(context, [run], gauge === "standard" ? gauge : "narrow");
      else lines(context, [run], map.looks[kind] === "trail" ? "trail" : "road", 0.11); // beside any railway
    }
  }

  #pieces() {
    const { map, context, scale, scene } = this;
    const { pieces, stacks, picked, advice } = scene;
    for (const hex of scale < LETTERED ? [] : this.#seen(Object.keys(advice.threats ?? {}))) {
      text(context, advice.threats[hex.label], hex.x, hex.y, 0.3, "#a31218", { halo: true, bold: true });
    }
    for (const hex of this.#seen([...stacks.keys()])) {
      stacked(stacks.get(hex.label), picked).slice(-3).forEach((unit, i, shown) => {
        const under = shown.length - 1 - i;
        counter(context, unit, { x: hex.x + 0.06 * under, y: hex.y + 0.06 * under }, under ? 0 : scale, unit === picked || (unit.side === scene.side && [...(scene.chosen ?? [])].includes(unit.name)));
      });
    }
    const badges = (labels, x, y, fill, sign) => this.#seen(labels).forEach((hex) => {
      disc(context, { x: hex.x + x, y: hex.y + y }, 0.16, fill);
      if (scale >= DETAILED) text(context, String(sign(hex.label)), hex.x + x, hex.y + y + 0.01, 0.21, "#fff", { most: 0.28, bold: true });
    });
    badges(pieces.sources, -0.38, -0.26, "#007a59", () => "★");
    badges(Object.keys(pieces.dumps), 0.38, -0.26, "#7a5a36", (label) => pieces.dumps[label]);
    for (const [, , hex, load] of pieces.transports) badges([hex], 0.38, 0.05, "#6a2c91", () => load);
    badges(pieces.extenders, -0.38, 0.26, "#0072b2", () => "⇄");
    badges(Object.keys(pieces.losses), 0.38, 0.26, "#a31218", (label) => `−${pieces.losses[label]}`);
  }

  #places() {
    for (const [name, label] of Object.entries(this.map.places)) {
      const hex = this.map.named.get(label);
      if (this.shows(hex)) text(this.context, name, hex.x, hex.y + 0.44, Math.max(0.2, 10 / this.scale), INK, { halo: true });
    }
  }
}
