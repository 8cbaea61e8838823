// The ranked list, and the heat map of the same rows.
import { el } from "../lib/dom.js";
import { duration, number, quantity } from "../lib/format.js";
import { levelOf } from "../lib/levels.js";
import { filters, listQuery } from "./controls.js";
import { ask, choose, follow, opening, seek, set, settle, state, watch } from "./state.js";
import { capital, empty, exactly, onPress, pager, refill, score, scored, when } from "./words.js";

const PAGE_SIZE = 25;
const SILENT_FROM_S = Math.max(30, 3 * opening.step_s);
const TRENDS = { rising: "▲", falling: "▼", steady: "–" };
// Heading, sort key, class, and what the heading stands for.
const COLUMNS = [
  ["#", "rank", "num", "Rank"],
  ["Target", "track"],
  ["Type", "type"],
  ["Threat", null, "", "Level, value and trend over 30 s"],
  ["Asset", "asset", "", "The most threatened asset"],
  ["Distance", "distance_m", "num"],
  ["CPA", "range_at_cpa_m", "num", "Range at the closest point of approach"],
  ["TBH", "tbh_s", "num", "Time before hit, in minutes and seconds"],
  ["Why", null],
];

const [ranking, heat, unscored] = ["ranking", "heat", "unscored"].map((id) => document.getElementById(id));
let [rows, nameLength] = [[], 7];

/** Columns are as wide as their names need, and never narrow again, so that they hold still. */
function fitNames() {
  const lengthOf = ({ track, label }) => (label && label !== track ? label.length + 0.8 * track.length + 1 : track.length);
  nameLength = Math.max(nameLength, ...rows.map(lengthOf));
  document.getElementById("lists").style.setProperty("--name-length", nameLength);
}

function heading([label, key, kind, title]) {
  const order = { [key]: "ascending", [`-${key}`]: "descending" }[state.sort];
  const content = key ? el("button", { type: "button", "data-sort": key, "data-key": `sort ${key}` }, label) : label;
  return el("th", { class: kind, title, "aria-sort": order }, content);
}

function targetRow(row, ...cells) {
  const alias = row.label && row.label !== row.track ? row.label : null;
  const name = el("button", { type: "button", "data-key": row.track }, alias ?? row.track, alias && el("small", {}, row.track));
  return el(
    "tr",
    { "data-track": row.track, "data-time": row.time, class: row.level },
    el("td", { class: "num" }, row.rank ?? "!"),
    el("th", { scope: "row", title: [alias, row.track].filter(Boolean).join(", ") }, name),
    cells,
  );
}

function listRow(row, at) {
  const age = at === "" ? 0 : at - row.time;
  const trend = `${capital(row.trend ?? "")}${row.held ? ", held above its own value" : ""}`;
  const evidence = `Rests on ${row.known_inputs} of ${row.inputs} inputs`;
  return targetRow(
    row,
    el("td", { class: row.type === "unknown" ? "muted" : null }, row.type),
    el(
      "td",
      {},
      scored(row.threat),
      state.by
        ? el("small", { class: "muted" }, when(row.time))
        : row.trend && el("span", { class: `trend ${row.trend}`, role: "img", "aria-label": trend, title: trend }, TRENDS[row.trend]),
    ),
    el("td", { title: row.asset }, row.asset),
    el("td", { class: "num" }, quantity("distance", row.distance_m)),
    el("td", { class: "num" }, quantity("distance", row.range_at_cpa_m)),
    el("td", { class: "num" }, duration(row.tbh_s)),
    el(
      "td",
      { title: row.reason },
      el(
        "div",
        { class: "reason" },
        age > SILENT_FROM_S && el("span", { class: "badge", title: `These figures are from its last report, at ${exactly(row.time)}` }, `silent ${duration(age)}`),
        row.little_evidence && el("span", { class: "badge warning", title: evidence }, "little evidence"),
        row.reason,
      ),
    ),
  );
}

function heatRow(row) {
  const cell = (threat, asset) =>
    el("td", { class: `cell ${levelOf(threat)}`, style: `--threat: ${threat ?? 0}`, title: opening.assets[asset].name }, score(threat));
  return targetRow(row, row.threats.map(cell));
}

const table = (kind, headings, body) =>
  el("table", { class: `compact ${kind}` }, el("thead", {}, el("tr", {}, headings)), el("tbody", {}, body));

function nothing() {
  if (!Object.values(filters()).some(Boolean)) {
    return empty(`No target is reporting at ${exactly(state.t)}`, "Move the cursor, or rank by peak to see them all.");
  }
  const clear = el("button", { type: "button", "data-clear": true }, "Clear the filters");
  return empty("No target matches", state.by ? "Widen the search." : "Widen the search, or rank by peak to search all times.", clear);
}

function markSelection() {
  for (const row of document.querySelectorAll(":is(#ranking, #heat) tr[data-track]")) {
    row.classList.toggle("selected", row.dataset.track === state.track);
    row.classList.toggle("kept", state.keep.includes(row.dataset.track));
    row.querySelector("button").setAttribute("aria-pressed", row.dataset.track === state.track);
  }
}

function select(track, time, event) {
  choose(track, event);
  if (state.by && !event?.shiftKey) seek(Number(time), { playing: false });
}

export function selectNeighbour(by) {
  const next = rows[Math.max(rows.findIndex((row) => row.track === state.track) + by, 0)];
  if (!next) return;
  select(next.track, next.time);
  document.querySelector(".panel-body:not([hidden]) tr.selected")?.scrollIntoView({ block: "nearest" });
}

export function startList() {
  settle("sort", COLUMNS.flatMap(([, key]) => (key ? [key, `-${key}`] : [])));
  heat.style.setProperty("--assets", opening.assets.length);
  ranking.style.setProperty("--asset-length", Math.max(6, ...opening.assets.map(({ name }) => name.length)));
  const showPager = pager(document.getElementById("list-pager"), (page) => set({ page, playing: false }));
  for (const panel of [ranking, heat]) {
    onPress(panel, "tr[data-track]", ({ track, time }, event) => select(track, time, event));
    onPress(panel, "[data-sort]", ({ sort }) => set({ sort: state.sort === sort ? `-${sort}` : sort }));
    onPress(panel, "[data-clear]", () => set({ search: "", type: "", level: "" }));
  }
  watch(() => [state.track, state.keep], markSelection);

  follow(
    () => ["list", "heat"].includes(state.panel) && { ...listQuery(), page: state.page, panel: state.panel },
    async ({ panel, ...query }) => ({ panel, ...query, ...(await ask("ranking", { ...query, page_size: PAGE_SIZE, detail: true })) }),
    (answer) => {
      rows = answer.results;
      fitNames();
      const assets = opening.assets.map(({ name }) => el("th", { title: name }, name));
      if (answer.panel === "list") refill(ranking, rows.length ? table(state.by ? "ranking peaks" : "ranking", COLUMNS.map(heading), rows.map((row) => listRow(row, answer.at))) : nothing());
      else refill(heat, rows.length ? table("heat", [COLUMNS.slice(0, 2).map(heading), assets], rows.map(heatRow)) : nothing());
      Object.assign(unscored, { hidden: !answer.unscored, textContent: `${number(answer.unscored)} with no score` });
      showPager(answer, answer.page, PAGE_SIZE);
      markSelection();
    },
  );
}
