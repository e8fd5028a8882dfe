// When the site cannot be reached, answer with the copies that play.js keeps. When it can, it always has the last word.

const PATIENCE = 8000;
const LOOSELY = { ignoreSearch: true, ignoreVary: true };

async function answer(request) {
  const copy = await caches.match(request, { ...LOOSELY, cacheName: "skirmish" });
  if (!copy) return fetch(request);
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE));
  const reply = await Promise.race([fetch(request).catch(() => null), late]);
  if (!reply || reply.status >= 500) return copy;
  if (!reply.ok) await (await caches.open("skirmish")).delete(request, LOOSELY); // deleted, or no longer shared
  return reply;
}

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));
self.addEventListener("fetch", (event) => {
  const { method, destination, url } = event.request;
  const { pathname } = new URL(url);
  const isKept = destination === "document" ? /^\/skirmish\/[^/]+\/play\/$/.test(pathname) : pathname.startsWith("/static/");
  if (method === "GET" && isKept) event.respondWith(answer(event.request));
  // The next person at this device must not find a sheet. Taps that wait are not in the copies, and stay.
  if (method === "POST" && pathname === "/sign-out/") event.waitUntil(caches.delete("skirmish"));
});
