// What the reader did on each screen of the history, so that Back returns to the very place.

import { $, html } from "./dom.js";
import { withoutPanel } from "./place.js";

const visits = new Map();
let visit = { toggled: new Set() };

history.scrollRestoration = "manual";

// Call it when the address has changed, before anything is drawn.
export function arrive() {
  const left = visit, focused = document.activeElement;
  if (!left.isArriving) left.scroll = scrollY;
  if ($("screen").contains(focused)) left.link = focused.getAttribute("href");
  const isSameScreen = left.screen === withoutPanel();
  visit = visits.get(history.state) ?? (isSameScreen ? left : { screen: withoutPanel(), toggled: new Set(), scroll: 0 });
  history.replaceState(history.state ?? Math.random(), "");
  visits.set(history.state, visit);
  visit.isArriving = visit !== left;
  visit.wantsFocus = true;
}

// Call it after each drawing. The place is taken once the screen is whole.
export function settle(isWhole) {
  if (visit.isArriving) {
    scrollTo(0, visit.scroll);
    if (isWhole) $("screen").querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
    visit.isArriving = !isWhole;
  }
  if (visit.wantsFocus && isWhole) {
    visit.wantsFocus = false;
    if (!$("search").contains(document.activeElement)) start().focus({ preventScroll: true });
  }
}

// From the content, the first Tab reaches the first row.
function start() {
  const isLeftBy = (link) => link.getAttribute("href") === visit.link && link.getBoundingClientRect().top > 0;
  return $("why").querySelector("h2") ?? [...$("screen").querySelectorAll("a")].find(isLeftBy) ?? $("screen").querySelector(".content");
}

export const isOpen = (name) => visit.toggled.has(name);

export function toggle(name) {
  if (!visit.toggled.delete(name)) visit.toggled.add(name);
}

export function toggler(name, attributes, ...children) {
  return html("button", { type: "button", "data-toggle": name, "aria-expanded": `${isOpen(name)}`, ...attributes }, children);
}
