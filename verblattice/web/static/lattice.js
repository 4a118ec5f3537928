// The panel that says why a construction is, or is not, there: in words, and then in the lattice.

import { ask } from "./asking.js";
import { html, svg } from "./dom.js";
import { notes, unanswered } from "./parts.js";
import { filter, place, toLines, toWhy, withoutPanel } from "./place.js";
import { key, term } from "./terms.js";
import { counted, notation, number, prose, word } from "./text.js";

const MOST_BESIDE = 4;

export function drawPanel() {
  const construction = place().get("why");
  const found = ask("explain", { verb: place().get("of") ?? "", construction, ...filter() });
  const content = html("div", { class: "content" }, found?.walk ? explanation(found) : unanswered(found));
  return html("div", { "data-key": construction },
    html("a", { class: "close", href: withoutPanel(), "aria-label": "Close", "aria-keyshortcuts": "Escape" }, "×"),
    html("h2", { tabindex: -1 }, found?.walk ? notation(found.verb, found.slots) : prose(construction)),
    content, key(content), notes(found?.notes));
}

function explanation({ verb, slots, frequency, answer, in_entry, walk }) {
  const [before, after] = answer.split(/(?<=in the )exact list(?=\.)/);
  return [
    html("p", { id: "answer" }, prose(before), after && [term("exact list"), prose(after)]),
    html("p", { id: "in-entry" }, prose(in_entry)),
    frequency > 0 && html("p", {}, html("a", { href: toLines(verb, slots) }, `Read ${counted(frequency, "line")}`)),
    html("h3", {}, "Its neighbours"),
    lattice(verb, ...walk),
    html("h3", {}, "The method's steps"),
    html("p", { class: "aside" }, "From each construction it tries to ", term("stay"), ", or else to ", term("jump"),
      ". Each ratio is of two values of ", term("f"), ". Where it can do neither, it has found one."),
    html("ol", { class: "walk" }, walk.map((step) => html("li", {},
      html("a", { href: toWhy(verb, step.slots) }, notation(verb, step.slots, { isPlain: true })), ` f = ${number(step.frequency)}`,
      html("br", {}), html("span", { class: step.move }, step.reason)))),
  ];
}

// The construction in the middle, longer ones above and shorter ones below, as in the paper.
function lattice(verb, step, next) {
  const tier = (all, move) => {
    const shown = all.slice(0, MOST_BESIDE), style = (one) => (one.spelling === next?.spelling ? `${move} taken` : "");
    const box = (one) => html("a", { class: `box ${style(one)}`, href: toWhy(verb, one.slots), title: one.spelling, "data-key": one.spelling },
      html("span", {}, difference(step.slots, one.slots)), html("small", {}, `f = ${number(one.frequency)}`));
    const edge = (one, n) => {
      const x = (100 * (n + 0.5)) / shown.length, isUp = move === "stay";
      return svg("g", { class: style(one) },
        svg("line", { x1: "50%", y1: isUp ? "100%" : 0, x2: `${x}%`, y2: isUp ? 0 : "100%" }),
        svg("text", { x: `${50 + 0.75 * (x - 50)}%`, y: isUp ? "30%" : "80%" }, `${style(one) && move} ${one.ratio.toFixed(2)}`));
    };
    return shown.length ? [html("div", { class: "tier", "data-key": move }, shown.map(box)), svg("svg", { "aria-hidden": "true" }, shown.map(edge))] : [];
  };
  const side = (text, isThere) => html("p", { class: "aside" }, isThere ? `One part ${text}` : `Nothing has one part ${text}`);
  return html("div", { class: "lattice", role: "group", "aria-label": "The lattice" },
    side("more", step.upper.length), tier(step.upper, "stay"),
    html("div", { class: "centre box" }, notation(verb, step.slots, { isPlain: true }), html("small", {}, `f = ${number(step.frequency)}`)),
    tier(step.lower, "jump").reverse(), side("less", step.lower.length));
}

function difference(from, to) {
  const [before, after] = [from, to].map((slots) => new Map(Object.entries(slots)));
  const slot = [...before.keys(), ...after.keys()].find((name) => before.get(name) !== after.get(name));
  if (!before.has(slot) || !after.has(slot)) return [after.has(slot) ? "+ " : "− ", notation("", { [slot]: null })];
  return after.get(slot) ? notation("", { [slot]: after.get(slot) }, { isPlain: true }) : ["− ", word(before.get(slot))];
}
