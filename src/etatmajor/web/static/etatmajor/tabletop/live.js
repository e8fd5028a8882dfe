// Every form of the page goes through one queue: kept first, then sent in order. The reply is the page as it now stands.

import { morph } from "./morph.js";
import * as queue from "./queue.js";

const RETRY = 3000;
const PATIENCE = 20000;
const live = document.getElementById("live");
const notice = document.getElementById("waiting");
const refusals = document.getElementById("refusals");
const forms = new Map(); // of the taps made since the page was loaded
let latest = live.cloneNode(true);
let trouble = ""; // "offline", or "refused" if the site answers with some other page
let busy = false;

export function send(fields, label, form) {
  forms.set(queue.add(new URLSearchParams(fields), label), form);
  refusals.replaceChildren();
  show();
  sync();
}

function submit(form, button) {
  const fields = new FormData(form);
  fields.delete("csrfmiddlewaretoken"); // it may be stale by the time this is sent
  if (button?.name) fields.set(button.name, button.value);
  const label = [form.getAttribute("aria-label"), button?.getAttribute("aria-label") ?? button?.textContent];
  send(fields, label.filter(Boolean).join(" · ") || document.title, form);
}

function show() {
  const taps = queue.waiting();
  morph(live, latest.cloneNode(true));
  live.setAttribute("aria-busy", taps.length > 0);
  notice.hidden = !trouble;
  for (const text of notice.querySelectorAll("[data-when]")) text.hidden = text.dataset.when !== trouble;
  notice.querySelector("details").hidden = !taps.length;
  notice.querySelector("summary span").textContent = taps.length;
  notice.querySelector("ol").replaceChildren(...taps.map((tap) => listItem(tap.label)));
  if (taps.length) live.querySelector("button[value=undo]")?.removeAttribute("disabled");
  live.dispatchEvent(new CustomEvent("shown", { detail: taps.map((tap) => new URLSearchParams(tap.body)) }));
}

function listItem(text) {
  return Object.assign(document.createElement("li"), { textContent: text });
}

async function request(url, options) {
  const reply = await fetch(url, { ...options, signal: AbortSignal.timeout(PATIENCE) });
  if (reply.status > 501) throw new Error("a proxy answers, but the site is away");
  return { ok: reply.ok && !reply.redirected, text: await reply.text() };
}

// The roster's page in a reply, or null if it is some other page.
function take(url, text) {
  const page = new DOMParser().parseFromString(text, "text/html");
  const fresh = page.getElementById("live");
  if (fresh && url === location.pathname) {
    latest = fresh.cloneNode(true);
    live.dispatchEvent(new CustomEvent("received", { detail: page }));
  }
  return fresh;
}

async function deliver(tap) {
  const headers = {
    "Content-Type": "application/x-www-form-urlencoded",
    "X-CSRFToken": live.querySelector("[name=csrfmiddlewaretoken]").value,
  };
  const { ok, text } = await request(tap.url, { method: "POST", headers, body: `${tap.body}&tap=${tap.id}` });
  const fresh = take(tap.url, text);
  if (!fresh) return false;
  queue.remove(tap.id);
  const errors = fresh.querySelector(".errors");
  errors?.prepend(listItem(tap.label));
  if (errors) refusals.append(errors);
  if (ok && forms.get(tap.id)?.hasAttribute("data-once")) forms.get(tap.id).reset();
  forms.delete(tap.id);
  trouble = "";
  show();
  if (ok) live.dispatchEvent(new CustomEvent("done", { detail: new URLSearchParams(tap.body) }));
  return true;
}

async function follow() {
  const version = await request(`${live.dataset.home}version/`);
  if (!version.ok || version.text === latest.dataset.version) return version.ok;
  return Boolean(take(location.pathname, (await request(location.pathname)).text));
}

async function sync() {
  if (busy) return;
  busy = true;
  const before = [trouble, latest];
  try {
    let taken = queue.waiting().length > 0 || (await follow());
    while (taken && queue.waiting().length) taken = await deliver(queue.waiting()[0]);
    trouble = taken ? "" : "refused";
  } catch {
    trouble = "offline";
  }
  busy = false;
  if (trouble !== before[0] || latest !== before[1]) show();
}

live.addEventListener("submit", (event) => {
  event.preventDefault();
  // Enter in a field that saves itself: its change has just been sent.
  if (event.submitter?.name || !event.target.hasAttribute("data-live")) submit(event.target, event.submitter);
});
live.addEventListener("change", ({ target: { form } }) => form?.hasAttribute("data-live") && form.reportValidity() && submit(form));
refusals.addEventListener("click", () => refusals.replaceChildren());
notice.querySelector("button").addEventListener("click", () => {
  for (const tap of queue.waiting()) queue.remove(tap.id);
  show();
});
addEventListener("online", sync);
addEventListener("storage", show);
addEventListener("DOMContentLoaded", () => {
  show();
  sync();
  setInterval(() => (!document.hidden || queue.waiting().length) && sync(), RETRY);
});
