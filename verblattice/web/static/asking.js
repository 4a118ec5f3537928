// Answers from the API, kept current.
//
// Drawing calls `ask`, which gives what is at hand. Whatever a drawing asked for is then fetched,
// and fetched again whenever the store's version has moved on.

import { parameters } from "./place.js";

const PULSE_MS = 1000, PATIENCE_MS = 6000, FRESH_MS = 3000;
const REST = 3; // A question waits so many times as long as it took, before it is asked again.
const KEPT = 60;

const answers = new Map();
let wanted = new Set(), redraw;

// `news` and `health` are the API's; `silence` says why the last try to get them failed.
export const pulse = { news: null, health: null, heardAt: 0, silence: null };

export const url = (question, query = {}) => `api/${question}?${parameters(query)}`;

export function ask(question, query) {
  const address = url(question, query), known = answers.get(address) ?? { notBefore: 0 };
  answers.delete(address); // The latest to be used is the last to be forgotten.
  answers.set(address, known);
  wanted.add(known);
  known.address = address;
  return known.body ?? (known.fault && { error: `This could not be loaded: ${known.fault}. Trying again…` });
}

// A refusal is an answer too. It throws only if there is none.
export async function fetched(address, signal) {
  const response = await fetch(address, { signal });
  const body = await response.json().catch(() => null);
  if (!body || response.status >= 500) throw new Error(body?.error ?? `the server answered ${response.status}`);
  return body;
}

// Runs a drawing, and sees to its questions.
export function asking(draw) {
  const former = wanted;
  wanted = new Set();
  draw();
  for (const known of former) if (!wanted.has(known)) known.request?.abort();
  for (const known of wanted) if (!known.request && isStale(known) && Date.now() >= known.notBefore) renew(known);
  for (const address of [...answers.keys()].slice(0, -KEPT)) answers.delete(address);
}

const isStale = (known) => !known.body || known.fault || known.version !== pulse.news?.version;
const cause = (error) => (["TypeError", "TimeoutError"].includes(error.name) ? "the server does not answer" : error.message);

async function renew(known) {
  const version = pulse.news?.version, askedAt = Date.now(), { signal } = (known.request = new AbortController());
  try {
    Object.assign(known, { body: await fetched(known.address, signal), fault: null, version, askedAt });
    known.notBefore = version ? Date.now() + REST * (Date.now() - askedAt) : 0;
  } catch (error) {
    if (!signal.aborted) Object.assign(known, { fault: cause(error), notBefore: Date.now() + PULSE_MS });
  }
  known.request = null;
  redraw();
}

export const isWhole = () => [...wanted].every((known) => known.body || known.fault);

// How far what is shown can be trusted: a word, and the troubles that there are.
export function standing() {
  const shown = [...wanted], stale = shown.filter(isStale);
  const asOf = Math.min(pulse.heardAt || Infinity, ...stale.map((known) => known.askedAt ?? Infinity));
  const age = asOf < Infinity ? ` What is shown is as of ${new Date(asOf).toLocaleTimeString()}.` : "";
  if (pulse.silence) return { word: "Offline", troubles: [`No news: ${pulse.silence}.${age} Trying again…`] };
  const faults = new Set(shown.filter((known) => known.fault && known.body).map((known) => known.fault));
  const troubles = [
    ...[...faults].map((fault) => `An update failed: ${fault}.${age} Trying again…`),
    ...(pulse.health?.troubles ?? []).map((trouble) => `${trouble.replace(/\.$/, "")}. New text may be missing.`),
    ...(pulse.news?.notes ?? []),
  ];
  if (troubles.length || shown.some((known) => known.fault)) return { word: "Not current", troubles };
  const isBehind = Date.now() - pulse.heardAt > PATIENCE_MS || stale.some((known) => Date.now() - (known.askedAt ?? 0) > FRESH_MS);
  return { word: isBehind ? "Updating" : pulse.health.has_daemon ? "Live" : "Current", troubles };
}

// Calls `draw` after each beat of the pulse, and after each answer.
export async function watch(draw) {
  redraw = draw;
  for (;;) {
    if (!document.hidden) await listen();
    draw();
    await new Promise((resolve) => setTimeout(resolve, PULSE_MS));
  }
}

async function listen() {
  try {
    const [health, news] = await Promise.all([
      fetched(url("health"), AbortSignal.timeout(PATIENCE_MS)),
      fetched(url("changes"), AbortSignal.timeout(3 * PATIENCE_MS)),
    ]);
    if (health.error || news.error) throw new Error(health.error ?? news.error);
    Object.assign(pulse, { health, news, heardAt: Date.now(), silence: null });
  } catch (error) {
    pulse.silence = cause(error);
  }
}
