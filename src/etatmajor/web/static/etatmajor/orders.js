// Orders on the map. The panel is the server's own form, which lists every legal move: the map only picks from it.

import { arrow } from "./arrows.js";
import { CampaignMap, painted } from "./map.js";
import { Plan } from "./plan.js";
import { causesOf, pageOf, request } from "./requests.js";

const panel = document.getElementById("panel");
const map = await CampaignMap.open(document.getElementById("map"));
const plan = new Plan(map, panel);
const PROPOSED = "#007a59";
let overlay, way, latest;
let tapped = []; // the regions tapped since the panel was opened, which a further tap goes on from

const list = () => panel.querySelector("#move");
const parse = (value) => ({ by: value.split("\t")[0], to: value.split("\t").slice(1) });
const moves = () => [...(list()?.querySelectorAll("optgroup option") ?? [])].map((option) => ({ option, ...parse(option.value) }));

function draw() {
  const chosen = list() ? parse(list().value) : null;
  if (chosen) {
    panel.querySelector("#outruns").hidden = !list().selectedOptions[0]?.hasAttribute("data-outruns");
    panel.querySelector("#unreachable").hidden = Boolean(list().value) || !tapped.length;
    showOdds();
    panel.querySelector("#lasting").hidden = way !== "standing";
  }
  const ticked = [...panel.querySelectorAll("[name=take]:checked")].map((box) => box.dataset.formation);
  const replaced = chosen ? [overlay.picked] : ticked;
  const orders = [...overlay.marches, ...overlay.orders].filter((order) => !replaced.includes(order.formation));
  const drawn = orders.map((order) => ({ ...order, colour: map.pieces.arrows[order.side] }));
  const route = list()?.selectedOptions[0]?.dataset.route?.split("\t") ?? chosen?.to;
  if (chosen) drawn.push({ by: chosen.by, route: [list().form.dataset.start, ...route], colour: PROPOSED });
  // A suggestion that is not ticked is drawn faintly, as a march is.
  drawn.push(...overlay.suggested.map((each) => ({ ...each, by: ticked.includes(each.formation) ? each.by : "standing", colour: PROPOSED })));
  const moving = drawn.filter(({ route }) => route.length > 1 && route[0] !== route[1]);
  map.arrows.replaceChildren(...moving.map(({ route, by, colour }) => arrow(route, map.pieces, by, colour)));

  const [mine, ordered] = [new Set(overlay.mine), new Set([...overlay.orders.map((order) => order.formation), ...overlay.computer])];
  for (const counter of map.counters) {
    const key = counter.dataset.formation;
    counter.classList.toggle("mine", mine.has(key));
    counter.classList.toggle("waiting", mine.has(key) && !ordered.has(key));
    counter.classList.toggle("picked", key === overlay.picked);
  }
  const reach = new Map();
  for (const move of offered()) reach.set(move.to.at(-1), [...(reach.get(move.to.at(-1)) ?? []), move]);
  for (const [id, path] of map.regions) {
    const reaching = reach.get(id) ?? [];
    path.classList.toggle("reach", reaching.length > 0);
    path.classList.toggle("far", way === "standing" || reaching.every((move) => move.to.length > 1));
    path.classList.toggle("chosen", chosen?.by === way && chosen.to.includes(id));
  }
  for (const button of panel.querySelectorAll("[data-way]")) {
    button.setAttribute("aria-pressed", button.dataset.way === way);
    button.disabled = !moves().some((move) => move.by === button.dataset.way);
    button.parentElement.hidden = false;
  }
}

function showOdds() {
  const order = `${list().form.elements.attitude.value}\t${list().value}`;
  for (const odds of panel.querySelectorAll("[data-attack]")) odds.hidden = !JSON.parse(odds.dataset.attack).includes(order);
}

// With no move, the list asks for one, so that the form cannot be sent with a move other than the one that is meant.
function choose(move) {
  list().querySelector(":scope > option")?.remove();
  if (!move) list().prepend(new Option(list().dataset.prompt, ""));
  list().value = move?.option.value ?? "";
  draw();
}

const offered = () => moves().filter((move) => move.by === way);
const exactly = (route) => offered().find((move) => move.to.join("\t") === route.join("\t"));
const ending = (id) => offered().find((move) => move.to.at(-1) === id);

// A tap goes on from the taps before it if it can, and otherwise takes the shortest way there.
function pickRegion(id) {
  const { to } = parse(list().value);
  if (id === list().form.dataset.start) {
    [way, tapped] = [way === "standing" ? way : "land", []];
    return choose((!to.length && exactly([id])) || exactly([]));
  }
  const longer = exactly([...to, id]);
  const move = (tapped.length && longer) || exactly([id]) || longer || ending(id);
  tapped = move?.to ?? [id];
  choose(move);
}

// The destination stays, if it can be reached in the new way.
function pickWay(name) {
  if (name === way) return;
  const destination = parse(list().value).to.at(-1) ?? tapped.at(-1);
  way = name;
  const move = destination ? ending(destination) : exactly([]);
  tapped = destination ? [destination] : [];
  choose(move);
}

async function readPanel(first) {
  const drawn = overlay?.position;
  overlay = JSON.parse(panel.querySelector("#overlay").dataset.overlay);
  way = list() ? parse(list().value).by : "land";
  tapped = [];
  if (!first && overlay.position !== drawn) await map.load(map.piecesUrl).catch(() => (overlay.position = drawn));
  // The panel's answer is painted before the map, which is slower, changes.
  if (!first) await painted();
  draw();
  plan.show(overlay);
  if (first || overlay.picked || plan.form?.dataset.token) map.focus(overlay.focus, { animate: !first, margin: overlay.picked ? 380 : overlay.planning ? 80 : 260 });
}

// What is open, in the panel and in the address: the plan, a formation's number, or nothing.
const inPanel = () => (overlay.planning ? "plan" : (overlay.picked?.split("/").at(-1) ?? null));
const inAddress = () => (location.pathname.includes("/map/plan/") ? "plan" : new URLSearchParams(location.search).get("pick"));

// An open order or plan is one step in the browser's history, so that Back closes it and stays on the map.
function followInHistory() {
  const open = inPanel();
  const address = overlay.planning || (open ? `${overlay.url}?pick=${open}` : overlay.url);
  if (open && !inAddress()) history.pushState({ opened: true }, "", address);
  else if (!open && history.state?.opened) history.back();
  else history.replaceState(history.state, "", address);
}

async function replacePanel(url, body) {
  const asked = (latest = Symbol());
  panel.ariaBusy = true;
  const reply = await request(url, body);
  if (asked !== latest) return;
  panel.ariaBusy = false;
  if (!reply?.text.trimStart().startsWith('<div id="overlay"')) {
    // Signed out, or offline. A form stays as it is, so nothing is lost.
    const textContent = causesOf(pageOf(reply), body ? panel.dataset.offline : panel.dataset.silent).join(" ");
    const note = Object.assign(document.createElement("p"), { className: "errors", role: "alert", textContent });
    panel.querySelector("p.errors")?.remove();
    panel.prepend(note);
    return note.scrollIntoView();
  }
  panel.innerHTML = reply.text;
  map.leaflet.closePopup();
  panel.parentElement.scrollTop = 0;
  panel.querySelector("h1").focus({ preventScroll: true });
  readPanel(false);
  followInHistory();
}

addEventListener("popstate", () => inAddress() !== inPanel() && replacePanel(location.href));
panel.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-pick]");
  if (link) {
    event.preventDefault();
    replacePanel(link.href);
  } else if (event.target.dataset.way) pickWay(event.target.dataset.way);
});
panel.addEventListener("change", ({ target }) => {
  if (target.name === "attitude") showOdds();
  if (target.name === "take") return draw();
  if (target !== list() || !target.value) return;
  [way, tapped] = [parse(target.value).by, []];
  choose(moves().find((move) => move.option.selected));
});
panel.addEventListener("submit", (event) => {
  event.preventDefault();
  replacePanel(event.target.action, new URLSearchParams(new FormData(event.target)));
});
map.onPick((formation, region) => {
  if (plan.form) return region && plan.add(region);
  // While an order is being given, a counter in reach stands for its region, unless that is the start.
  const reachable = list() && region !== list().form.dataset.start && map.regions.get(region)?.classList.contains("reach");
  if (!reachable && overlay.mine.includes(formation) && formation !== overlay.picked) replacePanel(`${overlay.url}?pick=${formation.split("/").at(-1)}`);
  else if (list() && region) pickRegion(region);
  else if (region) map.describe(region);
});

await readPanel(true);
if (overlay.region) {
  map.focus([overlay.region], { animate: false });
  await map.describe(overlay.region);
}
document.body.dataset.ready = "yes";
