// An evidential network: its variables, the rules between them, and how features bear on them.
import { el } from "../../lib/dom.js";
import { captioned, card, choice, freeName, name, namesOf, number, renamedIn, settings, several } from "../parts/fields.js";
import { graph } from "../parts/graph.js";
import { ANY_VALUE, FIRST_ROW, cards, conditionColumns, inline, numberColumn, placeColumn, ruleTable, testedFeature } from "../parts/rules.js";

export default function edit(root) {
  const { variables } = root.value;
  const blank = () => ({ variable: variables[0].name, feature: "speed_mps", rules: [newReading(root.session, variables[0].name)] });
  return [
    networkCard(root),
    rulesCard(root.at("rules")),
    variablesCard(root.at("variables")),
    el("p", { class: "help" }, `Evidence. ${FIRST_ROW} An unknown value, or one that meets no row, says nothing.`),
    cards(root.at("evidence"), { noun: "evidence", least: 0, blank }, describeEvidence),
  ];
}

const statesOf = (session, name) => session.document.variables.find((variable) => variable.name === name)?.states ?? [];
const newMass = (session, variable) => ({ states: statesOf(session, variable).slice(0, 1), confidence: 0.5 });
const newReading = (session, variable) => ({ ...structuredClone(ANY_VALUE), ...newMass(session, variable) });
const stateChips = (ref, label, variable) => several(ref.at("states"), label, statesOf(ref.session, variable));

// Chooses the variable of `ref`, and keeps the states in `sets` that the new one has too.
function variableChoice(ref, label, sets) {
  const choose = (name) => {
    ref.value.variable = name;
    for (const set of sets) set.states = set.states.filter((state) => statesOf(ref.session, name).includes(state));
  };
  return choice(ref.at("variable"), label, namesOf(ref.session.document.variables), choose);
}

const clause = (ref, label) => [variableChoice(ref, `Variable of ${label}`, [ref.value]), "is", stateChips(ref, `states of ${label}`, ref.value.variable)];

function networkCard(root) {
  const { variables, rules, evidence, threat } = root.value;
  const nodes = variables.map(({ name }) => ({
    name,
    states: [],
    parents: [...new Set(rules.filter((rule) => rule.variable === name).flatMap((rule) => rule.when.map((each) => each.variable)))],
    kind: name === threat.variable ? "threat" : evidence.some((each) => each.variable === name) && "bound",
  }));
  const [picture, tools] = graph(root.session, nodes, {});
  return card("Network", { tools }, picture, el("div", { class: "row" }, "The threat value is the pignistic probability that", clause(root.at("threat"), "the threat")));
}

function rulesCard(rules) {
  const { session } = rules;
  const { variables } = session.document;
  const newClause = () => ({ variable: variables[0].name, states: variables[0].states.slice(0, 1) });
  const premise = (rule) =>
    inline(rule.at("when"), { noun: `condition of rule ${rule.key + 1}`, more: "condition", least: 0, none: "always", blank: newClause }, (each) => [
      el("span", { class: "joint" }, each.key ? "and" : "if"),
      clause(each, `rule ${rule.key + 1}, condition ${each.key + 1}`),
    ]);
  const masses = (rule) =>
    inline(rule.at("then"), { noun: `conclusion of rule ${rule.key + 1}`, more: "conclusion", blank: () => newMass(session, rule.value.variable) }, (mass) => {
      const which = `rule ${rule.key + 1}, conclusion ${mass.key + 1}`;
      return [number(mass.at("confidence"), `Confidence of ${which}`, { share: true }), stateChips(mass, `states of ${which}`, rule.value.variable)];
    });
  const columns = [
    placeColumn,
    { head: "Conditions", cell: premise },
    { head: "Then", cell: (rule) => variableChoice(rule, `Variable that rule ${rule.key + 1} concludes on`, rule.value.then) },
    { head: "With confidence, is", cell: masses },
  ];
  const blank = () => ({ when: [newClause()], variable: variables.at(-1).name, then: [newMass(session, variables.at(-1).name)] });
  return card("Rules", { help: "What a rule's confidences leave of 1 is ignorance." }, ruleTable(rules, "Rules", columns, { noun: "rule", least: 0, blank }));
}

function variablesCard(variables) {
  const { threat, evidence, rules } = variables.session.document;
  const users = (name) => [threat, ...evidence, ...rules, ...rules.flatMap((rule) => rule.when)].filter((each) => each.variable === name);
  const rename = (old, typed) => users(old).forEach((user) => (user.variable = typed));
  const states = (variable) => {
    const { name: title, states: own } = variable.value;
    const sets = () => users(title).flatMap((user) => user.rules ?? user.then ?? [user]);
    const renameState = (old, typed) => sets().forEach((set) => (set.states = renamedIn(set.states, old, typed)));
    const remove = (index) => {
      const [gone] = own.splice(index, 1);
      for (const set of sets()) set.states = set.states.filter((state) => state !== gone);
    };
    const list = { noun: `state of ${title}`, more: "state", least: 2, across: true, remove, blank: () => freeName("state", own) };
    return inline(variable.at("states"), list, (state) => name(state, `State ${state.key + 1} of ${title}`, own, renameState));
  };
  const columns = [
    { head: "Variable", cell: (variable) => name(variable.at("name"), `Name of variable ${variable.key + 1}`, namesOf(variables.value), rename) },
    { head: "States", cell: states },
  ];
  const blank = () => ({ name: freeName("Variable", namesOf(variables.value)), states: ["no", "yes"] });
  return card("Variables", {}, ruleTable(variables, "Variables", columns, { noun: "variable", blank }));
}

function describeEvidence(evidence) {
  const { session } = evidence;
  const [rules, { variable, feature }] = [evidence.at("rules"), evidence.value];
  const title = `${variable} from ${session.feature(feature).label}`;
  const row = (rule) => `${title}, row ${rule.key + 1}`;
  const columns = [
    ...conditionColumns(evidence.at("feature"), title),
    { head: `Then ${variable} is`, cell: (rule) => stateChips(rule, `states of ${row(rule)}`, variable) },
    numberColumn("Confidence", "confidence", row, { share: true }),
  ];
  return [
    title,
    session.editable && settings(
      captioned("Variable", variableChoice(evidence, `Variable of evidence ${evidence.key + 1}`, rules.value)),
      captioned("Feature", testedFeature(evidence.at("feature"), `Feature of evidence ${evidence.key + 1}`, rules)),
    ),
    ruleTable(rules, title, columns, { noun: "row", ordered: true, blank: () => newReading(session, variable) }),
  ];
}
