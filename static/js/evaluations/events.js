// Crossings of the high level and changes at the top of the list, with their marks on the scrubber.
import { el } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { ask, follow, opening, seek, state } from "./state.js";
import { empty, exactly, nameOf, onPress, pager, refill, scored } from "./words.js";

const PAGE_SIZE = 100;
const WORDS = { enters_high: ["▲", "becomes high"], leaves_high: ["▼", "is no longer high"], takes_lead: ["★", "tops the list"] };

const panel = document.getElementById("events");
const page = (params) => ask("events", { kind: state.kind, page_size: PAGE_SIZE, ...params });
const goTo = ({ time, track }) => seek(Number(time), { track, playing: false });

/** Goes to the next event after the cursor (1), or the last one before it (-1). */
export async function goToEvent(direction) {
  const from = state.t;
  for (let found = await page({ around: from }); ; found = await page({ page: found.page + direction })) {
    const beyond = found.results.filter(({ time }) => (time - from) * direction > 1e-4);
    if (beyond.length) return goTo(beyond.at(direction > 0 ? 0 : -1));
    if (!(direction > 0 ? found.next : found.previous)) return;
  }
}

export function drawMarks(kind, times) {
  const marks = document.getElementById("marks");
  const path = marks.querySelector(`.${kind}`) ?? marks.appendChild(document.createElementNS(marks.namespaceURI, "path"));
  const across = (time) => (1000 * (time - opening.first)) / (opening.last - opening.first || 1);
  marks.setAttribute("viewBox", "0 0 1000 10");
  marks.setAttribute("preserveAspectRatio", "none");
  path.setAttribute("class", kind);
  path.setAttribute("d", times.map((time) => `M${across(time)} 0v10`).join(""));
}

function row(event, index) {
  const [sign, words] = WORDS[event.kind];
  return el(
    "tr",
    { "data-time": event.time, "data-track": event.track },
    el("td", {}, el("button", { type: "button", "data-key": index }, exactly(event.time))),
    el("th", { scope: "row" }, nameOf(event)),
    el("td", {}, el("span", { class: `sign ${event.kind}`, "aria-hidden": "true" }, sign), words),
    el("td", {}, event.asset),
    el("td", {}, scored(event.threat)),
  );
}

export function startEvents() {
  let [shown, current] = [null, null];
  const showPager = pager(document.getElementById("event-pager"), async (wanted) => show(await page({ page: wanted })));

  function show(found) {
    shown = found;
    const headings = ["Time", "Target", "Event", "Asset", "Threat"].map((label) => el("th", {}, label));
    const table = el("table", { class: "compact events" }, el("thead", {}, el("tr", {}, headings)), el("tbody", {}, found.results.map(row)));
    refill(panel, found.count ? table : empty("No events", "No target crosses the high level here. Try all events, or another knowledge base."));
    Object.assign(document.getElementById("event-count"), { hidden: false, textContent: number(found.count) });
    showPager(found, found.page, PAGE_SIZE);
    drawMarks("event", found.marks);
    markLatest();
  }

  function markLatest() {
    const passed = [...panel.querySelectorAll("tbody tr")].filter(({ dataset }) => dataset.time <= state.t + 1e-6);
    const now = passed.filter(({ dataset }) => dataset.time === passed.at(-1).dataset.time);
    const latest = now.find(({ dataset }) => dataset.track === state.track) ?? passed.at(-1);
    if (latest === current) return;
    current?.classList.remove("selected");
    current = latest;
    latest?.classList.add("selected");
    if (!panel.hidden) latest?.scrollIntoView({ block: "nearest" });
  }

  const holdsCursor = () =>
    (!shown.previous || shown.results[0].time <= state.t) && (!shown.next || state.t <= shown.results.at(-1).time);

  onPress(panel, "tr[data-time]", goTo);
  follow(() => ({ kind: state.kind }), () => page({ around: state.t }), show);
  follow(
    () => state.panel === "events" && { t: state.t, track: state.track },
    () => (shown && !holdsCursor() ? page({ around: state.t }) : null),
    (found) => (found ? show(found) : markLatest()),
    400,
  );
}
