// The threat levels of tewa/core/levels.py, as pages show them.
import { el } from "./dom.js";

export const MEDIUM_FROM = Number(document.documentElement.dataset.mediumFrom);
export const HIGH_FROM = Number(document.documentElement.dataset.highFrom);
export const LEVEL_LABELS = { none: "No score", low: "Low", medium: "Medium", high: "High" };

export function levelOf(threat) {
  if (threat == null || Number.isNaN(threat)) return "none";
  const rounded = Number(threat.toFixed(6));
  return rounded >= HIGH_FROM ? "high" : rounded >= MEDIUM_FROM ? "medium" : "low";
}

export const levelBadge = (level) => el("span", { class: `level ${level}` }, LEVEL_LABELS[level]);
