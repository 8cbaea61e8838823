// Templates: the baseline ratings, and the cues that adjust them, in the order looked at.
import { el } from "../../lib/dom.js";
import { captioned, card, flag, freeName, name, namesOf, number, renamedIn, settings, several } from "../parts/fields.js";
import { ANY_VALUE, FIRST_ROW, cards, conditionColumns, numberColumn, ruleTable, testedFeature } from "../parts/rules.js";

const newRule = () => ({ ...structuredClone(ANY_VALUE), templates: [], change: 0, exception: false });

export default function edit(root) {
  const { cues } = root.value;
  const blank = () => ({ name: freeName("Cue", namesOf(cues)), feature: "speed_mps", critical: false, weight: 1, rules: [newRule()] });
  const order = `Critical cues are always looked at. The others follow in this order, for as long as the exception score is negative. ${FIRST_ROW}`;
  return [
    baselineCard(root),
    el("p", { class: "help" }, order),
    cards(root.at("cues"), { noun: "cue", ordered: true, blank }, (cue) => describeCue(cue, root.value)),
  ];
}

function baselineCard(root) {
  const { session } = root;
  const { templates, cues } = root.value;
  const rename = (old, typed) => cues.flatMap((cue) => cue.rules).forEach((rule) => (rule.templates = renamedIn(rule.templates, old, typed)));
  const free = session.feature("type").levels.filter((type) => !templates.some((template) => template.types.includes(type)));
  const columns = [
    { head: "Template", cell: (template) => name(template.at("name"), `Name of template ${template.key + 1}`, namesOf(templates), rename) },
    { head: "For the types", cell: (template) => several(template.at("types"), `types of ${template.value.name}`, free, { none: "unknown, and all others" }) },
    numberColumn("Baseline rating", "rating", (template) => template.value.name),
  ];
  const blank = () => ({ name: freeName("template", namesOf(templates)), types: free.slice(0, 1), rating: 0 });
  const byLevel = (title, field, feature) => [
    el("h3", {}, title),
    settings(session.feature(feature).levels.map((level) => captioned(level, number(root.at(field, level), `${title}: ${level}`)))),
  ];
  const adjustments = el("div", { class: "stack tight" },
    byLevel("What identity adds", "identities", "identity"),
    byLevel("Where the exception score starts", "tolerance", "climate"),
    el("h3", {}, "Scale"),
    settings([0, 1].map((end) => captioned(`Rating for threat ${end}`, number(root.at("scale", end), `Rating for threat ${end}`)))),
  );
  return card("Baseline", {}, el("div", { class: "beside" }, ruleTable(root.at("templates"), "Templates", columns, { noun: "template", blank }), adjustments));
}

function describeCue(cue, { templates, cues }) {
  const [rules, title] = [cue.at("rules"), cue.value.name];
  const row = (rule) => `${title}, row ${rule.key + 1}`;
  const columns = [
    { head: "Under the templates", cell: (rule) => several(rule.at("templates"), `templates of ${row(rule)}`, namesOf(templates), { none: "all" }) },
    ...conditionColumns(cue.at("feature"), title),
    numberColumn("Change", "change", row),
    { head: "Exception", cell: (rule) => flag(rule.at("exception"), `${row(rule)} is an exception`) },
  ];
  return [
    `${cue.key + 1}. ${title}`,
    settings(
      cue.session.editable && captioned("Name", name(cue.at("name"), `Name of cue ${cue.key + 1}`, namesOf(cues))),
      captioned("Feature", testedFeature(cue.at("feature"), `Feature of ${title}`, rules)),
      captioned("Weight", number(cue.at("weight"), `Weight of ${title}`)),
      captioned("Critical", flag(cue.at("critical"), `${title} is critical`)),
    ),
    ruleTable(rules, `Rules of ${title}`, columns, { noun: "row", ordered: true, blank: newRule }),
  ];
}
