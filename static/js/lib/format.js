// Numbers and times as text. Values are always SI; only what is shown follows the chosen units.
import { preference } from "./preferences.js";

export const UNKNOWN = "–";

// Symbol, SI units in one of them, and decimals shown below 100.
const UNITS = {
  metric: { distance: ["km", 1000, 1], altitude: ["m", 1, 0], speed: ["m/s", 1, 0], climb: ["m/s", 1, 1] },
  aviation: {
    distance: ["NM", 1852, 1],
    altitude: ["ft", 0.3048, 0],
    speed: ["kt", 1852 / 3600, 0],
    climb: ["ft/min", 0.3048 / 60, 0],
  },
};

/** The unit in use for "distance", "altitude", "speed" or "climb". `size` is in SI units. */
export function unit(kind) {
  const [symbol, size, decimals] = UNITS[preference("units")][kind];
  return { symbol, size, decimals };
}

const formats = [];

export function number(value, decimals = 0) {
  if (value == null || Number.isNaN(value)) return UNKNOWN;
  formats[decimals] ??= new Intl.NumberFormat("en-GB", {
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
    signDisplay: "negative",
  });
  return formats[decimals].format(value);
}

export function quantity(kind, value) {
  if (!Number.isFinite(value)) return UNKNOWN;
  const { symbol, size, decimals } = unit(kind);
  return `${number(value / size, Math.abs(value / size) < 100 ? decimals : 0)} ${symbol}`;
}

/** 100 → "1:40"; 3700 → "1:01:40". */
export function duration(seconds) {
  if (!Number.isFinite(seconds)) return UNKNOWN;
  const whole = Math.round(Math.abs(seconds));
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const two = (part) => String(part).padStart(2, "0");
  const head = hours ? `${hours}:${two(minutes)}` : minutes;
  return `${seconds <= -0.5 ? "-" : ""}${head}:${two(whole % 60)}`;
}

/** A report's time: UTC time of day where the scenario is dated, else time from its start. */
export function clock(time, dated) {
  if (!dated || time == null) return duration(time);
  return new Date(time * 1000).toISOString().slice(11, 19);
}

export function degrees(value, positive, negative, decimals = 4) {
  const size = Number(Math.abs(value).toFixed(decimals));
  return `${size}°${size === 0 || size === 180 ? "" : value > 0 ? positive : negative}`;
}

export function position({ lat, lon, x_m, y_m }) {
  if (lat != null) return `${degrees(lat, "N", "S")} ${degrees(lon, "E", "W")}`;
  const along = (metres, positive, negative) =>
    `${quantity("distance", Math.abs(metres))} ${metres < 0 ? negative : positive}`;
  return `${along(x_m, "east", "west")}, ${along(y_m, "north", "south")}`;
}
