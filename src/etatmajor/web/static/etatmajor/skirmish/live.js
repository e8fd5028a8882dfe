// Every form of the page goes through one queue: kept first, then sent in order. The reply is the page as it now stands.

import { exchange, onSend } from "../editing.js";
import { morph } from "../morph.js";
import { complain, listItem, pageOf, queue, request } from "../requests.js";
import * as kept from "./taps.js";

const RETRY = 3000;
const PATIENCE = 20000;
const live = document.getElementById("live");
const notice = document.getElementById("waiting");
const refusals = document.getElementById("refusals");
const answered = new Map(); // what to call on the reply, for the taps made since the page was loaded
const inTurn = queue(); // the page is busy while taps wait, not while it follows the others
let latest = live.cloneNode(true);
let trouble = ""; // "offline", or "refused" if the site answers with some other page

export function send(fields, label, done) {
  answered.set(kept.add(new URLSearchParams(fields), label), done);
  refusals.replaceChildren();
  show();
  sync();
}

// `accepted` is the id of a tap that has just been saved. Any other may have been refused, or sent by another tab.
function show(accepted) {
  const taps = kept.waiting();
  morph(live, latest.cloneNode(true));
  for (const [id, done] of answered) if (!taps.some((tap) => tap.id === id) && answered.delete(id)) done?.(id === accepted);
  live.setAttribute("aria-busy", taps.length > 0);
  notice.hidden = !trouble;
  for (const text of notice.querySelectorAll("[data-when]")) text.hidden = text.dataset.when !== trouble;
  notice.querySelector("details").hidden = !taps.length;
  notice.querySelector("summary span").textContent = taps.length;
  notice.querySelector("ol").replaceChildren(...taps.map((tap) => listItem(tap.label)));
  if (taps.length) live.querySelector("button[value=undo]")?.removeAttribute("disabled");
  live.dispatchEvent(new CustomEvent("shown", { detail: taps.map((tap) => new URLSearchParams(tap.body)) }));
}

function take(state) {
  const page = pageOf({ text: state.panel });
  latest = page.getElementById("live").cloneNode(true);
  live.dispatchEvent(new CustomEvent("received", { detail: page }));
}

// This and `follow` give the trouble, if there is any.
async function deliver(tap) {
  const fields = new URLSearchParams(tap.body);
  const state = await exchange(tap.url, fields, { id: tap.id, patience: PATIENCE });
  if (state.trouble) return state.trouble;
  if (tap.url === location.pathname) take(state);
  kept.remove(tap.id);
  const accepted = !state.errors.length;
  if (!accepted) {
    const list = refusals.appendChild(Object.assign(document.createElement("ul"), { className: "errors", role: "alert" }));
    complain(list, [tap.label, ...state.errors]);
  }
  trouble = "";
  show(accepted && tap.id);
  if (accepted) live.dispatchEvent(new CustomEvent("done", { detail: fields }));
  return "";
}

async function follow() {
  const version = await request(`${live.dataset.home}version/`, null, PATIENCE);
  if (!version?.ok) return version ? "refused" : "offline";
  if (version.text === latest.dataset.version) return "";
  const state = await exchange(location.pathname, null, { patience: PATIENCE });
  if (!state.trouble) take(state);
  return state.trouble ?? "";
}

async function catchUp() {
  const before = [trouble, latest];
  let found = kept.waiting().length ? "" : await follow();
  while (!found && kept.waiting().length) found = await deliver(kept.waiting()[0]);
  trouble = found;
  if (trouble !== before[0] || latest !== before[1]) show();
}

const sync = () => inTurn(catchUp);

async function keepUp() {
  if (!document.hidden || kept.waiting().length) await sync().catch(() => {});
  setTimeout(keepUp, RETRY);
}

onSend(live, (form, fields, done, button) => {
  const label = [form.getAttribute("aria-label"), button?.getAttribute("aria-label") ?? button?.textContent];
  send(fields, label.filter(Boolean).join(" · ") || document.title, done);
});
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
