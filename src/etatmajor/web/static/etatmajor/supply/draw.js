// Drawing the board, layer by layer, on a canvas whose unit is one hex.

import { drawCounter, drawStack } from "./counters.js";
import { RADIUS, middle } from "./hexes.js";
import { HEX, Pen } from "./parts.js";

const INK = "#2b2722";
const RED = "#b3121b";
const DETAILED = 20; // pixels to a hex, below which hexes are plain boxes
const NUMBERED = 54;

// Run `draw` with a pen, in the units of the server's parts.
export function withPen(context, scale, sight, draw) {
  context.save();
  context.scale(1 / HEX, 1 / HEX);
  draw(new Pen(context, scale / HEX, sight));
  context.restore();
}

export function text(context, words, x, y, size, fill, most = 9) {
  const part = { text: words, x: x * HEX, y: (y + size / 3) * HEX, size: size * HEX, fill, width: most * HEX };
  withPen(context, Infinity, undefined, (pen) => pen.text(part));
}

export function brushLines(context, runs) {
  context.beginPath();
  for (const run of runs) run.forEach(({ x, y }, i) => (i ? context.lineTo(x, y) : context.moveTo(x, y)));
  Object.assign(context, { strokeStyle: RED, lineWidth: 0.1 }).stroke();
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

export function outline(context, map, hex) {
  hexagon(context, map, hex);
  Object.assign(context, { strokeStyle: "#d5182a", lineWidth: 0.06 }).stroke();
}

export function disc(context, { x, y }, radius, fill) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  Object.assign(context, { fillStyle: fill, strokeStyle: INK, lineWidth: 0.02 }).fill();
  context.stroke();
}

// A counter that is being dragged.
export function counter(context, map, unit, { x, y }, scale) {
  withPen(context, scale, undefined, (pen) => drawCounter(pen, map.art, unit, x * HEX, y * HEX, true));
}

export class Painter {
  constructor(context, [left, top, width, height], scale, scene) {
    Object.assign(this, { context, scale, scene, map: scene.map, painting: scene.tab === "paint" });
    this.sight = [left - 1, top - 1, left + width + 1, top + height + 1].map((edge) => edge * HEX);
    this.shows = ({ x, y }) => x > left - 1 && x < left + width + 1 && y > top - 1 && y < top + height + 1;
  }

  all() {
    const { scene, map, context, painting } = this;
    if (scene.image) {
      const [left, top, width, height] = map.scan.box;
      context.save();
      context.transform(width, 0, 0, height, left, top); // a size may be negative, on a mirrored scan
      context.drawImage(scene.image, 0, 0, 1, 1);
      context.restore();
    }
    if (scene.brush?.tool === "fit") return;
    const hexes = map.all.filter(this.shows);
    const detailed = this.scale >= DETAILED;
    if (scene.image && painting) this.#fill(hexes, (hex) => map.painted[hex.label] && `${map.fills[map.painted[hex.label]]}cc`);
    else if (!scene.image && !(detailed && map.land)) this.#fill(hexes, (hex) => map.fills[map.painted[hex.label] ?? map.terrain]);
    withPen(context, this.scale, this.sight, (pen) => {
      if (detailed && map.land) pen.draw(map.land);
      if (detailed) this.#grid(pen, hexes);
      this.#ground(pen);
      if (this.scale >= NUMBERED) this.#numbers(pen, hexes);
    });
    for (const hex of scene.outlined) outline(context, map, hex); // under the counters and the names
    withPen(context, this.scale, this.sight, (pen) => {
      if (!painting) this.#pieces(pen);
      const { names, labels } = scene.pieces.lettering.find(({ from }) => this.scale >= from);
      pen.draw(painting ? names : [...labels, ...names]);
    });
    this.#suggestions();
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
      if (this.scale >= 26) text(this.context, this.map.names[kind].slice(0, 4), hex.x, hex.y, 0.24, INK, 0.48);
    }
  }

  // While a scan is painted, the grid is red, to show whether they agree. A hex draws three sides, and its neighbours the rest.
  #grid(pen, hexes) {
    const { context, map, scene } = this;
    context.beginPath();
    for (const { x, y } of hexes) {
      for (let i = 0; i < 4; i++) context[i ? "lineTo" : "moveTo"]((x + map.corners[i][0]) * HEX, (y + map.corners[i][1]) * HEX);
    }
    Object.assign(context, { strokeStyle: scene.image && this.painting ? `${RED}99` : `${map.art.grid}44`, lineWidth: 0.7 / pen.zoom }).stroke();
  }

  #numbers(pen, hexes) {
    const { context, map } = this;
    const { y: above, size, opacity } = map.art.numbers;
    const look = { size: Math.min(size, 11 / pen.zoom), fill: map.art.grid, bold: false, halo: this.scene.image && "#fff" };
    context.globalAlpha = opacity;
    for (const { label, x, y } of hexes) pen.text({ ...look, text: label, x: x * HEX, y: y * HEX + above });
    context.globalAlpha = 1;
  }

  #ground(pen) {
    const { map, painting } = this;
    const { image, overlays, pieces, advice } = this.scene;
    const [drawn, shown] = [painting || !image, (name) => !painting && overlays.has(name)];
    if (drawn) pen.draw(map.hexsides);
    if (shown("rail")) pen.draw(pieces.rail);
    if (drawn) pen.draw(map.lines);
    if (shown("zones")) pen.draw(pieces.zones ?? []);
    if (!painting) pen.draw(pieces.arrows);
    if (drawn) pen.draw(map.towns);
    for (const { label, x, y } of painting ? [] : this.#seen(Object.keys(advice.reach ?? {}))) {
      pen.stamp(map.art.reach[advice.reach[label]], [x * HEX, y * HEX]);
    }
  }

  #pieces(pen) {
    const { art } = this.map;
    const { pieces, stacks, picked, advice } = this.scene;
    for (const hex of this.#seen([...stacks.keys()])) drawStack(pen, art, stacks.get(hex.label), picked, hex);
    pen.draw([...pieces.markers, ...pieces.heads]);
    for (const hex of this.#seen(Object.keys(advice.threats ?? {}))) {
      const [x, y] = stacks.has(hex.label) ? [hex.x * HEX + 28, hex.y * HEX + 16] : [hex.x * HEX, hex.y * HEX];
      pen.stamp(art.threat, [x, y]);
      pen.text({ text: advice.threats[hex.label], x, y: y + 5.5, size: 17, fill: RED, width: 25 });
    }
  }
}
