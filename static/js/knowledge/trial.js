// The curves that a draft moves, before and after.
import { draw, plain, seriesColour, token } from "../lib/charts.js";
import { el, fill, pageData } from "../lib/dom.js";
import { HIGH_FROM, MEDIUM_FROM } from "../lib/levels.js";
import { onPreferences } from "../lib/preferences.js";

const TICKS = [0, MEDIUM_FROM, HIGH_FROM, 1];

const { curves, dated, against } = pageData("trial-data");
const charts = curves.map(({ track }) => el("div", { class: "chart", role: "img", "aria-label": `Threat of ${track} over time` }));
const caption = ({ track, move }) => el("figcaption", {}, el("strong", {}, track), ` moves by up to ${move.toFixed(3)}`);
fill(document.getElementById("curves"), curves.map((curve, index) => el("figure", {}, caption(curve), charts[index])));

function show() {
  curves.forEach(({ time, before, after }, index) => {
    const x = time.map((at) => (dated && at !== null ? new Date(at * 1000).toISOString() : at));
    const mode = x.length > 1 ? "lines" : "markers";
    const traces = [
      { x, y: before, mode, name: plain(against), line: { color: token("muted"), dash: "dot", width: 1.5 } },
      { x, y: after, mode, name: "draft", line: { color: seriesColour(0), width: 2 } },
    ];
    const layout = {
      showlegend: false,
      hovermode: "x unified",
      margin: { l: 32, r: 8, t: 10, b: 28 },
      xaxis: { ticksuffix: dated ? "" : " s" },
      yaxis: { range: [-0.02, 1.02], tickvals: TICKS, ticktext: TICKS.map(String), hoverformat: ".3f", fixedrange: true },
    };
    draw(charts[index], traces, layout, { displayModeBar: false });
  });
}

show();
onPreferences(show);
