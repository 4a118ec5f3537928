// The concordance.

import { ask } from "../asking.js";
import { html, joined } from "../dom.js";
import { condition } from "../filter.js";
import { MOST_ROWS, choices, paged, pager, screen, whyLink } from "../parts.js";
import { filter, picked, place } from "../place.js";
import { slotTerm } from "../terms.js";
import { counted, direction, marked, notation, number, sentence, shortName, word } from "../text.js";
import { isOpen, toggler } from "../visits.js";

const LINES = 50, SORTS = 6;

export function lines() {
  const period = place().get("period"), page = paged(LINES);
  const query = { ...picked(["verb", "construction", "without", "sort", "rest", "against"]), ...filter() };
  if (period) query.where = [...query.where.filter((pair) => !pair.startsWith("date=")), `date=${period}`];
  const answer = ask("lines", { ...query, ...page }), verb = answer?.verb ?? place().get("verb") ?? "";
  const summary = ({ total, slots }) => [
    counted(total, "line"),
    query.without.length > 0 && [" without ", joined(query.without.map((slot) => word(slotTerm(slot))), ", ")],
    period && ` of ${period}`,
    place().has("rest") && [" in the other documents", query.against.map((pair) => [", ", condition(pair)])],
    Object.keys(slots).length > 0 && [" · ", whyLink(verb, slots)],
    total > MOST_ROWS && ` · a download has the first ${number(MOST_ROWS)}`,
  ];
  const title = answer?.slots ? notation(verb, answer.slots, { linksVerb: false }) : word(verb);
  return screen({ title, verb, answer, summary, download: ["lines", { ...query, limit: MOST_ROWS }] }, (found) => [
    found.total > 1 && choices("Order", "sort", [[null, "mixed"], ...sorts(found).map((slot) => [slot, ["by ", word(slotTerm(slot))]])]),
    html("ol", { class: "concordance", "data-steady": true }, found.lines.map((line) => inContext(verb, line))),
    pager(page, found.total),
  ]);
}

// The slots that most of these lines fill with a word of their own.
function sorts({ slots, lines }) {
  const fillers = new Map(place().has("sort") ? [[place().get("sort"), Infinity]] : []);
  for (const [slot, filler] of lines.flatMap((line) => Object.entries(line.slots))) {
    if (filler && !slots[slot]) fillers.set(slot, (fillers.get(slot) ?? 0) + 1);
  }
  return [...fillers].sort((a, b) => b[1] - a[1]).slice(0, SORTS).map(([slot]) => slot).sort();
}

function inContext(verb, { text, marks, keyword, slots, source, document }) {
  const identity = JSON.stringify([text, keyword, source, slots]), start = keyword?.[0] ?? 0;
  const filler = slots[place().get("sort")], label = filler ?? source ?? (document ? shortName(document) : "clause");
  return html("li", { "data-key": identity },
    text ? html("p", { class: "context", dir: direction(text) },
      html("span", { class: "before" }, html("span", {}, marked(text, marks, 0, start))),
      html("span", { class: "after" }, marked(text, marks, start)))
      : html("p", {}, notation(verb, slots, { linksVerb: false })),
    toggler(identity, { class: filler ? "source filler" : "source", title: label }, word(label)),
    isOpen(identity) && html("div", { class: "whole" },
      text && html("blockquote", {}, sentence(text, marks)),
      html("p", {}, notation(verb, slots, { linksVerb: false })),
      html("cite", {}, joined([source, document].filter(Boolean).map(word), " · "))));
}
