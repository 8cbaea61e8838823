// One target's curves overlaid, and the methods' agreement over time.
import { get } from "../lib/api.js";
import { draw, token } from "../lib/charts.js";
import { pageData, toast } from "../lib/dom.js";
import { HIGH_FROM, MEDIUM_FROM } from "../lib/levels.js";
import { onPreferences } from "../lib/preferences.js";
import { methodTrace } from "./lines.js";

const { dated, at, track: firstTrack, methods, times, taus } = pageData("charts");
const overlay = document.getElementById("overlay");
const overTime = document.getElementById("over-time");
const buttons = document.querySelectorAll("button[data-track]");
let shown = { curves: [], time: at };
let loading;

// Plotly reads a number on a date axis in the browser's time zone, and text as it stands.
const onAxis = (time) => (dated ? new Date(time * 1000).toISOString().slice(0, -1) : time);

function layout(yaxis, time, levels = []) {
  const line = { color: token("muted"), width: 1, dash: "dot" };
  const shapes = levels.map((y) => ({ type: "line", xref: "paper", x0: 0, x1: 1, y0: y, y1: y, line }));
  if (time != null) shapes.push({ type: "line", yref: "paper", y0: 0, y1: 1, x0: onAxis(time), x1: onAxis(time), line });
  return {
    xaxis: { title: { text: dated ? "UTC" : "seconds from the start" }, hoverformat: dated ? "%H:%M:%S" : ".1f" },
    yaxis: { hoverformat: ".2f", ...yaxis },
    hovermode: "x unified",
    showlegend: true,
    shapes,
  };
}

function drawOverlay() {
  const traces = shown.curves.map((curve, index) => {
    const { name, raw } = methods[index];
    const trace = methodTrace(name, index, { x: curve.time.map(onAxis), y: raw ? curve.raw : curve.threat });
    return curve.time.length === 1 ? { ...trace, mode: "markers" } : trace;
  });
  const yaxis = { title: { text: "threat" }, range: [-0.02, 1.02] };
  return draw(overlay, traces, layout(yaxis, shown.time, [MEDIUM_FROM, HIGH_FROM]), { displayModeBar: false });
}

function drawOverTime() {
  const x = times.map(onAxis);
  const traces = taus.map((y, index) => methodTrace(methods[index + 1].name, index + 1, { x, y }));
  const yaxis = { title: { text: "Kendall's τ" }, range: [-1.05, 1.05] };
  return draw(overTime, traces, layout(yaxis, at), { displayModeBar: false });
}

function withParameters(address, changes) {
  const url = new URL(address, location.href);
  for (const [name, value] of Object.entries(changes)) {
    if (value == null) url.searchParams.delete(name);
    else url.searchParams.set(name, value);
  }
  return url;
}

async function show(track, time) {
  loading?.abort();
  const { signal } = (loading = new AbortController());
  try {
    shown = { time, curves: await Promise.all(methods.map(({ url, slug }) => get(url, { kb: slug, track }, signal))) };
  } catch (error) {
    if (!signal.aborted) toast(error.message, "error");
    return;
  }
  const { label } = shown.curves[0];
  const link = document.getElementById("open-track");
  link.href = withParameters(link.href, { track, t: time });
  document.getElementById("shown-track").textContent = label && label !== track ? `${label} (${track})` : track;
  for (const button of buttons) button.setAttribute("aria-pressed", button.dataset.track === track);
  await drawOverlay();
}

for (const button of buttons) {
  button.addEventListener("click", () => {
    const { track, time } = button.dataset;
    history.replaceState(null, "", withParameters(location.href, { track }));
    overlay.closest("section").scrollIntoView({ block: "nearest" });
    show(track, time ? Number(time) : at);
  });
}

onPreferences(drawOverlay);
show(firstTrack, at);
if (overTime) {
  onPreferences(drawOverTime);
  await drawOverTime();
  overTime.on("plotly_click", ({ points }) => {
    const time = times[points[0].pointIndex];
    const typed = dated ? new Date(time * 1000).toISOString() : time.toFixed(1);
    location.assign(withParameters(location.href, { at: typed, page: null }));
  });
}
