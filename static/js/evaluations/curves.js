// Threat over time, of the targets at the top of the list and of the selected and kept ones.
import { draw, plain, seriesColour, token, translucent } from "../lib/charts.js";
import { el } from "../lib/dom.js";
import { HIGH_FROM, MEDIUM_FROM } from "../lib/levels.js";
import { ask, choose, follow, opening, seek, set, spanAround, state, watch } from "./state.js";
import { exactly, nameOf, onPress, refill, score, when } from "./words.js";

const LEADERS = 5;
const REMEMBERED = 200;
const CLICK_SLACK_PX = 4;
const STEP_PICK_PX = 8;
const MARGIN = { l: 36, r: 14, t: 6, b: 24 };
const TICK_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 43200, 86400];
const BANDS = [["low", 0, MEDIUM_FROM], ["medium", MEDIUM_FROM, HIGH_FROM], ["high", HIGH_FROM, 1]];

const [chart, cursor, legend, unzoom] = ["curves", "cursor", "legend", "unzoom"].map((id) => document.getElementById(id));
const [fetched, colours] = [new Map(), new Map()];
let [leaders, steps, drawnSpan, plotWidth, refresh] = [[], [], span(), 0, null];

function span() {
  const [from, to] = [parseFloat(state.from), parseFloat(state.to)];
  return from < to && from < opening.last && to > opening.first ? [from, to] : [opening.first, Math.max(opening.last, opening.first + 1)];
}

/** The plan view's picture is in the list's order, so its first targets are the top ones. */
export function showLeaders({ track, threat }) {
  leaders = track.filter((_, at) => threat[at] != null).slice(0, LEADERS).sort();
  refresh();
}

function curveOf(track) {
  const [start, end] = span();
  const key = JSON.stringify([track, state.kb, state.asset, start, end]);
  if (fetched.size > REMEMBERED) fetched.clear();
  if (!fetched.has(key)) {
    const asked = ask("curve", { track, start, end });
    asked.catch(() => fetched.delete(key));
    fetched.set(key, asked);
  }
  return fetched.get(key);
}

/** A target keeps its colour for as long as its curve stays. */
function assignColours(tracks) {
  for (const track of colours.keys()) if (!tracks.includes(track)) colours.delete(track);
  for (const track of tracks.filter((each) => !colours.has(each))) {
    const taken = [...colours.values()];
    colours.set(track, tracks.findIndex((_, index) => !taken.includes(index)));
  }
}

/** One closed outline for each unbroken stretch of a band. */
function outline({ time, low, high }) {
  const [x, y] = [[], []];
  let stretch = [];
  for (let at = 0; at <= time.length; at++) {
    if (low[at] != null && high[at] != null) {
      stretch.push(at);
      continue;
    }
    const back = stretch.toReversed();
    x.push(...stretch.map((i) => time[i]), ...back.map((i) => time[i]), null);
    y.push(...stretch.map((i) => high[i]), ...back.map((i) => low[i]), null);
    stretch = [];
  }
  return { x, y };
}

function traces(curve) {
  const { time, threat } = curve;
  const [colour, isSelected] = [seriesColour(colours.get(curve.track)), curve.track === state.track];
  const quiet = { mode: "lines", hoverinfo: "skip" };
  const lone = time.map((_, at) => at).filter((at) => threat[at] != null && threat[at - 1] == null && threat[at + 1] == null);
  const valueAt = (moment) => (curve.raw ?? threat)[time.findIndex((each) => each >= moment)];
  curve.hover ??= time.map((moment, at) => `${score(threat[at])} at ${exactly(moment)}`);
  return [
    isSelected && curve.low && { ...quiet, ...outline(curve), line: { width: 0 }, fill: "toself", fillcolor: translucent(colour, 0.18) },
    isSelected && curve.raw && {
      x: time,
      y: curve.raw,
      mode: "lines",
      line: { color: translucent(colour, 0.55), width: 1, dash: "dot" },
      hovertemplate: "%{y:.2f} before stabilising<extra></extra>",
    },
    {
      x: time,
      y: threat,
      name: plain(nameOf(curve)),
      mode: "lines",
      line: { color: colour, width: isSelected ? 3 : 1.5 },
      text: curve.hover,
      hovertemplate: `<b>${plain(nameOf(curve))}</b> %{text}<extra></extra>`,
    },
    lone.length > 0 && { ...quiet, mode: "markers", x: lone.map((at) => time[at]), y: lone.map((at) => threat[at]), marker: { color: colour, size: 5 } },
    isSelected && {
      x: curve.steps,
      y: curve.steps.map(valueAt),
      mode: "markers",
      marker: { color: token("surface"), size: 7, line: { color: colour, width: 1.5 } },
      hovertemplate: "Click to see what changed<extra></extra>",
    },
  ].filter(Boolean);
}

function layout() {
  const [from, to] = span();
  const step = TICK_STEPS.find((each) => (to - from) / each <= 8) ?? Math.ceil((to - from) / 8 / 86400) * 86400;
  const ticks = Array.from({ length: 10 }, (_, count) => (Math.ceil(from / step) + count) * step).filter((tick) => tick <= to);
  const across = { xref: "paper", layer: "below" };
  return {
    margin: MARGIN,
    showlegend: false,
    hovermode: "closest",
    xaxis: { range: [from, to], tickvals: ticks, ticktext: ticks.map((tick) => (opening.dated && step >= 60 ? when(tick).slice(0, -3) : when(tick))), zeroline: false, automargin: false },
    yaxis: { range: [-0.02, 1.03], fixedrange: true, tickvals: [0, MEDIUM_FROM, HIGH_FROM, 1], ticklabelstandoff: 4, zeroline: false, automargin: false },
    shapes: BANDS.map(([level, y0, y1]) => ({ ...across, type: "rect", x0: 0, x1: 1, y0, y1, line: { width: 0 }, fillcolor: translucent(token(`level-${level}`), 0.07) })),
    annotations: BANDS.map(([level, , top]) => ({ xref: "paper", x: 0, y: top, xanchor: "left", yanchor: "top", text: level, showarrow: false, font: { size: 10, color: token("muted") } })),
  };
}

function key(curve) {
  const { track } = curve;
  const attributes = { type: "button", class: "small quiet", "data-track": track, "data-key": track, "aria-pressed": String(track === state.track), title: track };
  return el("button", attributes, el("i", { style: `background: ${seriesColour(colours.get(track))}` }), el("span", { class: "clip" }, nameOf(curve)));
}

async function show(curves) {
  assignColours(curves.map((curve) => curve.track));
  const selected = curves.find((curve) => curve.track === state.track);
  steps = selected?.steps ?? [];
  refill(legend, el("div", {}, curves.toSorted((a, b) => colours.get(a.track) - colours.get(b.track)).map(key)));
  const isFirst = !chart.on;
  await draw(chart, curves.toReversed().flatMap(traces), layout(), { displayModeBar: false, doubleClick: false, showTips: false });
  drawnSpan = chart.layout.xaxis.range;
  placeCursor();
  if (isFirst) chart.on("plotly_relayout", zoomed);
}

function zoomed({ "xaxis.range[0]": from, "xaxis.range[1]": to }) {
  if (from < to) set({ from: from.toFixed(3), to: to.toFixed(3) });
}

function placeCursor() {
  const [from, to] = drawnSpan;
  const share = (state.t - from) / (to - from);
  cursor.hidden = share < 0 || share > 1;
  cursor.style.translate = `${MARGIN.l + share * plotWidth}px`;
}

/** Plotly reports clicks on points only, and covers the page while a button is down. */
function seekOnClick(down) {
  if (down.button !== 0 || !down.target.classList.contains("nsewdrag")) return;
  const [[from, to], { left, width }] = [drawnSpan, down.target.getBoundingClientRect()];
  const time = from + ((down.clientX - left) / width) * (to - from);
  const away = (moment) => (Math.abs(moment - time) / (to - from)) * width;
  const step = steps.filter((moment) => away(moment) < STEP_PICK_PX).sort((a, b) => away(a) - away(b))[0];
  const release = (up) => {
    if (Math.abs(up.clientX - down.clientX) > CLICK_SLACK_PX) return;
    if (step == null) seek(Math.round(time * 1000) / 1000);
    else seek(step, { tab: "changed", playing: false });
  };
  document.addEventListener("pointerup", release, { once: true });
}

export function startCurves() {
  refresh = follow(
    () => ({ tracks: [...new Set([state.track, ...state.keep, ...leaders])], span: span() }),
    ({ tracks }) => Promise.all(tracks.map(curveOf)),
    show,
    700,
  );
  onPress(legend, "[data-track]", ({ track }, event) => choose(track, event));
  chart.addEventListener("pointerdown", seekOnClick);
  unzoom.addEventListener("click", () => set({ from: "", to: "" }));
  document.getElementById("zoom").addEventListener("click", () => {
    const [from, to] = span();
    set(spanAround(state.t, Math.max((to - from) / 3, 4 * opening.step_s)));
  });
  let before = state.t;
  watch(() => state.t, (time) => {
    const [[from, to], hasMoved] = [span(), time !== before];
    before = time;
    const isOutside = time < from - 0.001 || time > to + 0.001;
    if (hasMoved && isOutside) set(spanAround(time, to - from, state.playing ? 0.15 : 0.5));
  });
  watch(() => state.from, (from) => (unzoom.hidden = !from));
  watch(() => state.t, placeCursor);
  // Measured here, as measuring at each frame would make the browser lay out the page twice.
  new ResizeObserver(([{ contentRect }]) => {
    plotWidth = contentRect.width - MARGIN.l - MARGIN.r;
    placeCursor();
  }).observe(chart);
}
