// What the studies' charts and tables have in common.
import { token } from "../lib/charts.js";
import { el } from "../lib/dom.js";

export const CATEGORIES = {
  sheep: { name: "Sheep", colour: "series-1", symbol: "circle", dash: "solid" },
  goat: { name: "Goat", colour: "series-2", symbol: "triangle-up", dash: "dash" },
  wolf_lamb: { name: "Wolf or lamb", colour: "series-7", symbol: "diamond", dash: "dot" },
};

export const BARE = { displayModeBar: false };
export const titled = (text, more = {}) => ({ title: { text }, zeroline: false, ...more });

/** A line across the whole plot, at `value` on the axis "x" or "y". */
export function marker(axis, value, colour, text) {
  const other = axis === "x" ? "y" : "x";
  return {
    type: "line",
    [`${axis}0`]: value,
    [`${axis}1`]: value,
    [`${other}ref`]: "paper",
    [`${other}0`]: 0,
    [`${other}1`]: 1,
    line: { color: token(colour), width: 1.5, dash: "dash" },
    ...(text && { name: text, showlegend: true }),
  };
}

/** Never rounds to a certainty that the share does not have. */
export function percent(share, digits = 1) {
  const least = 10 ** -digits;
  const value = share * 100;
  if (value > 0 && value < least / 2) return `<${least}%`;
  return value < 100 && value >= 100 - least / 2 ? `>${100 - least}%` : `${value.toFixed(digits)}%`;
}

export const figure = (value) => (value == null ? "–" : (+value.toPrecision(4)).toLocaleString("en-GB", { maximumSignificantDigits: 4 }));

export const animal = (category) => el("span", { class: `animal ${category}` }, CATEGORIES[category].name);

/** A table cell for each category's probability, with its interval where `belief` has one. */
export function beliefCells(belief) {
  return Object.keys(CATEGORIES).map((category) => {
    const { [category]: value, [`${category}_low`]: low = value, [`${category}_high`]: high = value } = belief;
    const [from, to] = [percent(low, 0), percent(high, 0)];
    return el(
      "td",
      { class: "belief" },
      el("strong", {}, percent(value)),
      from !== to && el("span", { class: "muted small" }, ` (${from} to ${to})`),
      el("span", { class: `interval ${category}`, style: `--value: ${value}; --low: ${low}; --high: ${high}` }),
    );
  });
}
