// ROC, precision and recall, and calibration, with one legend for all three.
import { draw, seriesColour, token } from "../lib/charts.js";
import { el, fill, pageData } from "../lib/dom.js";
import { onPreferences } from "../lib/preferences.js";
import { methodTrace } from "./lines.js";

const CHARTS = {
  roc: { x: "harmless targets flagged", y: "attackers flagged", diagonal: true },
  precision_recall: { x: "recall", y: "precision", shape: "hv" },
  calibration: { x: "peak threat", y: "share that attack", diagonal: true, mode: "lines+markers" },
};
const methods = pageData("curves");
const hidden = new Set();
const axis = (text) => ({ title: { text }, range: [-0.02, 1.02], hoverformat: ".3f" });

function drawCharts() {
  const line = { color: token("muted"), width: 1, dash: "dot" };
  for (const [id, { x, y, diagonal, shape = "linear", mode = "lines" }] of Object.entries(CHARTS)) {
    const traces = methods.map((method, index) => ({
      ...methodTrace(method.name, index, method[id], { shape }),
      visible: !hidden.has(index),
      mode,
    }));
    const shapes = diagonal ? [{ type: "line", x0: 0, y0: 0, x1: 1, y1: 1, line }] : [];
    draw(document.getElementById(id), traces, { xaxis: axis(x), yaxis: axis(y), showlegend: false, shapes });
  }
}

function legendItem({ name }, index) {
  const onchange = ({ target }) => {
    hidden[target.checked ? "delete" : "add"](index);
    drawCharts();
  };
  const swatch = el("span", { class: "swatch", style: `background: ${seriesColour(index)}` });
  const box = el("input", { type: "checkbox", checked: !hidden.has(index), onchange });
  return el("li", {}, el("label", { class: "check" }, box, swatch, name));
}

function drawAll() {
  fill(document.getElementById("legend"), methods.map(legendItem));
  drawCharts();
}

onPreferences(drawAll);
drawAll();
