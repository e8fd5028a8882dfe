// Shows on the play sheet what the taps that still wait will do. It decides nothing: casualties and dice are sent with
// the figures that were shown, and the server refuses them if it finds others.

function figureOf(row) {
  const { unit, figure } = row.elements;
  const [casualty, dispersed] = ["fallen", "apart"].map((name) => row.classList.contains(name));
  const boxes = row.querySelectorAll(".boxes i");
  return { row, boxes, unit: unit.value, id: figure.value, key: row.dataset.key, wounds: Number(row.dataset.wounds), casualty, dispersed };
}

function whoFalls(living, tap) {
  const picked = (figure) => tap.getAll("pick").includes(figure.id);
  const count = Number(tap.get("count"));
  const rank = (figure) => (tap.has("part") ? 0 : 2 * figure.dispersed) + picked(figure);
  const fallen = [...living].sort((one, other) => rank(one) - rank(other)).slice(-count);
  const allowed = fallen.filter(picked).length === tap.getAll("pick").length && (!tap.has("part") || fallen.every(picked));
  return allowed && fallen.length === count ? fallen : [];
}

// The figures that a tap changes, each with its new marks.
function effects(tap, figures) {
  const [action, unit] = [tap.get("do"), figures.filter((figure) => figure.unit === tap.get("unit"))];
  if (action === "casualties") return whoFalls(unit.filter((each) => !each.casualty), tap).map((each) => [each, { casualty: true }]);
  const figure = unit.find((each) => each.key === (tap.get("row") ?? tap.get("figure")));
  if (!figure) return [];
  const { wounds, casualty, boxes } = figure;
  const marks = {
    wound: { wounds: wounds + 1, casualty: wounds + 1 >= boxes.length },
    heal: { wounds: casualty && wounds < boxes.length ? wounds : Math.max(wounds - 1, 0), casualty: false },
    disperse: { dispersed: true },
    rejoin: { dispersed: false },
  }[action];
  return marks ? [[figure, marks]] : [];
}

function draw({ row, boxes, wounds, casualty, dispersed }) {
  const [about, mark] = [row.querySelector(".who small"), row.querySelector(".mark")];
  row.classList.add("pencilled");
  row.classList.toggle("fallen", casualty);
  row.classList.toggle("apart", dispersed && !casualty);
  about.textContent = casualty ? about.dataset.fallen : about.dataset.alive;
  boxes.forEach((box, index) => box.classList.toggle("ticked", index < wounds));
  if (casualty || !dispersed) row.querySelector("em")?.remove();
  row.querySelector("[value=wound]").disabled = casualty;
  row.querySelector("[value=heal]").disabled = !wounds && !casualty;
  mark.disabled = casualty || Boolean(row.closest("[data-on-table]"));
  mark.setAttribute("aria-pressed", dispersed && !casualty);
  mark.value = dispersed ? "rejoin" : "disperse";
}

function drawLosses(form, figures, busy) {
  const living = figures.filter((figure) => !figure.casualty);
  form.elements.standing.value = JSON.stringify(living.map(({ id, dispersed }) => [id, dispersed]));
  form.elements.count.max = living.length;
  form.querySelectorAll(".picks label").forEach((label, index) => label.classList.toggle("fallen", figures[index].casualty));
  form.querySelector("button").disabled = busy || !living.length;
}

function drawTests(live, tested) {
  const list = live.querySelector("#tested");
  const names = tested.map(({ row }) => row.getAttribute("aria-label")).join(", ");
  list.textContent = names ? list.dataset.some.replace("{}", () => names) : list.dataset.none;
  live.querySelector("[name=tested]").value = JSON.stringify(tested.map(({ unit, key }) => [unit, key]));
}

// `crossed` has the saved steps that a waiting "undo" or "redo" goes through, and `standing` the other taps.
export function pencil(live, { crossed, standing, trouble }) {
  const figures = [...live.querySelectorAll("form.soldier")].map(figureOf);
  const change = (figure, marks) => figure && draw(Object.assign(figure, marks));
  for (const step of crossed) {
    for (const [unit, key, wounds, casualty, dispersed] of JSON.parse(live.querySelector(".cards").dataset[step])) {
      change(figures.find((each) => each.unit === unit && each.key === key), { wounds, casualty, dispersed });
    }
  }
  for (const tap of standing) for (const [figure, marks] of effects(tap, figures)) change(figure, marks);

  const waits = (action, unit) => standing.some((tap) => tap.get("do") === action && (!unit || tap.get("unit") === unit));
  for (const form of live.querySelectorAll(".losses")) {
    const unit = form.elements.unit.value; // on a slow line, a second press is impatience and not a second attack
    drawLosses(form, figures.filter((figure) => figure.unit === unit), !trouble && waits("casualties", unit));
  }
  drawTests(live, figures.filter((figure) => figure.dispersed && !figure.casualty));
  live.querySelector("button[value=morale]").disabled = waits("morale");
}
