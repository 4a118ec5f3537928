// The screens that are one ranked table: a word's verbs, a verb's exact list, and the idioms.

import { ask } from "../asking.js";
import { bar } from "../charts.js";
import { html } from "../dom.js";
import { cell, constructionRow, count, figure, isExplained, limited, row, screen, showMore, table, whyLink } from "../parts.js";
import { filter, place, toLines, written } from "../place.js";
import { term } from "../terms.js";
import { citation, counted, examples, notation, number, percent, prose, word } from "../text.js";

const USES = () => [term("Uses"), "figure"];
const uses = (one) => figure(count(one.frequency, toLines(one.verb, one.slots)));

export function find() {
  const size = limited(50), query = { q: place().get("q") ?? "", ...size, ...filter() };
  const summary = ({ total }) => total > 0 && `${counted(total, "construction")}, the most typical first`;
  const title = ["Verbs with ", prose(query.q)];
  return screen({ title, answer: ask("find", query), summary, download: ["find", query] }, ({ matches }) => [
    table("matches", ["Construction", USES(), [term("Share"), "figure minor"], [term("logDice"), "figure minor"], [term("Keyness"), "figure"]],
      matches.map((one) => constructionRow(one, [uses(one), figure(percent(one.share), "minor"), figure(number(one.log_dice, 1), "minor"), figure(number(one.keyness, 1))]))),
    showMore(size, matches.length),
  ]);
}

export function list() {
  const verb = place().get("verb") ?? "", size = limited(100), query = { verb, ...size, ...filter() };
  return screen({ title: word(verb), verb, answer: ask("pvcc", query), download: ["pvcc", query] }, ({ constructions }) => [
    html("p", { class: "aside" }, "The ", term("exact list"), ", as it is published to subscribers."),
    table("list", ["Construction", USES(), ["Against the first", "drawn minor"]], constructions.map((one) =>
      constructionRow(one, [uses(one), html("td", { class: "drawn minor" }, bar(one.frequency / constructions[0].frequency))]))),
    showMore(size, constructions.length),
  ]);
}

export function idioms() {
  const size = limited(50), query = { ...size, ...filter() };
  const summary = () => "The most fixed and figurative first";
  return screen({ title: "Idioms", answer: ask("idioms", query), summary, download: ["idioms", query] }, (found) => [
    table("idioms", ["Expression", USES(), [term("Fixedness"), "figure wide minor"], [term("Figurative"), "figure wide"]], found.idioms.map(idiomRow)),
    showMore(size, found.idioms.length),
  ]);
}

function idiomRow(one) {
  const { verb, slots } = one, rated = (share, kind) => figure(share === null ? "–" : [number(share, 2), bar(share)], kind);
  const head = cell(
    html("p", { class: "headline" }, citation(one.citation)),
    html("p", { class: "spelt" }, notation(verb, slots), " ", whyLink(verb, slots)));
  const cells = [head, uses(one), rated(one.fixedness, "minor"), rated(one.figurativeness)];
  return row(written(verb, slots), cells, { below: one.example && examples([one.example]), isCurrent: isExplained(verb, slots) });
}
