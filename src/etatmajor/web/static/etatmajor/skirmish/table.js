// Dragging and drawing on the table. What links or breaks is for the server to say.

import { send } from "./live.js";

const SLIP = 4; // pixels that a click may move
const table = document.getElementById("table");
const tools = document.getElementById("tools");
const nameField = document.getElementById("obstacle-name");
const [line, ghost, caption] = document.getElementById("sketch").children;
let tool = null;
let drag = null;
let corners = [];

const rounded = (point) => point.map((value) => Math.round(value * 10) / 10);
const distance = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);
const drawing = () => ["wood", "building"].includes(tool?.dataset.tool);

function inMetres(event) {
  const { left, top, scale } = JSON.parse(table.dataset.projection);
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(table.getScreenCTM().inverse());
  return [(x - left) / scale, (top - y) / scale];
}

function inPicture([x, y]) {
  const { left, top, scale } = JSON.parse(table.dataset.projection);
  return [left + x * scale, top - y * scale];
}

function sketch(points = [], spot = null, text = "") {
  const [x, y] = spot ? inPicture(spot) : [0, 0];
  line.setAttribute("points", points.map(inPicture).join(" "));
  for (const [name, value] of Object.entries({ cx: x, cy: y, r: spot ? 10 : 0 })) ghost.setAttribute(name, value);
  for (const [name, value] of Object.entries({ x: x + 16, y: y - 14 })) caption.setAttribute(name, value);
  caption.textContent = text;
}

// A building is the rectangle that was dragged, and a wood the oval inside it.
function shape([x0, y0], [x1, y1]) {
  if (tool.dataset.tool === "building") return [[x0, y0], [x1, y0], [x1, y1], [x0, y1]];
  return Array.from({ length: 12 }, (_, step) => (step * Math.PI) / 6).map((angle) => [
    (x0 + x1 + (x1 - x0) * Math.cos(angle)) / 2,
    (y0 + y1 + (y1 - y0) * Math.sin(angle)) / 2,
  ]);
}

function act(action, points, fields = {}) {
  send({ do: action, points: JSON.stringify(points), ...fields }, [tool.textContent, fields.figure].filter(Boolean).join(" · "));
}

function draw(outline) {
  act("draw", outline.map(rounded), { kind: tool.dataset.tool, name: nameField.value });
  nameField.value = "";
  corners = [];
}

function addCorner(point) {
  const reach = 14 / JSON.parse(table.dataset.projection).scale;
  if (corners.length > 2 && distance(point, corners[0]) < reach) draw(corners);
  else corners.push(point);
}

function choose(button) {
  tool = button;
  corners = [];
  for (const other of tools.querySelectorAll("[data-tool]")) other.setAttribute("aria-pressed", other === button);
  document.getElementById("hint").textContent = button.dataset.hint;
  document.body.dataset.tool = button.dataset.tool;
  nameField.hidden = !drawing();
  sketch();
}

function step(event) {
  const [x, y] = inMetres(event);
  return rounded([x - drag.from[0], y - drag.from[1]]);
}

const shifted = (point, by) => point.map((value, axis) => Number((value + by[axis]).toFixed(6)));

table.addEventListener("pointerdown", (event) => {
  const { unit, figure, at, outline } = event.target.dataset;
  if (!tool || event.button) return;
  if (tool.dataset.tool === "erase") return outline && act("erase", JSON.parse(outline));
  if (!drawing() && !at) return;
  drag = { from: inMetres(event), pixel: [event.clientX, event.clientY], unit, figure, at: at && JSON.parse(at) };
  table.setPointerCapture(event.pointerId);
});

table.addEventListener("pointermove", (event) => {
  if (drag) drag.moved ||= distance(drag.pixel, [event.clientX, event.clientY]) > SLIP;
  if (corners.length) return sketch([...corners, inMetres(event)], corners[0]);
  if (!drag?.moved) return;
  if (drawing()) {
    const outline = shape(drag.from, inMetres(event));
    return sketch([...outline, outline[0]]);
  }
  const to = shifted(drag.at, step(event));
  sketch([drag.at, to], to, `${distance(drag.at, to).toLocaleString(document.documentElement.lang, { maximumFractionDigits: 1 })} m`);
});

table.addEventListener("pointerup", (event) => {
  if (!drag) return;
  const { unit, figure, at, from, moved } = drag;
  if (drawing()) moved && !corners.length ? draw(shape(from, inMetres(event))) : addCorner(inMetres(event));
  else if (moved && tool.dataset.tool === "move") act("move", [shifted(at, step(event))], { unit, figure });
  else if (moved) act("shift", [step(event)], { unit });
  drag = null;
  if (corners.length || !moved) sketch(corners, corners[0]); // a finished stroke stays until the server has drawn it
});

function cancel() {
  [drag, corners] = [null, []];
  sketch();
}

table.addEventListener("pointercancel", cancel);
addEventListener("keydown", (event) => event.key === "Escape" && cancel());
// A finger on a figure drags it; anywhere else it scrolls.
table.addEventListener("touchstart", (event) => drag && event.preventDefault(), { passive: false });
document.getElementById("live").addEventListener("shown", ({ detail: taps }) => !taps.length && !drag && !corners.length && sketch());
document.getElementById("zoom").addEventListener("input", ({ target }) => document.body.style.setProperty("--zoom", target.value));
for (const button of tools.querySelectorAll("[data-tool]")) button.addEventListener("click", () => choose(button));
if (tools.querySelector("[data-tool]")) choose(tools.querySelector("[data-tool]"));
