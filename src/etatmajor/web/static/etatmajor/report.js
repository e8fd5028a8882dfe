// A past turn: each button shows one step of it on the map, with that step's rulings.

import { CampaignMap } from "./map.js";

const map = await CampaignMap.open(document.getElementById("map"));
const buttons = [...document.querySelectorAll("#steps button")];
const texts = document.querySelectorAll(".step");

for (const [index, button] of buttons.entries()) {
  button.addEventListener("click", () => {
    buttons.forEach((each) => each.setAttribute("aria-pressed", each === button));
    texts.forEach((text, number) => (text.hidden = number !== index));
    map.load(button.dataset.url);
  });
}

// A heading that names a region brings it into sight.
const regions = Object.entries(map.pieces.regions).sort(([, a], [, b]) => b.name.length - a.name.length);
for (const heading of document.querySelectorAll(".step h3")) {
  const [id] = regions.find(([, region]) => heading.textContent.includes(` ${region.name}`)) ?? [];
  if (id) {
    const link = Object.assign(document.createElement("a"), { href: "#map", textContent: heading.textContent });
    link.addEventListener("click", (event) => (event.preventDefault(), map.focus([id])));
    heading.replaceChildren(link);
  }
}

map.focus(map.pieces.busiest, { animate: false, margin: 500 });
document.body.dataset.ready = "yes";
