// The target table: choosing targets, and saying something of them.
import { get, post } from "../lib/api.js";
import { el, fill, pageData } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { onSubmit, submit, toJson } from "../lib/forms.js";

const MIXTURE = "a mixture…";
const COUNT = "a count…";
const TYPED = {
  [MIXTURE]: { "aria-label": "Mixture", value: "fighter:0.7|bomber:0.3" },
  [COUNT]: { "aria-label": "Count", type: "number", min: 0 },
};
const AS_IN_FILES = "what the files say";
const TRUTHS = { 0: "harmless", 1: "attacks" };

const form = document.getElementById("annotate");
const sides = document.querySelector("#sides form");
const boxes = [...document.querySelectorAll("[name=tracks]")];
const wholePage = document.getElementById("whole-page");
const everyPage = document.getElementById("every-page");

function showSelection() {
  const ticked = boxes.filter((box) => box.checked).length;
  const count = everyPage?.checked ? Number(everyPage.dataset.count) : ticked;
  for (const box of boxes) box.closest("tr").classList.toggle("selected", box.checked);
  if (wholePage) Object.assign(wholePage, { checked: ticked === boxes.length, indeterminate: ticked % boxes.length > 0 });
  document.getElementById("selection").textContent = count
    ? `${number(count)} target${count === 1 ? "" : "s"} selected`
    : "Tick one or more targets";
  document.getElementById("apply").disabled = !count;
}

function tick({ target }) {
  if (target === wholePage || target === everyPage) for (const box of boxes) box.checked = target.checked;
  if (everyPage && boxes.some((box) => !box.checked)) everyPage.checked = false;
  showSelection();
}

function showValueControl() {
  const { name, levels } = pageData("cues").find((cue) => cue.name === form.elements.field.value);
  const holder = document.getElementById("value-control");
  const other = name === "type" ? MIXTURE : levels.length ? null : COUNT;
  const choices = [...levels, other, "unknown", AS_IN_FILES].filter(Boolean);
  const typed = el("input", { name: "value", required: true, ...TYPED[other] });
  const onchange = () => {
    typed.hidden = typed.disabled = select.value !== other;
    form.elements.start.disabled = select.value === AS_IN_FILES;
  };
  const options = choices.map((value) => el("option", { value }, (name === "truth" && TRUTHS[value]) || value));
  const select = el("select", { id: "value", name: "value", onchange }, options);
  fill(holder, select, typed);
  onchange();
}

async function annotateSelected(_, body) {
  if (everyPage?.checked) {
    const url = new URL(everyPage.dataset.url, location.href);
    body.tracks = [];
    for (let page = 1, more = true; more; page++) {
      const { results, next } = await get(url, { page, page_size: 10000 });
      body.tracks.push(...results.map((target) => target.track));
      more = Boolean(next);
    }
  }
  const { tracks, field, value } = body;
  return value === AS_IN_FILES ? post(form.dataset.clear, { tracks, field }) : post(form.action, body);
}

if (form) {
  for (const box of [...boxes, wholePage, everyPage]) box?.addEventListener("change", tick);
  form.elements.field.addEventListener("change", showValueControl);
  onSubmit(form, () => submit(form, toJson(form), annotateSelected));
  showValueControl();
  showSelection();
}

if (sides) {
  onSubmit(sides, () => {
    const chosen = [...sides.querySelectorAll("[data-side]")].filter((select) => select.value);
    submit(sides, { identities: Object.fromEntries(chosen.map((select) => [select.dataset.side, select.value])) });
  });
}
