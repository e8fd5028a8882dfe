// A piece that is being dragged, and what would change if it were dropped where it is. The server works that out.
// It is drawn over the picture of the board, which stays as it is, so each frame costs a phone only a few counters.

import { listItem, request } from "../requests.js";
import { drawStack } from "./counters.js";
import { counter, outline, withPen } from "./draw.js";

const PAUSE = 150; // milliseconds between requests, at least
const PATIENCE = 25_000;
const [WORSE, BETTER, PAPER] = ["#e5252f", "#12a866", "#f6f0df"];

export class MovePreview {
  #lines = document.getElementById("preview");
  #piece; // its `unit` if it is one, the hex that it is `from`, and the `query` that names it, if it can be previewed
  #hex;
  #point;
  #dropped = false;
  #answers = new Map(); // by hex, for this piece on the board that is shown
  #faces = new Map(); // the same face stays the same object, so that its sprite is kept
  #showing;
  #asking = false;
  #said;

  constructor(root, scene, view, reload) {
    Object.assign(this, { root, scene, view, reload });
  }

  follow(piece, hex, point) {
    if (piece !== this.#piece) this.clear();
    [this.#piece, this.#hex, this.#point] = [piece, hex, point];
    this.#update();
  }

  // It stays in sight until the server has answered the move itself, so that the colours do not flash back.
  drop() {
    [this.#dropped, this.#point] = [true, this.#hex];
  }

  settle() {
    if (this.#dropped) this.clear();
  }

  clear() {
    [this.#piece, this.#hex, this.#dropped, this.#answers] = [null, null, false, new Map()];
    this.#faces.clear();
    this.#update();
  }

  // The board has been shown anew, so no earlier answer holds.
  refresh(showing) {
    [this.#showing, this.#answers] = [showing, new Map()];
    this.settle();
    this.#update();
  }

  get #answer() {
    return this.#answers.get(this.#hex?.label);
  }

  #update() {
    if (this.#said !== this.#answer) {
      this.#said = this.#answer;
      this.#lines.replaceChildren(...(this.#said?.lines ?? []).map(([className, text]) => Object.assign(listItem(text), { className })));
    }
    this.view.refresh();
    this.#ask();
  }

  // One request at a time. When it ends, the next is for the hex that the piece has reached by then.
  async #ask() {
    const [piece, to, answers] = [this.#piece, this.#hex?.label, this.#answers];
    if (this.#asking || this.#dropped || !piece?.query || !to || to === piece.from || answers.has(to)) return;
    this.#asking = true;
    const { side, phase } = this.#showing;
    const pause = new Promise((resolve) => setTimeout(resolve, PAUSE));
    const reply = await request(`${this.root.dataset.url}move-preview/?${new URLSearchParams({ side, phase, ...piece.query, to })}`, null, PATIENCE);
    const answer = reply?.ok && reply.headers.get("Content-Type") === "application/json" ? JSON.parse(reply.text) : null; // a hotel’s wifi may answer instead
    const current = answer && String(answer.version) === this.root.dataset.version;
    answers.set(to, current ? this.#read(answer) : null);
    if (answer && !current && answers === this.#answers) this.reload(); // someone else has changed the board
    this.#update();
    await pause;
    this.#asking = false;
    this.#ask();
  }

  #read({ units, faces, lines }) {
    const kept = faces.map((face) => {
      const key = JSON.stringify(face);
      return this.#faces.get(key) ?? this.#faces.set(key, face).get(key);
    });
    const changes = new Map(units.map(([name, face, gain]) => [name, { face: kept[face], gain }]));
    const changed = (unit) => unit.side === this.scene.side && changes.get(unit.name);
    return { lines, changed, hexes: new Set(this.scene.units.filter(changed).map((unit) => unit.hex)) };
  }

  draw(context, scale) {
    if (!this.#piece) return;
    const { map, stacks } = this.scene;
    const [{ unit, from }, answer] = [this.#piece, this.#answer];
    const after = (each) => ({ ...each, ...answer?.changed(each) });
    const [across, down] = ["clientWidth", "clientHeight"].map((size) => this.view.canvas[size] / 2 / scale + 1);
    const hexes = map.of([...new Set([...(answer?.hexes ?? []), ...(unit ? [from] : [])])]);
    const redrawn = hexes
      .filter((hex) => hex && Math.abs(hex.x - this.view.x) < across && Math.abs(hex.y - this.view.y) < down)
      .map((hex) => [hex, (stacks.get(hex.label) ?? []).filter((each) => each.side !== unit?.side || each.name !== unit.name).map(after)]);
    for (const [hex, stack] of redrawn) glow(context, hex, stack, scale);
    withPen(context, scale, undefined, (pen) => redrawn.forEach(([hex, stack]) => drawStack(pen, map.art, stack, null, hex)));
    if (this.#hex) outline(context, map, this.#hex);
    if (!unit || !this.#point) return;
    const held = after(unit);
    if (held.gain) glow(context, this.#point, [held], scale);
    counter(context, map, held, this.#point, scale);
  }
}

// It also covers the counters of the picture. From afar it is larger than a hex, so that it is still seen.
function glow(context, at, stack, scale) {
  const colour = stack.some((unit) => unit.gain < 0) ? WORSE : stack.some((unit) => unit.gain > 0) ? BETTER : null;
  const half = colour ? Math.max(0.48, 6 / scale) : 0.46;
  context.beginPath();
  context.roundRect(at.x - half, at.y - half, 2 * half, 2 * half, half / 3);
  Object.assign(context, { fillStyle: colour ?? `${PAPER}d9` }).fill();
  if (colour) Object.assign(context, { strokeStyle: "#fff", lineWidth: 2 / scale }).stroke();
}
