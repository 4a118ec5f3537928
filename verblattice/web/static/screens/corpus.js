// The corpus at a glance.

import { ask, pulse, standing } from "../asking.js";
import { changes } from "../changes.js";
import { steps } from "../charts.js";
import { html, joined } from "../dom.js";
import { condition, narrowed } from "../filter.js";
import { cell, figure, paged, pager, row, screen, table } from "../parts.js";
import { filter, isFiltered } from "../place.js";
import { counted, number, prose, shortName, word } from "../text.js";

const DOCUMENTS = 25, CHANGES = 12, CAUSES = 3, FACETS = 4;

export function corpus() {
  const page = paged(DOCUMENTS), status = ask("status"), growth = ask("growth", filter());
  const listed = ask("documents", { ...page, ...filter() }), known = ask("facets");
  const parts = [status, growth, listed, known], isEmpty = status?.documents === 0 && !status.shards.some((shard) => shard.clauses);
  const answer = parts.find((part) => part?.error) ?? (parts.every(Boolean) && (isEmpty ? {} : listed));
  const section = (title, ...content) => html("section", { "data-key": title }, html("h2", {}, title), content);
  return screen({ title: "The corpus", answer, download: !isEmpty && ["documents", filter()] }, () => [
    isEmpty ? advice(status) : tiles(status, growth.by_date.at(-1)),
    section("Health", health(status)),
    status.refusals.length > 0 && section("Refused", html("ul", { class: "refusals", "data-steady": true }, status.refusals.map(refusal))),
    growth.by_date.length > 0 && section("Growth", html("div", { class: "charts" }, curves(growth))),
    !isEmpty && section("Latest changes to the exact lists", changes(CHANGES)),
    listed.total > 0 && section("Documents", documents(listed.documents, known.facets), pager(page, listed.total)),
  ]);
}

const sum = (status, name) => status.shards.reduce((total, shard) => total + shard[name], 0);

function advice({ fed_by }) {
  const code = (text) => html("code", {}, text);
  const how = fed_by === "kafka" ? ["Send it some with ", code("verblattice send FILE --kafka HOST:PORT"), "."]
    : pulse.health?.has_daemon ? "Put a file of parsed text in the folder that the daemon watches."
      : ["Give it some with ", code("verblattice ingest FILE --language xx --store DIR"), "."];
  return html("p", { class: "advice" }, "The corpus has no text yet. ", how, " This page will show it as it comes.");
}

// The store's own totals count a repeated sentence once, but they are not kept for a part.
function tiles(status, size = { documents: 0, sentences: 0, clauses: 0 }) {
  const figures = isFiltered() ? { document: size.documents, sentence: size.sentences, clause: size.clauses } : {
    "document": status.documents,
    "sentence": size.sentences,
    "clause": sum(status, "clauses"),
    "verb": sum(status, "verbs"),
    "listed construction": sum(status, "pvccs"),
    "translated construction": sum(status, "translations"),
  };
  const tile = ([noun, value]) => html("li", { "data-key": noun }, html("b", { class: "count" }, number(value)), ` ${noun}${value === 1 ? "" : "s"}`);
  return html("ul", { class: "tiles" }, Object.entries(figures).filter(([noun, value]) => value || noun === "document").map(tile));
}

function health(status) {
  const { word: state, troubles } = standing(), { stay, jump, min_frequency, max_length } = status.thresholds, waiting = sum(status, "dirty");
  const well = pulse.health?.has_daemon ? `The daemon is well, and reads ${status.fed_by === "kafka" ? "Kafka" : "its folder"}.` : "This server only reads the store, and shows what is written to it.";
  const fact = (name, ...content) => html("div", { "data-key": name }, html("dt", {}, name), html("dd", {}, content));
  return html("dl", { class: "facts" },
    fact("State", troubles.length ? `${state}: see the message at the top.` : pulse.health && well),
    fact("Lists", waiting ? `${number(waiting)} wait to be brought up to date.` : "All are up to date."),
    status.suspended.length > 0 && fact("Suspended", joined(status.suspended.map(word), ", "), ". They are past ", html("code", {}, "--max-vertices"), "."),
    status.outdated > 0 && fact("Outdated", `${counted(status.outdated, "document")}, read by older rules. `, html("code", {}, "verblattice reextract"), " mends that."),
    fact("Settings", `Language ${status.profile.language ?? "not set"}; stay ${stay}, jump ${jump}, least frequency ${min_frequency}, greatest length ${max_length}`),
    fact("Store", `${number(status.bytes / 2 ** 20, 1)} MB`));
}

function refusal({ source, time, whole, records, latest }) {
  const cause = ({ place, detail }) => html("p", {}, `At ${number(place)}: `, prose(detail));
  return html("li", { "data-key": source },
    html("b", { title: source }, word(shortName(source))), " ",
    html("small", {}, `${whole ? "the file" : counted(records, "record")}, ${new Date(1000 * time).toLocaleString()}`),
    whole && html("p", {}, prose(whole)), latest.slice(-CAUSES).map(cause));
}

function curves({ by_arrival, by_date }) {
  const [unit, name] = by_date.at(-1)?.clauses ? ["clauses", "Clauses"] : ["sentences", "Sentences"];
  const points = (sizes) => sizes.map((size) => [size.time, size[unit]]);
  return [
    steps(`${name}, with repeats, as they came`, points(by_arrival), (time) => new Date(1000 * time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })),
    steps(`${name}, by their documents' dates`, points(by_date), (time) => new Date(1000 * time).toISOString().slice(0, 10)),
  ];
}

function documents(found, facets) {
  const names = Object.keys(facets).slice(0, FACETS);
  const described = (meta) => names.filter((name) => Object.hasOwn(meta, name)).map((name) => `${name}=${meta[name]}`);
  return table("documents", ["Document", ["Date", "figure wide"], ["Sentences", "figure wide minor"], ["Clauses", "figure"]],
    found.map(({ id, date, meta, sentences, clauses }) => row(id, [
      cell(html("span", { title: id }, word(shortName(id))),
        html("p", { class: "spelt" }, joined(described(meta).map((pair) => html("a", { href: narrowed(pair) }, condition(pair))), " · "))),
      figure(date), figure(number(sentences), "minor"), figure(number(clauses)),
    ])));
}
