// A Doddington profile's page: its subjects, the threshold and the checks.
import { get, post } from "../lib/api.js";
import { el, fill, pageData } from "../lib/dom.js";
import { clearErrors, showError } from "../lib/forms.js";
import { onPreferences } from "../lib/preferences.js";
import { CATEGORIES, animal, beliefCells, figure, percent } from "./marks.js";
import { drawDensities, drawDistributions, drawRates, drawZoo } from "./profile-charts.js";

const PAGE_SIZE = 10;
const result = pageData("result");
const byId = (id) => document.getElementById(id);
const { url, revision } = byId("profile").dataset;
const count = (number) => number.toLocaleString("en-GB");

/** A reader of one of the study's resources, where a new request drops the one before. */
function reader(resource) {
  let controller;
  return (params) => {
    controller?.abort();
    controller = new AbortController();
    return get(`${url}${resource}/`, { revision, ...params }, controller.signal);
  };
}

const readSubjects = reader("subjects");
async function showSubjects(page = 1) {
  const { search, order } = byId("find").elements;
  const answer = await readSubjects({ search: search.value, order: order.value, page, page_size: PAGE_SIZE });
  const mean = (subject, kind) =>
    el("td", { class: "num nowrap" }, figure(subject[`${kind}_mean`]), el("span", { class: "muted small" }, ` of ${count(subject[`${kind}_scores`])}`));
  const rows = answer.results.map((subject) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, el("span", { class: "clip mono", title: subject.subject }, subject.subject)),
      el("td", {}, animal(subject.detected)),
      mean(subject, "genuine"),
      mean(subject, "impostor"),
      beliefCells(subject),
    ),
  );
  fill(byId("subjects"), rows.length ? rows : el("tr", {}, el("td", { colspan: 7, class: "muted" }, "No subject has such an id.")));
  const first = (page - 1) * PAGE_SIZE;
  const turn = (text, to, there) => el("button", { class: "small", disabled: !there, onclick: () => showSubjects(to) }, text);
  fill(
    byId("subject-pages"),
    el("span", { class: "muted" }, rows.length ? `${count(first + 1)}–${count(first + rows.length)} of ${count(answer.count)}` : ""),
    turn("Previous", page - 1, answer.previous),
    turn("Next", page + 1, answer.next),
  );
}

const readRates = reader("rates");
let threshold = result.equal_error_threshold;
async function showRates(chosen, from) {
  threshold = chosen;
  for (const input of byId("threshold").querySelectorAll("input")) if (input !== from) input.value = chosen;
  drawRates(result, chosen);
  const cell = (rate, errors, of) =>
    el("td", { class: "num nowrap" }, el("strong", {}, rate == null ? "–" : percent(rate, 2)), el("div", { class: "muted small" }, `${count(errors)} of ${count(of)}`));
  const rows = (await readRates({ threshold: chosen })).results.map((each) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, each.category === "all" ? "All" : animal(each.category)),
      cell(each.false_non_match_rate, each.false_non_matches, each.genuine),
      cell(each.false_match_rate, each.false_matches, each.impostor),
    ),
  );
  fill(byId("rates"), rows);
}

function showDensities() {
  const quality = byId("density-quality")?.value ?? 0;
  const { genuine, impostor } = result.plots.densities[quality];
  const shifted = Object.keys(CATEGORIES).some((category) => !genuine[category].own || !impostor[category].own);
  byId("shifted").textContent = shifted ? "* Too few scores for a density of its own: this is the pooled density, shifted." : "";
  drawDensities(result, quality);
}

function showBeliefs(afterChecks) {
  const titles = ["Before any check", "After the first", "After the second"];
  const row = (belief, index) => el("tr", {}, el("th", { scope: "row", class: "nowrap" }, titles[index]), beliefCells(belief));
  fill(byId("beliefs"), [result.prior, ...afterChecks].map(row));
}

function assess(form) {
  const checks = [...form.querySelectorAll("fieldset")]
    .map(({ elements: { genuine, impostor, quality } }) => ({ genuine: genuine.value || null, impostor: impostor.value || null, quality: quality?.value }))
    .filter((check, index) => index === 0 || check.genuine || check.impostor);
  clearErrors(form);
  post(`${url}assess/`, { revision, checks }).then(({ results }) => showBeliefs(results), (error) => showError(form, error));
}

function drawAll() {
  drawDistributions(result);
  drawRates(result, threshold);
  showDensities();
  return drawZoo(result);
}

function on(id, type, action) {
  byId(id)?.addEventListener(type, (event) => {
    if (type !== "input") event.preventDefault();
    action(event.target);
  });
}

const { threshold: range } = result.plots.rates;
Object.assign(byId("threshold").elements.slider, { min: Math.min(...range), max: Math.max(...range) });
on("threshold", "input", (input) => {
  const value = input.type === "range" ? +input.valueAsNumber.toPrecision(5) : input.valueAsNumber;
  if (Number.isFinite(value)) showRates(value, input);
});
on("threshold", "reset", () => showRates(result.equal_error_threshold));
on("threshold", "submit", () => showRates(threshold));
on("find", "input", () => showSubjects());
on("find", "submit", () => showSubjects());
on("density-quality", "input", showDensities);
on("checks", "submit", assess);

showBeliefs([]);
showSubjects();
showRates(threshold);
onPreferences(drawAll);
(await drawAll()).on("plotly_click", ({ points }) => {
  byId("find").elements.search.value = points[0].customdata;
  byId("find").scrollIntoView({ block: "center", behavior: "smooth" });
  showSubjects();
});
