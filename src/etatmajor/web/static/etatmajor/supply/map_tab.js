// The Map tab: the brush in hand, the clicks that fit the grid, and the suggested terrain.

import { disc, text } from "./draw.js";
import { colours, suggest } from "./suggest.js";

export class MapTab {
  #clicks = [];
  #colours;

  constructor(scene, panel, page) {
    Object.assign(this, { scene, panel, page });
    panel.addEventListener("click", ({ target }) => {
      const button = target.closest("button");
      if (button?.dataset.tool) this.#take(this.#holds(button) ? null : { ...button.dataset });
      if (button?.id === "suggest") this.#toggleSuggestions(button);
      if (button?.id === "accept") this.#accept();
    });
    panel.addEventListener("submit", (event) => event.target.id === "fit" && this.#fit());
  }

  // After the panel or the map has changed.
  update() {
    const { scene, panel } = this;
    if (scene.tab !== "paint") Object.assign(scene, { brush: null, suggested: null });
    if (scene.suggested) scene.suggested = this.#suggestions();
    for (const button of panel.querySelectorAll("[data-tool]")) {
      button.setAttribute("aria-pressed", this.#holds(button));
      if (button.firstElementChild) button.firstElementChild.style.background = scene.map.fills[button.dataset.kind];
    }
    this.page.view.canvas.classList.toggle("brush", Boolean(scene.brush));
    if (!panel.querySelector("#fit")) return;
    panel.querySelector("#fit").hidden = scene.brush?.tool !== "fit";
    panel.querySelector("#fit ol").replaceChildren(...this.#clicks.map((click) => click.row));
    panel.querySelector("#suggested").hidden = !scene.suggested;
    panel.querySelector("#suggest").setAttribute("aria-pressed", Boolean(scene.suggested));
  }

  addClick(point) {
    const row = this.panel.querySelector("#fit template").content.firstElementChild.cloneNode(true);
    row.querySelector("button").addEventListener("click", () => {
      this.#clicks = this.#clicks.filter((click) => click.row !== row);
      this.#show();
    });
    this.#clicks.push({ point, row });
    this.#show();
    row.querySelector("input").focus();
  }

  drawClicks(context, scale) {
    if (this.scene.brush?.tool !== "fit") return;
    this.#clicks.forEach(({ point }, i) => {
      disc(context, point, 10 / scale, "#d5182a");
      text(context, String(i + 1), point.x, point.y, 14 / scale, "#fff");
    });
  }

  #holds({ dataset }) {
    return ["tool", "kind", "gauge"].every((key) => this.scene.brush?.[key] === dataset[key]);
  }

  #take(brush) {
    this.scene.brush = brush;
    this.#clicks = [];
    this.#show();
  }

  #show() {
    this.update();
    this.page.view.redraw();
  }

  async #fit() {
    const { box: [left, top, width, height], size } = this.scene.map.scan;
    const pixels = ({ x, y }) => [((x - left) / width) * size[0], ((y - top) / height) * size[1]];
    const clicks = this.#clicks.map(({ point, row }) => [row.querySelector("input").value, ...pixels(point)]);
    if (!(await this.page.act({ do: "fit", clicks: JSON.stringify(clicks) }, this.panel.querySelector("[data-tool=fit]").textContent))) return;
    this.page.view.fit(this.scene.map.box);
    this.#take(null);
  }

  #suggestions() {
    const { map, image } = this.scene;
    if (!image) return null;
    const key = JSON.stringify([map.scan, map.box]);
    if (this.#colours?.key !== key) this.#colours = { key, found: colours(map, image) };
    return suggest(map, this.#colours.found);
  }

  #toggleSuggestions(button) {
    const wanted = !this.scene.suggested;
    this.scene.suggested = wanted ? this.#suggestions() : null;
    this.page.complain(wanted && !this.scene.suggested ? [button.dataset.few] : []);
    this.#show();
  }

  async #accept() {
    const stroke = JSON.stringify(this.scene.suggested.map(([hex, kind]) => [hex.label, kind]));
    if (await this.page.act({ do: "terrain", stroke }, this.panel.querySelector("#accept").textContent)) this.scene.suggested = null;
    this.#show();
  }
}
