// Every form of the page goes through one queue: kept first, then sent in order. The reply is the page as it now stands.

import { listItem, pageOf, queue, request } from "../requests.js";
import { morph } from "./morph.js";
import * as kept from "./taps.js";

const RETRY = 3000;
const PATIENCE = 20000;
const live = document.getElementById("live");
const notice = document.getElementById("waiting");
const refusals = document.getElementById("refusals");
const forms = new Map(); // of the taps made since the page was loaded
const inTurn = queue(); // the page is busy while taps wait, not while it follows the others
let latest = live.cloneNode(true);
let trouble = ""; // "offline", or "refused" if the site answers with some other page

export function send(fields, label, form) {
  forms.set(kept.add(new URLSearchParams(fields), label), form);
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
  const taps = kept.waiting();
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

// The roster's page in a reply, or null if it is some other page.
function take(url, reply) {
  const page = pageOf(reply);
  const fresh = page.getElementById("live");
  if (fresh && url === location.pathname) {
    latest = fresh.cloneNode(true);
    live.dispatchEvent(new CustomEvent("received", { detail: page }));
  }
  return fresh;
}

const troubleWith = (reply) => (reply ? "refused" : "offline");

// This and `follow` give the trouble, if there is any.
async function deliver(tap) {
  const reply = await request(tap.url, new URLSearchParams(`${tap.body}&tap=${tap.id}`), PATIENCE);
  const fresh = take(tap.url, reply);
  if (!fresh) return troubleWith(reply);
  kept.remove(tap.id);
  const errors = fresh.querySelector(".errors");
  errors?.prepend(listItem(tap.label));
  if (errors) refusals.append(errors);
  if (reply.ok && forms.get(tap.id)?.hasAttribute("data-once")) forms.get(tap.id).reset();
  forms.delete(tap.id);
  trouble = "";
  show();
  if (reply.ok) live.dispatchEvent(new CustomEvent("done", { detail: new URLSearchParams(tap.body) }));
  return "";
}

async function follow() {
  const version = await request(`${live.dataset.home}version/`, null, PATIENCE);
  if (!version?.ok) return troubleWith(version);
  if (version.text === latest.dataset.version) return "";
  const reply = await request(location.pathname, null, PATIENCE);
  return take(location.pathname, reply) ? "" : troubleWith(reply);
}

async function exchange() {
  const before = [trouble, latest];
  let found = kept.waiting().length ? "" : await follow();
  while (!found && kept.waiting().length) found = await deliver(kept.waiting()[0]);
  trouble = found;
  if (trouble !== before[0] || latest !== before[1]) show();
}

const sync = () => inTurn(exchange);

async function keepUp() {
  if (!document.hidden || kept.waiting().length) await sync().catch(() => {});
  setTimeout(keepUp, RETRY);
}

live.addEventListener("submit", (event) => {
  event.preventDefault();
  // Enter in a field that saves itself: its change has just been sent.
  if (event.submitter?.name || !event.target.hasAttribute("data-live")) submit(event.target, event.submitter);
});
live.addEventListener("change", ({ target: { form } }) => form?.hasAttribute("data-live") && form.reportValidity() && submit(form));
refusals.addEventListener("click", () => refusals.replaceChildren());
notice.querySelector("button").addEventListener("click", () => {
  for (const tap of kept.waiting()) kept.remove(tap.id);
  show();
});
addEventListener("online", sync);
addEventListener("storage", show);
addEventListener("DOMContentLoaded", () => {
  show();
  keepUp();
});
