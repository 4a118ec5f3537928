// The constructions that lately came, went or grew.

import { pulse } from "./asking.js";
import { html } from "./dom.js";
import { address, written } from "./place.js";
import { counted, notation, number, word } from "./text.js";

const PAUSE_SECONDS = 2; // It parts two rounds of changes.
const NOVELTY = 3; // Coming or going counts as so many times the same growth.

export function changes(limit) {
  if (!pulse.news) return false;
  const moves = mattering(pulse.news.changes).slice(0, limit);
  return moves.length ? html("ul", { class: "changes", "data-steady": true }, moves.map(item)) : html("p", { class: "aside" }, "None yet.");
}

// The latest round's come first, and the largest of those.
function mattering(told) {
  const weight = ({ before, after }) => Math.abs(after - before) * (before && after ? 1 : NOVELTY);
  const latest = new Map();
  let round = 0;
  for (const [n, change] of told.entries()) {
    if (n && told[n - 1].time - change.time > PAUSE_SECONDS) round++;
    for (const move of change.moves) if (!latest.has(move.spelling)) latest.set(move.spelling, { ...change, ...move, round });
  }
  return [...latest.values()].sort((a, b) => a.round - b.round || weight(b) - weight(a));
}

function item({ kind, verb, slots, spelling, before, after, time }) {
  const sort = !before ? "came" : !after ? "went" : after > before ? "grew" : "fell";
  const figures = before && after ? `${number(before)} → ${number(after)}` : counted(before || after, "use");
  const target = kind === "pvcc" ? { verb, of: verb, why: written(verb, slots) } : { view: "translate", verb: slots ? verb : spelling };
  const moment = new Date(1000 * time), isToday = moment.toDateString() === new Date().toDateString();
  const when = isToday ? moment.toLocaleTimeString([], { timeStyle: "short" }) : moment.toLocaleDateString();
  return html("li", { "data-key": spelling },
    html("a", { href: address({ ...target, where: null, since: null, until: null }) }, slots ? notation(verb, slots, { isPlain: true }) : word(spelling)),
    html("small", {}, html("b", { class: sort }, sort), `: ${figures}${kind === "pvcc" ? "" : " in aligned text"} · ${when}`));
}
