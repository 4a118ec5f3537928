import { address, html, notes, number } from "./dom.js";

const ORIGINS = { frame: "jumped over", alternatives: "mandatory together", commonest: "commonest frame" };
const percent = (share) => `${(100 * share).toFixed(share < 0.01 ? 1 : 0)}%`;

// `open` has the spellings whose examples are shown; `before` has each one's frequency as last seen.
export function drawEntry(entry, open, before) {
  const list = (one, parent = null) => html("ol", { class: "constructions" },
    one.constructions.map((c, place) => c.parent === parent &&
      html("li", {}, drawConstruction(c, open, before), list(one, place))));
  return [
    html("h1", {}, entry.verb, html("small", {}, `${number(entry.frequency)} clauses`)),
    notes(entry.notes),
    list(entry),
    entry.phrasal.map((one) => [
      html("h2", {}, html("a", { href: address(one.verb) }, one.verb), html("small", {}, number(one.frequency))),
      list(one),
    ]),
    entry.vpcs.length > 0 && [html("h2", {}, "Particles, and their translations"), entry.vpcs.map(drawVpc)],
  ];
}

function drawConstruction(c, open, before) {
  const isNew = before && before.get(c.spelling) !== c.frequency;
  const slots = Object.entries(c.slots).map(([slot, filler]) =>
    [" + ", html("span", { class: "slot" }, slot), filler && [":", html("b", {}, filler)]]);
  const fillers = Object.entries(c.fillers).map(([slot, typical]) => html("p", { class: "fillers" },
    html("span", { class: "slot" }, slot), typical.map((one) => [" ", one.filler, html("sub", {}, number(one.frequency))])));
  // The lattice has no vertex for alternatives, so show the one above which they stand.
  const vertex = Object.entries(c.slots).map(([s, f]) => (f && !c.alternatives[s] ? `${s}:${f}` : s));
  const details = html("details", { class: isNew ? "changed" : "" },
    html("summary", {},
      html("span", { class: "spelling" }, html("b", {}, c.citation), " ", c.verb, slots,
        ORIGINS[c.origin] && html("span", { class: "tag" }, ORIGINS[c.origin])),
      html("meter", { value: c.share, title: `${percent(c.share)} of the verb's clauses` }),
      html("span", { class: "figure frequency", title: "frequency" }, number(c.frequency)),
      html("span", { class: "figure", title: "share" }, percent(c.share)),
      html("span", { class: "figure", title: "logDice" }, c.log_dice.toFixed(1))),
    fillers,
    c.examples.map(drawExample),
    html("a", { class: "why", href: address(c.verb, vertex.join(" + ")) }, "Show the lattice around it"));
  details.open = open.has(c.spelling);
  details.addEventListener("toggle", () => (details.open ? open.add(c.spelling) : open.delete(c.spelling)));
  return details;
}

function drawExample({ text, marks, source }) {
  const characters = Array.from(text); // Marks count characters, not UTF-16 units.
  const cuts = [0, ...marks.flat(), characters.length];
  const parts = cuts.slice(1).map((end, n) => characters.slice(cuts[n], end).join(""));
  return html("blockquote", {},
    html("bdi", {}, parts.map((part, n) => (n % 2 ? html("mark", {}, part) : part))),
    source && html("cite", {}, source));
}

function drawVpc(vpc) {
  const shown = vpc.translations.filter((translation) => translation.example);
  return html("details", {},
    html("summary", {},
      html("span", { class: "spelling" }, html("b", {}, `${vpc.verb} ${vpc.particle}`), " → ",
        vpc.translations.slice(0, 4).map((t) => `${t.lemma} (${t.language}, ${percent(t.share)})`).join(", ")),
      html("span", { class: "figure frequency" }, number(vpc.frequency))),
    shown.map((t) => html("blockquote", {}, t.example.source, html("br", {}), t.example.target)));
}
