// What is rising, falling or new.

import { ask } from "../asking.js";
import { columns } from "../charts.js";
import { html } from "../dom.js";
import { choices, constructionRow, count, figure, limited, screen, showMore, table } from "../parts.js";
import { filter, place, toLines } from "../place.js";
import { term } from "../terms.js";
import { counted, number, word } from "../text.js";

const PERIODS = ["year", "month", "day"];

export function trends() {
  const verb = place().get("verb"), size = limited(25), query = { verb, by: place().get("by"), ...size, ...filter() };
  const answer = ask("trends", query), controls = choices("By", "by", PERIODS.map((by) => [by, by]), query.by ?? answer?.by);
  const summary = ({ periods, by }) => `${counted(periods.length, by)} with text, from ${periods[0].period} to ${periods.at(-1).period}`;
  return screen({ title: verb ? word(verb) : "Trends", verb, answer, summary, controls, download: ["trends", query] }, (found) => [
    table("trends", ["Construction", [term("Per million"), "drawn wide"], [term("Uses"), "figure"]], found.trends.map(trendRow)),
    showMore(size, found.trends.length),
    found.trends.length > 0 && html("section", { class: "sizes" }, html("h2", {}, `Clauses in each ${found.by} that has any`),
      columns(found.periods.map(({ period, clauses, documents }) =>
        ({ name: period, value: clauses, isOther: true, label: `${period}: ${counted(clauses, "clause")} in ${counted(documents, "document")}` })),
      `The size of each ${found.by}`)),
  ]);
}

function trendRow(one) {
  const { verb, slots, since } = one;
  const chart = columns(one.periods.map(({ period, frequency, per_million }) => ({
    name: period,
    value: per_million,
    label: `${period}: ${counted(frequency, "use")}, ${number(per_million)} per million`,
    href: frequency > 0 && toLines(verb, slots, { period }),
    isOther: period < since,
  })), "Its rate in each period");
  const remark = html("p", { class: "aside" }, html("b", { class: one.trend }, one.trend),
    ` since ${since}: ${number(one.before_per_million)} → ${number(one.after_per_million)} per million`);
  return constructionRow(one, [html("td", { class: "drawn" }, chart), figure(count(one.frequency, toLines(verb, slots)))], remark);
}
