// The supply board. The server judges every change and writes the panel; this sends the changes and draws the answer.

import { exchange, newId, onSend } from "../editing.js";
import * as requests from "../requests.js";
import { stroke } from "./brushes.js";
import { Painter, counter, hexagon, stacked } from "./draw.js";
import { Hexes } from "./hexes.js";
import { MapTab } from "./map_tab.js";
import { View } from "./view.js";

const [root, panel, errors, sides, names] = ["board", "panel", "errors", "side", "names"].map((id) => document.getElementById(id));
const { url, writes } = root.dataset;
const before = JSON.parse(sessionStorage.getItem(url) ?? "{}"); // as it was left, on coming back from a form
const asked = { tab: "play", side: "", owner: "", unit: "", hex: "", phase: "", ...before.asked };
if (location.hash === "#tab=paint") asked.tab = "paint";
history.replaceState(null, "", url);

export const scene = { overlays: new Set(before.overlays ?? ["rail"]), advice: {}, units: [] };
export const view = new View(root.querySelector("canvas"), {
  draw: (context, box, scale) => scene.map && new Painter(context, box, scale, scene).all(),
  drawOver,
  grab,
  tap: (point) => (scene.brush ? mapTab.addClick(point) : scene.tab !== "paint" && pick(null, scene.map?.at(point))),
});
const complain = (causes) => requests.complain(errors, causes);
const mapTab = new MapTab(scene, panel, { view, act, complain });
const inTurn = requests.queue(root);

const query = (more) => new URLSearchParams({ ...asked, map: scene.map?.key ?? "", ...more });

let awaited; // the last change, until its reply
const unsent = []; // the changes that got no reply, each with the id that makes it act once if it did arrive

// Gives whether it was accepted.
function update(fields, id) {
  return inTurn(async () => {
    const address = fields ? `${url}state/` : `${url}state/?${query()}`;
    const state = await exchange(address, fields && query(fields), { id, failed: root.dataset.failed });
    if (state.trouble && fields && !isStep(fields)) unsent.push([fields, id]);
    if (state.trouble) complain(state.errors);
    else show(state);
    showUnsent();
    return !state.errors.length;
  });
}

function load(changes) {
  Object.assign(asked, changes);
  return update();
}

const isStep = (fields) => ["undo", "redo"].includes(fields.do);

// A fix or a phase is only right for the board that was shown. A second tap before the reply is the same change.
export function act(more) {
  const { version } = root.dataset;
  const fields = { shown: version, ...asked, ...more, ...(["fix", "phase"].includes(more.do) && { version }) };
  if (isStep(fields)) return update(fields);
  const key = JSON.stringify(fields);
  if (awaited?.key !== key) {
    const sent = (awaited = { key });
    sent.reply = update(fields, newId()).finally(() => awaited === sent && (awaited = null));
  }
  return awaited.reply;
}

function show(state) {
  const first = !scene.map;
  const dice = scene.side === state.side ? [...panel.querySelectorAll("#dice input")] : [];
  if (state.map) setMap(state.map);
  setPieces(state.pieces);
  Object.assign(scene, { side: state.side, sideNames: state.side_names, tab: state.tab, paths: state.paths, advice: {} });
  root.dataset.version = state.version;
  asked.phase = state.phase;
  if (!state.sides.includes(asked.side)) asked.side = state.side;
  sides.replaceChildren(...state.sides.map((side) => new Option(state.side_names[side], side, false, side === state.side)));
  panel.innerHTML = state.panel; // the server has escaped every name in it
  for (const box of panel.querySelectorAll("#dice input")) {
    box.value = dice.find((typed) => typed.name === box.name)?.value ?? ""; // each die stays with its stack
    if (box.value) box.closest("details").open = true;
  }
  for (const button of root.querySelectorAll("[data-step]")) button.disabled = !state[button.dataset.step];
  for (const label of root.querySelectorAll("[data-names]")) label.textContent = state[`${label.dataset.names}_text`];
  for (const button of root.querySelectorAll("[data-tab]")) button.setAttribute("aria-pressed", button.dataset.tab === state.tab);
  if (first) frame();
  complain(state.errors);
  mapTab.update();
  showOverlays();
}

function showUnsent() {
  document.getElementById("unsent").hidden = !unsent.length;
}

// In order. It stops at the first that fails, so that its cause stays on the screen.
async function sendAgain() {
  const waiting = unsent.splice(0);
  while (waiting.length && (await update(...waiting.shift())));
  unsent.push(...waiting);
  showUnsent();
}

function setMap(map) {
  const changed = scene.map?.scan?.url !== map.scan?.url;
  scene.map = new Hexes(map);
  if (!changed) return;
  scene.image = null;
  if (!map.scan) return;
  const image = Object.assign(new Image(), { src: map.scan.url, onerror: () => complain([root.dataset.badScan]) });
  image.onload = () => {
    if (scene.map.scan?.url === map.scan.url) scene.image = image;
    view.redraw();
  };
}

function setPieces(pieces) {
  scene.pieces = pieces;
  const marked = new Map(Object.entries(pieces.marked).map(([side, listed]) => [side, new Set(listed)]));
  scene.units = pieces.units.map(([side, name, hex, status, caption]) => ({ side, name, hex, status, caption, marked: marked.get(side).has(name) }));
  scene.picked = scene.units.find((unit) => unit.side === asked.owner && unit.name === asked.unit);
  scene.stacks = new Map();
  for (const unit of scene.units) scene.stacks.set(unit.hex, [...(scene.stacks.get(unit.hex) ?? []), unit]);
}

// The first view is of the pieces, close enough to read them.
function frame() {
  if (before.view) return Object.assign(view, before.view);
  const hexes = scene.map.of([...scene.stacks.keys()]);
  if (hexes.length < 10) return view.fit(scene.map.box);
  const [xs, ys] = ["x", "y"].map((axis) => hexes.map((hex) => hex[axis]).sort((one, other) => one - other));
  view.fit([xs[0], ys[0], xs.at(-1), ys.at(-1)]);
  if (view.scale < 48) Object.assign(view, { scale: 48, x: xs[xs.length >> 1], y: ys[ys.length >> 1] });
}

function showOverlays() {
  for (const button of panel.querySelectorAll("[data-overlay]")) button.setAttribute("aria-pressed", scene.overlays.has(button.dataset.overlay));
  for (const box of panel.querySelectorAll("[data-advice]")) {
    box.hidden = box.dataset.advice !== "fixes" && !scene.overlays.has(box.dataset.advice);
    if (box.hidden) (delete scene.advice[box.dataset.advice], box.replaceChildren());
    else if (!box.hasChildNodes()) advise(box);
  }
  view.redraw();
}

async function advise(box) {
  box.textContent = root.dataset.working;
  await new Promise((resolve) => setTimeout(resolve, 250)); // a quick next move need not wait behind it
  if (!box.isConnected || box.hidden) return;
  const reply = await requests.request(`${url}advice/${box.dataset.advice}/?${query()}`);
  if (!box.isConnected || box.hidden) return;
  if (!reply?.ok) return (box.textContent = requests.causesOf(requests.pageOf(reply), root.dataset.failed).join(" "));
  const answer = JSON.parse(reply.text);
  box.innerHTML = answer.html;
  scene.advice[box.dataset.advice] = answer.hexes;
  view.redraw();
}

function outline(context, hex) {
  hexagon(context, scene.map, hex);
  Object.assign(context, { strokeStyle: "#d5182a", lineWidth: 0.06 }).stroke();
}

function drawOver(context, scale) {
  const hex = scene.tab === "play" && !scene.picked && scene.map.named.get(asked.hex);
  if (hex) outline(context, hex);
  mapTab.drawClicks(context, scale);
}

function pick(unit, hex) {
  return load({ tab: "play", owner: unit?.side ?? "", unit: unit?.name ?? "", hex: hex?.label ?? "" });
}

function goTo(unit) {
  if (!unit) return;
  view.scale = Math.max(view.scale, 48);
  view.bringIntoSight(scene.map.named.get(unit.hex), scene.map.box);
  pick(unit).then(() => panel.querySelector("#picked")?.scrollIntoView({ block: "nearest" }));
}

function grab(start) {
  if (!scene.map || scene.brush?.tool === "fit") return null;
  if (scene.brush) return stroke(scene.map, scene.brush, start, act);
  const stack = scene.tab !== "paint" && scene.stacks.get(scene.map.at(start)?.label);
  if (!stack) return null;
  const unit = stacked(stack, scene.picked).at(-1);
  let point;
  return {
    move: (to) => (point = writes && to),
    draw(context) {
      if (point && scene.map.at(point)) outline(context, scene.map.at(point));
      if (point) counter(context, unit, point, view.scale, true);
    },
    end() {
      const to = point && scene.map.at(point)?.label;
      if (!to || to === unit.hex) return pick(unit === scene.picked && !point ? stack[(stack.indexOf(unit) + 1) % stack.length] : unit);
      Object.assign(asked, { owner: unit.side, unit: unit.name });
      act({ do: "move", to });
    },
  };
}

root.addEventListener("click", ({ target }) => {
  const data = target.closest("button")?.dataset ?? {};
  if (data.tab) load({ tab: data.tab });
  if ("phase" in data) load({ phase: data.phase });
  if (data.unsent === "send") sendAgain();
  if (data.unsent === "drop") (unsent.splice(0), load());
  if (data.zoom) view.zoom(Number(data.zoom));
  if (data.step) act({ do: data.step });
  if (data.unit) goTo(scene.units.find((unit) => unit.side === data.owner && unit.name === data.unit));
  if (data.overlay) (scene.overlays.delete(data.overlay) || scene.overlays.add(data.overlay), showOverlays());
});
root.addEventListener("change", ({ target }) => {
  if (target === sides) load({ side: sides.value, phase: "" });
  const named = target.id === "find" ? scene.units.filter((unit) => unit.name.toLowerCase() === target.value.trim().toLowerCase()) : [];
  goTo(named.find((unit) => unit.side === asked.side) ?? named[0]);
});
panel.addEventListener("focusin", ({ target }) => {
  if (target.id === "find") names.replaceChildren(...scene.units.slice(0, 5000).map((unit) => new Option(scene.sideNames[unit.side], unit.name)));
});
onSend(panel, (form, fields, done) => form.dataset.do && act({ do: form.dataset.do, ...Object.fromEntries(fields) }).then(done));
addEventListener("keydown", (event) => {
  if (!writes || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z" || event.target.matches("input")) return;
  act({ do: event.shiftKey ? "redo" : "undo" });
});
addEventListener("pagehide", () => {
  const { x, y, scale } = view;
  if (scene.map) sessionStorage.setItem(url, JSON.stringify({ asked, overlays: [...scene.overlays], view: { x, y, scale } }));
});

await load();
document.body.dataset.ready = "yes";
