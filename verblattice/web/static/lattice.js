import { address, html, notes, number, svg } from "./dom.js";

const WIDTH = 520, ROW = 135, BOX = 44, MOST_BESIDE = 4;

export function drawExplanation(found) {
  const [first] = found.walk;
  return [
    html("a", { class: "close", href: address(found.verb), "aria-label": "Close" }, "×"),
    html("h2", {}, first.spelling),
    notes(found.notes),
    html("p", { id: "answer" }, found.answer),
    drawLattice(found.verb, first, found.walk[1]),
    html("h2", {}, "The walk"),
    html("ol", { class: "walk" }, found.walk.map((step) => html("li", {},
      html("a", { href: address(found.verb, step.spelling) }, step.spelling), ` f = ${number(step.frequency)}`,
      html("br", {}), html("span", { class: step.move }, step.reason)))),
  ];
}

// The construction in the middle, longer ones above and shorter ones below, as in the paper.
function drawLattice(verb, step, next) {
  const centre = { x: WIDTH / 2, y: BOX / 2 + ROW + 2 };
  const row = (all, direction, move) => all.slice(0, MOST_BESIDE).map((neighbour, place, shown) => {
    const width = WIDTH / Math.max(shown.length, 2);
    const at = { x: centre.x + width * (place - (shown.length - 1) / 2), y: centre.y + direction * ROW };
    const isTaken = neighbour.spelling === next?.spelling;
    const from = centre.y + (direction * BOX) / 2, to = at.y - (direction * BOX) / 2;
    return svg("g", { class: isTaken ? `${move} taken` : "" },
      svg("line", { x1: centre.x, y1: from, x2: at.x, y2: to }),
      svg("text", { class: "ratio", x: centre.x + (at.x - centre.x) * 0.68, y: from + (to - from) * 0.68 },
        `${isTaken ? move : ""} ${neighbour.ratio.toFixed(2)}`),
      drawVertex(verb, neighbour, difference(step.slots, neighbour.slots), at, width - 8));
  });
  return svg("svg", { viewBox: `0 0 ${WIDTH} ${2 * ROW + BOX + 4}`, role: "group", "aria-label": "The lattice" },
    row(step.upper, -1, "stay"), row(step.lower, 1, "jump"),
    svg("g", { class: "centre" }, drawVertex(verb, step, step.spelling, centre, WIDTH * 0.75)));
}

function drawVertex(verb, vertex, label, { x, y }, width) {
  const room = Math.floor(width / 7.5);
  return svg("a", { href: address(verb, vertex.spelling) },
    svg("title", {}, vertex.spelling),
    svg("rect", { x: x - width / 2, y: y - BOX / 2, width, height: BOX, rx: 7 }),
    svg("text", { x, y: y - 3 }, label.length > room ? `${label.slice(0, room - 1)}…` : label),
    svg("text", { class: "f", x, y: y + 14 }, `f = ${number(vertex.frequency)}`));
}

function difference(from, to) {
  const [before, after] = [from, to].map((slots) => new Map(Object.entries(slots)));
  const slot = [...before.keys(), ...after.keys()].find((name) => before.get(name) !== after.get(name));
  if (!before.has(slot) || !after.has(slot)) return `${after.has(slot) ? "+" : "−"} ${slot}`;
  return after.get(slot) ? `${slot}:${after.get(slot)}` : `− ${before.get(slot)}`;
}
