// The play sheet: taps that still wait are pencilled in, and a copy of the page is kept for a reload with no connection.

import { pencil } from "./pencil.js";

const live = document.getElementById("live");
const morale = () => document.getElementById("morale").elements;
let listed = ""; // the figures to test, as the sheet shows them
let typedFor = null; // as it showed them when the dice were begun

live.addEventListener("shown", ({ detail }) => {
  if (detail.waiting) pencil(live, detail);
  listed = morale().tested.value;
  morale().tested.value = typedFor ?? listed;
});
live.addEventListener("input", ({ target }) => {
  if (target.name !== "dice") return;
  typedFor = (target.value.length > 1 && typedFor) || (target.value && listed !== "[]" ? listed : null);
  morale().tested.value = typedFor ?? listed;
});
// The tap has been taken by now.
document.addEventListener("submit", ({ target: form }) => {
  if (form.matches(".losses")) form.reset();
  if (form.id === "morale") typedFor = null;
});
live.addEventListener("done", ({ detail: tap }) => tap.get("do") === "morale" && document.getElementById("phase").scrollIntoView());

// Browsers allow these only over HTTPS, or on the server's own computer.
async function keepCopy() {
  const cache = await caches.open("skirmish");
  live.addEventListener("received", ({ detail: page }) => {
    const copy = page.documentElement.cloneNode(true);
    copy.querySelector("#refusals").replaceChildren();
    const headers = { "Content-Type": "text/html; charset=utf-8" };
    cache.put(location.pathname, new Response(`<!doctype html>${copy.outerHTML}`, { headers }));
  });
  const modules = ["../requests.js", "../editing.js", "../morph.js", "../waiting.js", "taps.js", "pencil.js"].map((name) => new URL(name, import.meta.url).href);
  const files = [...document.querySelectorAll("link[href], script[src]")].map((tag) => tag.href ?? tag.src);
  if (navigator.serviceWorker.controller && (await cache.match(location.pathname))) document.body.dataset.kept = "";
  await navigator.serviceWorker.register(live.dataset.worker, { scope: "/" });
  await cache.addAll([...new Set([location.pathname, ...modules, ...files])]);
  await navigator.serviceWorker.ready;
  document.body.dataset.kept = "";
}

if ("serviceWorker" in navigator) keepCopy().catch(() => {}); // with no connection, the copy that it has will do
