// How the board, the roster and the map editor change their document. The server's side is web/common/forms.py.
import { causesOf, pageOf, request } from "./requests.js";

export const unanswered = new WeakMap(); // for a field, the last value that it sent, until the reply
export const overtaken = new WeakMap(); // for a field that someone else changed while it was typed in, its former value
const own = new Set(); // the versions of the document that this page has made

export const savedValue = (field) =>
  field.options ? (field.querySelector("[selected]") ?? field.options[0])?.value : field.type === "checkbox" ? field.defaultChecked : field.defaultValue;
export const valueKey = (field) => (field.type === "checkbox" ? "checked" : "value");
export const newId = () => crypto.getRandomValues(new Uint32Array(4)).reduce((text, part) => text + part.toString(36), "");
const shownVersion = () => document.querySelector("[data-version]").dataset.version;

function fieldsOf(form, button) {
  const fields = new URLSearchParams(new FormData(form));
  for (const name of ["csrfmiddlewaretoken", "form_id"]) fields.delete(name); // each tap gets an id of its own
  fields.set("shown", shownVersion()); // as it was at the tap, however long that waits to be sent
  if (button?.name) fields.set(button.name, button.value);
  return fields;
}

// Calls `send` with a form, its fields, a function to call once the reply is shown, and the button if one was pressed.
// A form marked data-live saves each field as it changes. One marked data-once is emptied once it is accepted.
export function onSend(element, send) {
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    const { target: form, submitter } = event;
    if (form.hasAttribute("data-live") && !submitter?.name) return; // Enter in a field, whose change has just been sent
    send(form, fieldsOf(form, submitter), (accepted) => accepted && form.hasAttribute("data-once") && form.reset(), submitter);
  });
  element.addEventListener("change", ({ target: field }) => {
    if (!field.form?.hasAttribute("data-live") || !field.reportValidity()) return;
    const [fields, key] = [fieldsOf(field.form), valueKey(field)];
    const value = field[key];
    fields.set("only", field.name);
    fields.set("seen", JSON.stringify({ [field.name]: overtaken.get(field) ?? unanswered.get(field) ?? savedValue(field) }));
    fields.set("shown", overtaken.delete(field) ? "" : shownVersion());
    unanswered.set(field, value);
    send(field.form, fields, (accepted) => {
      if (unanswered.get(field) !== value) return;
      unanswered.delete(field);
      const typing = field === document.activeElement && field.matches("input:not([type=checkbox])");
      if (field[key] === value && !(accepted && typing)) field[key] = savedValue(field);
    });
  });
}

// With `fields`, it changes the document. Gives the document as it then stands, with the `errors` of a refusal.
// If no such reply came, it gives only `errors` and the `trouble`: "offline", or "refused" if some other page came.
// The trouble is `passing` if the same request may work later.
export async function exchange(url, fields, { id = newId(), failed, patience } = {}) {
  let shown = Number(fields?.get("shown") ?? shownVersion());
  while (own.has(shown + 1)) shown++;
  const body = fields && new URLSearchParams([...fields, ["request_id", id], ["shown", shown]]);
  const reply = await request(url, body, patience, "application/json");
  if (!reply?.ok || reply.headers.get("Content-Type") !== "application/json") {
    const passing = !reply || reply.headers.has("X-Session-Ended");
    return { trouble: reply ? "refused" : "offline", passing, errors: causesOf(pageOf(reply), failed) };
  }
  const state = JSON.parse(reply.text);
  if (state.made) own.add(state.made);
  return state;
}

// Ctrl+Z presses Undo, and with Shift, Redo. In a text, the keys are the browser's.
addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z" || event.target.matches("input:not([type=checkbox])")) return;
  event.preventDefault();
  if (!event.repeat) document.querySelector(`button[value=${event.shiftKey ? "redo" : "undo"}]`)?.click();
});
