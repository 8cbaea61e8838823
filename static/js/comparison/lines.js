// One look for a method in every chart.
import { plain, seriesColour } from "../lib/charts.js";

const COLOURS = 10;

export const methodTrace = (name, index, points, line = {}) => ({
  ...points,
  name: plain(name),
  mode: "lines",
  line: { color: seriesColour(index), width: index ? 1.6 : 2.6, dash: index < COLOURS ? "solid" : "dot", ...line },
});
