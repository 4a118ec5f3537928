// What the page's words of art mean. Each screen's key lists those that it shows.

import { html } from "./dom.js";

const MEANINGS = new Map(Object.entries({
  "Uses": "The clauses that have the construction, whatever else they have.",
  "Share": "The part of all the verb's clauses that have it.",
  "logDice": "How strongly the verb and the construction's rarest part attract each other. 14 is the most; one more is twice as strong.",
  "Keyness": "How sure it is that the difference in rates is not chance (G²). From 11 up, it is very sure.",
  "Log ratio": "How many doublings lie between the two rates: 1 is twice as common, and 3 is eight times.",
  "Per million": "Uses in a million clauses.",
  "Fixedness": "From 0 to 1: how little its wording varies, and how far its words keep to this verb.",
  "Figurative": "From 0 to 1: how likely a use is to be idiomatic, by a language model.",
  "fixed expression": "Its wording hardly varies, and its words keep to this verb. It may be an idiom.",
  "exact list": "The constructions that the jump-and-stay method finds, by counts alone. An entry is chosen by further rules, so the two differ.",
  "f": "Frequency: the number of clauses that have the construction.",
  "stay": "A step to a construction that has one part more, and still most of the clauses. That part belongs to it.",
  "jump": "A step to a construction that has one part less, and many times the clauses. That part was incidental.",
  "sb": "Somebody.",
  "sth": "Something.",
}));

const SLOTS = new Map(Object.entries({
  SBJ: "The subject, or a passive's agent.",
  NOM: "The subject, in the nominative.",
  OBJ: "The object, or a passive's subject.",
  ACC: "The object, in the accusative.",
  IOBJ: "The indirect object.",
  DAT: "A phrase in the dative.",
  GEN: "A phrase in the genitive.",
  INS: "A phrase in the instrumental.",
  REFL: "A reflexive pronoun.",
  EXPL: "An empty word, such as “there” in “there is”.",
  PRED: "A predicative, such as “sure” in “make sure”.",
  CCOMP: "A finite clause, as in “say that it rains”.",
  XCOMP: "An infinitive, as in “want to go”.",
  GER: "A gerund, as in “keep going”.",
  ADV: "An adverb of manner.",
  CAUS: "The verb is in its causative form.",
  MID: "The verb is in its middle form.",
}));

const explained = (word, meaning) => (meaning ? html("abbr", { title: meaning }, word) : word);

export const term = (word) => explained(word, MEANINGS.get(word));

export function slotTerm(slot) {
  const [first, second] = slot.split(".");
  if (SLOTS.has(first)) return explained(slot, SLOTS.get(first) + (second ? ` It is marked by “${second}”.` : ""));
  if (/^[A-Z]+$/.test(second ?? "")) return explained(slot, `“${first}” with the case ${second}.`);
  return explained(slot, /^[A-Z]+$/.test(slot) && "A phrase in the case of this name, with no adposition.");
}

export function key(content) {
  const used = new Map([...content.querySelectorAll("abbr")].map((one) => [one.textContent, one.title]));
  const hasSlots = [...used.keys()].some((word) => !MEANINGS.has(word));
  const inOrder = [...used].sort(([a], [b]) => MEANINGS.has(b) - MEANINGS.has(a));
  if (hasSlots) inOrder.push(["in, of:…", "A slot in small letters is an adposition. After a colon comes the word that fills a slot."]);
  return inOrder.length > 0 && html("dl", { class: "key" }, inOrder.map(([word, meaning]) => [html("dt", {}, word), html("dd", {}, meaning)]));
}
