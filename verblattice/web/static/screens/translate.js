// Translations: on their own screen, and within an entry.

import { ask } from "../asking.js";
import { html, joined } from "../dom.js";
import { cell, count, figure, limited, opener, row, screen, showMore, table } from "../parts.js";
import { address, filter, place, written } from "../place.js";
import { citation, counted, examplePair, notation, percent, word } from "../text.js";

const BRIEF = 3;

export function translate() {
  const verb = place().get("verb") ?? "", size = limited(40);
  const query = { verb, construction: place().get("construction"), ...size, ...filter() };
  return screen({ title: word(verb), verb, answer: ask("translate", query), download: ["translate", query] }, ({ constructions }) => [
    translatedTable(constructions),
    query.construction && constructions.map((one) => translationDetails(one.translations)),
    showMore(size, constructions.length),
  ]);
}

// A VPC has a particle where a construction has slots.
const nameOf = (one) => one.citation ?? one.headword ?? (one.particle ? `${one.verb} ${one.particle}` : one.lemma);

function toTranslations(one) {
  return address({ view: "translate", ...(one.particle ? { verb: nameOf(one) } : { verb: one.verb, construction: written(one.verb, one.slots) }) });
}

export function translatedTable(found) {
  return table("entry", ["Construction", ["Aligned uses", "figure wide"]], found.map((one) => {
    const identity = `aligned ${one.slots ? written(one.verb, one.slots) : nameOf(one)}`, hasDetail = !place().has("construction") && one.translations.length > 0;
    const head = cell(
      hasDetail && opener(identity, `Translations of ${nameOf(one)}`),
      html("p", { class: "headline" }, citation(nameOf(one))),
      one.slots && html("p", { class: "spelt" }, notation(one.verb, one.slots, { isPlain: true })));
    const detail = hasDetail && (() => translationDetails(one.translations));
    return row(identity, [head, figure(count(one.frequency, toTranslations(one)))], { below: briefTranslations(one), detail });
  }));
}

export function briefTranslations(one) {
  const languages = [...new Set(one.translations.map((each) => each.language))].sort();
  const brief = (each) => [citation(nameOf(each)), " ", html("small", {}, html("a", { href: toTranslations(one) }, percent(each.share)))];
  return languages.map((language) => html("p", { class: "translations" }, html("span", { class: "language" }, language),
    joined(one.translations.filter((each) => each.language === language).slice(0, BRIEF).map(brief), ", ")));
}

export function translationDetails(translations) {
  const item = (each) => html("li", { "data-key": `${each.language} ${nameOf(each)}` },
    html("span", { class: "language" }, each.language), citation(nameOf(each)), " ",
    html("small", {}, `${counted(each.frequency, "use")}, ${percent(each.share)}`),
    html("div", { class: "examples", "data-steady": true }, each.example && examplePair(each.example)));
  return translations.length > 0 && html("ul", { class: "equivalents", "data-steady": true }, translations.map(item));
}
