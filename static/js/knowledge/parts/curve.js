// Curves that follow their numbers as they are typed.
import { draw, plain } from "../../lib/charts.js";
import { el } from "../../lib/dom.js";
import { isNumber, round } from "./numbers.js";
import { numberColumn, ruleTable } from "./rules.js";

// Plotly is large, so only an editor that imports this module waits for it.
await new Promise((onload, onerror) => {
  document.head.append(el("script", { src: document.getElementById("workbench").dataset.plotly, onload, onerror }));
});

// `lines()` gives [{name, x, y}], with y from 0 to 1.
export function plot(session, label, axis, lines, style) {
  const chart = el("div", { class: "chart curve", role: "img", "aria-label": label });
  let drawn;
  session.watch(() => {
    const traces = lines().map(({ name, x, y }) => ({ name: plain(name), x, y, ...style }));
    if (JSON.stringify(traces) === drawn) return;
    drawn = JSON.stringify(traces);
    const layout = {
      margin: { l: 34, r: 12, t: 8, b: 36 },
      xaxis: { title: { text: plain(axis) }, fixedrange: true },
      yaxis: { range: [-0.04, 1.06], fixedrange: true },
    };
    // It needs its size, which it has once it is on the page.
    requestAnimationFrame(() => chart.isConnected && draw(chart, traces, layout, { displayModeBar: false }));
  });
  return chart;
}

// A list of [x, y] points, as a table beside its plot. `size` is that of x's unit.
export function curve(ref, label, across, up, size = 1) {
  const point = (item) => `${label}, point ${item.key + 1}`;
  const columns = [numberColumn(across, 0, point, { size }), numberColumn(up, 1, point, { share: true })];
  const blank = () => {
    const [[before], [x, y]] = [ref.value.at(-2), ref.value.at(-1)];
    return [isNumber(x) && isNumber(before) ? round(2 * x - before) : "", y];
  };
  const typed = () => ref.value.filter((each) => each.every(isNumber));
  const sort = () => ref.session.edit(() => ref.value.sort(([a], [b]) => a - b));
  const line = () => [{ name: up, x: typed().map(([x]) => x / size), y: typed().map(([, y]) => y) }];
  const sorter = el("button", { type: "button", class: "small", onclick: sort }, "Sort");
  return beside(ruleTable(ref, label, columns, { noun: "point", least: 2, blank }, sorter), plot(ref.session, label, across, line, { mode: "lines+markers" }));
}

export const beside = (table, chart) => el("div", { class: "beside" }, table, chart);
