// A past turn. The map opens on the reader's own formations, and each button shows one step of the turn.

import { CampaignMap } from "./map.js";

const map = await CampaignMap.open(document.getElementById("map"));
const buttons = [...document.querySelectorAll("#steps button")];
const texts = document.querySelectorAll(".step");
const cards = new Map([...document.querySelectorAll("[data-key]")].map((card) => [card.dataset.key, card]));

function markOwn() {
  for (const counter of map.counters) {
    counter.classList.toggle("picked", Boolean(cards.get(counter.dataset.formation)?.closest("#own")));
  }
}

for (const [index, button] of buttons.entries()) {
  button.addEventListener("click", () => {
    buttons.forEach((each) => each.setAttribute("aria-pressed", each === button));
    texts.forEach((text, number) => (text.hidden = number !== index));
    map.load(button.dataset.url).then(markOwn);
  });
}

document.querySelector(".step").addEventListener("click", (event) => {
  const link = event.target.closest("a[data-region]");
  const front = event.target.closest(".front > summary")?.parentElement;
  if (link) event.preventDefault(), map.focus([link.dataset.region]);
  if (front && !front.open) map.focus(JSON.parse(front.dataset.focus));
});

// A counter on the map leads to its part of the report.
map.onPick((formation) => {
  const card = cards.get(formation);
  if (!card || texts[0].hidden) return;
  for (const fold of [card.closest("details"), card.querySelector("details")]) fold?.setAttribute("open", "");
  card.querySelector("summary").focus({ preventScroll: true });
  card.scrollIntoView({ block: "start" });
});

markOwn();
const focus = JSON.parse(document.getElementById("focus").textContent);
map.focus(focus.length ? focus : map.pieces.busiest, { animate: false });
document.body.dataset.ready = "yes";
