// The page that shows or edits a knowledge base. The method's own part is editors/ENGINE.js,
// whose default export makes its elements from a reference to the document.
import { ApiError, get, post } from "../lib/api.js";
import { el, fill, pageData } from "../lib/dom.js";
import { onPreferences, preference } from "../lib/preferences.js";
import { elementFor, mark } from "./marks.js";
import { about } from "./panels/about.js";
import { checks } from "./panels/checks.js";
import { TryPanel } from "./panels/try.js";
import { turnTo } from "./parts/grid.js";
import { keepSaved } from "./saving.js";
import { Session } from "./session.js";

const PREVIEW_AFTER_MS = 200;
const FAULTS_LISTED = 3;
const ABOUT_FIELDS = ["name", "description", "provenance", "stabiliser"];

const session = new Session(pageData("editor-data"));
const editor = await import(`./editors/${session.document.engine}.js`);
const [workbench, sheet] = ["workbench", "sheet"].map((id) => document.getElementById(id));
const panel = new TryPanel(document.getElementById("try"), session, askSoon);
const TABS = {
  model: ["Model", editor.default],
  checks: ["Saved checks", (root) => checks(root, (inputs) => panel.set(inputs))],
  about: ["About and stabiliser", about],
};
const faults = el("div", { class: "notice error faults", role: "alert", hidden: true });
const checksBadge = el("span");
let tab = "model";

function draw() {
  const focused = sheet.contains(document.activeElement) && document.activeElement;
  const place = focused && twins(focused).indexOf(focused);
  const scrolled = [...sheet.querySelectorAll(".cells-frame")].map((frame) => [frame.dataset.path, frame.scrollLeft, frame.scrollTop]);
  for (const chart of sheet.querySelectorAll(".js-plotly-plot")) Plotly.purge(chart);
  fill(sheet, tabs(), !session.editable && faults, tabContent());
  mark(sheet, session.preview);
  for (const [path, left, top] of scrolled) elementFor(sheet, JSON.parse(path))?.scrollTo(left, top);
  const again = focused && (twins(focused)[place] ?? sheet.querySelector(".segmented > [aria-pressed=true]"));
  if (again) again.focus({ preventScroll: true });
  if (again && again.matches("input.number, input.name")) again.select();
}

// A draft that a script saved can have any shape. Its faults are listed all the same.
function tabContent() {
  try {
    return TABS[tab][1](session.root);
  } catch (error) {
    console.error(error);
    return el("p", { class: "notice error" }, "This part of the document is too malformed to be shown as tables. Export the draft to mend it.");
  }
}

// The elements that could be taken for this one after a redraw.
function twins(element) {
  const identity = (each) => each.dataset.path ?? each.dataset.node ?? each.ariaLabel ?? each.textContent;
  return [...sheet.querySelectorAll(element.tagName)].filter((each) => identity(each) === identity(element));
}

function tabs() {
  const button = ([key, [label]]) => {
    const onclick = () => {
      tab = key;
      session.redraw();
    };
    return el("button", { type: "button", "aria-pressed": String(key === tab), onclick }, label, key === "checks" && checksBadge);
  };
  return el("div", { class: "segmented", role: "group", "aria-label": "Part of the knowledge base" }, Object.entries(TABS).map(button));
}

// Leaving a name by clicking a button asks for a redraw, which must not take the button away.
let pressed = Promise.resolve();
let drawing = null;
sheet.addEventListener("pointerdown", ({ target }) => {
  if (!target.closest("button")) return;
  pressed = new Promise((release) => {
    for (const type of ["pointerup", "pointercancel"]) window.addEventListener(type, release, { once: true });
  });
});
session.onRedraw = () => {
  sheet.ariaBusy = "true";
  drawing ??= pressed.then(() => new Promise((resume) => setTimeout(resume))).then(() => {
    [drawing, sheet.ariaBusy] = [null, "false"];
    draw();
  });
};

async function goTo(path) {
  tab = path[0] === "checks" ? "checks" : ABOUT_FIELDS.includes(path[0]) ? "about" : "model";
  editor.reveal?.(session, path);
  turnTo(session, path);
  session.redraw();
  await drawing;
  const element = elementFor(sheet, path);
  element?.scrollIntoView({ block: "center" });
  (element?.querySelector("input, select") ?? element)?.focus({ preventScroll: true });
}

function showStanding({ problems, checks: results, change_count: changed }) {
  const fault = ({ path, cell, cause }) =>
    el("li", {}, el("button", { type: "button", class: "link", onclick: () => goTo(path) }, cell || "The whole"), `: ${cause}`);
  const more = problems.length > FAULTS_LISTED && el("li", {}, `and ${problems.length - FAULTS_LISTED} more`);
  fill(faults, el("ul", {}, problems.slice(0, FAULTS_LISTED).map(fault), more)).hidden = !problems.length;
  const failed = results.filter((result) => !result.passed).length;
  const badge = (kind, words) => el("span", { class: `badge ${kind}` }, words);
  const failing = () => badge("danger", failed === 1 ? "1 check fails" : `${failed} checks fail`);
  fill(checksBadge, failed ? failing() : results.length > 0 && badge("good", `${results.length} pass`));
  if (session.editable) {
    fill(document.getElementById("standing"), changed > 0 && badge("info", `${changed} changed cell${changed > 1 ? "s" : ""}`), failed > 0 && failing());
  }
}

let timer, asking;
function askSoon() {
  workbench.ariaBusy = "true";
  asking?.abort();
  clearTimeout(timer);
  timer = setTimeout(ask, PREVIEW_AFTER_MS);
}

async function ask() {
  const [url, inputs, { signal }] = [`${session.api}preview/`, session.view.tried, (asking = new AbortController())];
  const units = preference("units") === "aviation" ? "aviation" : "si";
  try {
    session.preview = await (session.editable ? post(url, { document: session.document, inputs, units }, signal) : get(url, { inputs: JSON.stringify(inputs), units }, signal));
  } catch (error) {
    if (signal.aborted) return;
    const cause = error instanceof ApiError ? error.message : "The server did not answer.";
    session.preview = { ...session.preview, explanation: null, marginals: {}, case_problem: cause };
  }
  session.refresh();
  mark(sheet, session.preview);
  panel.show(session.preview);
  showStanding(session.preview);
  workbench.ariaBusy = "false";
}

if (session.editable) {
  const showSaved = keepSaved(session);
  document.querySelector(".save-bar").prepend(faults);
  session.onEdit = () => {
    showSaved();
    askSoon();
  };
}
onPreferences(() => {
  session.redraw();
  askSoon();
});
draw();
ask();
