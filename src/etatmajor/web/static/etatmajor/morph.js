// Make the page like a newer copy of it, and keep the focus, the open panels and what is being typed.
// An element marked data-own belongs to the scripts, and is left alone. One with a data-key stays with that key, so that
// a tick or a text keeps to its figure when the rows around it come and go.

import { overtaken, savedValue, unanswered, valueKey } from "./editing.js";

export function morph(old, fresh) {
  if (old.nodeName !== fresh.nodeName || (old.id !== fresh.id && !keyOf(old))) return old.replaceWith(fresh);
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.hasAttribute("data-own") || old.isEqualNode(fresh)) return;
  const [before, after] = old.matches("input:not([type=hidden]), select") ? [savedValue(old), savedValue(fresh)] : [];
  const typing = old === document.activeElement && old.matches("input:not([type=checkbox])") && old.value !== before;
  copyAttributes(old, fresh);
  morphChildren(old, [...fresh.childNodes]);
  if (before !== after && !unanswered.has(old)) {
    if (!typing) old[valueKey(old)] = after ?? "";
    else if (!overtaken.has(old)) overtaken.set(old, before);
  }
}

const keyOf = (node) => node.dataset?.key ?? (node.nodeName === "OPTION" ? `=${node.value}` : undefined);

// No node is ever moved, as that would take the focus from it.
function morphChildren(parent, news) {
  const wanted = new Set(news.map(keyOf));
  for (const child of [...parent.children]) if (keyOf(child) && !wanted.has(keyOf(child))) child.remove();
  const keyed = new Map([...parent.children].map((child) => [keyOf(child), child]));
  let next = parent.firstChild;
  const removeUpTo = (end) => {
    while (next !== end) {
      const passed = next;
      next = next.nextSibling;
      passed.remove();
    }
  };
  for (const node of news) {
    const match = keyOf(node) ? keyed.get(keyOf(node)) : alike(next, node);
    keyed.delete(keyOf(node));
    if (match?.parentNode !== parent) {
      parent.insertBefore(node, next);
      continue;
    }
    removeUpTo(match);
    next = match.nextSibling;
    morph(match, node);
  }
  removeUpTo(null);
}

// What stands for a node that has no key: the next text, or the next element unless that has a key.
function alike(next, node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return next?.nodeType === node.nodeType ? next : null;
  const element = next?.nodeType === Node.ELEMENT_NODE ? next : next?.nextElementSibling;
  return element && !keyOf(element) ? element : null;
}

function copyAttributes(old, fresh) {
  for (const name of old.getAttributeNames()) if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
}
