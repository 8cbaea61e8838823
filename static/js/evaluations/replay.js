// Runs the clock: play, pause, speed, step and scrub.
import { el, fill } from "../lib/dom.js";
import { opening, seek, set, state, usualSpan, watch } from "./state.js";
import { exactly } from "./words.js";

const SPEEDS = [0.5, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512];
// The usual speed plays the curves' usual span in about this long.
const USUAL_LENGTH_S = 100;
// After a stall, as in a hidden tab, replay goes on from where it was.
const LONGEST_FRAME_S = 0.25;

const { first, last, step_s: stepSeconds } = opening;
const toMillisecond = (time) => Math.round(time * 1000) / 1000;
let frame = null;

export const step = (count) => seek(toMillisecond(state.t + count * stepSeconds), { playing: false });

export function togglePlay() {
  if (!state.playing && state.t >= last) seek(first);
  set({ playing: !state.playing });
}

export function changeSpeed(by) {
  set({ speed: String(SPEEDS[SPEEDS.indexOf(Number(state.speed)) + by] ?? state.speed) });
}

function run(before) {
  frame = requestAnimationFrame((now) => {
    const elapsed = Math.min((now - (before ?? now)) / 1000, LONGEST_FRAME_S);
    const time = toMillisecond(state.t + elapsed * state.speed);
    run(now);
    seek(time, { playing: time < last });
  });
}

/** To be called before the controls are tied, as it fills the select of speeds. */
export function startReplay() {
  const [play, scrub, clock] = ["play", "scrub", "clock"].map((id) => document.getElementById(id));
  fill(document.querySelector("[name=speed]"), SPEEDS.map((speed) => el("option", { value: speed }, `×${speed}`)));
  if (!SPEEDS.includes(Number(state.speed))) {
    state.speed = String(SPEEDS.find((speed) => speed >= 1 && usualSpan / speed <= USUAL_LENGTH_S) ?? SPEEDS.at(-1));
  }

  play.addEventListener("click", togglePlay);
  for (const button of document.querySelectorAll("[data-step]")) {
    button.addEventListener("click", () => step(Number(button.dataset.step)));
  }
  Object.assign(scrub, { min: 0, max: toMillisecond(last - first) });
  scrub.addEventListener("input", () => seek(scrub.value === scrub.max ? last : toMillisecond(first + scrub.valueAsNumber)));

  watch(() => state.playing, (playing) => {
    play.classList.toggle("playing", playing);
    play.setAttribute("aria-label", playing ? "Pause" : "Play");
    cancelAnimationFrame(frame);
    if (playing) run();
  });
  watch(() => state.t, (time) => (scrub.value = time - first));
  watch(() => exactly(state.t), (text) => {
    clock.textContent = text + (opening.dated ? " UTC" : "");
    scrub.setAttribute("aria-valuetext", text);
  });
  if (opening.dated) clock.title = new Date(first * 1000).toUTCString().slice(0, 16);
}
