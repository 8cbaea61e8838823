// Positions, {lat, lon} or {x_m, y_m}, to a plan view's x and y and back.
import { degrees, unit } from "./format.js";

const EARTH_RADIUS_M = 6371008.8;
const RADIAN = Math.PI / 180;
const RING_BEARINGS = Array.from({ length: 73 }, (_, step) => step * 5 * RADIAN);

const wrap = (lon) => lon - 360 * Math.round(lon / 360);

/** The middle of the shortest arc that holds every longitude. */
function middleLongitude(longitudes) {
  const sorted = Float64Array.from(longitudes, wrap).sort();
  let [gap, west] = [sorted[0] + 360 - sorted.at(-1), sorted[0]];
  for (let i = 1; i < sorted.length; i++) {
    if (sorted[i] - sorted[i - 1] > gap) [gap, west] = [sorted[i] - sorted[i - 1], sorted[i]];
  }
  return wrap(west + (360 - gap) / 2);
}

/** Degrees on both axes, true to scale at the middle latitude, with longitude running on past 180°. */
export class Geographic {
  fields = ["lon", "lat"];
  metresPerY = EARTH_RADIUS_M * RADIAN;
  tickUnit = 1;
  emptyView = [[-180, 180], [-60, 75]];

  constructor(positions) {
    const south = positions.reduce((least, { lat }) => Math.min(least, lat), 90);
    const north = positions.reduce((most, { lat }) => Math.max(most, lat), -90);
    this.middle = positions.length ? middleLongitude(positions.map(({ lon }) => lon)) : 0;
    this.aspect = 1 / Math.max(Math.cos(((south + north) / 2) * RADIAN), 0.02);
  }

  x = (lon) => this.middle + wrap(lon - this.middle);
  position = (x, y) => ({ lat: Number(Math.max(-90, Math.min(90, y)).toFixed(5)), lon: Number(wrap(x).toFixed(5)) });
  xLabel = (x) => degrees(wrap(x), "E", "W");
  yLabel = (y) => (Math.abs(y) > 90 ? "" : degrees(y, "N", "S"));
  isSeam = (fromX, toX) => Math.abs(toX - fromX) > 180;

  angle({ lat }, course) {
    const east = Math.sin(course * RADIAN) / Math.cos(lat * RADIAN);
    return Math.atan2(east, Math.cos(course * RADIAN) * this.aspect) / RADIAN;
  }

  distance(from, to) {
    const haversine = (angle) => Math.sin((angle * RADIAN) / 2) ** 2;
    const across = Math.cos(from.lat * RADIAN) * Math.cos(to.lat * RADIAN) * haversine(to.lon - from.lon);
    return 2 * EARTH_RADIUS_M * Math.asin(Math.sqrt(haversine(to.lat - from.lat) + across));
  }

  ring({ lat, lon }, radius) {
    const [arc, from] = [radius / EARTH_RADIUS_M, lat * RADIAN];
    return RING_BEARINGS.map((bearing) => {
      const sine = Math.sin(from) * Math.cos(arc) + Math.cos(from) * Math.sin(arc) * Math.cos(bearing);
      const east = Math.sin(bearing) * Math.sin(arc) * Math.cos(from);
      const turn = Math.atan2(east, Math.cos(arc) - Math.sin(from) * sine);
      return { lat: Math.asin(sine) / RADIAN, lon: lon + turn / RADIAN };
    });
  }
}

/** Metres east and north. */
export class Local {
  fields = ["x_m", "y_m"];
  metresPerY = 1;
  aspect = 1;
  emptyView = [[-1e5, 1e5], [-1e5, 1e5]];

  get tickUnit() {
    return unit("distance").size;
  }

  x = (east) => east;
  position = (x, y) => ({ x_m: Math.round(x), y_m: Math.round(y) });
  xLabel = (x) => `${Number((x / this.tickUnit).toFixed(3))} ${unit("distance").symbol}`;
  yLabel = this.xLabel;
  isSeam = () => false;
  angle = (_, course) => course;
  distance = (from, to) => Math.hypot(to.x_m - from.x_m, to.y_m - from.y_m);

  ring = ({ x_m, y_m }, radius) =>
    RING_BEARINGS.map((bearing) => ({
      x_m: x_m + radius * Math.sin(bearing),
      y_m: y_m + radius * Math.cos(bearing),
    }));
}
