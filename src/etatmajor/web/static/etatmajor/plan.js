// The staff's plan over the map, and drawing it by taps. The form is the server's own: a tap only writes in it.

import { element } from "./map.js";
import { drawMarks } from "./plan_marks.js";

const HIDDEN = `hidden plan ${location.pathname.split("/map/")[0]}`;

// A browser that blocks storage throws.
function stored(act) {
  try {
    return act(localStorage);
  } catch {
    return null;
  }
}

export class Plan {
  constructor(map, panel) {
    [this.map, this.panel] = [map, panel];
    [this.shapes, this.labels] = [0, 1].map(() => element("g", { class: "plan-layer" }));
    map.arrows.before(this.shapes);
    map.plaques.after(this.labels);
    this.#addSwitch(panel.dataset.plan);
    panel.addEventListener("input", ({ target }) => target.form?.id === "mark" && this.draw());
    panel.addEventListener("click", (event) => {
      const { mark, undo } = event.target.dataset;
      if (undo !== undefined) this.#write(this.#typed().slice(0, -1));
      if (!mark) return;
      event.preventDefault();
      this.tick.checked = true;
      this.draw();
      map.focus(this.marks.find(({ token }) => token === mark).regions, { margin: 80 });
    });
  }

  get form() {
    return this.panel.querySelector("#mark");
  }

  // One who hides the plan sees it again once the staff has changed it.
  show({ marks, planVersion, planning }) {
    [this.marks, this.version] = [marks, String(planVersion)];
    this.tick.checked = planning || !marks.length || stored((storage) => storage.getItem(HIDDEN)) !== this.version;
    this.tick.parentElement.hidden = !marks.length;
    if (this.form) this.form.querySelector("[data-undo]").hidden = false;
    this.draw();
  }

  // Placing the labels is slow, so the saved marks are drawn again only when they or the counters have changed.
  #drawSaved() {
    const marks = this.tick.checked ? this.marks.filter(({ token }) => token !== this.form?.dataset.token) : [];
    const [key, { pieces }] = [JSON.stringify(marks), this.map];
    if (key === this.saved?.key && pieces === this.saved.pieces) return;
    this.saved = { key, pieces, ...drawMarks(marks, this.map) };
    this.shapes.replaceChildren(...this.saved.shapes);
    this.labels.replaceChildren(...this.saved.labels);
  }

  draw() {
    this.#drawSaved();
    for (const old of document.querySelectorAll(".plan-layer > .draft")) old.remove();
    if (!this.form) return;
    const { kind, note } = this.form.elements;
    const letter = this.marks.find(({ token }) => token === this.form.dataset.token)?.letter ?? "+";
    const draft = { draft: true, letter, regions: this.#typed().map((name) => this.#id(name)), kind: kind.value, note: note.value };
    const { shapes, labels } = drawMarks([draft], this.map, this.saved.taken);
    this.shapes.append(...shapes);
    this.labels.append(...labels);
  }

  // A double tap adds its region once.
  add(region) {
    const typed = this.#typed();
    if (this.#id(typed.at(-1) ?? "") !== region) this.#write([...typed, region]);
  }

  #typed() {
    const parts = this.form.elements.route.value.split("→").map((part) => part.trim());
    return parts.flatMap((part) => (this.#id(part) ? [part] : part.split(/[,;]|[-=]*>|\s[-–—]\s/))).map((part) => part.trim()).filter(Boolean);
  }

  // Only for the sketch: the server reads more ways to write a name.
  #id(typed) {
    const { regions } = this.map.pieces;
    this.names ??= new Intl.Collator(undefined, { sensitivity: "base" }); // slow to make, and seldom needed
    const same = (name) => !this.names.compare(name, typed);
    return Object.hasOwn(regions, typed) ? typed : Object.keys(regions).find((id) => same(regions[id].name.replace(`${id} `, "").replace(` (${id})`, "")));
  }

  #write(route) {
    this.form.elements.route.value = route.join(" → ");
    this.draw();
  }

  #addSwitch(name) {
    this.tick = Object.assign(document.createElement("input"), { type: "checkbox" });
    const label = Object.assign(document.createElement("label"), { className: "plan-switch", hidden: true });
    label.append(this.tick, name);
    this.tick.addEventListener("change", () => {
      stored((storage) => (this.tick.checked ? storage.removeItem(HIDDEN) : storage.setItem(HIDDEN, this.version)));
      this.draw();
    });
    L.DomEvent.disableClickPropagation(label);
    Object.assign(L.control({ position: "bottomleft" }), { onAdd: () => label }).addTo(this.map.leaflet);
  }
}
