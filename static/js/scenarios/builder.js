// The scenario builder: targets laid out on the plan view.
import { ApiError } from "../lib/api.js";
import { plain, seriesColour, token } from "../lib/charts.js";
import { el, fill, pageData } from "../lib/dom.js";
import { halo, PlanView } from "../lib/plan.js";
import { onPreferences } from "../lib/preferences.js";
import { FlightEditor } from "./flight-editor.js";
import { clearErrors, onSubmit, showError, submit, toJson } from "../lib/forms.js";

const REACH_M = 100_000;
const { assets, cues, start } = pageData("builder");
const form = document.getElementById("builder-form");
const around = document.getElementById("around");
const details = document.getElementById("flight");

const flights = start?.plan.flights ?? [newFlight(1)];
let chosenAssets = assets.filter((asset) => start?.assets.includes(asset.id));
let selected = flights[0];
let unsaved = false;

const waypoints = () => flights.flatMap((flight) => flight.waypoints);
const plan = new PlanView(document.getElementById("plan"), {
  geographic: waypoints()[0]?.lat != null,
  extent: [...waypoints(), ...chosenAssets],
  onClick: (position) => editor.place(selected, position),
});
const editor = new FlightEditor({ cues, plan, changed: edited(refresh), rebuilt: edited(render) });

function newFlight(number) {
  const track = `T-${String(number).padStart(2, "0")}`;
  return { track, type: null, truth: null, start_s: 0, weave_deg: 0, weave_period_s: 40, waypoints: [], cues: [] };
}

function edited(show) {
  return () => {
    unsaved = true;
    show();
  };
}

function routeTrace(flight, index) {
  const [colour, active] = [seriesColour(index), flight === selected];
  return {
    ...plan.points(flight.waypoints),
    mode: "lines+markers+text",
    line: { color: colour, width: active ? 2.5 : 1.2 },
    marker: { color: colour, size: active ? 9 : 5, line: { color: token("surface"), width: 1 } },
    text: flight.waypoints.map((_, i) => (i === 0 ? plain(flight.track) : active ? String(i + 1) : "")),
    textposition: "top center",
    textfont: { shadow: halo() },
    hoverinfo: "skip",
  };
}

function select(flight) {
  selected = flight;
  editor.moving = null;
  render();
}

/** Updates all but the inputs, so that typing goes on undisturbed. */
function refresh() {
  const chip = (flight, index) =>
    el(
      "button",
      { type: "button", class: "small chip", "aria-pressed": String(flight === selected), onclick: () => select(flight) },
      el("span", { class: "swatch", style: `background: ${seriesColour(index)}` }),
      el("span", { class: "clip" }, flight.track || "unnamed"),
    );
  fill(document.getElementById("flights"), flights.map(chip));
  const arrivals = editor.arrivals(selected);
  details.querySelectorAll("[data-arrival]").forEach((cell, i) => (cell.textContent = arrivals[i]));
  // Waypoints in one kind of coordinates mean nothing in the other.
  for (const choice of around.options) {
    choice.disabled = waypoints().length > 0 && ("geographic" in choice.dataset) !== plan.geographic;
  }
  document.getElementById("remove-flight").disabled = flights.length === 1;
  plan.draw([...plan.assetTraces(chosenAssets), ...flights.map(routeTrace)]);
}

function render() {
  const controls = () => [...details.querySelectorAll("input, select, button")];
  const name = (control) => control.ariaLabel ?? control.textContent;
  const focused = controls().find((control) => control === document.activeElement);
  fill(details, editor.render(selected));
  if (focused) controls().find((control) => name(control) === name(focused))?.focus();
  refresh();
}

function centre() {
  const geographic = "geographic" in around.selectedOptions[0].dataset;
  chosenAssets = assets.filter((asset) => String(asset.id) === around.value);
  plan.fit([], geographic);
  plan.fit([...chosenAssets.flatMap((asset) => plan.ring(asset, REACH_M)), ...waypoints()]);
  render();
}

document.getElementById("add-flight").addEventListener("click", () => {
  let number = flights.length + 1;
  while (flights.some((flight) => flight.track === newFlight(number).track)) number += 1;
  flights.push(newFlight(number));
  select(flights.at(-1));
});

document.getElementById("remove-flight").addEventListener("click", () => {
  flights.splice(flights.indexOf(selected), 1);
  select(flights.at(-1));
});

onSubmit(form, () => {
  const short = flights.find((flight) => flight.waypoints.length < 2);
  if (short) {
    select(short);
    clearErrors(form);
    showError(form, new ApiError(400, { detail: `${short.track} needs at least two waypoints.` }));
    return;
  }
  const body = toJson(form);
  submit(form, { ...body, plan: { ...body.plan, flights }, asset_ids: chosenAssets.map((asset) => asset.id) });
});

form.addEventListener("sent", () => (unsaved = false));
window.addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
around.addEventListener("change", centre);
onPreferences(render);
if (start) render();
else centre();
