// The builder's form for one target: what it is, its waypoints and its timed cues.
import { el } from "../lib/dom.js";
import { number, unit } from "../lib/format.js";

const option = (value, label, chosen) => el("option", { value, selected: String(chosen ?? "") === String(value) }, label);
const field = (label, control) => el("label", { class: "field" }, el("span", { class: "label" }, label), control);
const removeButton = (label, onclick) => el("button", { type: "button", class: "small quiet", "aria-label": label, onclick }, "✕");

function table(headings, rows) {
  const head = el("thead", {}, el("tr", {}, headings.map((text) => el("th", { scope: "col" }, text))));
  const body = rows.map((cells) => el("tr", {}, cells.map((cell) => el("td", {}, cell))));
  return el("div", { class: "table-wrap" }, el("table", { class: "compact inputs" }, head, el("tbody", {}, body)));
}

export class FlightEditor {
  /** `changed()` follows an edit in place; `rebuilt()` one that changes the form itself. */
  constructor({ cues, plan, changed, rebuilt }) {
    Object.assign(this, { cues, plan, changed, rebuilt });
    this.moving = null;
  }

  render(flight) {
    return [
      this.#description(flight),
      el("h3", {}, "Waypoints"),
      flight.waypoints.length > 0 && this.#waypoints(flight),
      el(
        "div",
        { class: "row spread" },
        el("span", { class: "help" }, this.moving ? "Click the waypoint's new place." : "Click the plan view to add one."),
        el("button", { type: "button", class: "small", onclick: () => this.#typeWaypoint(flight) }, "Add a waypoint"),
      ),
      el("h3", {}, "Timed cues"),
      flight.cues.length > 0 && this.#timedCues(flight),
      el(
        "div",
        { class: "row spread" },
        el("span", { class: "help" }, "A cue that is not given is unknown."),
        el("button", { type: "button", class: "small", onclick: () => this.#addCue(flight) }, "Add a cue"),
      ),
    ];
  }

  /** A click on the plan view: moves the waypoint that was picked up, or adds one. */
  place(flight, position) {
    const { altitude_m = 3000, speed_mps = 200 } = flight.waypoints.at(-1) ?? {};
    if (this.moving) Object.assign(this.moving, position);
    else flight.waypoints.push({ ...position, altitude_m, speed_mps });
    this.moving = null;
    this.rebuilt();
  }

  /** When it passes each waypoint, leaving out the time that turns take. */
  arrivals({ start_s, waypoints }) {
    let time = start_s;
    return waypoints.map((waypoint, i) => {
      if (i) time += this.plan.projection.distance(waypoints[i - 1], waypoint) / waypoints[i - 1].speed_mps;
      return number(time);
    });
  }

  #number(holder, name, attributes, size = 1) {
    const oninput = ({ target }) => {
      holder[name] = target.valueAsNumber * size;
      this.changed();
    };
    const value = Number((holder[name] / size).toFixed(size === 1 ? 5 : 2));
    return el("input", { type: "number", step: "any", required: true, value, oninput, ...attributes });
  }

  #select(holder, name, choices, attributes = {}, parse = String) {
    const onchange = ({ target }) => {
      holder[name] = target.value === "" ? null : parse(target.value);
      this.changed();
    };
    return el("select", { onchange, ...attributes }, choices.map(([value, label]) => option(value, label, holder[name])));
  }

  #levels = (name) => [["", "unknown"], ...this.cues.find((cue) => cue.name === name).levels.map((level) => [level, level])];

  #description(flight) {
    const rename = ({ target }) => {
      flight.track = target.value;
      this.changed();
    };
    const truths = [["", "not stated"], [0, "harmless"], [1, "attacks"]];
    return el(
      "div",
      { class: "fields thirds" },
      field("Target id", el("input", { value: flight.track, required: true, maxlength: 200, oninput: rename })),
      field("Type", this.#select(flight, "type", this.#levels("type"))),
      field("Truth", this.#select(flight, "truth", truths, {}, Number)),
      field("Appears at (s)", this.#number(flight, "start_s", { min: 0 })),
      field("Weaves by (°)", this.#number(flight, "weave_deg", { min: 0, max: 80 })),
      field("Weave period (s)", this.#number(flight, "weave_period_s", { min: 5 })),
    );
  }

  #waypoints(flight) {
    const column = (name, label, kind) => ({ name, label: `${label} (${unit(kind).symbol})`, size: unit(kind).size });
    const columns = [
      ...(this.plan.geographic
        ? [{ name: "lat", label: "Latitude" }, { name: "lon", label: "Longitude" }]
        : [column("x_m", "East", "distance"), column("y_m", "North", "distance")]),
      column("altitude_m", "Alt.", "altitude"),
      column("speed_mps", "Speed", "speed"),
    ];
    const rows = flight.waypoints.map((waypoint, i) => {
      const pickUp = () => {
        this.moving = this.moving === waypoint ? null : waypoint;
        this.rebuilt();
      };
      const move = { type: "button", class: "small", title: "Move it with a click", onclick: pickUp };
      return [
        el("button", { ...move, "aria-label": `Move waypoint ${i + 1}`, "aria-pressed": String(this.moving === waypoint) }, i + 1),
        ...columns.map(({ name, label, size }) => this.#number(waypoint, name, { "aria-label": `${label} of waypoint ${i + 1}` }, size)),
        el("span", { class: "muted", "data-arrival": true }),
        removeButton(`Remove waypoint ${i + 1}`, () => this.#remove(flight.waypoints, i)),
      ];
    });
    const hidden = el("span", { class: "visually-hidden" }, "Remove");
    return table(["Move", ...columns.map(({ label }) => label), "At (s)", hidden], rows);
  }

  #timedCues(flight) {
    const rows = flight.cues.map((timed, i) => {
      const choose = ({ target }) => {
        Object.assign(timed, this.#firstValue(target.value));
        this.rebuilt();
      };
      const { levels } = this.cues.find((cue) => cue.name === timed.cue);
      const label = { "aria-label": `Value of cue ${i + 1}` };
      return [
        el("select", { "aria-label": `Cue ${i + 1}`, onchange: choose }, this.cues.map((cue) => option(cue.name, cue.label, timed.cue))),
        levels.length
          ? this.#select(timed, "value", this.#levels(timed.cue), label)
          : this.#number(timed, "value", { ...label, min: 0, step: 1 }),
        this.#number(timed, "at_s", { "aria-label": `Time of cue ${i + 1}`, min: 0 }),
        removeButton(`Remove cue ${i + 1}`, () => this.#remove(flight.cues, i)),
      ];
    });
    return table(["Cue", "Value", "From (s)", el("span", { class: "visually-hidden" }, "Remove")], rows);
  }

  #firstValue = (name) => ({ cue: name, value: this.cues.find((cue) => cue.name === name).levels.at(-1) ?? 1 });

  #addCue(flight) {
    flight.cues.push({ ...this.#firstValue("fire_control_radar"), at_s: 0 });
    this.rebuilt();
  }

  /** For the keyboard: a waypoint a step from the last, whose position is then typed. */
  #typeWaypoint(flight) {
    const [[west, east], [south, north]] = this.plan.view;
    const last = flight.waypoints.at(-1);
    const [x, y] = last ? this.plan.point(last) : [west, (south + north) / 2];
    this.moving = null;
    this.place(flight, this.plan.projection.position(x + (east - west) / 8, y));
  }

  #remove(list, index) {
    list.splice(index, 1);
    this.moving = null;
    this.rebuilt();
  }
}
