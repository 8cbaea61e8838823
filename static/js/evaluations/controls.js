// The selects, tabs and export links, tied to the state.
import { get, post } from "../lib/api.js";
import { el, toast } from "../lib/dom.js";
import { preference } from "../lib/preferences.js";
import { follow } from "../lib/progress.js";
import { opening, set, settle, state, watch } from "./state.js";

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
    scores: { asset },
  }[link.dataset.export];
  const url = new URL(link.href);
  for (const [name, value] of Object.entries(params)) url.searchParams.set(name, value);
  link.href = url;
}

/** A large sheet takes most of a minute, so a worker writes it. */
async function exportSheet(event) {
  event.preventDefault();
  const choices = [...new URL(event.currentTarget.href).searchParams].filter(([name, value]) => value && name !== "format");
  const { id } = await post(`${opening.api}sheets/`, Object.fromEntries(choices));
  const [job, bar] = [new URL(`../../jobs/${id}/`, new URL(opening.api, location)), el("progress", { max: 1, "aria-label": "Writing" })];
  const waiting = el("div", { class: "notice job-progress" }, "Writing the xlsx file", bar);
  document.getElementById("toasts").append(waiting);
  await follow(job, ({ progress }) => progress && (bar.value = progress));
  waiting.remove();
  const { status, error } = await get(job);
  if (status === "done") el("a", { href: `${opening.api}sheets/${id}/`, download: true }).click();
  else toast(error || `The export was ${status}.`, "error");
}

export function startControls() {
  all("[data-state]").forEach(tie);
  all("[data-tabs]").forEach(tieTabs);
  watch(() => state.track, (track) => (document.getElementById("compare").search = new URLSearchParams({ track })));
  for (const link of all("[data-export]")) {
    for (const event of ["click", "pointerdown"]) link.addEventListener(event, () => aimExport(link));
    if (link.href.endsWith("scores/?format=xlsx")) link.addEventListener("click", exportSheet);
  }
}
