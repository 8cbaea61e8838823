// Scores one case with the document as it stands, and says why.
import { el, fill, toast } from "../../lib/dom.js";
import { LEVEL_LABELS, levelBadge } from "../../lib/levels.js";
import { onPreferences } from "../../lib/preferences.js";
import { featureLabel } from "../parts/fields.js";
import { isNumber, parseNumber, round, showNumber, toSi } from "../parts/numbers.js";
import { LEVELS } from "./checks.js";

const SOFT = "uncertain…";

export class TryPanel {
  #result = el("div", { class: "try-result", role: "status" });
  #fields = el("div", { class: "try-fields" });
  #detail = el("div", { class: "stack tight" });
  #effects = new Map();
  #inputs = [];

  constructor(element, session, onChange) {
    Object.assign(this, { session, onChange });
    const clear = el("button", { type: "button", class: "small", onclick: () => this.set({}) }, "Clear");
    const head = el("div", { class: "card-head" }, element.querySelector("h2"), clear);
    const detail = el("details", {}, el("summary", {}, "How the method got there"), this.#detail);
    fill(element, head, this.#result, this.#fields, detail, session.editable && this.#keeper());
    onPreferences(() => this.#drawFields());
  }

  set(inputs) {
    this.session.view.tried = { ...inputs };
    this.#drawFields();
    this.onChange();
  }

  show({ inputs, problems, explanation, case_problem }) {
    if (!problems.length && inputs.join() !== this.#inputs.join()) {
      this.#inputs = inputs;
      this.#drawFields();
    }
    const hindrance = problems.length ? "Mend the marked faults to see a result." : case_problem;
    fill(this.#result, explanation ? outcome(explanation) : el("p", { class: "notice warning" }, hindrance));
    fill(this.#detail, explanation?.detail.tables.map(detailTable));
    for (const [name, element] of this.#effects) {
      const effect = explanation?.inputs.find((input) => input.feature === name)?.effect;
      element.textContent = isNumber(effect) ? `${effect <= -0.005 ? "−" : "+"}${Math.abs(effect).toFixed(2)}` : "";
      element.className = `effect ${effect >= 0.005 ? "up" : effect <= -0.005 ? "down" : ""}`;
    }
  }

  #drawFields() {
    this.#effects = new Map(this.#inputs.map((name) => [name, el("span")]));
    const place = (name) => this.session.features.findIndex((feature) => feature.name === name);
    fill(this.#fields, this.#inputs.toSorted((a, b) => place(a) - place(b)).map((name, index) => {
      const feature = this.session.feature(name);
      const id = `try-${index}`;
      return [el("label", { for: id }, featureLabel(feature)), this.#control(feature, id), this.#effects.get(name)];
    }));
  }

  #control({ name, kind, levels, size }, id) {
    const { tried } = this.session.view;
    const set = (value) => {
      if (value === "") delete tried[name];
      else tried[name] = value;
      this.onChange();
    };
    const given = tried[name] ?? "";
    const value = kind === "flag" && given !== "" && typeof given !== "string" ? levels[Number(Boolean(given))] : showNumber(given, size);
    const typed = (start) => el("input", {
      id,
      value: start,
      placeholder: "unknown",
      autocomplete: "off",
      oninput: ({ target }) => set(levels.length ? target.value.trim() : toSi(parseNumber(target.value.trim().replace(/^(never|∞)$/i, "inf")), size)),
    });
    if (!levels.length || (value && !levels.includes(value))) return typed(value);
    const onchange = ({ target }) => {
      if (target.value !== SOFT) return set(target.value);
      const input = typed(`${levels[0]}:0.5|${levels[1]}:0.5`);
      target.replaceWith(input);
      input.select();
      set(input.value);
    };
    const options = [...levels, kind === "category" && SOFT].filter(Boolean).map((level) => el("option", { selected: level === value }, level));
    return el("select", { id, onchange }, el("option", { value: "" }, "unknown"), options);
  }

  #keeper() {
    const { session } = this;
    const name = el("input", { "aria-label": "What the check shows", placeholder: "An airliner on approach stays low", required: true, maxlength: 200 });
    const boxes = LEVELS.map((level) => el("input", { type: "checkbox", value: level }));
    const onsubmit = (event) => {
      event.preventDefault();
      const expect = boxes.filter((box) => box.checked).map((box) => box.value);
      if (!expect.length) return toast("Tick the levels that this case may have.", "error");
      session.restructure(() => session.document.checks.push({ name: name.value, inputs: { ...session.view.tried }, expect }));
      event.target.reset();
      event.target.closest("details").open = false;
      toast("Kept under “Saved checks”.", "success");
    };
    const suggest = () => boxes.forEach((box) => (box.checked = box.value === session.preview.explanation?.level));
    const levels = el("fieldset", { class: "row" }, el("legend", { class: "small" }, "Its level may be"), boxes.map((box) => el("label", { class: "check" }, box, LEVEL_LABELS[box.value])));
    const form = el("form", { class: "stack tight", onsubmit }, name, levels, el("div", {}, el("button", { class: "small" }, "Keep this case")));
    return el("details", {}, el("summary", { onclick: suggest }, "Keep as a check"), form);
  }
}

function outcome({ threat, level, outputs, sentence }) {
  const further = Object.entries(outputs).map(([name, value]) => `${name} ${value?.toFixed(2) ?? "–"}`);
  return [
    el("div", { class: "row" }, el("strong", { class: "threat-value" }, threat?.toFixed(3) ?? "–"), levelBadge(level)),
    further.length > 0 && el("div", { class: "help" }, further.join(" · ")),
    el("p", { class: "small" }, sentence),
  ];
}

function detailTable({ title, columns, rows }) {
  const cell = (value) => el("td", { class: isNumber(value) && "num" }, isNumber(value) ? String(round(value, Math.abs(value) < 1000 ? 3 : 7)) : (value ?? "–"));
  const table = el("table", { class: "compact" },
    el("caption", {}, title),
    el("thead", {}, el("tr", {}, columns.map((column) => el("th", { scope: "col" }, column)))),
    el("tbody", {}, rows.map((row) => el("tr", {}, row.map(cell)))));
  return el("div", { class: "table-wrap", tabindex: 0, role: "group", "aria-label": title }, table);
}
