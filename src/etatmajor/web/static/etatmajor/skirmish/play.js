// The play sheet: taps that still wait are pencilled in, and a copy of the page is kept for a reload with no connection.

const live = document.getElementById("live");

function pencil(tap) {
  if (tap.get("do") === "morale") live.querySelector("button[value=morale]").disabled = true;
  const row = [...live.querySelectorAll("form.soldier")].find(
    ({ elements }) => elements.unit.value === tap.get("unit") && elements.figure.value === tap.get("figure"),
  );
  if (!row) return;
  const mark = row.querySelector(".mark");
  row.classList.add("pencilled");
  if (tap.get("do") === "wound") {
    row.querySelector("i:not(.ticked)")?.classList.add("ticked");
    row.querySelector("[value=heal]").disabled = false;
  } else if (tap.get("do") === "heal") {
    [...row.querySelectorAll("i.ticked")].at(-1)?.classList.remove("ticked");
  } else if (["disperse", "rejoin"].includes(tap.get("do"))) {
    mark.setAttribute("aria-pressed", tap.get("do") === "disperse");
    mark.value = tap.get("do") === "disperse" ? "rejoin" : "disperse";
  }
}

live.addEventListener("shown", ({ detail: taps }) => {
  const standing = [];
  for (const tap of taps) tap.get("do") === "undo" ? standing.pop() : standing.push(tap);
  standing.forEach(pencil);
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
  const modules = ["../requests.js", "../editing.js", "../morph.js", "taps.js"].map((name) => new URL(name, import.meta.url).href);
  const files = [...document.querySelectorAll("link[href], script[src]")].map((tag) => tag.href ?? tag.src);
  await navigator.serviceWorker.register(live.dataset.worker, { scope: "/" });
  await cache.addAll([...new Set([location.pathname, ...modules, ...files])]);
  await navigator.serviceWorker.ready;
  document.body.dataset.kept = "";
}

if ("serviceWorker" in navigator) keepCopy().catch(() => {}); // with no connection, the copy that it has will do
