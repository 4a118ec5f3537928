// The one search box, as a combobox.

import { ask, fetched, url } from "./asking.js";
import { $, html } from "./dom.js";
import { patch } from "./patch.js";
import { address, toEntry, toFind, written } from "./place.js";
import { citation, notation, number } from "./text.js";

const PAUSE_MS = 120;
const KINDS = { verb: "verb", construction: "phrase", translation: "in the aligned text", word: "verbs that take it", near: "did you mean this?" };

const box = $("query"), list = $("hits");
let sought = null, latest = null, active = -1, timer;

export function drawSearch() {
  latest = sought === null ? null : (ask("search", { q: sought }) ?? latest);
  const hits = latest?.hits ?? [];
  list.hidden = !latest;
  box.setAttribute("aria-expanded", !list.hidden);
  box.setAttribute("aria-activedescendant", hits[active] ? `hit-${active}` : "");
  const nothing = latest?.error ?? (sought ? "No verb, phrase or filler is like that." : "There are no verbs yet.");
  patch(list, html("div", { "data-key": hits.map(target).join() },
    hits.length ? hits.map(option) : html("div", { role: "option", "aria-disabled": "true" }, nothing)));
}

function option(hit, n) {
  const isSpelt = hit.kind === "construction" && hit.label.includes(" + ");
  const label = isSpelt ? notation(hit.verb, hit.slots, { isPlain: true }) : citation(hit.label);
  return html("a", { id: `hit-${n}`, role: "option", href: target(hit), tabindex: -1, "aria-selected": `${n === active}` },
    label, html("small", {}, hit.frequency ? KINDS[hit.kind] : "why not?"), html("span", { class: "figure" }, number(hit.frequency)));
}

function target({ kind, label, verb, slots }) {
  if (kind === "construction") return address({ verb, of: verb, why: written(verb, slots) });
  if (kind === "translation") return address({ view: "translate", verb, construction: written(verb, slots) });
  return kind === "word" ? toFind(label) : toEntry(verb);
}

export function listenToSearch(draw) {
  const seek = (text) => {
    clearTimeout(timer);
    [sought, active] = [text, -1];
    draw();
  };
  const go = (href) => {
    box.value = "";
    box.blur();
    location.hash = href;
  };
  box.addEventListener("focus", () => seek(box.value.trim()));
  box.addEventListener("blur", () => seek(null));
  box.addEventListener("input", () => {
    clearTimeout(timer);
    active = -1;
    timer = setTimeout(() => seek(box.value.trim()), PAUSE_MS);
  });
  box.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") box.blur();
    if (!step || !latest?.hits?.length) return;
    event.preventDefault();
    active = (Math.max(active, step < 0 ? 0 : -1) + step + latest.hits.length) % latest.hits.length;
    draw();
    $(`hit-${active}`).scrollIntoView({ block: "nearest" });
  });
  list.addEventListener("mousedown", (event) => event.preventDefault()); // The box keeps the focus.
  list.addEventListener("click", (event) => {
    if (event.target.closest("a")) go(event.target.closest("a").hash);
  });
  $("search").addEventListener("submit", async (event) => {
    event.preventDefault();
    if (active >= 0) return go(target(latest.hits[active]));
    // The list may still be that of fewer letters.
    const q = box.value.trim(), found = q && (await fetched(url("search", { q })).catch(() => ({})));
    const best = found.hits?.find((hit) => hit.kind !== "near");
    if (q && q === box.value.trim()) go(best ? target(best) : toEntry(q));
  });
}
