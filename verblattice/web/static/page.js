import { address, html, notes, number } from "./dom.js";
import { drawEntry } from "./entry.js";
import { drawExplanation } from "./lattice.js";

const POLL_MS = 1000;
const $ = (id) => document.getElementById(id);
const place = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const shown = { verb: null, revision: null, open: new Set(), frequencies: null, news: null };
const latest = {};

// Resolves to null if a newer question of the same kind has been asked meanwhile.
async function ask(question, query) {
  const turn = (latest[question] = Symbol());
  const response = await fetch(`api/${question}?${new URLSearchParams(query)}`);
  const body = await response.json();
  return latest[question] === turn ? body : null;
}

function put(id, ...content) {
  $(id).replaceChildren(...html("div", {}, content).childNodes);
}

const verbLink = (verb, figure) =>
  html("li", {}, html("a", { href: address(verb) }, html("bdi", {}, verb), html("small", {}, figure)));

async function showVerbs() {
  const found = await ask("verbs", { q: $("query").value });
  if (found) put("verbs", (found.verbs ?? []).map((one) => verbLink(one.verb, number(one.frequency))), notes(found.notes ?? []));
}

async function showEntry() {
  const { verb } = place();
  if (verb !== shown.verb) Object.assign(shown, { verb, revision: null, open: new Set(), frequencies: null });
  document.title = verb ? `${verb} · verblattice` : "verblattice";
  if (!verb) return put("entry", html("p", { class: "empty" }, "Choose a verb, to read its entry."));
  const entry = await ask("entry", { verb });
  if (!entry || verb !== shown.verb) return;
  if (entry.error) {
    return put("entry", notes([entry.error]), html("ul", { id: "near" }, (entry.near ?? []).map((near) => verbLink(near))));
  }
  if (!shown.frequencies && entry.constructions.length) shown.open.add(entry.constructions[0].spelling);
  put("entry", drawEntry(entry, shown.open, shown.frequencies));
  const all = [entry, ...entry.phrasal].flatMap((one) => one.constructions);
  shown.frequencies = new Map(all.map((c) => [c.spelling, c.frequency]));
}

async function showExplanation() {
  const { verb, construction } = place();
  $("why").hidden = construction === undefined;
  const found = construction !== undefined && (await ask("explain", { verb, construction }));
  if (found) put("why", found.error ? notes([found.error]) : drawExplanation(found));
}

async function watch() {
  try {
    const { verb } = shown, { revision, changes } = await ask("changes", { verb: verb ?? "" });
    if (JSON.stringify(changes[0]) !== shown.news) {
      shown.news = JSON.stringify(changes[0]);
      put("changes", changes.slice(0, 8).map((c) =>
        verbLink(c.verb, `${number(c.changed)} changed, ${new Date(1000 * c.time).toLocaleTimeString()}`)));
      await showVerbs();
    }
    if (verb === shown.verb && revision !== shown.revision) {
      shown.revision = revision;
      await Promise.all([showEntry(), showExplanation()]);
    }
    $("link").textContent = "live";
  } catch {
    $("link").textContent = "offline";
  }
  setTimeout(watch, POLL_MS);
}

$("query").addEventListener("input", showVerbs);
$("find").addEventListener("submit", (event) => {
  event.preventDefault();
  location.hash = address($("query").value.trim());
});
addEventListener("hashchange", () => {
  if (place().verb !== shown.verb) showEntry();
  showExplanation();
});
showEntry();
watch();
