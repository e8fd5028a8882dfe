// The campaign map. The server draws it in layers; this lays them over one another, and pans and zooms them.

import { causesOf, pageOf, request } from "./requests.js";

const SVG = "http://www.w3.org/2000/svg";

const MARGIN = 180; // of the map's own pixels: no part of a label or a counter is as far from its corner
const BATCHES = 6; // frames over which those out of sight are added, so that a drag begun at once is smooth

// Resolves once the next frame has been painted.
export const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

export function element(name, attributes = {}) {
  const made = document.createElementNS(SVG, name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  return made;
}

async function getJson(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url}: ${response.status}`);
  return response.json();
}

export class CampaignMap {
  static async open(container) {
    try {
      const [shapes, pieces] = await Promise.all([getJson(container.dataset.shapes), getJson(container.dataset.pieces)]);
      const map = new CampaignMap(container, shapes);
      map.show(pieces);
      map.#addFinder(container.dataset.find);
      return map;
    } catch (error) {
      container.textContent = container.dataset.failed;
      throw error;
    }
  }

  constructor(container, shapes) {
    const { under, over, zoomIn, zoomOut } = container.dataset;
    this.shapes = shapes;
    this.silent = container.dataset.silent;
    this.piecesUrl = container.dataset.pieces;
    this.regionUrl = container.dataset.regionUrl;
    this.whole = L.latLngBounds([[-shapes.height, 0], [0, shapes.width]]);
    this.leaflet = L.map(container, {
      crs: L.CRS.Simple,
      minZoom: -5,
      maxZoom: 1,
      zoomSnap: 0.25,
      zoomDelta: 0.5,
      maxBounds: this.whole.pad(0.3),
      doubleClickZoom: false,
      fadeAnimation: false,
      attributionControl: false,
      zoomControl: false,
    });
    L.control.zoom({ zoomInTitle: zoomIn, zoomOutTitle: zoomOut }).addTo(this.leaflet);
    this.leaflet.fitBounds(this.whole, { animate: false });
    this.leaflet.setMinZoom(this.leaflet.getZoom() - 0.25);
    new ResizeObserver(() => this.leaflet.invalidateSize()).observe(container);

    L.imageOverlay(under, this.whole).addTo(this.leaflet);
    [this.links, this.land] = this.#sheet(2, 2);
    L.imageOverlay(over, this.whole, { zIndex: 3 }).addTo(this.leaflet);
    [this.under, this.arrows, this.plaques] = this.#sheet(4, 3);

    this.regions = new Map();
    for (const [id, d] of Object.entries(shapes.paths)) {
      const path = element("path", { d, "data-region": id, "fill-opacity": shapes.clear ? 0.6 : 1 });
      path.append(element("title"));
      this.regions.set(id, this.land.appendChild(path));
    }
  }

  #sheet(zIndex, groups) {
    const sheet = element("svg", { viewBox: `0 0 ${this.shapes.width} ${this.shapes.height}`, class: "sheet" });
    sheet.style.zIndex = zIndex; // Leaflet's own option is for images only
    L.svgOverlay(sheet, this.whole).addTo(this.leaflet);
    return Array.from({ length: groups }, () => sheet.appendChild(element("g")));
  }

  #addFinder(label) {
    const list = Object.assign(document.createElement("select"), { className: "finder", ariaLabel: label });
    list.append(new Option(label, ""));
    painted().then(() => list.append(...Object.entries(this.pieces.regions).map(([id, { name }]) => new Option(name, id))));
    list.addEventListener("change", () => this.focus([list.value]));
    L.DomEvent.disableClickPropagation(list);
    Object.assign(L.control({ position: "topright" }), { onAdd: () => list }).addTo(this.leaflet);
  }

  // What the reader knows of a region now, in a bubble over its name.
  async describe(id) {
    const box = this.pieces.regions[id]?.box;
    // Encoded twice, as the server's own addresses are: an id may hold a slash.
    const name = encodeURIComponent(encodeURIComponent(id).replaceAll(".", "%2E"));
    if (!box) return;
    const reply = await request(`${this.regionUrl}${name}/`);
    const refusal = () => Object.assign(document.createElement("p"), { textContent: causesOf(pageOf(reply), this.silent).join(" ") });
    const maxHeight = this.leaflet.getSize().y * 0.6;
    this.leaflet.openPopup(reply?.ok ? reply.text : refusal(), [-box[1], (box[0] + box[2]) / 2], { minWidth: 200, maxHeight });
  }

  show(pieces) {
    this.pieces = pieces;
    for (const [id, path] of this.regions) {
      path.setAttribute("fill", pieces.regions[id].fill);
      path.firstChild.textContent = pieces.regions[id].name;
    }
    // The server has escaped every name in this markup.
    this.links.innerHTML = pieces.links;
    this.under.innerHTML = pieces.under;
    const holder = Object.assign(element("g"), { innerHTML: pieces.plaques });
    this.counters = [...holder.querySelectorAll("[data-formation]")];
    this.#place([...holder.children], pieces);
  }

  // Laying out their text is the slowest part of a frame, so the labels and counters in sight are painted first.
  async #place(parts, pieces) {
    await new Promise(requestAnimationFrame); // by then, the page has chosen where to look
    if (pieces !== this.pieces) return;
    const sight = this.leaflet.getBounds();
    const [left, top, right, bottom] = [sight.getWest(), -sight.getNorth(), sight.getEast(), -sight.getSouth()];
    const [near, far] = [[], []];
    for (const part of parts) {
      const [x, y] = part.getAttribute("transform").match(/[-\d.]+/g);
      (left - MARGIN <= x && x <= right + MARGIN && top - MARGIN <= y && y <= bottom + MARGIN ? near : far).push(part);
    }
    this.plaques.replaceChildren(...near);
    const batch = Math.ceil(far.length / BATCHES);
    while (far.length) {
      await painted();
      if (pieces !== this.pieces) return;
      this.plaques.append(...far.splice(0, batch));
    }
  }

  async load(url) {
    const asked = (this.asked = url);
    const pieces = await getJson(url);
    if (asked === this.asked) this.show(pieces);
  }

  // Bring some regions into sight, close enough to read them. If they are too far apart, the first comes first.
  focus(ids, { margin = 260, animate = true } = {}) {
    const boxes = ids.map((id) => this.pieces.regions[id]?.box).filter(Boolean);
    if (!boxes.length) return;
    const around = (some) => L.latLngBounds(some.flatMap(([l, t, r, b]) => [[-t + margin, l - margin], [-b - margin, r + margin]]));
    const zoom = this.leaflet.getBoundsZoom(around(boxes));
    const bounds = around(zoom < -1.25 ? boxes.slice(0, 1) : boxes);
    this.leaflet.setView(bounds.getCenter(), Math.min(-0.25, Math.max(zoom, -1)), { animate });
  }

  // Call back with the formation and the region under a click that was not the end of a drag.
  onPick(callback) {
    this.leaflet.on("click", ({ originalEvent: event }) => {
      const hits = document.elementsFromPoint(event.clientX, event.clientY);
      const find = (name) => hits.map((hit) => hit.closest(`[data-${name}]`)?.dataset[name]).find(Boolean);
      callback(find("formation"), this.#plaqueAt(event) ?? find("region"));
    });
  }

  // A region's name and counters may stand over its neighbour, or in the sea.
  #plaqueAt(event) {
    const { lng: x, lat } = this.leaflet.mouseEventToLatLng(event);
    const inside = ([l, t, r, b]) => l <= x && x <= r && t <= -lat && -lat <= b;
    return Object.keys(this.pieces.regions).find((id) => this.pieces.regions[id].box && inside(this.pieces.regions[id].box));
  }
}
