// What every editor does about changes that have not been answered yet. The notice is templates/documents/waiting.html.

import { listItem } from "./requests.js";

export const RETRY = 3000; // milliseconds
const notice = document.getElementById("waiting");
const cause = document.getElementById("cause");

export const unexplained = cause.dataset.otherwise;
export const onDiscard = (discard) => notice.querySelector("button").addEventListener("click", discard);

// `trouble` is that of `exchange`, `why` is what the site said, and `labels` name the changes.
export function showWaiting(trouble, why, labels) {
  notice.hidden = !trouble;
  for (const text of notice.querySelectorAll("[data-when]")) text.hidden = text.dataset.when !== trouble;
  for (const part of notice.querySelectorAll("[data-with-changes]")) part.hidden = !labels.length;
  cause.textContent = why;
  notice.querySelector("summary span").textContent = labels.length;
  notice.querySelector("ol").replaceChildren(...labels.map(listItem));
}

// A link that is followed at once would drop the changes on their way, or fetch a PDF without them.
// If there are any, `saved` gives a promise of whether they were all accepted.
export function holdLinks(saved) {
  document.addEventListener("click", async (event) => {
    const link = event.target.closest("a[href]:not([href^='#'], [target])");
    const held = link && !(event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) && saved();
    if (!held) return;
    event.preventDefault();
    if (await held) location.assign(link.href);
  });
}

// With what was typed, since that may be all that is left of a change that is refused, or never sent.
export function labelOf(form, fields, button) {
  const named = (field) => field.getAttribute("aria-label") ?? field.labels[0].firstChild.textContent.trim();
  const typed = [...form.querySelectorAll("input:not([type=hidden]), select")].flatMap((field) => {
    if (field.name !== (fields.get("only") ?? field.name) || button?.formNoValidate) return [];
    if (field.type === "checkbox") {
      const text = field.labels[0].textContent.trim();
      return button ? (field.checked ? [text] : []) : [`${text} → ${field.checked ? "✓" : "—"}`];
    }
    const value = field.selectedOptions?.[0].textContent ?? field.value;
    return button ? [value] : [`${named(field)} → ${value || "—"}`];
  });
  return [form.getAttribute("aria-label"), button?.getAttribute("aria-label") ?? button?.textContent, ...typed].filter(Boolean).join(" · ");
}
