// The supply board. The server judges every change and writes the panel; this sends the changes and draws the answer.

import { onSend } from "../editing.js";
import * as requests from "../requests.js";
import { sender } from "../sender.js";
import { labelOf } from "../waiting.js";
import { stroke } from "./brushes.js";
import { reuse, stacked } from "./counters.js";
import { Painter, outline } from "./draw.js";
import { Hexes } from "./hexes.js";
import { showLegend } from "./legend.js";
import { MapTab } from "./map_tab.js";
import { MovePreview } from "./move_preview.js";
import { TypedTexts } from "./typed.js";
import { View } from "./view.js";

const READABLE = 60; // pixels to a hex
const [root, panel, errors, sides, names, legend] = ["board", "panel", "errors", "side", "names", "legend"].map((id) => document.getElementById(id));
const { url, writes } = root.dataset;
const before = JSON.parse(sessionStorage.getItem(url) ?? "{}"); // as it was left, on coming back from a form
const asked = { tab: "play", side: "", owner: "", unit: "", hex: "", phase: "", view: "", ...before.asked };
const kept = before.kept ?? {}; // what each view of the Logistics tab has been asked, by side
const keptFor = ({ tab, side, view }) => (tab === "logistics" ? kept[`${side} ${view}`] : {});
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
const typed = new TypedTexts(panel);
const preview = new MovePreview(root, scene, view, load);
const request = sender(root, load, () => preview.settle());
let showing; // what was asked for the panel that is on the screen, which lags behind `asked`

const stateAddress = (query) => `${url}state/?${new URLSearchParams({ ...query, map: scene.map?.key ?? "", zones: scene.overlays.has("zones") ? "yes" : "" })}`;

// `once` is for this request alone. What is kept is read when its turn comes, so that quick taps add up.
function load(changes, once) {
  const wanted = { ...Object.assign(asked, changes) };
  return request({ address: () => stateAddress({ ...keptFor(wanted), ...wanted, ...once }), show: (state) => show(state, wanted) });
}

// Gives whether it was accepted. A fix, a phase or an act of logistics is only right for the board that was shown.
export function act(more, label) {
  const [{ version }, wanted] = [root.dataset, { ...asked }];
  const exact = ["fix", "phase"].includes(more.do) || more.view;
  const fields = new URLSearchParams({ shown: version, ...keptFor(wanted), ...wanted, ...more, ...(exact && { version }) });
  return request({ address: stateAddress, fields, label, show: (state) => show(state, wanted) });
}

function show(state, wanted) {
  const first = !scene.map;
  showing = { ...wanted, side: state.side, phase: state.phase };
  if (state.map) setMap(state.map);
  setPieces(state.pieces);
  Object.assign(scene, { side: state.side, sideNames: state.side_names, tab: state.tab, advice: {} });
  if (state.view) (kept[`${state.side} ${state.view}`] = state.kept), (showing.view = state.view), (asked.view ||= state.view);
  scene.outlined = [state.kept?.at, state.kept?.to].map((label) => scene.map.named.get(label)).filter(Boolean);
  root.dataset.version = state.version;
  asked.phase = state.phase;
  if (!state.sides.includes(asked.side)) asked.side = state.side;
  sides.replaceChildren(...state.sides.map((side) => new Option(state.side_names[side], side, false, side === state.side)));
  typed.across(() => (panel.innerHTML = state.panel)); // the server has escaped every name in it
  for (const button of root.querySelectorAll("[data-step]")) button.disabled = !state[button.value];
  for (const label of root.querySelectorAll("[data-names]")) label.textContent = state[`${label.dataset.names}_text`];
  for (const button of root.querySelectorAll("[data-tab]")) button.setAttribute("aria-pressed", button.dataset.tab === state.tab);
  if (first) frame();
  complain(state.errors);
  mapTab.update();
  showLegend(legend, scene);
  preview.refresh(showing);
  showOverlays();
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
  const [chosen, faces] = [new Set(pieces.chosen), reuse(pieces.faces)];
  scene.units = pieces.units.map(([side, name, hex, status, face], i) => ({ side, name, hex, status, face: faces[face], chosen: chosen.has(i) }));
  scene.picked = scene.units.find((unit) => unit.side === showing.owner && unit.name === showing.unit);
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
  if (view.scale < READABLE) Object.assign(view, { scale: READABLE, x: xs[xs.length >> 1], y: ys[ys.length >> 1] });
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
  const reply = await requests.request(`${url}advice/${box.dataset.advice}/?${new URLSearchParams(showing)}`);
  if (!box.isConnected || box.hidden) return;
  if (!reply?.ok) return (box.textContent = requests.causesOf(requests.pageOf(reply), root.dataset.silent).join(" "));
  const answer = JSON.parse(reply.text);
  box.innerHTML = answer.html;
  scene.advice[box.dataset.advice] = answer.hexes;
  view.redraw();
}

function drawOver(context, scale) {
  const hex = scene.tab === "play" && !scene.picked && scene.map?.named.get(asked.hex);
  if (hex) outline(context, scene.map, hex);
  mapTab.drawClicks(context, scale);
  preview.draw(context, scale);
}

function pick(unit, hex) {
  if (scene.tab === "logistics") return load({ unit: "" }, { tap_hex: unit?.hex ?? hex?.label ?? "", tap_side: unit?.side ?? "", tap_unit: unit?.name ?? "" });
  return load({ tab: "play", owner: unit?.side ?? "", unit: unit?.name ?? "", hex: hex?.label ?? "" });
}

function goTo(unit) {
  if (!unit) return;
  view.scale = Math.max(view.scale, READABLE);
  view.bringIntoSight(scene.map.named.get(unit.hex), scene.map.box);
  pick(unit).then(() => panel.querySelector("#picked")?.scrollIntoView({ block: "nearest" }));
}

function grab(start) {
  if (!scene.map || scene.brush?.tool === "fit") return null;
  if (scene.brush) return stroke(scene.map, scene.brush, start, (fields) => act(fields, panel.querySelector("[data-tool][aria-pressed=true]")?.textContent));
  if (scene.tab === "paint") return null;
  const stack = scene.stacks.get(scene.map.at(start)?.label);
  const carrier = writes && grabTransport(start, !stack);
  if (carrier || !stack) return carrier || null;
  const unit = stacked(stack, scene.picked).at(-1);
  const planned = keptFor(showing)?.drags && unit.side === showing.side; // a bill's move, which changes nothing yet
  const piece = { unit, from: unit.hex, query: planned ? null : { owner: unit.side, unit: unit.name } };
  let point;
  return {
    move: (to) => writes && preview.follow(piece, scene.map.at((point = to)), point),
    cancel: () => preview.clear(),
    end() {
      const to = point && scene.map.at(point)?.label;
      if (!to || to === unit.hex || planned) preview.clear();
      if (!to || to === unit.hex) return pick(unit === scene.picked && !point ? stack[(stack.indexOf(unit) + 1) % stack.length] : unit);
      if (planned) return load({}, { tap_side: unit.side, tap_unit: unit.name, tap_hex: unit.hex, drop_hex: to });
      Object.assign(asked, { owner: unit.side, unit: unit.name });
      preview.drop();
      act({ do: "move", to }, `${unit.name} → ${to}`);
    },
  };
}

// A transport is taken by its marker or, where it stands `alone`, anywhere in its hex.
function grabTransport(start, alone) {
  const { transports } = scene.pieces;
  const within = (point, [x, y, width, height]) => Math.abs(point.x - x) < width / 2 && Math.abs(point.y - y) < height / 2;
  const here = scene.map.at(start)?.label;
  const [owner, transport, label, box] = transports.findLast((each) => within(start, each[3])) ?? transports.findLast((each) => alone && each[2] === here) ?? [];
  const from = scene.map.named.get(label);
  const piece = { from: label, query: { owner, transport } };
  let to;
  return transport && {
    move: (point) => preview.follow(piece, (to = within(point, box) ? from : scene.map.at(point))),
    cancel: () => preview.clear(),
    end() {
      if (!to || to === from) return preview.clear(), pick(null, from);
      preview.drop();
      act({ do: "move transport", owner, transport, to: to.label }, `${transport} → ${to.label}`);
    },
  };
}

// What is typed or ticked in a question is not in its answer yet, so that answer must not be carried out.
panel.addEventListener("input", ({ target }) => {
  if (!target.form?.hasAttribute("data-ask")) return;
  for (const button of panel.querySelectorAll("[data-do] .main")) button.disabled = target.type !== "text" || target.value !== target.defaultValue;
});
// The second half of a double tap must not follow a link that the first has put under the finger.
panel.addEventListener("click", (event) => event.detail > 1 && event.target.closest("a") && event.preventDefault());
root.addEventListener("click", ({ target, detail }) => {
  const button = target.closest("button");
  const data = button?.dataset ?? {};
  if (data.tab) load({ tab: data.tab });
  if (data.view) load({ tab: "logistics", view: data.view });
  if ("phase" in data) load({ phase: data.phase });
  if (data.zoom) view.zoom(Number(data.zoom));
  if ("step" in data && detail < 2) act({ do: button.value }, root.querySelector(`[data-names=${button.value}]`).textContent);
  if (data.unit) goTo(scene.units.find((unit) => unit.side === data.owner && unit.name === data.unit));
  if (data.overlay) (scene.overlays.delete(data.overlay) || scene.overlays.add(data.overlay), showOverlays());
  if (data.overlay === "zones" && !scene.pieces.zones) load();
});
root.addEventListener("change", ({ target }) => {
  if (target === sides) load({ side: sides.value, phase: "" });
  if (target.form?.hasAttribute("data-ask")) load({}, { ...Object.fromEntries(new FormData(target.form)), changed: target.name });
  const named = target.id === "find" ? scene.units.filter((unit) => unit.name.toLowerCase() === target.value.trim().toLowerCase()) : [];
  goTo(named.find((unit) => unit.side === asked.side) ?? named[0]);
});
panel.addEventListener("focusin", ({ target }) => {
  if (target.list === names) names.replaceChildren(...scene.units.slice(0, 5000).map((unit) => new Option(scene.sideNames[unit.side], unit.name)));
});
onSend(panel, async (form, fields, done, button) => {
  if (form.hasAttribute("data-ask")) return load({}, Object.fromEntries(fields));
  if (!form.dataset.do) return;
  if (showing.tab === "logistics") fields.set("view", showing.view);
  Object.assign(asked, showing); // a form is about the unit and the side beside it, whatever was picked since
  const label = [form.closest("#picked") && showing.unit, labelOf(form, fields, button)].filter(Boolean).join(" · ");
  const accepted = await act({ do: form.dataset.do, ...Object.fromEntries(fields) }, label);
  if (accepted) typed.forget(form);
  if (accepted) panel.querySelector("[role=status], #rolled")?.scrollIntoView({ block: "nearest" }); // the button was further down
  done(accepted);
});
legend.addEventListener("toggle", () => showLegend(legend, scene));
addEventListener("pagehide", () => {
  const { x, y, scale } = view;
  if (scene.map) sessionStorage.setItem(url, JSON.stringify({ asked, kept, overlays: [...scene.overlays], view: { x, y, scale } }));
});

await load();
document.body.dataset.ready = "yes";
