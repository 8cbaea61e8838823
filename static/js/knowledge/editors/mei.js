// Mei's classifiers: the threat levels, and a table for each factor.
import { post } from "../../lib/api.js";
import { el, toast } from "../../lib/dom.js";
import { captioned, card, freeName, name, namesOf, settings } from "../parts/fields.js";
import { normaliser, sum } from "../parts/grid.js";
import { ANY_VALUE, FIRST_ROW, cards, conditionColumns, numberColumn, ruleTable, testedFeature } from "../parts/rules.js";

const HELP = {
  bayes: "Each number in a factor's table is the probability of that state given the level, so each column sums to 1, and a new row changes the others.",
  fuzzy: "Each number in a factor's table is a membership, with no rule for sums. A new state is one new row, and no other row changes.",
};

export default function edit(root) {
  const { factors, levels } = root.value;
  const blank = () => ({ name: freeName("Factor", namesOf(factors)), feature: "speed_mps", states: [newState([], levels)] });
  return [levelsCard(root), cards(root.at("factors"), { noun: "factor", blank }, (factor) => describeFactor(factor, root.value))];
}

const newState = (states, levels) => ({ ...structuredClone(ANY_VALUE), name: freeName("state", namesOf(states)), row: levels.map(() => 1) });

function levelsCard(root) {
  const { session } = root;
  const { kind, levels, factors } = root.value;
  const rows = () => factors.flatMap((factor) => factor.states.map((state) => state.row));
  const priors = root.at("levels").items.map((level) => level.at("prior"));
  const of = (level) => `level ${level.value.name}`;
  const columns = [
    { head: "Level", cell: (level) => name(level.at("name"), `Name of level ${level.key + 1}`, namesOf(levels)) },
    numberColumn("Threat value", "value", of),
    { ...numberColumn("Prior", "prior", of, { share: true }), foot: sum(session, priors) },
  ];
  const list = {
    noun: "level",
    least: 2,
    add() {
      levels.push({ name: freeName("level", namesOf(levels)), value: "", prior: "" });
      for (const row of rows()) row.push("");
    },
    remove: (index) => [levels, ...rows()].forEach((each) => each.splice(index, 1)),
  };
  const convert = async () => {
    session.adopt((await post(`${session.api}convert/`, { document: session.document, to: "fuzzy" })).document);
    toast("The tables are now fuzzy, and give the same scores.", "success");
  };
  const tools = [
    el("span", { class: "badge info" }, kind === "bayes" ? "Bayesian tables" : "Fuzzy tables"),
    session.editable && kind === "bayes" && el("button", { type: "button", class: "small", onclick: convert }, "Convert to fuzzy"),
  ];
  return card("Threat levels", { help: HELP[kind], tools }, ruleTable(root.at("levels"), "Threat levels", columns, list, normaliser(session, [priors])));
}

function describeFactor(factor, { kind, levels, factors }) {
  const { session } = factor;
  const [states, title] = [factor.at("states"), factor.value.name];
  const columnOf = (index) => states.items.map((state) => state.at("row", index));
  const columns = [
    { head: "State", cell: (state) => name(state.at("name"), `Name of state ${state.key + 1} of ${title}`, namesOf(states.value)) },
    ...conditionColumns(factor.at("feature"), title),
    ...levels.map((level, index) => ({
      ...numberColumn(level.name, ["row", index], (state) => `${title} = ${state.value.name}`, { share: true }),
      kind: "num own",
      foot: kind === "bayes" && sum(session, columnOf(index)),
    })),
  ];
  const list = { noun: "row", ordered: true, blank: () => newState(states.value, levels) };
  return [
    title,
    settings(
      session.editable && captioned("Name", name(factor.at("name"), `Name of factor ${factor.key + 1}`, namesOf(factors))),
      captioned("Feature", testedFeature(factor.at("feature"), `Feature of ${title}`, states)),
    ),
    ruleTable(states, `Table of ${title}`, columns, list, kind === "bayes" && normaliser(session, [...levels.keys()].map(columnOf)), el("span", { class: "help" }, FIRST_ROW)),
  ];
}
