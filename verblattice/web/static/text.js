// Numbers, and the corpus's own words in whatever direction they are written.

import { html, joined } from "./dom.js";
import { toEntry, toFind, written } from "./place.js";
import { slotTerm, term } from "./terms.js";

const RIGHT_TO_LEFT = "[\\u0590-\\u08ff\\ufb1d-\\ufdff\\ufe70-\\ufefc\\u200c]";
const RIGHT_TO_LEFT_RUN = new RegExp(`(${RIGHT_TO_LEFT}+(?: ${RIGHT_TO_LEFT}+)*)`);

export const number = (value, digits = 0) => value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
export const percent = (share) => `${number(100 * share, share > 0 && share < 0.01 ? 1 : 0)}%`;
export const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
export const word = (text) => html("bdi", {}, text);
export const direction = (text) => (RIGHT_TO_LEFT_RUN.test(text.match(/\p{L}/u)?.[0] ?? "") ? "rtl" : "ltr");

// English that quotes the corpus. Left alone, neighbouring right-to-left words would swap places.
export const prose = (text) => text.split(RIGHT_TO_LEFT_RUN).map((part, n) => (n % 2 ? word(part) : part));

// It reads in its language's direction, though its placeholders may be in Latin letters.
export function citation(text) {
  const words = text.split(" ").map((one) => word(joined(one.split("/").map((part) => (/^(sb|sth)$/.test(part) ? term(part) : part)), "/")));
  return html("span", { class: "citation", dir: RIGHT_TO_LEFT_RUN.test(text) ? "rtl" : "ltr" }, joined(words, " "));
}

// The notation always runs from left to right. Its verb and its fillers are links, unless it is in one.
export function notation(verb, slots, { isPlain = false, linksVerb = true } = {}) {
  const linked = (text, href) => (href ? html("a", { href }, word(text)) : word(text));
  const parts = Object.entries(slots).map(([slot, filler]) => {
    const fillers = (filler?.split(/(?<=\p{L})\/(?=\p{L})/u) ?? []).map((one) => linked(one, !isPlain && toFind(written("", { [slot]: one }))));
    return [html("bdi", { class: "slot" }, slotTerm(slot)), filler && [":", html("b", {}, joined(fillers, "/"))]];
  });
  const head = verb ? [html("b", {}, linked(verb, !isPlain && linksVerb && toEntry(verb)))] : [];
  return html("span", { class: "notation", dir: "ltr" }, joined([...head, ...parts], " + "));
}

// Marks count characters, and not UTF-16 units.
export function marked(text, marks, start = 0, end = undefined) {
  const characters = Array.from(text), stop = end ?? characters.length;
  const cuts = [start, ...marks.filter(([first, last]) => first >= start && last <= stop).flat(), stop];
  const parts = cuts.slice(1).map((cut, n) => characters.slice(cuts[n], cut).join(""));
  return parts.map((part, n) => (n % 2 ? html("mark", {}, part) : part));
}

export const sentence = (text, marks = []) => html("bdi", { class: "sentence", dir: direction(text) }, marked(text, marks));

// A document's id is mostly a path, whose end tells it from others.
export const shortName = (id) => id.replace(/^[^#]*\//, "");

export const examples = (found) => html("div", { class: "examples", "data-steady": true }, found.map(example));

function example({ text, marks, source, document }) {
  return html("blockquote", { "data-key": text }, sentence(text, marks), " ",
    (source ?? document) && html("cite", { title: document }, word(source ?? shortName(document))));
}

export function examplePair({ source, target, source_marks, target_marks }) {
  return html("blockquote", { "data-key": source + target }, sentence(source, source_marks), html("br", {}), sentence(target, target_marks));
}
