// Make the page like a newer copy of it, and keep the focus, the open panels and what is being typed.
// An element marked data-own belongs to the scripts, and is left alone.

import { overtaken, savedValue, unanswered, valueKey } from "./editing.js";

export function morph(old, fresh) {
  if (old.nodeName !== fresh.nodeName || old.id !== fresh.id) return old.replaceWith(fresh);
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.hasAttribute("data-own") || old.isEqualNode(fresh)) return;
  const [before, after] = old.matches("input:not([type=hidden]), select") ? [savedValue(old), savedValue(fresh)] : [];
  const isAnother = old.dataset.key !== fresh.dataset.key;
  const typing = old === document.activeElement && old.matches("input:not([type=checkbox])") && old.value !== before;
  copyAttributes(old, fresh);
  const [olds, news] = [[...old.childNodes], [...fresh.childNodes]];
  news.forEach((node, index) => (olds[index] ? morph(olds[index], node) : old.append(node)));
  olds.slice(news.length).forEach((node) => node.remove());
  if (before !== after && !unanswered.has(old)) {
    if (!typing) old[valueKey(old)] = after ?? "";
    else if (!overtaken.has(old)) overtaken.set(old, before);
  }
  if (isAnother) forgetTyping(old);
}

function copyAttributes(old, fresh) {
  for (const name of old.getAttributeNames()) if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
}

// This row now shows another figure or unit, to which what was typed does not belong.
function forgetTyping(element) {
  if (element.contains(document.activeElement) && document.activeElement.matches("input, select")) return;
  for (const form of element.matches("form") ? [element] : element.querySelectorAll("form")) form.reset();
}
