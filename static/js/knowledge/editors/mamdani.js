// Fuzzy rules, and the membership curves of their inputs and output.
import { el } from "../../lib/dom.js";
import { beside, plot } from "../parts/curve.js";
import { captioned, card, choice, feature, freeName, name, namesOf, number, settings } from "../parts/fields.js";
import { isNumber, round } from "../parts/numbers.js";
import { cards, inline, numberColumn, placeColumn, ruleTable } from "../parts/rules.js";

const PARAMETERS = {
  triangle: ["start", "peak", "end"],
  trapezoid: ["start", "top from", "top to", "end"],
  gaussian: ["centre", "standard deviation"],
};
const SAMPLES = 120;

export default function edit(root) {
  const { inputs, rules, output } = root.value;
  const blank = () => ({ name: freeName("Input", namesOf(inputs)), feature: null, range: [0, 1], terms: [newTerm([], [0, 1])] });
  const renameConclusion = (old, typed) => rules.forEach((rule) => rule.then === old && (rule.then = typed));
  const unbound = namesOf(inputs.filter((input) => !input.feature));
  return [
    unbound.length > 0 && el("p", { class: "notice warning" }, `Choose a feature for ${unbound.join(", ")} below. Until then, rules that need it do not fire.`),
    rulesCard(root),
    cards(root.at("inputs"), { noun: "input", blank }, (input) => describeInput(input, root.value)),
    card(`Output: ${output.name}`, { ref: root.at("output"), help: "The threat value is the centroid's place in this range, from 0 to 1." },
      settings(rangeField(root.at("output"))), terms(root.at("output"), output.name, renameConclusion)),
  ];
}

function rulesCard(root) {
  const { inputs, output } = root.value;
  const newClause = (input = inputs[0]) => ({ input: input.name, term: input.terms[0].name, negated: false });
  const inputNamed = (name) => inputs.find((input) => input.name === name);
  const premise = (rule) =>
    inline(rule.at("when"), { noun: `condition of rule ${rule.key + 1}`, more: "condition", blank: newClause }, (clause) => {
      const which = `rule ${rule.key + 1}, condition ${clause.key + 1}`;
      return [
        el("span", { class: "joint" }, clause.key === 1 ? choice(rule.at("connective"), `Connective of rule ${rule.key + 1}`, ["and", "or"]) : clause.key ? rule.value.connective : "if"),
        choice(clause.at("input"), `Input of ${which}`, namesOf(inputs), (name) => clause.put(newClause(inputNamed(name)))),
        choice(clause.at("negated"), `Sense of ${which}`, [[false, "is"], [true, "is not"]]),
        choice(clause.at("term"), `Term of ${which}`, namesOf(inputNamed(clause.value.input)?.terms ?? [])),
      ];
    });
  const columns = [
    placeColumn,
    { head: "Conditions", cell: premise },
    { head: `Then ${output.name} is`, cell: (rule) => choice(rule.at("then"), `Conclusion of rule ${rule.key + 1}`, namesOf(output.terms)) },
    numberColumn("Weight", "weight", (rule) => `rule ${rule.key + 1}`, { share: true }),
  ];
  const blank = () => ({ when: [newClause()], connective: "and", then: output.terms[0].name, weight: 1 });
  const methods = settings(
    captioned("“And” takes", choice(root.at("and_method"), "“And” takes", [["min", "the least"], ["prod", "the product"]])),
    captioned("“Or” takes", choice(root.at("or_method"), "“Or” takes", [["max", "the greatest"], ["probor", "the probabilistic sum"]])),
  );
  return card("Rules", { help: "A rule that needs an unknown input does not fire." }, ruleTable(root.at("rules"), "Rules", columns, { noun: "rule", blank }), methods);
}

function describeInput(input, { inputs, rules }) {
  const { session } = input;
  const title = input.value.name;
  const clauses = () => rules.flatMap((rule) => rule.when).filter((clause) => clause.input === title);
  const rename = (_, typed) => clauses().forEach((clause) => (clause.input = typed));
  const renameTerm = (old, typed) => clauses().forEach((clause) => clause.term === old && (clause.term = typed));
  const { unit, size } = session.feature(input.value.feature);
  return [
    `Input: ${title}`,
    settings(
      session.editable && captioned("Name", name(input.at("name"), `Name of input ${input.key + 1}`, namesOf(inputs), rename)),
      captioned("Feature", feature(input.at("feature"), `Feature of ${title}`, { numeric: true, none: "none yet" })),
      rangeField(input, size),
    ),
    terms(input, unit ? `${title} (${unit})` : title, renameTerm, size),
  ];
}

const rangeField = (variable, size) =>
  captioned("Range", el("span", { class: "row" }, number(variable.at("range", 0), `Start of ${variable.value.name}`, { size }), "to", number(variable.at("range", 1), `End of ${variable.value.name}`, { size })));

const newTerm = (others, [start, end]) => ({ name: freeName("term", namesOf(others)), shape: "triangle", parameters: [start, (start + end) / 2 || "", end] });

function terms(variable, axis, rename, size = 1) {
  const [list, title] = [variable.at("terms"), variable.value.name];
  const of = (term) => `${title} ${term.value.name}`;
  const parameters = (term) =>
    el("span", { class: "parameters" }, term.at("parameters").items.map((each) => {
      const what = PARAMETERS[term.value.shape][each.key];
      return Object.assign(number(each, `${what} of ${of(term)}`, { size }), { title: what });
    }));
  const columns = [
    { head: "Term", cell: (term) => name(term.at("name"), `Name of term ${term.key + 1} of ${title}`, namesOf(list.value), rename) },
    { head: "Shape", cell: (term) => choice(term.at("shape"), `Shape of ${of(term)}`, Object.keys(PARAMETERS), (shape) => reshape(term.value, shape)) },
    { head: list.value.some((term) => term.shape === "gaussian") ? "Corners, or centre and deviation" : "Corners, from left to right", cell: parameters },
  ];
  const shown = (values) => values.map((value) => value / size);
  const drawable = (term) => [...term.parameters, ...variable.value.range].every(isNumber);
  const lines = () => list.value.filter(drawable).map((term) => outline({ ...term, parameters: shown(term.parameters) }, shown(variable.value.range)));
  return beside(
    ruleTable(list, `Terms of ${title}`, columns, { noun: "term", blank: () => newTerm(list.value, variable.value.range) }),
    plot(variable.session, `Membership curves of ${title}`, axis, lines, { mode: "lines" }),
  );
}

// The nearest curve of another shape. A Gaussian is taken to end two deviations out.
function reshape(term, shape) {
  const given = term.parameters.map(Number);
  const [centre, spread] = given;
  const [a, b, c, d] = term.shape === "gaussian" ? [centre - 2 * spread, centre, centre, centre + 2 * spread] : [given[0], given[1], given.at(-2), given.at(-1)];
  const parameters = { triangle: [a, (b + c) / 2, d], trapezoid: [a, b, c, d], gaussian: [(b + c) / 2, (d - a) / 4] }[shape];
  Object.assign(term, { shape, parameters: parameters.map((value) => (Number.isFinite(value) ? round(value) : "")) });
}

function outline({ name, shape, parameters }, [start, end]) {
  if (shape !== "gaussian") {
    const heights = shape === "triangle" ? [0, 1, 0] : [0, 1, 1, 0];
    return { name, x: [Math.min(start, parameters[0]), ...parameters, Math.max(end, parameters.at(-1))], y: [0, ...heights, 0] };
  }
  const x = Array.from({ length: SAMPLES + 1 }, (_, step) => start + ((end - start) * step) / SAMPLES);
  return { name, x, y: x.map((at) => Math.exp(-(((at - parameters[0]) / parameters[1]) ** 2) / 2)) };
}
