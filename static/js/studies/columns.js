// The form that chooses a rule study's outcome, and the columns to learn from.
import { el, fill, pageData } from "../lib/dom.js";

const LEVELS = [0.8, 0.9, 0.95, 0.99];
const OUTCOME_NAMES = /^(label|class|target|outcome|truth|threat|result|y)$/i;
const POSITIVE_WORDS = /^(1|yes|y|true|t|positive|threat|hostile)$/i;

function start(form, columns, settings) {
  const { label, positive, group, confidence, as_published: method } = form.elements;
  const option = (value, text = value) => el("option", { value }, text);
  const outcomes = columns.filter((column) => column.values.length);
  const boxes = new Map(
    columns.map(({ name, left_out }) => {
      const checked = left_out ? settings.keep.includes(name) : !settings.leave_out.includes(name);
      return [name, el("input", { type: "checkbox", checked })];
    }),
  );

  function showOutcome() {
    const { values } = outcomes.find(({ name }) => name === label.value);
    fill(positive, option("", "Choose"), values.map((value) => option(value)));
    const chosen = (value) => value === settings.positive && label.value === settings.label;
    positive.value = values.find(chosen) ?? values.find((value) => POSITIVE_WORDS.test(value)) ?? "";
    showColumns();
  }

  function showColumns() {
    const attributes = columns.filter(({ name }) => name !== label.value && name !== group.value);
    fill(document.getElementById("columns"), attributes.map((column) => row(column, boxes.get(column.name))));
  }

  fill(label, outcomes.map(({ name }) => option(name)));
  const named = (test) => outcomes.find(({ name }) => test(name));
  label.value = (named((name) => name === settings.label) ?? named((name) => OUTCOME_NAMES.test(name)) ?? outcomes.at(-1)).name;
  const track = columns.find(({ name }) => name.toLowerCase() === "track");
  fill(group, !track && option("", "Nothing: rows are independent"), columns.map(({ name }) => option(name)));
  group.value = settings.group || (track?.name ?? "");
  const levels = [...new Set([...LEVELS, settings.confidence])].sort();
  fill(confidence, levels.map((level) => option(level, `${+(level * 100).toFixed(2)}%`)));
  confidence.value = settings.confidence;
  label.addEventListener("change", showOutcome);
  group.addEventListener("change", showColumns);
  showOutcome();

  const differing = (leftOut) =>
    columns.filter(({ name, left_out }) => left_out === leftOut && boxes.get(name).checked === leftOut).map(({ name }) => name);
  form.asJson = () => ({
    label: label.value,
    positive: positive.value,
    group: group.value,
    as_published: method.value === "true",
    confidence: +confidence.value,
    leave_out: differing(false),
    keep: differing(true),
  });
}

function row({ name, kind, missing, examples, flag }, box) {
  return el(
    "tr",
    {},
    el("td", {}, el("label", { class: "check anywhere" }, box, name, flag && el("span", { class: "badge warning" }, flag))),
    el("td", { class: "muted" }, kind),
    el("td", { class: "num" }, missing ? missing.toLocaleString("en-GB") : "–"),
    el("td", { class: "muted anywhere" }, examples.join(", ")),
  );
}

const form = document.querySelector("[data-choose-columns]")?.closest("form");
if (form) start(form, pageData("study-columns"), pageData("study-settings"));
