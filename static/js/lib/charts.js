// Plotly in the page's theme. The page includes parts/plotly.html.
import { preference } from "./preferences.js";

const SERIES = 10;
const tokens = new Map();

/** A value from css/tokens.css in the current theme, such as token("level-high"). */
export function token(name) {
  const key = `${preference("theme")} ${name}`;
  if (!tokens.has(key)) {
    tokens.set(key, getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim());
  }
  return tokens.get(key);
}

export const seriesColour = (index) => token(`series-${(index % SERIES) + 1}`);

export function translucent(colour, opacity) {
  const channels = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return `rgba(${channels}, ${opacity})`;
}

/** Plotly reads tags and %{...} in names, labels and hover text: pass all users' text through this. */
export const plain = (text) => String(text ?? "").replace(/[&<>%$]/g, (sign) => `&#${sign.charCodeAt(0)};`);

function theme() {
  const axis = {
    gridcolor: token("grid"),
    linecolor: token("border"),
    zerolinecolor: token("border"),
    tickfont: { color: token("muted"), size: 11 },
    title: { font: { color: token("muted"), size: 12 }, standoff: 8 },
    automargin: true,
  };
  return {
    font: { family: token("font"), size: 12, color: token("text") },
    paper_bgcolor: token("surface"),
    plot_bgcolor: token("surface"),
    colorway: Array.from({ length: SERIES }, (_, index) => seriesColour(index)),
    margin: { l: 48, r: 12, t: 12, b: 36 },
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
    hoverlabel: {
      bgcolor: token("surface"),
      bordercolor: token("border-strong"),
      font: { family: token("font"), color: token("text") },
      align: "left",
    },
    modebar: { bgcolor: translucent(token("surface"), 0.8), color: token("muted"), activecolor: token("accent") },
    xaxis: axis,
    yaxis: axis,
  };
}

const CONFIG = {
  displaylogo: false,
  showSendToCloud: false,
  modeBarButtonsToRemove: ["select2d", "lasso2d", "autoScale2d"],
};

// A panel can change size while the window does not, which is all that Plotly itself watches.
const resizer = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    const { width, height } = target._fullLayout ?? {};
    const moved = Math.abs(width - contentRect.width) > 1 || Math.abs(height - contentRect.height) > 1;
    if (moved && contentRect.width > 0) Plotly.Plots.resize(target);
  }
});

/** Draws or updates a chart. Call it again from onPreferences to follow the theme and the units. */
export function draw(element, traces, layout = {}, config = {}) {
  resizer.observe(element);
  return Plotly.react(element, traces, { template: { layout: theme() }, ...layout }, { ...CONFIG, ...config });
}
