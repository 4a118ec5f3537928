// The parts that screens are made of.

import { url } from "./asking.js";
import { html, joined } from "./dom.js";
import { address, amended, place, toEntry, toWhy, view, written } from "./place.js";
import { key } from "./terms.js";
import { notation, number, prose, word } from "./text.js";
import { isOpen, toggler } from "./visits.js";

export const MOST_ROWS = 10000;
const VERB_VIEWS = { entry: "Entry", lines: "Lines", list: "Exact list", translate: "Translations", compare: "Compare", trends: "Trends" };

// `draw` is called only with an answer that is no refusal. `download` is a question and its query.
export function screen({ title, verb, answer, summary, controls, download }, draw) {
  const isAnswered = Boolean(answer) && !answer.error;
  const content = html("div", { class: "content", tabindex: -1, role: "group", "aria-labelledby": "title" }, isAnswered ? draw(answer) : unanswered(answer));
  const terms = key(content);
  return [
    html("div", { class: "bar" },
      html("div", { class: "heading" },
        html("h1", { id: "title" }, title),
        isAnswered && summary && html("p", { class: "summary" }, summary(answer))),
      verb && !answer?.near && verbViews(verb),
      html("span", { class: "tools" },
        terms && toggler("key", { class: "plain" }, "Key"),
        isAnswered && download && downloads(...download, verb))),
    isOpen("key") && terms,
    controls,
    content,
    isAnswered && notes(answer.notes),
  ];
}

export function unanswered(answer) {
  if (!answer) return html("p", { class: "waiting" }, "Loading…");
  if (!answer.near) return html("p", { class: "note" }, prose(answer.error));
  const near = answer.near.map((verb) => html("a", { href: toEntry(verb) }, word(verb)));
  return [
    html("p", { class: "note" }, prose(answer.error.replace(/ Near matches: [^.]*\./, ""))),
    near.length > 0 && html("p", { id: "near" }, "Did you mean ", joined(near, ", "), "?"),
  ];
}

// They come and go as text arrives, so they stand at the foot, where they move nothing.
export function notes(texts = []) {
  return texts.length > 0 && html("div", { class: "notes" }, texts.map((text) => html("p", { class: "note" }, prose(text))));
}

function verbViews(verb) {
  const link = ([name, label]) => html("a", {
    href: address({ view: name === "entry" ? null : name, verb }),
    "aria-current": name === view() && "page",
  }, label);
  return html("nav", { class: "tabs", "aria-label": "This verb" }, Object.entries(VERB_VIEWS).map(link));
}

function downloads(question, query, verb) {
  const link = (output) => html("a", {
    href: url(question, { ...query, output }),
    download: `${[verb, question].filter(Boolean).join("-")}.${output}`,
    "aria-label": `Download as ${output.toUpperCase()}`,
  }, `↓ ${output.toUpperCase()}`);
  return [link("csv"), link("json")];
}

// A column is a heading, or a heading and its class. Each row is a `row`.
export function table(name, columns, rows) {
  const heading = ([label, kind]) => html("th", { scope: "col", class: kind }, label);
  return rows.length > 0 && html("table", { class: name, "data-steady": true },
    html("thead", {}, html("tr", {}, columns.map((column) => heading([column].flat())))), rows);
}

// `below` has the table's whole width. So has `detail`, which is drawn only while the row is open.
export function row(identity, cells, { below, detail, isCurrent, depth } = {}) {
  const details = detail && isOpen(identity) && html("div", { class: "detail" }, detail());
  return html("tbody", { "data-key": identity, "aria-current": isCurrent && "true", "data-depth": depth },
    html("tr", { "data-toggle": detail && identity }, cells),
    (below || details) && html("tr", { class: "below" }, html("td", { colspan: cells.length }, below, details)));
}

export const opener = (identity, label) => toggler(identity, { class: "opener", "aria-label": label });
export const cell = (...content) => html("td", {}, content);
export const figure = (content, kind = "") => html("td", { class: `figure ${kind}` }, content);
export const count = (value, href) => html(value && href ? "a" : "span", { class: "count", href: value > 0 && href }, number(value));
export const whyLink = (verb, slots) => html("a", { class: "why", href: toWhy(verb, slots), "aria-label": `Why? ${written(verb, slots)}` }, "why?");
export const isExplained = (verb, slots) => place().get("of") === verb && place().get("why") === written(verb, slots);

// A row that starts with a construction in the notation.
export function constructionRow({ verb, slots }, cells, remark) {
  const name = cell(notation(verb, slots, { linksVerb: place().get("verb") !== verb }), " ", whyLink(verb, slots), remark);
  return row(written(verb, slots), [name, ...cells], { isCurrent: isExplained(verb, slots) });
}

// Links that set one parameter. An option is its value and its label.
export function choices(label, name, options, chosen = place().get(name)) {
  const link = ([value, text]) => html("a", { href: amended({ [name]: value, page: null }), "data-key": value ?? "", "aria-current": value === chosen && "page" }, text);
  return html("p", { class: "choices" }, html("span", {}, label), options.map(link));
}

const chosenNumber = (name, otherwise) => (/^[1-9]\d{0,8}$/.test(place().get(name)) ? Number(place().get(name)) : otherwise);
export const paged = (limit) => ({ limit, offset: (chosenNumber("page", 1) - 1) * limit });
export const limited = (otherwise) => ({ limit: Math.min(chosenNumber("limit", otherwise), MOST_ROWS) });

export function pager({ limit, offset }, total) {
  const page = offset / limit + 1, link = (to, label) => html("a", { href: amended({ page: to }), "data-key": label }, label);
  return (total > limit || page > 1) && html("nav", { class: "pager", "aria-label": "Pages" },
    page > 1 && link(Math.min(page - 1, Math.ceil(total / limit) || 1), "← Previous"),
    offset < total && html("span", {}, `${number(offset + 1)}–${number(Math.min(offset + limit, total))} of ${number(total)}`),
    offset + limit < total && link(page + 1, "Next →"));
}

export function showMore({ limit }, shown) {
  return shown >= limit && limit < MOST_ROWS && html("p", {}, html("a", { href: amended({ limit: Math.min(4 * limit, MOST_ROWS) }) }, "Show more"));
}
