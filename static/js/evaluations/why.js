// The selected target: why it scores what it does, what changed, and the method's own account.
import { draw, plain, token } from "../lib/charts.js";
import { el, fill } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { pointAt } from "./plan.js";
import { ask, follow, seek, state } from "./state.js";
import { showCues } from "./whatif.js";
import { capital, empty, exactly, nameOf, score, scored, signed } from "./words.js";

const BARS = 8;
const UNKNOWNS = 5;
const LABEL_LENGTH = 34;
const NOTICEABLE = 0.005;

const part = (id) => document.getElementById(id);
const about = () => ({ track: state.track, at: state.t });

function drawEffects(inputs) {
  const bars = inputs.slice(0, BARS);
  const phrases = bars.map(({ label, state: value }) => `${label}: ${value}`);
  const effects = bars.map(({ effect }) => (Math.abs(effect) < NOTICEABLE ? 0 : effect));
  const [least, most] = [Math.min(0, ...effects), Math.max(0, ...effects)];
  const room = Math.max(most - least, 0.2) * 0.5;
  const places = bars.map((_, at) => at);
  part("effects").ariaLabel = phrases.map((phrase, at) => `${phrase}, ${signed(bars[at].effect)}`).join("; ") || "No input is known";
  const trace = {
    type: "bar",
    orientation: "h",
    x: effects,
    y: places,
    width: 0.6,
    marker: { color: effects.map((effect) => token(effect > 0 ? "level-high" : "level-low")) },
    text: bars.map(({ effect }) => (effect == null ? "needed" : signed(effect))),
    textposition: "outside",
    textfont: { size: 11 },
    constraintext: "none",
    cliponaxis: false,
  };
  const ticktext = phrases.map((phrase) => plain(phrase.length > LABEL_LENGTH ? `${phrase.slice(0, LABEL_LENGTH - 1)}…` : phrase));
  const layout = {
    margin: { l: 196, r: 4, t: 2, b: 2 },
    xaxis: { range: [least - (least <= -NOTICEABLE ? room : room / 8), most + room], showgrid: false, showticklabels: false, zerolinecolor: token("border-strong"), automargin: false },
    yaxis: { range: [BARS - 0.5, -0.5], tickvals: places, ticktext, tickfont: { size: 12, color: token("text") }, showgrid: false, zeroline: false, automargin: false },
  };
  return draw(part("effects"), [trace], layout, { staticPlot: true });
}

function unknown({ label, lowest, highest }, threat) {
  const percent = (value) => `${100 * value}%`;
  const range = lowest == null ? "no score" : `${score(lowest)} to ${score(highest)}`;
  const bar = lowest != null && el("i", { style: `left: ${percent(lowest)}; width: ${percent(highest - lowest)}` });
  const now = threat != null && el("b", { style: `left: ${percent(threat)}` });
  return el("div", { class: "unknown" }, el("span", { title: label }, label), el("span", { class: "muted" }, range), el("div", { class: "range" }, bar, now));
}

function showWhy({ explanation, held_since: heldSince, threat }) {
  const held = heldSince != null && `Listed at ${score(threat)}, held since ${exactly(heldSince)}.`;
  fill(part("sentence"), held && [el("strong", {}, held), " This report alone: "], explanation.sentence);
  // A file's own column has no typical values to try, so nothing is known of its range.
  const untried = explanation.unknown.filter(({ feature }) => feature.startsWith("column:"));
  const tried = explanation.unknown.length - untried.length;
  const telling = explanation.unknown.filter(({ swing }) => swing >= NOTICEABLE).slice(0, UNKNOWNS);
  const remarks = [
    untried.length > 0 && `It reads columns that this report lacks: ${untried.map(({ label }) => label).join(", ")}.`,
    tried > 0 && !telling.length && `No ${untried.length ? "other " : ""}unknown input would move the score by itself.`,
    !explanation.unknown.length && "Every input is known.",
  ];
  const shown = remarks.filter(Boolean).map((remark) => el("p", { class: "muted small" }, remark));
  fill(part("unknowns"), shown, telling.map((each) => unknown(each, explanation.threat)));
  return drawEffects(explanation.inputs);
}

function table(columns, rows) {
  const cell = (value) => (typeof value === "number" ? el("td", { class: "num" }, number(value, Number.isInteger(value) ? 0 : 3)) : el("td", {}, value ?? "–"));
  const headings = columns.map((label, at) => el("th", { class: rows.some((row) => typeof row[at] === "number") && "num" }, label));
  return el("table", { class: "compact" }, el("thead", {}, el("tr", {}, headings)), el("tbody", {}, rows.map((row) => el("tr", {}, row.map(cell)))));
}

function showMethod({ explanation: { detail, outputs, inputs } }) {
  const given = inputs.map(({ label, state: value, effect }) => [label, value, effect]);
  const tables = [
    ...detail.tables,
    { title: "Further outputs", columns: ["Output", "Value"], rows: Object.entries(outputs) },
    { title: "Known inputs", columns: ["Input", "Value", "Effect"], rows: given },
  ];
  const parts = tables.filter(({ rows }) => rows.length).map(({ title, columns, rows }) => [el("h3", {}, title), table(columns, rows)]);
  fill(part("method"), detail.summary && el("p", {}, capital(detail.summary)), parts);
}

function showChange({ change }) {
  if (!change) return fill(part("changed"), empty("Nothing to compare yet", "This is the target's first report. Step forward."));
  const { since, time, before, after, changes } = change;
  const heading = change.is_step ? `A step at ${exactly(time)}` : `From ${exactly(since)} to ${exactly(time)}`;
  const item = ({ label, before: was, after: now, effect }) =>
    el("li", {}, el("span", {}, capital(label), " went from ", el("b", {}, was), " to ", el("b", {}, now)), el("span", { class: "num" }, signed(effect)));
  fill(
    part("changed"),
    el("p", { class: "row" }, el("strong", {}, heading), scored(before), "→", scored(after), el("span", { class: "muted" }, `against ${change.asset}`)),
    changes.length ? el("ul", { class: "changes" }, changes.map(item)) : el("p", {}, "No input changed in a way that moves the score."),
    el("p", { class: "muted small" }, "Each figure is what undoing that one change would take away. Rings on the curve mark its largest steps."),
  );
}

function showAbsent() {
  const go = async () => seek((await ask("explanation", { track: state.track })).why.time, { playing: false });
  const button = el("button", { type: "button", onclick: go }, "Go to its peak");
  if (part("absent").dataset.track === state.track) return;
  part("absent").dataset.track = state.track;
  fill(part("absent"), empty(`${state.track} is not reporting at this time`, "Select a target in the list or the plan view.", button));
}

function show({ why, at }) {
  part("absent").hidden = Boolean(why);
  pointAt(why?.asset);
  if (!why) return fill(part("selected"), el("span", { class: "clip" }, state.track)), showAbsent();
  fill(part("selected"), el("span", { class: "clip", title: why.track }, nameOf(why)), scored(why.threat), el("span", { class: "clip muted", title: why.asset }, `→ ${why.asset}`));
  showCues(why, at);
  if (state.tab === "method") showMethod(why);
  if (state.tab === "why") return showWhy(why);
}

export function startWhy() {
  follow(() => ({ ...about(), tab: state.tab }), async ({ track, at }) => ({ at, ...(await ask("explanation", { track, at })) }), show, 500);
  follow(() => state.tab === "changed" && about(), (query) => ask("change", query), showChange, 500);
}
