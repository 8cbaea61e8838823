// Threat points: a table of rules for each parameter, and the weight of an asset's priority.
import { el } from "../../lib/dom.js";
import { curve } from "../parts/curve.js";
import { card } from "../parts/fields.js";
import { ANY_VALUE, FIRST_ROW, cards, conditionColumns, numberColumn, ruleTable, testedFeature } from "../parts/rules.js";

const newRule = () => ({ ...structuredClone(ANY_VALUE), points: 0 });

export default function edit(root) {
  const { session } = root;
  const used = root.value.parameters.map((parameter) => parameter.feature);
  const blank = () => ({ feature: session.features.find(({ name }) => !used.includes(name))?.name ?? "column:", rules: [newRule()] });
  const help = `The threat value is the sum of the points, over the most that the known inputs could give, times this weight. ${FIRST_ROW} A value that meets none gets no points.`;
  return [
    card("Weight of the asset's priority", { help }, curve(root.at("priority_weight"), "Priority weight", "Asset priority", "Weight")),
    el("div", { class: "card-grid" }, cards(root.at("parameters"), { noun: "parameter", blank }, describeParameter)),
  ];
}

function describeParameter(parameter) {
  const { session } = parameter;
  const [feature, rules] = [parameter.at("feature"), parameter.at("rules")];
  const title = session.feature(feature.value).label;
  const columns = [...conditionColumns(feature, title), numberColumn("Points", "points", (rule) => `${title}, row ${rule.key + 1}`)];
  return [
    `Points for ${title}`,
    session.editable && el("div", {}, testedFeature(feature, `Feature of parameter ${parameter.key + 1}`, rules)),
    ruleTable(rules, `Points for ${title}`, columns, { noun: "row", ordered: true, blank: newRule }),
  ];
}
