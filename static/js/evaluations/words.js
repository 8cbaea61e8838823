// How the workspace words times and scores.
import { el } from "../lib/dom.js";
import { clock, duration, number } from "../lib/format.js";
import { levelBadge, levelOf } from "../lib/levels.js";
import { opening } from "./state.js";

const DAY_S = 86400;
const spansDays = opening.dated && opening.last - opening.first >= DAY_S;

export function when(time) {
  if (!opening.dated) return duration(Math.floor(time + 1e-6));
  const day = spansDays ? `${new Date(time * 1000).toISOString().slice(5, 10)} ` : "";
  return day + clock(time, true);
}

/** With tenths, where reports come faster than one a second. */
export const exactly = (time) => when(time) + (opening.step_s < 1 ? `.${Math.floor((((time + 1e-6) % 1) + 1) % 1 * 10)}` : "");

/** Rounding never carries a score into the next level. */
export function score(threat) {
  const carried = threat != null && levelOf(Number(threat.toFixed(2))) !== levelOf(threat);
  return number(carried ? Math.floor(threat * 100) / 100 : threat, 2);
}

export function signed(effect) {
  if (effect == null) return "–";
  const size = number(Math.abs(effect), 2);
  return Number(size) ? `${effect < 0 ? "−" : "+"}${size}` : size;
}

export const scored = (threat) => el("span", { class: "scored" }, levelBadge(levelOf(threat)), threat == null ? "" : el("b", {}, score(threat)));
export const nameOf = ({ track, label }) => label || track;
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const empty = (title, text, ...more) =>
  el("div", { class: "empty" }, el("p", { class: "empty-title" }, title), el("p", {}, text), more);

/** Previous and next buttons. They stay the same elements, so a click is not lost during replay. */
export function pager(element, go) {
  const button = (label, sign) => el("button", { type: "button", class: "small quiet", "aria-label": label }, sign);
  const [range, back, on] = [el("span", { class: "muted small" }), button("Previous page", "‹"), button("Next page", "›")];
  element.append(range, back, on);
  return ({ count, next, previous, results }, page, size) => {
    const from = (page - 1) * size;
    range.textContent = count ? `${number(from + 1)}–${number(from + results.length)} of ${number(count)}` : "";
    Object.assign(back, { hidden: !next && !previous, disabled: !previous, onclick: () => go(page - 1) });
    Object.assign(on, { hidden: back.hidden, disabled: !next, onclick: () => go(page + 1) });
  };
}

/**
 * Rows are rebuilt several times a second, so the mouse acts as it goes down.
 * `act` gets the data attributes of the nearest element that matches `selector`.
 */
export function onPress(element, selector, act) {
  const press = (event) => {
    const found = event.target.closest(selector);
    if (found) act(found.dataset, event);
  };
  const isMouse = (event) => event.pointerType === "mouse";
  element.addEventListener("pointerdown", (event) => isMouse(event) && event.button === 0 && press(event));
  element.addEventListener("click", (event) => !isMouse(event) && press(event));
}

/** Replaces the content, and gives the focus back to the element with the same `data-key`. */
export function refill(element, content) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren(content);
  if (key) (element.querySelector(`[data-key="${CSS.escape(key)}"]`) ?? element).focus({ preventScroll: true });
}
