// A plan view on plain axes: Plotly's map traces would call other hosts.
import { draw, plain, token, translucent } from "./charts.js";
import { el, fill } from "./dom.js";
import { position as describe, quantity, unit } from "./format.js";
import { Geographic, Local } from "./projection.js";

const LEAST_SPAN_M = 20000;
const CLICK_SLACK_PX = 4;
const TICK_SPACING_PX = 64;

/** The first of 1, 2, 5, 10, 20... that is at least `least`. */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find((step) => step * power >= least);
}

/** A text shadow that keeps a label legible over lines. */
export const halo = () => Array(4).fill(`0 0 3px ${token("surface")}`).join(", ");

function ticks(axis, tickUnit, label) {
  const [from, to] = axis.range;
  const step = tickUnit * roundStep((((to - from) / axis._length) * TICK_SPACING_PX) / tickUnit);
  // A view's width to either side, so that the grid is there while the user drags.
  const first = Math.floor((2 * from - to) / step);
  const tickvals = Array.from({ length: Math.ceil((3 * (to - from)) / step) + 1 }, (_, i) => (first + i) * step);
  return { tickvals, ticktext: tickvals.map(label) };
}

/** Of names that overlap, shows the one drawn last. Hovering or zooming in gives the others. */
function hideCoveredNames(chart) {
  const names = [...chart.querySelectorAll(".textpoint text")].reverse();
  const boxes = names.map((name) => name.getBoundingClientRect());
  const shown = [];
  boxes.forEach((box, i) => {
    const clear = shown.every((other) => box.right <= other.left || box.left >= other.right || box.bottom <= other.top || box.top >= other.bottom);
    if (clear) shown.push(box);
    names[i].style.visibility = clear ? "" : "hidden";
  });
}

export class PlanView {
  #ticks = { xaxis: {}, yaxis: {} };
  #refit = true;
  #listening = false;

  /**
   * `element` has the class "plan". `extent` lists the positions to bring into view.
   * `onClick(position)` hears clicks anywhere.
   */
  constructor(element, { geographic, extent = [], onClick }) {
    this.chart = el("div", { class: "plan-chart" });
    this.scale = el("div", { class: "plan-scale" });
    this.pointer = el("div", { class: "plan-pointer" });
    fill(element, this.chart, this.scale, this.pointer).classList.toggle("picking", Boolean(onClick));
    this.fit(extent, geographic);
    this.#watchPointer(onClick);
  }

  /** Brings positions into view at the next draw, whose traces must be made after this call. */
  fit(positions, geographic = this.geographic) {
    this.geographic = geographic;
    this.projection = geographic ? new Geographic(positions) : new Local();
    const { emptyView, metresPerY, aspect } = this.projection;
    const points = positions.map((position) => this.point(position));
    const range = (axis, least) => {
      const sorted = Float64Array.from(points, (point) => point[axis]).sort();
      const half = Math.max((sorted.at(-1) - sorted[0]) * 1.2, least) / 2;
      return [-half, half].map((offset) => (sorted[0] + sorted.at(-1)) / 2 + offset);
    };
    const least = LEAST_SPAN_M / metresPerY;
    this.view = points.length ? [range(0, least * aspect), range(1, least)] : emptyView;
    this.#refit = true;
  }

  /** A position as [x, y]. */
  point(position) {
    const [east, north] = this.projection.fields;
    return [this.projection.x(position[east]), position[north]];
  }

  /** Positions as a trace's {x, y}, one for one. */
  points(positions) {
    const points = positions.map((position) => this.point(position));
    return { x: points.map(([x]) => x), y: points.map(([, y]) => y) };
  }

  /** Paths, each a list of positions, as one trace's {x, y} with breaks between them. */
  lines(paths) {
    const [x, y] = [[], []];
    const add = (...point) => (x.push(point[0]), y.push(point[1]));
    for (const path of paths) {
      for (const position of path) {
        const point = this.point(position);
        if (x.at(-1) != null && this.projection.isSeam(x.at(-1), point[0])) add(null, null);
        add(...point);
      }
      add(null, null);
    }
    return { x, y };
  }

  /** The path of a circle on the ground. */
  ring = (centre, radius) => this.projection.ring(centre, radius);

  /** Assets as named marks, with their defended areas. */
  assetTraces(assets, colour = token("asset")) {
    const areas = {
      ...this.lines(assets.map((asset) => this.ring(asset, asset.radius_m))),
      mode: "lines",
      line: { color: colour, width: 1 },
      fill: "toself",
      fillcolor: translucent(colour, 0.1),
      hoverinfo: "skip",
    };
    const marks = {
      ...this.points(assets),
      mode: "markers+text",
      marker: { symbol: "star", size: 14, color: colour, line: { color: token("surface"), width: 1 } },
      text: assets.map((asset) => plain(asset.name)),
      textposition: "bottom center",
      textfont: { color: colour, size: 12, weight: 600, shadow: halo() },
      hovertext: assets.map((a) => `${plain(a.name)}<br>${describe(a)}<br>radius ${quantity("distance", a.radius_m)}`),
      hoverinfo: "text",
    };
    return [areas, marks];
  }

  /** Draws the traces, and keeps the user's pan and zoom. */
  async draw(traces) {
    // Plotly's uirevision loses the zoom of axes that are tied to one scale.
    const { xaxis, yaxis } = this.chart._fullLayout ?? {};
    const view = this.#refit ? this.view : [xaxis.range, yaxis.range];
    this.#refit = false;
    const axis = (name, range) => ({ range: [...range], zeroline: false, automargin: false, ...this.#ticks[name] });
    const reset = { name: "Show everything", icon: Plotly.Icons.home, click: () => this.#showAll() };
    await draw(
      this.chart,
      traces,
      {
        xaxis: axis("xaxis", view[0]),
        yaxis: { ...axis("yaxis", view[1]), scaleanchor: "x", scaleratio: this.projection.aspect },
        margin: { l: 58, r: 8, t: 8, b: 24 },
        dragmode: "pan",
        hovermode: "closest",
        showlegend: false,
      },
      { scrollZoom: true, doubleClick: false, modeBarButtons: (this.buttons ??= [["zoomIn2d", "zoomOut2d", reset]]) },
    );
    if (!this.#listening) {
      this.#listening = true;
      this.chart.on("plotly_relayout", () => this.#label());
      this.chart.on("plotly_afterplot", () => hideCoveredNames(this.chart));
    }
    await this.#label();
    hideCoveredNames(this.chart);
  }

  #showAll() {
    Plotly.relayout(this.chart, { "xaxis.range": [...this.view[0]], "yaxis.range": [...this.view[1]] });
  }

  /** Fits the grid, its labels and the scale bar to what is in view. */
  async #label() {
    const { xaxis, yaxis } = this.chart._fullLayout;
    const { tickUnit, xLabel, yLabel, metresPerY } = this.projection;
    const { symbol, size } = unit("distance");
    const unitsPerPixel = ((yaxis.range[1] - yaxis.range[0]) * metresPerY) / yaxis._length / size;
    if (!(unitsPerPixel > 0)) return;
    const length = roundStep(unitsPerPixel * 56);
    this.scale.style.width = `${length / unitsPerPixel}px`;
    this.scale.textContent = `${Number(length.toPrecision(1))} ${symbol}`;

    const wanted = { xaxis: ticks(xaxis, tickUnit, xLabel), yaxis: ticks(yaxis, tickUnit, yLabel) };
    if (JSON.stringify(wanted) === JSON.stringify(this.#ticks)) return;
    this.#ticks = wanted;
    await Plotly.relayout(this.chart, {
      "xaxis.tickvals": wanted.xaxis.tickvals,
      "xaxis.ticktext": wanted.xaxis.ticktext,
      "yaxis.tickvals": wanted.yaxis.tickvals,
      "yaxis.ticktext": wanted.yaxis.ticktext,
    });
  }

  #positionAt({ clientX, clientY }) {
    const { xaxis, yaxis } = this.chart._fullLayout;
    const { left, top } = this.chart.getBoundingClientRect();
    return this.projection.position(xaxis.p2d(clientX - left - xaxis._offset), yaxis.p2d(clientY - top - yaxis._offset));
  }

  #watchPointer(onClick) {
    const onPlot = (event) => event.target.classList.contains("nsewdrag");
    this.chart.addEventListener("pointermove", (event) => {
      this.pointer.textContent = onPlot(event) ? describe(this.#positionAt(event)) : "";
    });
    this.chart.addEventListener("pointerleave", () => (this.pointer.textContent = ""));
    // Plotly reports clicks on points only, and covers the page while a button is down.
    this.chart.addEventListener("pointerdown", (down) => {
      if (!onClick || down.button !== 0 || !onPlot(down)) return;
      const position = this.#positionAt(down);
      const release = (up) => {
        const moved = Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY);
        if (moved <= CLICK_SLACK_PX) setTimeout(onClick, 0, position);
      };
      document.addEventListener("pointerup", release, { once: true });
    });
  }
}
