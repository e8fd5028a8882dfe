// A form that is sent twice: to see what was understood, then to apply it. The page stays, so the files stay chosen.

import { causesOf, complain, pageOf, request } from "./requests.js";

const [form, source, refusals, understood] = ["preview", "source", "refusals", "understood"].map((id) => document.getElementById(id));

// In one field, as there may be more corrections than a form may have fields.
function rows() {
  const cells = (row) => [...row.querySelectorAll("input, select")].map((cell) => cell.value);
  return JSON.stringify([...understood.querySelectorAll("[data-row]")].map((row) => [row.dataset.row, ...cells(row)]));
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const body = new FormData(form, event.submitter);
  body.set("rows", rows());
  form.inert = true;
  const reply = await request(location.href, body);
  if (reply?.ok && reply.headers.has("Location")) return location.assign(reply.headers.get("Location"));
  form.inert = false;
  const page = pageOf(reply);
  if (reply?.ok) understood.replaceChildren(...page.getElementById("understood").childNodes);
  complain(refusals, reply?.ok ? [] : causesOf(page, form.dataset.failed));
  (reply?.ok ? understood : refusals).scrollIntoView();
});

source.addEventListener("input", () => understood.replaceChildren());
addEventListener("pageshow", () => (form.inert = false));
