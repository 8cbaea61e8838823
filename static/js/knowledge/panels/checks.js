// The saved checks, each with its result on the document as it stands.
import { el, fill } from "../../lib/dom.js";
import { levelBadge } from "../../lib/levels.js";
import { at, card, several, text } from "../parts/fields.js";
import { showNumber } from "../parts/numbers.js";
import { ruleTable } from "../parts/rules.js";

export const LEVELS = ["low", "medium", "high", "none"];

export function checks(root, tryCase) {
  const { session } = root;
  const list = root.at("checks");
  const inWords = ([name, value]) => {
    const { label, unit, size } = session.feature(name);
    return `${label} ${typeof value === "boolean" ? (value ? "yes" : "no") : showNumber(value, size)}${unit && ` ${unit}`}`;
  };
  const describe = (check) => [
    text(check.at("name"), `Name of check ${check.key + 1}`),
    el("div", { class: "help", ...at(check.at("inputs")) }, Object.entries(check.value.inputs).map(inWords).join(", ") || "nothing known"),
  ];
  const result = (check) => live(session, () => {
    const found = session.preview.checks[check.key];
    return found ? [verdict(found), " ", levelBadge(found.level), " ", found.threat?.toFixed(2)] : "–";
  });
  const opener = (check) => el("button", { type: "button", class: "small", "aria-label": `Try check ${check.key + 1}`, onclick: () => tryCase(check.value.inputs) }, "Try");
  const columns = [
    { head: "Case", kind: "wide", cell: describe },
    { head: "Expected", cell: (check) => several(check.at("expect"), `levels that check ${check.key + 1} expects`, LEVELS, { none: "choose one" }) },
    { head: "Result", kind: "nowrap", cell: result },
    { head: "Try", kind: "tools", cell: opener },
  ];
  const dropped = live(session, () =>
    session.preview.checks.slice(list.value.length).map(({ name }) => el("p", { class: "notice warning" }, `Removed or altered here, and failing: ${name}`)),
  );
  const help = "They run on every draft, and publishing over a failed one takes an audited override. To add one, set a case under “Try it” and keep it.";
  return card("Saved checks", { help }, ruleTable(list, "Saved checks", columns, { noun: "check", least: 0 }), !list.value.length && el("p", { class: "muted" }, "There are none yet."), dropped);
}

const verdict = ({ passed }) => el("span", { class: `badge ${passed ? "good" : "danger"}` }, passed ? "Passes" : "Fails");

function live(session, content) {
  const holder = el("div");
  session.watch(() => fill(holder, content()));
  return holder;
}
