// The selected target's score and rank with other cues, or in another climate. Nothing is stored.
import { el, fill } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { ask, follow, opening, state, watch } from "./state.js";
import { capital, scored } from "./words.js";

const [form, result] = ["suppose", "supposed"].map((id) => document.getElementById(id));
const climate = { name: "climate", label: "political climate", levels: opening.climates };
let [explained, refresh] = [null, null];

const supposed = () => Object.fromEntries([...new FormData(form)].filter(([, value]) => value));

function field({ name, label, levels, probes }) {
  const values = name === "climate" ? levels : levels.length ? [...levels, "unknown"] : probes;
  const options = ["", ...values].map((value) => el("option", { value }, String(value)));
  return el("label", {}, el("span", {}, capital(label)), el("select", { name }, options));
}

/** Offers the cues that the knowledge base reads, each showing what is reported. */
export function showCues(why, at) {
  explained = { track: why.track, at };
  const { inputs, unknown } = why.explanation;
  const read = [...inputs, ...unknown].map(({ feature }) => feature);
  const reported = { ...why.cues, climate: opening.climate };
  for (const select of form.querySelectorAll("select")) {
    const value = reported[select.name];
    const text = `${typeof value === "boolean" ? (value ? "yes" : "no") : (value ?? "unknown")} (as is)`;
    if (select.options[0].text !== text) select.options[0].text = text;
    select.parentElement.hidden = !read.includes(select.name) && !select.value;
  }
  refresh();
}

function show(answer) {
  for (const select of form.querySelectorAll("select")) select.classList.toggle("changed", Boolean(select.value));
  if (!answer) {
    const hasCues = form.querySelector("label:not([hidden])");
    const hint = hasCues ? "Change a cue or the climate to see the new score and rank. Nothing is stored." : "This knowledge base reads no cue, and not the climate.";
    return fill(result, el("p", { class: "muted" }, hint));
  }
  const { before, after, listed, explanation } = answer;
  const rank = (entry) => (entry.rank ? `rank ${number(entry.rank)}` : "no rank");
  fill(
    result,
    el("p", { class: "row" }, scored(before.threat), el("span", { class: "muted" }, rank(before)), "→", scored(after.threat), el("strong", {}, `${rank(after)} of ${number(listed)}`), el("span", { class: "muted clip" }, `against ${after.asset}`)),
    el("p", { class: "small" }, explanation.sentence),
  );
}

export function startWhatIf() {
  fill(form, [...opening.cues, climate].map(field), el("button", { type: "reset", class: "small" }, "Reset"));
  refresh = follow(
    // At the time last explained, when the target is known to have been in the list.
    () => state.tab === "whatif" && explained?.track === state.track && { ...supposed(), track: state.track, at: explained.at },
    (query) => (Object.keys(supposed()).length ? ask("what-if", query) : null),
    show,
    500,
  );
  form.addEventListener("input", refresh);
  form.addEventListener("reset", () => setTimeout(refresh));
  watch(() => state.track, () => form.reset());
}
