// The crop page: the area to keep, typed or marked by two clicks.
import { token, translucent } from "../lib/charts.js";
import { pageData } from "../lib/dom.js";
import { PlanView } from "../lib/plan.js";
import { onPreferences } from "../lib/preferences.js";
import { onSubmit, submit, toJson } from "../lib/forms.js";
import { loadTraffic, trafficTraces } from "./traffic.js";

const form = document.getElementById("crop");
const element = document.getElementById("plan");
const help = document.getElementById("corner-help");
const firstHelp = help.textContent;
const edges = [...form.querySelectorAll("[data-edge]")];
let corner = null;

/** South, west, north and east, or null. */
const area = () => (edges.every((edge) => edge.value) ? edges.map((edge) => edge.valueAsNumber) : null);
onSubmit(form, () => submit(form, { ...toJson(form), area: area() }));

const { geographic, legs } = await loadTraffic(element);
const assets = pageData("assets").filter((asset) => (asset.lat != null) === geographic);
const plan = new PlanView(element, { geographic, extent: legs.flatMap((leg) => leg.path), onClick: mark });

function mark(position) {
  const point = plan.point(position);
  if (corner) {
    const [least, most] = [Math.min, Math.max].map((pick) =>
      plan.projection.position(pick(corner[0], point[0]), pick(corner[1], point[1])),
    );
    const [east, north] = plan.projection.fields;
    setEdges([least[north], least[east], most[north], most[east]]);
  }
  corner = corner ? null : point;
  draw();
}

function setEdges(values) {
  edges.forEach((edge, i) => (edge.value = values[i] ?? ""));
}

function areaTrace() {
  const colour = token("series-2");
  if (corner) return { x: [corner[0]], y: [corner[1]], mode: "markers", marker: { symbol: "cross", size: 12, color: colour } };
  if (!area()) return {};
  const [south, west, north, east] = area();
  const left = plan.projection.x(west);
  const right = left + east - west + (geographic && east < west ? 360 : 0);
  return {
    x: [left, right, right, left, left],
    y: [south, south, north, north, south],
    mode: "lines",
    line: { color: colour, width: 2, dash: "dash" },
    fill: "toself",
    fillcolor: translucent(colour, 0.08),
  };
}

function draw() {
  for (const edge of edges) edge.required = edges.some((other) => other.value);
  help.textContent = corner ? "Now click the opposite corner." : firstHelp;
  plan.draw([...trafficTraces(plan, legs), ...plan.assetTraces(assets), { ...areaTrace(), hoverinfo: "skip" }]);
}

for (const edge of edges) edge.addEventListener("input", draw);
document.getElementById("whole-area").addEventListener("click", () => {
  setEdges([]);
  corner = null;
  draw();
});
onPreferences(draw);
draw();
