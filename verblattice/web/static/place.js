// Where the reader is. All of it is in the address, so that any screen can be bookmarked.

const FILTER = ["where", "since", "until"];
const PANEL = ["why", "of"];

export const place = () => new URLSearchParams(location.hash.slice(1));
export const view = () => place().get("view") ?? (place().has("verb") ? "entry" : "corpus");

// An array stands for a repeated parameter. What is null or undefined is left out.
export function parameters(values) {
  const pairs = Object.entries(values).flatMap(([name, value]) => [value].flat().map((one) => [name, one]));
  return new URLSearchParams(pairs.filter(([, value]) => value != null));
}

export const picked = (names) => Object.fromEntries(names.map((name) => [name, place().getAll(name)]));
export const filter = () => picked(FILTER);
export const isFiltered = () => FILTER.some((name) => place().has(name));

// Another screen, under the same filter.
export const address = (values) => `#${parameters({ ...filter(), ...values })}`;
// This screen, with some parameters changed.
export const amended = (values) => address({ ...picked([...place().keys()]), ...values });
export const withoutPanel = () => amended(Object.fromEntries(PANEL.map((name) => [name, null])));

export const toEntry = (verb) => address({ verb });
export const toFind = (q) => address({ view: "find", q });
export const toWhy = (verb, slots) => amended({ of: verb, why: written(verb, slots) });

export function toLines(verb, slots, more = {}) {
  return address({ view: "lines", verb, construction: slots && written(verb, slots), ...more });
}

// In the notation, unless its words hold the notation's own signs.
export function written(verb, slots) {
  const pairs = Object.entries(slots);
  const isAwkward = /[+{]/.test(verb) || pairs.some(([slot, filler]) => /[+:{]/.test(slot) || filler?.includes("+"));
  if (isAwkward) return JSON.stringify(slots);
  const parts = pairs.map(([slot, filler]) => (filler ? `${slot}:${filler}` : slot));
  return (verb ? [verb, ...parts] : parts).join(" + ");
}
