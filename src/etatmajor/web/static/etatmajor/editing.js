// How the board, the roster and the map editor change their document. The server's side is web/common/editing.py.
import { causesOf, pageOf, request } from "./requests.js";

// For a field, the value that its user began from, while the page no longer has that as the field's default.
export const began = new WeakMap();

export const isField = (element) => element.matches("input:not([type=hidden]), select");

export const valueOf = (field) => (field.type === "checkbox" ? field.checked : field.value);

export function savedValue(field) {
  if (field.options) return (field.querySelector("[selected]") ?? field.options[0])?.value;
  return field.type === "checkbox" ? field.defaultChecked : field.defaultValue;
}

export const newId = () => crypto.getRandomValues(new Uint32Array(4)).reduce((text, part) => text + part.toString(36), "");

// A form marked data-live is sent at each change, and says what each of its fields was changed from.
export function fieldsOf(form, button) {
  const fields = new URLSearchParams(new FormData(form));
  fields.delete("csrfmiddlewaretoken"); // it may be stale by the time this is sent
  if (button?.name) fields.set(button.name, button.value);
  if (!form.hasAttribute("data-live")) return fields;
  const seen = {};
  for (const field of [...form.elements].filter(isField)) {
    seen[field.name] = began.get(field) ?? savedValue(field);
    began.set(field, valueOf(field));
  }
  fields.set("seen", JSON.stringify(seen));
  return fields;
}

// Call it once the page shows the reply to all that this form has sent.
export function settle(form, accepted) {
  for (const field of form.elements) began.delete(field);
  if (accepted && form.hasAttribute("data-once")) form.reset();
}

// Calls `send` with a form and the button that was pressed, if any.
export function onSend(element, send) {
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    // Enter in a field that saves itself: its change has just been sent.
    if (event.submitter?.name || !event.target.hasAttribute("data-live")) send(event.target, event.submitter);
  });
  element.addEventListener("change", ({ target: { form } }) => form?.hasAttribute("data-live") && form.reportValidity() && send(form));
}

// With `fields`, it changes the document. Gives the document as it then stands, with the `errors` of a refusal.
// If no such reply came, it gives only `errors` and the `trouble`: "offline", or "refused" if some other page came.
export async function exchange(url, fields, { id = newId(), failed, patience } = {}) {
  const reply = await request(url, fields && new URLSearchParams([...fields, ["request_id", id]]), patience);
  if (reply?.ok && reply.headers.get("Content-Type") === "application/json") return JSON.parse(reply.text);
  return { trouble: reply ? "refused" : "offline", errors: causesOf(pageOf(reply?.text), failed) };
}
