// A verb's entry, as a dictionary would have it.

import { ask } from "../asking.js";
import { html, joined } from "../dom.js";
import { cell, count, figure, isExplained, opener, row, screen, table, whyLink } from "../parts.js";
import { filter, place, toEntry, toFind, toLines, written } from "../place.js";
import { slotTerm, term } from "../terms.js";
import { citation, counted, examples, notation, number, percent, prose, word } from "../text.js";
import { isOpen, toggler } from "../visits.js";
import { briefTranslations, translatedTable, translationDetails } from "./translate.js";

const NOTABLE_SHARE = 0.2;
const ARTICLES = new Map([["", "no article"], ["POSS", "a possessive"]]);

export function entry() {
  const query = { verb: place().get("verb") ?? "", ...filter() }, answer = ask("entry", query);
  const verb = answer?.verb ?? query.verb;
  const summary = (found) => found.frequency > 0 && [count(found.frequency, toLines(verb)), found.frequency === 1 ? " clause" : " clauses"];
  return screen({ title: word(verb), verb, answer, summary, download: ["entry", query] }, (found) => [
    linesOf(found),
    weakerLines(found),
    found.translated.length > 0 && section("In the aligned text", "aligned", translatedTable(found.translated)),
    found.phrasal.length > 0 && html("div", { class: "phrasal", "data-steady": true }, found.phrasal.map(phrasal)),
    found.vpcs.length > 0 && section("Particles, and their translations", "vpcs", translatedTable(found.vpcs)),
    found.frequency > 0 && whyNot(verb),
  ]);
}

const section = (title, identity, ...content) => html("section", { "data-key": identity }, html("h2", {}, title), content);
const lineTable = (rows) => table("entry", ["Construction", [term("Uses"), "figure"], [term("Share"), "figure minor"], [term("logDice"), "figure"]], rows);

// A longer form stands under the shorter one. A weak line is shown while it is being explained.
function linesOf({ constructions }) {
  const under = (parent, depth) => constructions.flatMap((line, number) => {
    const isShown = !line.is_weak || (isExplained(line.verb, line.slots) && !isOpen("weaker"));
    return isShown && (line.is_weak ? null : line.parent) === parent ? [lineRow(line, depth), ...under(number, depth + 1)] : [];
  });
  return lineTable(under(null, 0));
}

function weakerLines({ constructions, more }) {
  const weak = constructions.filter((line) => line.is_weak);
  return weak.length > 0 && html("section", { "data-key": "weaker" },
    html("p", {}, toggler("weaker", { class: "plain" }, counted(weak.length, "weaker line")), more > 0 && ` and ${number(more)} that are left out`),
    isOpen("weaker") && lineTable(weak.map((line) => lineRow(line, 0))));
}

function phrasal(one) {
  const title = [html("a", { href: toEntry(one.verb) }, word(one.verb)), " ", one.frequency > 0 && html("small", {}, count(one.frequency, toLines(one.verb)))];
  return section(title, one.verb, linesOf(one) || translatedTable(one.translated));
}

function lineRow(line, depth) {
  const { verb, slots, spelling } = line;
  const head = cell(
    opener(spelling, `Details of ${line.citation}`),
    html("p", { class: "headline" }, joined([line.citation, ...line.variants].map(citation), " or "),
      line.is_fixed && html("span", { class: "tag" }, term("fixed expression")),
      line.is_weak && html("span", { class: "tag weak" }, "weak")),
    html("p", { class: "spelt" }, notation(verb, slots, { linksVerb: false }), " ", whyLink(verb, slots)));
  const below = [briefTranslations(line), examples(line.examples.slice(0, 1))];
  const cells = [head, figure(count(line.frequency, toLines(verb, slots))), figure(percent(line.share), "minor"), figure(number(line.log_dice, 1))];
  return row(spelling, cells, { below, detail: () => details(line), isCurrent: isExplained(verb, slots), depth: Math.min(depth, 2) });
}

function details(line) {
  const { verb, slots, without } = line;
  const filler = (slot) => ({ filler, frequency }) => html("span", { "data-key": filler },
    html("a", { href: toFind(written("", { [slot]: filler })) }, word(filler)), " ",
    html("small", {}, count(frequency, toLines(verb, { ...slots, [slot]: filler }, { without }))));
  const fact = (name, identity, ...content) => html("div", { "data-key": identity }, html("dt", {}, name), content);
  const usage = usageOf(line);
  return [
    examples(line.examples.slice(1)),
    html("dl", { class: "facts" },
      Object.entries(line.fillers).map(([slot, typical]) => fact(html("bdi", { class: "slot" }, slotTerm(slot)), `slot ${slot}`,
        html("dd", { class: "fillers", "data-steady": true }, typical.map(filler(slot))))),
      usage.length > 0 && fact("Usage", "usage", html("dd", {}, prose(usage.join("; ")))),
      fact("Found", "found", html("dd", {}, "in ", html("a", { href: toLines(verb, slots) }, counted(line.documents, "document")),
        line.plain < line.frequency && ["; ", count(line.plain, toLines(verb, slots, { without })), " times without ", joined(without.map((slot) => word(slotTerm(slot))), ", ")]))),
    translationDetails(line.translations),
  ];
}

function usageOf({ usage, slots }) {
  const nouns = Object.entries(usage?.nouns ?? {}).map(([slot, { article, article_share, plural }]) => {
    const grammaticalNumber = plural > 0.5 ? `plural ${percent(plural)}` : `singular ${percent(1 - plural)}`;
    return `“${slots[slot]}” has ${ARTICLES.get(article) ?? `“${article}”`} ${percent(article_share)}, ${grammaticalNumber}`;
  });
  const notable = ["passive", "negated"].filter((name) => usage?.[name] >= NOTABLE_SHARE);
  return [...nouns, ...notable.map((name) => `${name} ${percent(usage[name])}`)];
}

function whyNot(verb) {
  return html("form", { class: "why-not", "data-amends": true },
    html("input", { type: "hidden", name: "of", value: verb }),
    html("label", {}, "Why is something not here?", html("input", { name: "why", required: true, dir: "auto", autocapitalize: "off", placeholder: "Its words, or OBJ:word + in" })),
    html("button", {}, "Explain"));
}
