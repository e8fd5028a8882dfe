// When the site cannot be reached, answer with the copies that play.js keeps. When it can, it always has the last word.

const PATIENCE = 8000;

async function answer(request) {
  const cache = await caches.open("skirmish");
  const copy = await cache.match(request, { ignoreSearch: true, ignoreVary: true });
  if (!copy) return fetch(request);
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE));
  const reply = await Promise.race([fetch(request).catch(() => null), late]);
  if (!reply || reply.status >= 500) return copy;
  if (!reply.ok) await cache.delete(request, { ignoreSearch: true, ignoreVary: true }); // deleted, or no longer shared
  return reply;
}

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));
self.addEventListener("fetch", (event) => {
  const { method, destination, url } = event.request;
  const isKept = destination === "document" ? new URL(url).pathname.endsWith("/play/") : destination !== "";
  if (method === "GET" && isKept) event.respondWith(answer(event.request));
});
