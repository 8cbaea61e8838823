// The one clock and the one selection that all panels follow. The address holds them too.
import { ApiError, get } from "../lib/api.js";
import { pageData } from "../lib/dom.js";
import { onPreferences, preference } from "../lib/preferences.js";

export const opening = pageData("opening");
const ADDRESS_INTERVAL_MS = 400;

// What is as here is left out of the address. `keep` lists the targets whose curves stay.
const DEFAULTS = {
  t: null, track: "", kb: "", asset: "", by: "", search: "", type: "", level: "", sort: "rank",
  kind: "", panel: "list", tab: "why", speed: "", from: "", to: "", keep: [],
};

const address = new URLSearchParams(location.search);
const inAddress = ([name, usual]) => [name, Array.isArray(usual) ? address.getAll(name) : (address.get(name) ?? usual)];

export const state = {
  ...Object.fromEntries(Object.entries(DEFAULTS).map(inAddress)),
  ...opening.view,
  playing: false,
  page: 1,
};

// A day's recording of short flights opens on a stretch in which a curve can be read.
export const usualSpan = Math.min(Math.max(4 * opening.leg_s, 600), opening.last - opening.first);
if (!address.has("t") && !state.from && opening.last - opening.first > 3 * usualSpan) {
  Object.assign(state, spanAround(state.t, usualSpan));
}

/** The `from` and `to` of the curves, with `share` of the span before the time. */
export function spanAround(time, length, share = 0.5) {
  const from = Math.max(Math.min(time - share * length, opening.last - length), opening.first);
  return { from: from.toFixed(3), to: (from + length).toFixed(3) };
}

const watchers = [];
const KEEPS_THE_PAGE = ["page", "track", "keep", "tab", "panel", "speed", "from", "to", "kind"];

export function set(changes) {
  const changed = Object.keys(changes).filter((name) => state[name] !== changes[name]);
  if (!changed.length) return;
  if (changed.some((name) => !KEEPS_THE_PAGE.includes(name) && (name !== "t" || !state.by))) state.page = 1;
  Object.assign(state, changes);
  for (const watcher of watchers) watcher();
  rememberSoon();
}

export const seek = (time, more = {}) => set({ t: Math.min(Math.max(time, opening.first), opening.last), ...more });

/** A plain click selects a target. With Shift it keeps the target's curve, or lets it go. */
export function choose(track, { shiftKey } = {}) {
  if (!shiftKey) return set({ track });
  set({ keep: state.keep.includes(track) ? state.keep.filter((kept) => kept !== track) : [...state.keep, track] });
}

/** Calls `react` now, and whenever what `pick` returns is different. */
export function watch(pick, react) {
  let seen;
  const check = () => {
    const picked = pick();
    const key = JSON.stringify(picked);
    if (key === seen) return;
    seen = key;
    react(picked);
  };
  watchers.push(check);
  check();
  return check;
}

export const ask = (question, params) =>
  get(`${opening.api}${question}/`, { kb: state.kb, asset: state.asset, units: preference("units"), ...params });

/**
 * Keeps a panel up to date. `pick` gives what it depends on, or null while it is hidden.
 * One `load` runs at a time, for the latest state, so a slow server drops frames and never queues
 * them. During replay loads are `intervalMs` apart.
 */
export function follow(pick, load, show, intervalMs = 200) {
  let [wanted, busy, answer] = [null, false, undefined];
  async function catchUp() {
    busy = true;
    while (wanted) {
      const [asked, started] = [wanted, performance.now()];
      wanted = null;
      try {
        answer = await load(asked.picked);
        await show(answer);
        complain(null);
      } catch (error) {
        complain(error);
      }
      const rest = state.playing ? intervalMs - (performance.now() - started) : 0;
      if (rest > 0) await new Promise((resume) => setTimeout(resume, rest));
    }
    busy = false;
  }
  const check = watch(
    () => ({ picked: pick(), kb: state.kb, asset: state.asset, units: preference("units") }),
    (latest) => {
      wanted = latest.picked ? latest : null;
      if (!busy) catchUp();
    },
  );
  onPreferences(() => {
    if (answer !== undefined) show(answer);
    check();
  });
  return check;
}

/** Panels that could not be brought up to date must not pass for current ones. */
function complain(error) {
  const fault = document.getElementById("fault");
  if (!error) return void (fault.hidden ||= Date.now() - fault.dataset.since > 3000);
  if (!(error instanceof ApiError)) reportError(error);
  const cause = error instanceof ApiError ? error.message : "The server did not answer.";
  Object.assign(fault, { hidden: false, textContent: `The panels may be out of date. ${cause}` });
  fault.dataset.since = Date.now();
  set({ playing: false });
}

// Browsers limit how often the address may change.
let [timer, isBehind] = [null, false];

function rememberSoon() {
  isBehind = timer !== null;
  if (isBehind) return;
  const params = new URLSearchParams();
  for (const [name, usual] of Object.entries(DEFAULTS)) {
    for (const value of [state[name]].flat()) if (value !== usual) params.append(name, value);
  }
  history.replaceState(null, "", `?${params}`);
  timer = setTimeout(() => {
    timer = null;
    if (isBehind) rememberSoon();
  }, ADDRESS_INTERVAL_MS);
}

/** The address may be old or mistyped: a choice that the page does not offer falls back. */
export function settle(name, offered) {
  if (!offered.includes(state[name])) state[name] = DEFAULTS[name];
}
