// Draws what the server describes: see reports/supply/map/parts.py, which writes the same parts as SVG.

export const HEX = 72; // the parts' units to a hex
const FONT = '"Libertinus Serif", "Linux Libertine", "Times New Roman", "Liberation Serif", serif';
const SMALLEST = 4.5; // pixels, below which letters are left out
const REACH = 46; // how far a stamp or a face may reach from its origin

const kept = new WeakMap();
const keep = (key, make) => kept.get(key) ?? kept.set(key, make()).get(key);
const sprites = new WeakMap();

function boundsOf(flat) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (let i = 0; i < flat.length; i += 2) {
    (left = Math.min(left, flat[i])), (right = Math.max(right, flat[i]));
    (top = Math.min(top, flat[i + 1])), (bottom = Math.max(bottom, flat[i + 1]));
  }
  return [left, top, right, bottom];
}

function addChain(path, flat, { closed, straight }) {
  const last = flat.length - 2;
  const halfway = (i, j) => (straight ? [flat[i], flat[i + 1]] : [(flat[i] + flat[j]) / 2, (flat[i + 1] + flat[j + 1]) / 2]);
  path.moveTo(...halfway(0, closed ? last : 0));
  for (let i = 0; i <= last; i += 2) {
    if (straight) path.lineTo(flat[i], flat[i + 1]);
    else path.quadraticCurveTo(flat[i], flat[i + 1], ...halfway(i, i < last ? i + 2 : closed ? 0 : i));
  }
  if (closed) path.closePath();
}

export class Pen {
  // `zoom` is the pixels to a unit, and `sight` the box that is worth drawing.
  constructor(context, zoom, sight = [-Infinity, -Infinity, Infinity, Infinity]) {
    Object.assign(this, { context, zoom, sight });
    Object.assign(context, { lineJoin: "round", textAlign: "center", textBaseline: "alphabetic" });
  }

  shows(left, top, right = left, bottom = top) {
    return right > this.sight[0] && bottom > this.sight[1] && left < this.sight[2] && top < this.sight[3];
  }

  draw(parts) {
    for (const part of parts) {
      if (part.d) this.#paint(keep(part, () => new Path2D(part.d)), part);
      else if (part.chains) this.#lines(part);
      else if (part.stamp) this.stamp(part.stamp, part.at);
      else if (this.shows(part.x, part.y)) part.parts ? this.#group(part) : this.text(part);
    }
  }

  // Drawn once for each zoom, then copied to whole pixels, which is quick and stays sharp.
  stamp(parts, flat) {
    const { context } = this;
    const place = context.getTransform();
    const half = Math.ceil(REACH * place.a);
    context.resetTransform();
    for (let i = 0; i < flat.length; i += 2) {
      if (!this.shows(flat[i], flat[i + 1])) continue;
      if (sprites.get(parts)?.scale !== place.a) sprites.set(parts, { scale: place.a, image: sprite(parts, this.zoom, place.a, half) });
      context.drawImage(sprites.get(parts).image, Math.round(place.e + flat[i] * place.a) - half, Math.round(place.f + flat[i + 1] * place.a) - half);
    }
    context.setTransform(place);
  }

  // `width` holds it to the room that was found for it, whatever font the browser has.
  text({ text, x, y, size, fill, bold = true, halo, width }) {
    const { context } = this;
    if (size * this.zoom < SMALLEST) return;
    const font = `${bold ? "bold " : ""}${size}px ${FONT}`;
    if (this.font !== font) context.font = this.font = font;
    if (halo) Object.assign(context, { strokeStyle: halo, lineWidth: size * 0.22 }).strokeText(text, x, y, width);
    Object.assign(context, { fillStyle: fill }).fillText(text, x, y, width);
  }

  #group({ x, y, scale = 1, turn = 0, parts }) {
    const { context } = this;
    context.save();
    context.translate(x, y);
    context.scale(scale, scale);
    context.rotate((turn * Math.PI) / 180);
    new Pen(context, this.zoom * scale).draw(parts);
    context.restore();
  }

  #lines(part) {
    const path = new Path2D();
    const bounds = keep(part, () => part.chains.map(boundsOf));
    part.chains.forEach((flat, i) => this.shows(...bounds[i]) && addChain(path, flat, part));
    const bolder = part.closed ? 1 : Math.max(1, Math.sqrt(0.6 / this.zoom)); // or a road would vanish from afar
    for (const pen of part.pens) this.#paint(path, { ...pen, width: pen.width * bolder, dashes: pen.dashes?.map((dash) => dash * bolder) });
  }

  #paint(path, { fill, stroke, width, dashes, opacity = 1 }) {
    const { context } = this;
    context.globalAlpha = opacity;
    if (fill) Object.assign(context, { fillStyle: fill }).fill(path);
    if (stroke) {
      context.setLineDash(dashes ?? []);
      Object.assign(context, { strokeStyle: stroke, lineWidth: width, lineCap: dashes ? "butt" : "round" }).stroke(path);
      context.setLineDash([]);
    }
    context.globalAlpha = 1;
  }
}

// A square picture with the origin at its centre. `scale` and `half` are in the device's pixels.
export function sprite(parts, zoom, scale, half) {
  const image = Object.assign(document.createElement("canvas"), { width: 2 * half, height: 2 * half });
  const context = image.getContext("2d");
  context.setTransform(scale, 0, 0, scale, half, half);
  new Pen(context, zoom).draw(parts);
  return image;
}
