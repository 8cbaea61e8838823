// A rule study's charts: the entropy curves, and the quality on held-out rows.
import { draw, plain, token, translucent } from "../lib/charts.js";
import { pageData } from "../lib/dom.js";
import { onPreferences } from "../lib/preferences.js";
import { BARE, marker, titled } from "./marks.js";

const { dominant, entropy, quality } = pageData("result");
const SHARE = { range: [-0.03, 1.03], tickformat: ".0%", fixedrange: true };

function drawEntropy(element) {
  const { x, y, unit, threshold, entropy: least } = dominant[element.dataset.entropy];
  const floor = dominant[0].entropy;
  const room = (entropy - floor) * 0.12 || 0.01;
  const yaxis = titled("Entropy", { range: [floor - room, entropy + room], fixedrange: true });
  const layout = { showlegend: false, margin: { l: 48, r: 8, t: 8, b: 28 }, shapes: [marker("y", entropy, "border-strong")], yaxis };
  const best = { mode: "markers", y: [least], marker: { color: token("series-2"), size: 10 }, hoverinfo: "skip" };
  const all = { y, hovertemplate: "%{x}: %{y:.4f}<extra></extra>" };
  if (typeof threshold === "string") {
    const levels = x.map(plain);
    const ticktext = x.map((level) => plain(level.length > 12 ? `${level.slice(0, 11)}…` : level));
    const dots = { ...all, x: levels, mode: "markers", marker: { color: token("series-1"), size: 8 } };
    const xaxis = { type: "category", tickvals: levels, ticktext, fixedrange: true };
    return draw(element, [dots, { ...best, x: [levels[0]] }], { ...layout, xaxis }, BARE);
  }
  layout.shapes.push(marker("x", threshold, "series-2"));
  const curve = { ...all, x, mode: "lines", line: { color: token("series-1"), width: 2 } };
  return draw(element, [curve, { ...best, x: [threshold] }], { ...layout, xaxis: { ticksuffix: unit && ` ${unit}`, zeroline: false } }, BARE);
}

function drawQuality({ roc, calibration }) {
  const colour = token("series-1");
  const diagonal = { x: [0, 1], y: [0, 1], mode: "lines", line: { color: token("border-strong"), width: 1, dash: "dash" }, hoverinfo: "skip" };
  const square = (id, trace, across, up) =>
    draw(document.getElementById(id), [diagonal, trace], { showlegend: false, xaxis: titled(across, { ...SHARE }), yaxis: titled(up, { ...SHARE }) }, BARE);
  const curve = {
    x: roc.false_rate,
    y: roc.true_rate,
    mode: "lines",
    line: { color: colour, width: 2 },
    fill: "tozeroy",
    fillcolor: translucent(colour, 0.1),
    hovertemplate: "%{y:.1%} found, at %{x:.1%} false alarms<extra></extra>",
  };
  const most = Math.max(...calibration.rows);
  const bins = {
    x: calibration.stated,
    y: calibration.observed,
    customdata: calibration.rows,
    mode: "markers",
    cliponaxis: false,
    marker: { color: colour, size: calibration.rows.map((rows) => 5 + 15 * Math.sqrt(rows / most)) },
    hovertemplate: "Stated %{x:.0%}, observed %{y:.0%} of %{customdata:,} rows<extra></extra>",
  };
  square("roc", curve, "False alarms", "Positives found");
  square("calibration", bins, "Stated probability", "Observed share");
}

function drawAll() {
  document.querySelectorAll("[data-entropy]").forEach(drawEntropy);
  if (quality) drawQuality(quality);
}

drawAll();
onPreferences(drawAll);
