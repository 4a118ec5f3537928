// Updates in place. A node that is still right is left alone, and so keeps its focus and selection.
//
// Children are matched by `data-key`, or else by their sort and place. A list with `data-steady`
// holds still while it is in use: newcomers go last, and those that left stay, marked `data-gone`.

import { html } from "./dom.js";

export function patch(element, ...content) {
  patchChildren(element, html("div", {}, content));
}

function patchChildren(parent, fresh) {
  const former = identified(parent), newcomers = [];
  const wanted = [...identified(fresh)].map(([identity, node]) => {
    const old = former.get(identity);
    former.delete(identity);
    if (old) patchNode(old, node);
    else newcomers.push(node);
    return old ?? node;
  });
  if (parent.hasAttribute("data-steady") && isInUse(parent)) {
    for (const gone of former.values()) gone.toggleAttribute("data-gone", true);
    parent.append(...newcomers.slice(0, Math.max(2 * wanted.length - parent.children.length, 0)));
    return;
  }
  for (const gone of former.values()) gone.remove();
  let next = parent.firstChild;
  for (const node of wanted) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

function identified(parent) {
  const found = new Map(), seen = new Map();
  for (const node of parent.childNodes) {
    const sort = `${node.nodeName} ${node.dataset?.key ?? node.classList?.[0] ?? ""}`;
    seen.set(sort, (seen.get(sort) ?? 0) + 1);
    found.set(`${seen.get(sort)} ${sort}`, node);
  }
  return found;
}

function patchNode(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeType === Node.TEXT_NODE) {
    old.data = fresh.data;
    old.parentElement.closest(".count")?.animate([{ background: "#e8b90066" }, {}], 2500);
    return;
  }
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  patchChildren(old, fresh);
}

function isInUse(element) {
  return element.matches(":hover, :focus-within") || element.contains(selected());
}

function selected() {
  const selection = getSelection();
  return selection.isCollapsed ? null : selection.anchorNode.parentElement;
}

// Makes a change, and scrolls so that what the reader is at stays where it was on the screen.
export function holdingStill(area, change) {
  const top = (element) => element.getBoundingClientRect().top;
  const isSeen = (element) => area.contains(element) && top(element) >= 0 && top(element) < innerHeight;
  const anchor = [
    selected(),
    document.activeElement.tabIndex >= 0 ? document.activeElement : null,
    ...[...area.querySelectorAll("[data-steady] > :hover")].reverse(),
    ...(scrollY ? area.querySelectorAll("[data-steady] > *") : []),
  ].find(isSeen);
  const before = anchor && top(anchor);
  change();
  if (anchor?.isConnected && top(anchor) !== before) scrollBy(0, top(anchor) - before);
}
