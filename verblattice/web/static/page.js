// The page is drawn whole from the address and the answers at hand, and patched in.

import { asking, isWhole, pulse, standing, watch } from "./asking.js";
import { $, html } from "./dom.js";
import { drawFilter } from "./filter.js";
import { drawPanel } from "./lattice.js";
import { holdingStill, patch } from "./patch.js";
import { address, amended, place, view, withoutPanel } from "./place.js";
import { compare } from "./screens/compare.js";
import { corpus } from "./screens/corpus.js";
import { entry } from "./screens/entry.js";
import { lines } from "./screens/lines.js";
import { find, idioms, list } from "./screens/rankings.js";
import { translate } from "./screens/translate.js";
import { trends } from "./screens/trends.js";
import { drawSearch, listenToSearch } from "./search.js";
import { drawSide } from "./side.js";
import { number, prose } from "./text.js";
import { arrive, isOpen, settle, toggle } from "./visits.js";

const SCREENS = new Map(Object.entries({ corpus, entry, lines, list, translate, find, compare, trends, idioms }));
const CORPUS_VIEWS = { corpus: "Corpus", compare: "Compare", trends: "Trends", idioms: "Idioms" };

function draw() {
  let isScreenWhole;
  holdingStill($("screen"), () => {
    asking(() => {
      patch($("screen"), html("div", { "data-key": withoutPanel() }, (SCREENS.get(view()) ?? corpus)()));
      $("why").hidden = !place().has("why");
      patch($("why"), place().has("why") && drawPanel());
      isScreenWhole = isWhole();
      patch($("filter"), drawFilter());
      patch($("side"), drawSide());
      drawSearch();
    });
    drawHeader();
  });
  settle(isScreenWhole);
}

function drawHeader() {
  const { word, troubles } = standing(), refused = pulse.news?.refused;
  patch($("standing"), html("span", { "data-standing": word }, word));
  patch($("trouble"), troubles.map((trouble) => html("p", {}, prose(trouble))));
  patch($("views"), Object.entries(CORPUS_VIEWS).map(([name, label]) =>
    html("a", { href: address({ view: name }), "aria-current": name === view() && !place().has("verb") && "page" }, label,
      name === "corpus" && refused > 0 && html("span", { class: "badge", title: "Refused" }, number(refused), html("span", {}, " refused")))));
  document.title = `${$("screen").querySelector("h1").textContent} · verblattice`;
}

function move() {
  arrive();
  draw();
}

addEventListener("hashchange", move);

addEventListener("click", ({ target }) => {
  const control = target.closest("a, [data-toggle]");
  const isSelecting = control?.matches("tr") && !getSelection().isCollapsed;
  if (!control?.dataset.toggle || isSelecting) return;
  toggle(control.dataset.toggle);
  draw();
});

// Such a form's fields are parameters of the address.
addEventListener("submit", (event) => {
  if (!event.target.hasAttribute("data-amends")) return;
  event.preventDefault();
  const fields = new FormData(event.target), given = (name) => [...new Set(fields.getAll(name).filter(Boolean))];
  location.hash = amended({ ...Object.fromEntries([...fields.keys()].map((name) => [name, given(name)])), page: null });
});

addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input, select")) {
    event.preventDefault();
    $("query").focus();
  } else if (event.key === "Escape" && event.target !== $("query")) {
    if (isOpen("filter")) toggle("filter");
    else if (place().has("why")) location.hash = withoutPanel();
    draw();
  }
});

listenToSearch(draw);
watch(draw);
move();
