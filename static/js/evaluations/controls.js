// The selects, tabs and export links, tied to the state.
import { el, toast } from "../lib/dom.js";
import { preference } from "../lib/preferences.js";
import { set, settle, state, watch } from "./state.js";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function tie(control) {
  if (control.options) settle(control.name, [...control.options].map((option) => option.value));
  control.addEventListener("input", () => set({ [control.name]: control.value }));
  watch(() => state[control.name], (value) => (control.value = value));
}

function tieTabs(list) {
  const [name, tabs] = [list.dataset.tabs, all("[role=tab]", list)];
  settle(name, tabs.map((tab) => tab.value));
  for (const tab of tabs) tab.addEventListener("click", () => set({ [name]: tab.value }));
  list.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    // After a click the arrows still step through time; they move between tabs for keyboard users.
    if (!step || !event.target.dataset.reached) return;
    const next = tabs.at((tabs.indexOf(event.target) + step) % tabs.length);
    event.stopPropagation();
    next.focus();
    next.click();
  });
  list.addEventListener("focusin", ({ target }) => (target.dataset.reached = target.matches(":focus-visible") || ""));
  watch(() => state[name], (chosen) => {
    for (const tab of tabs) {
      tab.setAttribute("aria-selected", tab.value === chosen);
      tab.tabIndex = tab.value === chosen ? 0 : -1;
    }
    for (const part of all(`[data-${name}]`)) part.hidden = !part.dataset[name].split(" ").includes(chosen);
  });
}

export const filters = () => ({ search: state.search, type: state.type, level: state.level });
export const listQuery = () => ({ ...filters(), at: state.by ? "" : state.t, sort: state.sort });

function aimExport(link) {
  const { kb, asset, t, track } = state;
  const params = {
    report: { kb, asset, at: t, units: preference("units") },
    ranking: { kb, asset, ...listQuery() },
    target: { asset, track },
    scores: {},
  }[link.dataset.export];
  const url = new URL(link.href);
  for (const [name, value] of Object.entries(params)) url.searchParams.set(name, value);
  link.href = url;
}

/** These files are whole before they are sent, which takes a while or is refused: say which. */
async function fetchExport(event) {
  event.preventDefault();
  const link = event.currentTarget;
  const waiting = el("div", { class: "notice job-progress" }, `Writing the ${link.textContent} file`, el("progress", { "aria-label": "Writing" }));
  document.getElementById("toasts").append(waiting);
  try {
    const response = await fetch(link.href);
    if (!response.ok) return toast((await response.json()).detail, "error");
    const href = URL.createObjectURL(await response.blob());
    el("a", { href, download: response.headers.get("Content-Disposition").split('"')[1] }).click();
    URL.revokeObjectURL(href);
  } finally {
    waiting.remove();
  }
}

export function startControls() {
  all("[data-state]").forEach(tie);
  all("[data-tabs]").forEach(tieTabs);
  for (const link of all("[data-export]")) {
    for (const event of ["click", "pointerdown"]) link.addEventListener(event, () => aimExport(link));
    if (/format=(xlsx|parquet)/.test(link.href)) link.addEventListener("click", fetchExport);
  }
}
