// Shapes are placed in percentages and labels are text, so a chart fits any width and stays legible.

import { html, svg } from "./dom.js";
import { number } from "./text.js";

const at = (share) => `${(100 * share).toFixed(2)}%`;

export function bar(share) {
  return svg("svg", { class: "bar-chart", "aria-hidden": "true" }, svg("rect", { width: at(share), height: "100%" }));
}

// From -1 to 1, about a middle line.
export function sidedBar(value) {
  return svg("svg", { class: "bar-chart sided", "aria-hidden": "true" },
    svg("rect", { class: value < 0 && "other", x: at(0.5 + Math.min(value, 0) / 2), width: at(Math.abs(value) / 2), height: "100%" }),
    svg("line", { x1: "50%", x2: "50%", y1: "-20%", y2: "120%" }));
}

// Each has a `value`, a `name`, a `label`, and may have a `href` and be `isOther`.
export function columns(items, title) {
  const most = Math.max(...items.map((item) => item.value)) || 1, width = 1 / items.length;
  const column = ({ value, label, href, isOther }, n) => svg(href ? "a" : "g", { href, tabindex: href && -1 },
    svg("title", {}, label),
    svg("rect", { class: "ground", x: at(n * width), width: at(width), height: "100%" }),
    svg("rect", { class: isOther && "other", x: at((n + 0.1) * width), width: at(0.8 * width), y: at(1 - value / most), height: at(value / most) }));
  return html("div", { class: "chart" },
    svg("svg", { class: "columns-chart", role: "group", "aria-label": title }, items.map(column)),
    axis(items[0].name, items.at(-1).name));
}

// A total that rises in steps. A point is a time and the total from then on.
export function steps(title, points, timeName) {
  const [[first], [last, most]] = [points[0], points.at(-1)];
  const x = (time) => (last > first ? 2 + (96 * (time - first)) / (last - first) : 2);
  const line = `M0,100${points.map(([time, total]) => `H${x(time).toFixed(2)}V${(100 - (100 * total) / (most || 1)).toFixed(2)}`).join("")}H100`;
  const label = `${number(most)} in all, from ${timeName(first)} to ${timeName(last)}`;
  return html("figure", { class: "chart" },
    html("figcaption", {}, title, html("span", {}, number(most))),
    svg("svg", { class: "steps-chart", viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": label },
      svg("path", { class: "area", d: `${line}V100Z` }), svg("path", { d: line })),
    axis(timeName(first), last > first && timeName(last)));
}

const axis = (first, last) => html("div", { class: "axis" }, html("span", {}, first), html("span", {}, last));
