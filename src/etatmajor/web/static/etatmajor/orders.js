// Orders on the map. The panel is the server's own form, which lists every legal move: the map only picks from it.

import { arrow } from "./arrows.js";
import { CampaignMap } from "./map.js";

const panel = document.getElementById("panel");
const map = await CampaignMap.open(document.getElementById("map"));
let plan, way, latest;

const list = () => panel.querySelector("#move");
const parse = (value) => ({ by: value.split("\t")[0], to: value.split("\t").slice(1) });
const moves = () => [...(list()?.options ?? [])].map((option) => ({ option, ...parse(option.value) }));

function draw() {
  const chosen = list() ? parse(list().value) : null;
  if (chosen) panel.querySelector("#outruns").hidden = !list().selectedOptions[0]?.hasAttribute("data-outruns");
  const orders = plan.orders.filter((order) => !chosen || order.formation !== plan.picked);
  const drawn = orders.map((order) => ({ ...order, colour: map.pieces.arrows[order.side] }));
  if (chosen) drawn.push({ by: chosen.by, route: [list().form.dataset.start, ...chosen.to], colour: "#007a59" });
  const moving = drawn.filter(({ route }) => route.length > 1 && route[0] !== route[1]);
  map.arrows.replaceChildren(...moving.map(({ route, by, colour }) => arrow(route.map((id) => map.pieces.regions[id].box), by, colour)));

  for (const counter of map.plaques.querySelectorAll("[data-formation]")) {
    const key = counter.dataset.formation;
    counter.classList.toggle("mine", plan.mine.includes(key));
    counter.classList.toggle("waiting", plan.mine.includes(key) && !plan.orders.some((order) => order.formation === key));
    counter.classList.toggle("picked", key === plan.picked);
  }
  const offered = moves().filter((move) => move.by === way);
  for (const [id, path] of map.regions) {
    const reaching = offered.filter((move) => move.to.at(-1) === id);
    path.classList.toggle("reach", reaching.length > 0);
    path.classList.toggle("far", reaching.every((move) => move.to.length > 1));
    path.classList.toggle("chosen", chosen?.by === way && chosen.to.includes(id));
  }
  for (const button of panel.querySelectorAll("[data-way]")) {
    button.setAttribute("aria-pressed", button.dataset.way === way);
    button.disabled = !moves().some((move) => move.by === button.dataset.way);
    button.parentElement.hidden = false;
  }
}

// A click goes on from the route so far if it can, and otherwise takes the shortest way there.
function pickRegion(id) {
  const offered = moves().filter((move) => move.by === way);
  const { to } = parse(list().value);
  const exactly = (route) => offered.find((move) => move.to.join("\t") === route.join("\t"));
  const move =
    id === list().form.dataset.start
      ? (to.length ? null : exactly([id])) ?? moves()[0]
      : exactly([...to, id]) ?? offered.find((each) => each.to.at(-1) === id);
  if (move) move.option.selected = true;
  draw();
}

async function readPanel(first) {
  const drawn = plan?.position;
  plan = JSON.parse(panel.querySelector("#plan").dataset.plan);
  way = list() ? parse(list().value).by : "land";
  if (!first && plan.position !== drawn) await map.load(map.piecesUrl);
  // The panel's answer is painted before the map, which is slower, changes.
  if (!first) await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  draw();
  if (first || plan.picked) map.focus(plan.focus, { animate: !first, margin: plan.picked ? 380 : 260 });
}

async function replacePanel(url, options = {}) {
  const asked = (latest = Symbol());
  let response, text;
  try {
    response = await fetch(url, { ...options, headers: { "X-Panel": "yes" } });
    text = await response.text();
  } catch {
    text = "";
  }
  if (asked !== latest) return;
  if (!text.trimStart().startsWith('<div id="plan"')) {
    // Signed out, or offline. A form stays as it is, so nothing is lost.
    if (!options.method) return location.assign(url);
    const note = Object.assign(document.createElement("p"), { className: "errors", role: "alert", textContent: panel.dataset.offline });
    panel.querySelector("p.errors")?.remove();
    panel.prepend(note);
    return note.scrollIntoView();
  }
  panel.innerHTML = text;
  map.leaflet.closePopup();
  history.replaceState(null, "", response.url);
  panel.parentElement.scrollTop = 0;
  panel.querySelector("h1").focus({ preventScroll: true });
  readPanel(false);
}

panel.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-pick]");
  if (link) {
    event.preventDefault();
    replacePanel(link.href);
  } else if (event.target.dataset.way) {
    way = event.target.dataset.way;
    draw();
  }
});
panel.addEventListener("change", () => {
  way = parse(list().value).by;
  draw();
});
panel.addEventListener("submit", (event) => {
  event.preventDefault();
  replacePanel(event.target.action, { method: "POST", body: new URLSearchParams(new FormData(event.target)) });
});
map.onPick((formation, region) => {
  // While an order is being given, a counter in reach stands for its region, unless that is the start.
  const reachable = list() && region !== list().form.dataset.start && map.regions.get(region)?.classList.contains("reach");
  if (!reachable && plan.mine.includes(formation) && formation !== plan.picked) replacePanel(`?pick=${formation.split("/").at(-1)}`);
  else if (list() && region) pickRegion(region);
  else if (region) map.describe(region);
});

await readPanel(true);
document.body.dataset.ready = "yes";
