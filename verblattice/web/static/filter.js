// The part of the corpus that every screen shows.

import { ask } from "./asking.js";
import { html } from "./dom.js";
import { unanswered } from "./parts.js";
import { amended, filter, isFiltered } from "./place.js";
import { number, word } from "./text.js";
import { isOpen, toggler } from "./visits.js";

const DATE = "\\d{4}(-\\d{1,2}){0,2}";

export const condition = (pair) => [word(pair.split("=", 1)[0]), ": ", word(pair.slice(pair.indexOf("=") + 1))];
export const narrowed = (pair) => amended({ where: [...new Set([...filter().where, pair])], page: null });

// Each is its words, and the parameters that would lift it.
export function conditions() {
  const { where, since, until } = filter();
  return [
    ...where.map((pair) => [condition(pair), { where: where.filter((other) => other !== pair) }]),
    ...since.map((date) => [`since ${date}`, { since: null }]),
    ...until.map((date) => [`until ${date}`, { until: null }]),
  ];
}

export function drawFilter() {
  const chip = ([words, lifted]) => html("a", { class: "chip", href: amended({ ...lifted, page: null }), title: "Lift this condition" }, words, " ×");
  return [
    html("p", {}, html("span", {}, isFiltered() ? "Only" : "The whole corpus"), conditions().map(chip),
      toggler("filter", { class: "plain" }, isFiltered() ? "Change" : "Choose a part")),
    isOpen("filter") && form(ask("facets")),
  ];
}

function form(answer) {
  if (!answer?.facets) return unanswered(answer);
  const date = (name, label) => html("label", {}, label, html("input", {
    name, value: filter()[name][0], pattern: DATE, size: 10, placeholder: "2024-03", title: "A year, a month or a day: 2024, 2024-03 or 2024-03-07",
  }));
  return html("form", { "data-amends": true },
    filter().where.map((pair) => html("input", { type: "hidden", name: "where", value: pair })),
    Object.keys(answer.facets).length > 0 ? html("label", {}, "Documents with", facetSelect("where", "any metadata", answer.facets))
      : html("span", {}, "The documents have no metadata."),
    date("since", "Since"), date("until", "Until"), html("button", {}, "Apply"));
}

export function facetSelect(name, nothing, facets, chosen) {
  const option = (facet) => ([value, documents]) =>
    html("option", { value: `${facet}=${value}`, "data-key": value, selected: `${facet}=${value}` === chosen }, `${facet}: ${value} (${number(documents)})`);
  return html("select", { name }, html("option", { value: "" }, nothing),
    Object.entries(facets).map(([facet, values]) => html("optgroup", { label: facet, "data-key": facet }, Object.entries(values).map(option(facet)))));
}
