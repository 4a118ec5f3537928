// The column beside the screen: the commonest verbs, and the latest changes.

import { ask } from "./asking.js";
import { changes } from "./changes.js";
import { html } from "./dom.js";
import { isFiltered, place, toEntry } from "./place.js";
import { number, word } from "./text.js";

const CHANGES = 4;

export function drawSide() {
  const verbs = ask("verbs")?.verbs;
  const item = ({ verb, frequency }) => html("li", { "data-key": verb },
    html("a", { href: toEntry(verb), "aria-current": verb === place().get("verb") && "page" }, word(verb), html("small", {}, number(frequency))));
  return [
    html("h2", {}, isFiltered() ? "Verbs of the whole corpus" : "Commonest verbs"),
    verbs?.length === 0 && html("p", { class: "aside", "data-key": "none" }, "None yet."),
    html("ul", { id: "verbs", "data-steady": true }, verbs?.map(item)),
    html("h2", {}, "Changes"),
    html("div", { id: "changes" }, changes(CHANGES)),
  ];
}
