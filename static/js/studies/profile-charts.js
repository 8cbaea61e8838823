// A Doddington profile's charts.
import { draw, plain, token, translucent } from "../lib/charts.js";
import { BARE, CATEGORIES, marker, percent, titled } from "./marks.js";

const chart = (id, traces, layout) => draw(document.getElementById(id), traces, { showlegend: true, ...layout }, BARE);
const KINDS = { genuine: ["Genuine", "series-3"], impostor: ["Impostor", "series-8"] };
const scoreName = ({ polarity }) => (polarity === "distance" ? "Distance" : "Similarity");

export function drawDistributions(result) {
  const bars = Object.entries(KINDS).map(([kind, [name, colour]]) => ({
    ...result.plots.histograms[kind],
    name,
    type: "bar",
    marker: { color: translucent(token(colour), 0.55) },
    hovertemplate: "%{x:.4g}<extra></extra>",
  }));
  chart("distributions", bars, {
    barmode: "overlay",
    shapes: [marker("x", result.goat_cut, "series-2", "Goat cut-off"), marker("x", result.wolf_lamb_cut, "series-7", "Wolf or lamb cut-off")],
    xaxis: titled(scoreName(result)),
    yaxis: titled("Density", { exponentformat: "none" }),
  });
}

export function drawZoo(result) {
  const traces = Object.entries(CATEGORIES).map(([category, { name, colour, symbol }]) => {
    const subjects = result.plots.zoo.filter(({ detected }) => detected === category);
    const beliefs = (subject) => Object.entries(CATEGORIES).map(([key, each]) => `${each.name} ${plain(percent(subject[key]))}`);
    return {
      name,
      x: subjects.map((subject) => subject.genuine_mean),
      y: subjects.map((subject) => subject.impostor_mean),
      customdata: subjects.map(({ subject }) => subject),
      text: subjects.map((subject) => [`<b>${plain(subject.subject)}</b>`, ...beliefs(subject)].join("<br>")),
      hoverinfo: "text",
      mode: "markers",
      marker: { color: token(colour), symbol, size: category === "sheep" ? 7 : 10, opacity: subjects.length > 100 ? 0.5 : 0.9 },
    };
  });
  const score = scoreName(result).toLowerCase();
  return draw(document.getElementById("zoo"), traces, {
    showlegend: true,
    shapes: [marker("x", result.goat_cut, "series-2"), marker("y", result.wolf_lamb_cut, "series-7")],
    xaxis: titled(`Mean genuine ${score}`),
    yaxis: titled(`Mean impostor ${score}`),
  }, BARE);
}

export function drawRates(result, threshold) {
  const { rates } = result.plots;
  const line = (name, y, colour, dash) => ({
    name,
    x: rates.threshold,
    y,
    mode: "lines",
    line: { color: token(colour), width: 2, dash },
    hovertemplate: "%{y:.2%} at %{x:.4g}<extra></extra>",
  });
  chart("rate-curves", [line("False non-matches", rates.false_non_match, "series-3"), line("False matches", rates.false_match, "series-8", "dot")], {
    shapes: [marker("x", threshold, "accent", "Threshold")],
    xaxis: titled("Threshold"),
    yaxis: titled("Rate", { tickformat: ".0%" }),
  });
}

export function drawDensities(result, quality) {
  for (const [kind, [kindName]] of Object.entries(KINDS)) {
    const { x, ...curves } = result.plots.densities[quality][kind];
    const traces = Object.entries(CATEGORIES).flatMap(([category, { name, colour, dash }]) => {
      const { y, low, high, own } = curves[category];
      const band = {
        x: [...x, ...x.toReversed()],
        y: [...high, ...low.toReversed()],
        fill: "toself",
        fillcolor: translucent(token(colour), 0.16),
        mode: "none",
        showlegend: false,
        hoverinfo: "skip",
      };
      const line = { x, y, name: own ? name : `${name}*`, mode: "lines", line: { color: token(colour), width: 2, dash }, hovertemplate: "%{y:.3g} at %{x:.4g}" };
      return [band, line].map((trace) => ({ ...trace, legendgroup: category }));
    });
    const xaxis = titled(`${kindName} ${scoreName(result).toLowerCase()}`);
    chart(`${kind}-densities`, traces, { xaxis, yaxis: titled("Density", { rangemode: "tozero", exponentformat: "none" }) });
  }
}
