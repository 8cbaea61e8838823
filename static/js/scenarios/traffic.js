// A scenario's thinned tracks on a plan view.
import { get } from "../lib/api.js";
import { plain, token, translucent } from "../lib/charts.js";
import { halo } from "../lib/plan.js";

/** Each leg of a track, with its `path` as positions. */
export async function loadTraffic(element) {
  const { geographic, legs, tracks_shown, tracks } = await get(element.dataset.url);
  const [east, north] = geographic ? ["lon", "lat"] : ["x_m", "y_m"];
  for (const leg of legs) leg.path = leg.east.map((x, i) => ({ [east]: x, [north]: leg.north[i] }));
  if (tracks_shown < tracks) {
    element.parentElement.querySelector("[data-sample]").textContent =
      `A sample of ${tracks_shown.toLocaleString("en-GB")} targets is drawn.`;
  }
  return { geographic, legs };
}

export function trafficTraces(plan, legs) {
  const few = legs.length <= 20;
  const dense = legs.length >= 200;
  // Dense traffic is grey, so that the assets stand out from it.
  const colour = token(dense ? "border-strong" : "series-1");
  const names = legs.map((leg) => plain(leg.name));
  const paths = {
    ...plan.lines(legs.map((leg) => leg.path)),
    mode: "lines",
    line: { color: translucent(colour, few ? 0.9 : dense ? 0.3 : 0.5), width: few ? 1.6 : 1 },
    hoverinfo: "skip",
  };
  const ends = {
    ...plan.points(legs.map((leg) => leg.path.at(-1))),
    mode: few ? "markers+text" : "markers",
    marker: { color: colour, size: few ? 6 : 3.5 },
    text: names,
    textposition: "top center",
    textfont: { color: token("muted"), size: 11, shadow: halo() },
    hoverinfo: "text",
  };
  return [paths, ends];
}
