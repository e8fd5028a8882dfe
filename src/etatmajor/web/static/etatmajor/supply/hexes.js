// The map as the server laid it out. Hexes that touch are 1 apart, with x to the right and y downward.

export const RADIUS = 1 / Math.sqrt(3);
export const distance = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);
export const middle = (one, other) => ({ x: (one.x + other.x) / 2, y: (one.y + other.y) / 2 });
const square = (x, y) => Math.floor(x) * 65536 + Math.floor(y);

export class Hexes {
  #squares = new Map();

  constructor(map) {
    Object.assign(this, map);
    this.all = map.labels.map((label, i) => ({ label, x: map.centres[2 * i], y: map.centres[2 * i + 1] }));
    this.named = new Map(this.all.map((hex) => [hex.label, hex]));
    this.box = [Infinity, Infinity, -Infinity, -Infinity];
    for (const hex of this.all) {
      const [left, top, right, bottom] = this.box;
      this.box = [Math.min(left, hex.x), Math.min(top, hex.y), Math.max(right, hex.x), Math.max(bottom, hex.y)];
      const key = square(hex.x, hex.y);
      this.#squares.set(key, [...(this.#squares.get(key) ?? []), hex]);
    }
    const angles = [0, 1, 2, 3, 4, 5].map((i) => ((i + (map.pointy ? 0.5 : 0)) * Math.PI) / 3);
    this.corners = angles.map((angle) => [RADIUS * Math.cos(angle), RADIUS * Math.sin(angle)]);
  }

  // The nearest first.
  near(point) {
    const around = [-1, 0, 1].flatMap((x) => [-1, 0, 1].flatMap((y) => this.#squares.get(square(point.x + x, point.y + y)) ?? []));
    return around.sort((one, other) => distance(one, point) - distance(other, point));
  }

  at(point) {
    const [hex] = this.near(point);
    return hex && distance(hex, point) <= RADIUS + 0.01 ? hex : null;
  }

  of(labels) {
    return labels.map((label) => this.named.get(label));
  }
}
