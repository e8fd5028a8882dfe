// A canvas that pans and zooms. While it moves, it slides a picture drawn earlier, and draws again once it rests.

import { crosshair } from "../crosshair.js";

const MARGIN = 200; // pixels drawn beyond each edge
const REST = 90; // milliseconds

export class View {
  x = 0; // the point at the centre
  y = 0;
  scale = 40; // pixels to a hex
  #picture = document.createElement("canvas");
  #pointers = new Map();
  #drawn;
  #timer;
  #frame;
  #gesture;
  #moved;

  // `draw` makes the picture and `drawOver` what follows the pointer. `grab` may give a gesture that takes the drag.
  constructor(canvas, handlers) {
    Object.assign(this, { canvas }, handlers);
    new ResizeObserver(() => this.redraw()).observe(canvas);
    canvas.addEventListener("pointerdown", (event) => this.#down(event));
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerup", (event) => this.#up(event));
    canvas.addEventListener("pointercancel", (event) => this.#up(event));
    addEventListener("keydown", ({ key }) => key === "Escape" && this.#gesture && (this.#pointers.clear(), this.#letGo()));
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), this.pointAt(event));
    }, { passive: false });
    crosshair(canvas, (x, y) => {
      Object.assign(this, { x: this.x + x / this.scale, y: this.y + y / this.scale });
      this.#slide();
    });
  }

  pointAt({ clientX, clientY }) {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    return { x: this.x + (clientX - left - width / 2) / this.scale, y: this.y + (clientY - top - height / 2) / this.scale };
  }

  onScreen({ x, y }) {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    return { x: left + width / 2 + (x - this.x) * this.scale, y: top + height / 2 + (y - this.y) * this.scale };
  }

  fit([left, top, right, bottom]) {
    const scale = Math.min(this.canvas.clientWidth / (right - left + 2), this.canvas.clientHeight / (bottom - top + 2), 90);
    Object.assign(this, { x: (left + right) / 2, y: (top + bottom) / 2, scale });
  }

  // Centre on a point, but show no more than a hex or so of what lies beyond the edges of the map.
  bringIntoSight({ x, y }, [left, top, right, bottom]) {
    const within = (value, low, high, pixels) => {
      const half = Math.min(pixels / this.scale / 2 - 1.5, (high - low) / 2);
      return Math.max(low + half, Math.min(high - half, value));
    };
    Object.assign(this, { x: within(x, left, right, this.canvas.clientWidth), y: within(y, top, bottom, this.canvas.clientHeight) });
  }

  zoom(factor, about = this) {
    const scale = Math.max(1, Math.min(200, this.scale * factor));
    const kept = this.scale / scale;
    Object.assign(this, { x: about.x + (this.x - about.x) * kept, y: about.y + (this.y - about.y) * kept, scale });
    this.#slide();
  }

  redraw() {
    clearTimeout(this.#timer);
    const [width, height] = [this.canvas.clientWidth + 2 * MARGIN, this.canvas.clientHeight + 2 * MARGIN].map((n) => n / this.scale);
    this.#drawn = [this.x - width / 2, this.y - height / 2, width, height];
    this.draw(this.#context(this.#picture, MARGIN), this.#drawn, this.scale);
    this.#show();
  }

  refresh() {
    this.#frame ??= requestAnimationFrame(() => {
      this.#frame = null;
      this.#show();
    });
  }

  #show() {
    if (!this.#drawn || !this.canvas.clientHeight) return;
    const context = this.#context(this.canvas, 0);
    context.drawImage(this.#picture, ...this.#drawn);
    this.drawOver(context, this.scale);
    this.#gesture?.draw?.(context);
  }

  #context(canvas, margin) {
    const ratio = Math.min(devicePixelRatio, 2);
    const [width, height] = [this.canvas.clientWidth, this.canvas.clientHeight].map((n) => Math.round((n + 2 * margin) * ratio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const context = canvas.getContext("2d");
    const scale = this.scale * ratio;
    context.resetTransform();
    context.clearRect(0, 0, width, height);
    context.setTransform(scale, 0, 0, scale, width / 2 - this.x * scale, height / 2 - this.y * scale);
    return Object.assign(context, { lineCap: "round", lineJoin: "round", textAlign: "center", textBaseline: "middle" });
  }

  #slide() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.redraw(), REST);
    this.refresh();
  }

  #down(event) {
    if (event.isTrusted) this.canvas.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, event);
    const alone = this.#pointers.size === 1 && event.button === 0;
    this.#moved = !alone;
    this.#letGo();
    if (alone) this.#gesture = this.grab(this.pointAt(event));
  }

  // Drop the gesture without carrying it out.
  #letGo() {
    this.#gesture?.cancel?.();
    this.#gesture = null;
    this.refresh();
  }

  #move(event) {
    const last = this.#pointers.get(event.pointerId);
    const apart = (one, other) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
    if (!last || (!this.#moved && apart(last, event) < 5)) return;
    this.#moved = true;
    this.#pointers.set(event.pointerId, event);
    if (this.#gesture) {
      this.#gesture.move(this.pointAt(event));
      return this.refresh();
    }
    const other = [...this.#pointers.values()].find((each) => each !== event);
    this.x -= (event.clientX - last.clientX) / this.scale / this.#pointers.size;
    this.y -= (event.clientY - last.clientY) / this.scale / this.#pointers.size;
    this.zoom(other ? apart(event, other) / (apart(last, other) || 1) : 1, this.pointAt(event));
  }

  #up(event) {
    if (!this.#pointers.delete(event.pointerId)) return;
    if (event.type !== "pointerup") return this.#letGo();
    const gesture = this.#gesture;
    this.#gesture = null;
    if (gesture) gesture.end(this.#moved);
    else if (!this.#moved) this.tap(this.pointAt(event));
    this.refresh();
  }
}
