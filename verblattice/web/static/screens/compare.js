// The chosen part of the corpus, against the rest or against another part.

import { ask } from "../asking.js";
import { sidedBar } from "../charts.js";
import { html, joined } from "../dom.js";
import { condition, conditions, facetSelect, narrowed } from "../filter.js";
import { constructionRow, count, figure, limited, screen, showMore, table } from "../parts.js";
import { filter, isFiltered, picked, place, toLines } from "../place.js";
import { term } from "../terms.js";
import { counted, number, word } from "../text.js";

const OFFERED_FACETS = 4, OFFERED_VALUES = 24;

export function compare() {
  const verb = place().get("verb"), title = verb ? word(verb) : "Compare", known = ask("facets");
  if (!isFiltered()) return screen({ title, verb, answer: known }, offer);
  const size = limited(12), against = picked(["against"]), query = { verb, ...against, ...size, ...filter() };
  const controls = known?.facets && html("form", { class: "against", "data-amends": true },
    html("label", {}, "Against", facetSelect("against", "all other documents", known.facets, place().get("against"))), html("button", {}, "Compare"));
  return screen({ title, verb, controls, answer: ask("compare", query), download: ["compare", query] }, (found) => {
    const widest = Math.max(1, ...found.contrasts.map((one) => Math.abs(one.log_ratio)));
    const ours = found.contrasts.filter((one) => one.keyness >= 0), theirs = found.contrasts.filter((one) => one.keyness < 0).reverse();
    const otherName = against.against.length ? joined(against.against.map(condition), ", ") : "the other documents";
    return [
      side("focus", joined(conditions().map(([words]) => words), ", "), found.focus, ours, widest),
      side("other", otherName, found.against, theirs, widest),
      showMore(size, Math.max(ours.length, theirs.length)),
    ];
  });
}

function offer({ facets }) {
  const offered = Object.entries(facets).filter(([, values]) => Object.keys(values).length > 1).slice(0, OFFERED_FACETS);
  const link = (name) => ([value, documents]) => html("a", { href: narrowed(`${name}=${value}`), "data-key": value }, word(value), " ", html("small", {}, number(documents)));
  const commonest = (values) => Object.entries(values).sort((a, b) => b[1] - a[1]).slice(0, OFFERED_VALUES);
  return [
    html("p", {}, "Choose a part of the corpus, to see which constructions are typical of it. ",
      !offered.length && "These documents do not differ in their metadata, but “Choose a part” above takes dates."),
    offered.map(([name, values]) => html("section", { "data-key": name },
      html("h2", {}, word(name)), html("p", { class: "choices", "data-steady": true }, commonest(values).map(link(name))))),
  ];
}

function side(name, words, { documents, clauses }, contrasts, widest) {
  const uses = (value, href, rate) => figure([count(value, href), html("small", {}, number(rate))]);
  const contrast = (one) => constructionRow(one, [
    html("td", { class: "drawn" }, sidedBar(one.log_ratio / widest), html("small", {}, number(one.log_ratio, 1))),
    uses(one.frequency, toLines(one.verb, one.slots), one.per_million),
    uses(one.against_frequency, toLines(one.verb, one.slots, { rest: "", ...picked(["against"]) }), one.against_per_million),
    figure(number(Math.abs(one.keyness), 1), "minor"),
  ]);
  const heading = (label, kind) => [html("span", { class: kind }, label, html("small", {}, term("Per million"))), "figure wide"];
  return html("section", { class: name, "data-key": name },
    html("h2", {}, html("span", { class: `swatch ${name}` }), "Typical of ", words, " ", html("small", {}, `${counted(clauses, "clause")} in ${counted(documents, "document")}`)),
    table("contrasts", ["Construction", [term("Log ratio"), "drawn"], heading("Uses here", "focus"), heading("Elsewhere", "other"), [term("Keyness"), "figure minor"]], contrasts.map(contrast))
      || html("p", { class: "aside" }, "Nothing."));
}
