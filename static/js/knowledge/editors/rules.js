// An ordered rule list, such as one learned from data.
import { el } from "../../lib/dom.js";
import { captioned, card, choice, feature, number, settings, several, text } from "../parts/fields.js";
import { inline, numberColumn, placeColumn, ruleTable } from "../parts/rules.js";

const NUMBER_TESTS = [["<=", "is at most"], [">", "is above"]];
const WORD_TESTS = [["is", "is"], ["is not", "is not"]];
const OUTCOME = { probability: "Probability", low: "Low", high: "High" };

const isNumeric = (test) => NUMBER_TESTS.some(([each]) => each === test);
const newCondition = ({ name, levels }) => ({ feature: name, test: levels.length ? "is" : "<=", value: levels[0] ?? "" });

export default function edit(root) {
  const { session } = root;
  const { rules, default: fallback } = root.value;
  const blankCondition = () => newCondition(session.feature("distance_m"));
  const of = (rule) => `rule ${rule.key + 1}`;
  const columns = [
    placeColumn,
    { head: "Conditions", cell: (rule) => inline(rule.at("when"), { noun: `condition of ${of(rule)}`, more: "and", blank: blankCondition }, (each) => condition(each, of(rule))) },
    ...Object.entries(OUTCOME).map(([field, head]) => numberColumn(head, field, of, { share: field === "probability" })),
    { head: "Rows", kind: "num", cell: (rule) => support(rule.value) },
  ];
  const blank = () => ({ probability: 0.5, low: 0, high: 1, n: 0, positives: 0, when: [blankCondition()] });
  const read = [...new Set(rules.flatMap((rule) => rule.when.map((each) => each.feature)))];
  const help = `The first rule whose conditions all hold gives the probability of “${root.value.positive}”. Low and high are its margin.`;
  return [
    card("Rules", { help }, ruleTable(root.at("rules"), "Rules", columns, { noun: "rule", least: 0, ordered: true, blank })),
    card("If no rule holds", { ref: root.at("default") }, settings(
      Object.entries(OUTCOME).map(([field, head]) => captioned(head, number(root.at("default", field), `${head} if no rule holds`))),
      captioned("Learned from", el("span", { class: "value" }, support(fallback))),
    )),
    card("Outcome and unknown inputs", {}, settings(
      Object.entries({ label: "Outcome", positive: "Positive value", negative: "Negative value" }).map(([field, head]) => captioned(head, text(root.at(field), head))),
      captioned("Confidence of the margins", number(root.at("confidence"), "Confidence of the margins")),
    ), captioned("Mixed over when unknown", several(root.at("mix_unknown"), "inputs mixed over", read), "Any other unknown input meets no condition.")),
  ];
}

const support = ({ n, positives }) => (n ? `${positives} of ${n}` : "no rows");

function condition(ref, rule) {
  const { session } = ref;
  const which = `${rule}, condition ${ref.key + 1}`;
  const { kind, levels, size } = session.feature(ref.value.feature);
  const { test } = ref.value;
  const tests = kind === "any" ? [...NUMBER_TESTS, ...WORD_TESTS] : isNumeric(test) ? NUMBER_TESTS : WORD_TESTS;
  const retest = (chosen) => Object.assign(ref.value, { test: chosen }, isNumeric(chosen) !== isNumeric(test) && { value: "" });
  const [value, label] = [ref.at("value"), `Value of ${which}`];
  const choose = (name) => {
    const [read, keepsValue] = [session.feature(name), isNumeric(test) && !session.feature(name).levels.length];
    ref.put(keepsValue ? { ...ref.value, feature: name } : newCondition(read));
  };
  return [
    el("span", { class: "joint" }, ref.key ? "and" : "if"),
    feature(ref.at("feature"), `Feature of ${which}`, { choose }),
    choice(ref.at("test"), `Test of ${which}`, tests, retest),
    isNumeric(test) ? number(value, label, { size }) : levels.length ? choice(value, label, levels) : text(value, label),
  ];
}
