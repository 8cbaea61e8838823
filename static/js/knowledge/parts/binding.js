// A network node's states, and how a feature's value sets them.
import { toast } from "../../lib/dom.js";
import { captioned, card, choice, feature, flag, freeName, name, number, settings, several, words } from "./fields.js";
import { addState, removeState, swapStates } from "./network.js";
import { ruleTable } from "./rules.js";

const EVIDENCE = [["likelihood", "a likelihood (Pearl)"], ["probability", "a probability (Jeffrey)"]];

export function statesCard(node) {
  const { session } = node;
  const binding = node.at("binding");
  const read = binding.value && session.feature(binding.value.feature);
  const soften = (on) => binding.at("overlaps").put(on ? binding.value.boundaries.map(() => 0) : null);
  const options = settings(
    captioned("Feature", feature(binding.at("feature"), "Feature", { none: "none: it is inferred", choose: (name) => bind(node, name) })),
    read?.kind === "any" && captioned("Holds numbers", flag(binding.at("boundaries"), "The column holds numbers", (on) => setNumeric(node.value, on))),
    binding.value?.boundaries && captioned("Soft boundaries", flag(binding.at("overlaps"), "Soft boundaries", soften)),
    read && captioned("An uncertain value is", choice(binding.at("evidence"), "An uncertain value is", EVIDENCE)),
  );
  const title = { head: "State", cell: (state) => name(state, `Name of state ${state.key + 1}`, node.value.states, (old, typed) => renameState(node, old, typed)) };
  const columns = !read ? [] : binding.value.boundaries ? boundaryColumns(binding, read) : [levelColumn(node, read)];
  const help = binding.value?.boundaries && "A value on a boundary belongs to the upper state. An overlap is the width over which the evidence passes from one state to the next.";
  return card("States and evidence", { help, ref: binding }, options, ruleTable(node.at("states"), `States of ${node.value.name}`, [title, ...columns], stateList(node)));
}

function bind(node, name) {
  const old = node.value.binding;
  if (!name) return node.at("binding").put(null);
  const { kind, levels } = node.session.feature(name);
  const kept = Object.entries(old?.levels ?? {}).filter(([level]) => levels.includes(level));
  node.value.binding = { boundaries: null, overlaps: null, evidence: "likelihood", ...old, feature: name, levels: Object.fromEntries(kept) };
  if (kind !== "any") setNumeric(node.value, kind === "number");
}

function setNumeric({ binding, states }, on) {
  if (on) Object.assign(binding, { levels: {}, boundaries: binding.boundaries ?? states.slice(1).map(() => "") });
  else Object.assign(binding, { boundaries: null, overlaps: null });
}

function boundaryColumns(binding, { unit, size }) {
  const inUnit = (head) => (unit ? `${head} (${unit})` : head);
  const column = (head, field, first) => ({
    head: inUnit(head),
    kind: "num",
    cell: (state) => (state.key ? number(binding.at(field, state.key - 1), `${head}, ${state.value}`, { size }) : first),
  });
  return [column("From", "boundaries", "any"), binding.value.overlaps && column("Overlap", "overlaps", "")].filter(Boolean);
}

function levelColumn(node, { kind, levels }) {
  const given = node.at("binding", "levels");
  const stateOf = (level) => given.value[level] ?? node.value.states.find((state) => state.toLowerCase() === level);
  const cell = ({ value: state }) => {
    const place = given.at(state);
    if (kind === "any") {
      const others = () => Object.entries(given.value).filter(([, each]) => each !== state);
      const own = Object.keys(given.value).filter((word) => given.value[word] === state);
      return words(place, `Words that set ${state}`, own, (list) => given.put(Object.fromEntries([...others(), ...list.map((word) => [word, state])])));
    }
    const remove = (level) => (level in given.value ? delete given.value[level] : toast("A value sets the state of its own name, unless you give it to another."));
    const own = levels.filter((level) => stateOf(level) === state);
    return several(place, `values that set ${state}`, levels, { chosen: own, none: "no value", add: (level) => (given.value[level] = state), remove });
  };
  return { head: kind === "any" ? "Set by its own name, or by" : "Set by the values", cell };
}

function renameState(node, old, name) {
  const { threat } = node.session.document;
  const { binding } = node.value;
  if (threat.node === node.value.name && threat.state === old) threat.state = name;
  if (!binding || binding.boundaries) return;
  for (const level in binding.levels) if (binding.levels[level] === old) binding.levels[level] = name;
  // The value that set it by name goes on setting it.
  const { kind, levels } = node.session.feature(binding.feature);
  if (kind === "any" || levels.includes(old.toLowerCase())) binding.levels[old.toLowerCase()] ??= name;
}

function stateList(node) {
  const { nodes } = node.session.document;
  const { binding, states } = node.value;
  return {
    noun: "state",
    ordered: true,
    swap: (a, b) => swapStates(nodes, node.value, a, b),
    add() {
      addState(nodes, node.value, freeName("state", states));
      binding?.boundaries?.push("");
      binding?.overlaps?.push(0);
    },
    remove(index) {
      for (const level in binding?.levels) if (binding.levels[level] === states[index]) delete binding.levels[level];
      for (const list of [binding?.boundaries, binding?.overlaps]) list?.splice(Math.max(index - 1, 0), 1);
      removeState(nodes, node.value, index);
    },
  };
}
