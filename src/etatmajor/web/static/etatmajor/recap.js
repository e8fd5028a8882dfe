// What a solo turn has done: the regions that its lines name are marked on the map.

import { CampaignMap } from "./map.js";

const map = await CampaignMap.open(document.getElementById("map"));
const named = [...document.querySelectorAll("aside [data-region]")];

for (const each of named) {
  const id = each.dataset.region;
  const kind = each.closest("li")?.className;
  if (kind) map.regions.get(id)?.classList.add(kind);
  if (each.hash === "#map") each.addEventListener("click", (event) => (event.preventDefault(), map.focus([id])));
}
map.onPick((_, region) => region && map.describe(region));
map.focus(JSON.parse(document.getElementById("focus").textContent), { animate: false, margin: 400 });
document.body.dataset.ready = "yes";
