// Changes to a network's structure that keep what can be kept of its conditional tables.
// A table has a row for each combination of parent states, the last parent changing fastest.

import { isNumber, normalised, round, total } from "./numbers.js";

export const nodeNamed = (nodes, name) => nodes.find((node) => node.name === name);
const childrenOf = (nodes, name) => nodes.filter((node) => node.parents.includes(name));
export const sizesOf = (nodes, node) => node.parents.map((name) => nodeNamed(nodes, name).states.length);

// The state of each parent in a row.
export function combination(sizes, row) {
  const states = [];
  for (const size of sizes.toReversed()) {
    states.unshift(row % size);
    row = Math.floor(row / size);
  }
  return states;
}

const rowOf = (sizes, states) => states.reduce((row, state, place) => row * sizes[place] + state, 0);
export const rowCount = (sizes) => sizes.reduce((product, size) => product * size, 1);
const tabulate = (sizes, row) => Array.from({ length: rowCount(sizes) }, (_, index) => row(combination(sizes, index)));

function meanRow(rows) {
  if (!rows.flat().every(isNumber)) return [...rows[0]];
  return rows[0].map((_, column) => round(total(rows.map((row) => row[column])) / rows.length));
}

// The rows of `node` that differ from `states` only in the parent at `place`.
const across = (node, sizes, states, place) =>
  Array.from({ length: sizes[place] }, (_, state) => node.table[rowOf(sizes, states.with(place, state))]);

// Each row is repeated for each state of the new parent, so no probability changes.
export function addArc(nodes, parent, node) {
  node.table = node.table.flatMap((row) => nodeNamed(nodes, parent).states.map(() => [...row]));
  node.parents.push(parent);
}

// The rows are averaged over the parent's states.
export function removeArc(nodes, parent, node) {
  const [sizes, place] = [sizesOf(nodes, node), node.parents.indexOf(parent)];
  node.table = tabulate(sizes.toSpliced(place, 1), (states) =>
    meanRow(across(node, sizes, states.toSpliced(place, 0, 0), place)),
  );
  node.parents.splice(place, 1);
}

export function removeNode(nodes, node) {
  for (const child of childrenOf(nodes, node.name)) removeArc(nodes, node.name, child);
  nodes.splice(nodes.indexOf(node), 1);
}

export function renameNode(nodes, node, name) {
  for (const child of childrenOf(nodes, node.name)) child.parents[child.parents.indexOf(node.name)] = name;
  node.name = name;
}

// Gives the children of `node` a row for each of `origins`: an old state's, or for null their mean.
function remapChildren(nodes, node, origins) {
  for (const child of childrenOf(nodes, node.name)) {
    const [sizes, place] = [sizesOf(nodes, child), child.parents.indexOf(node.name)];
    child.table = tabulate(sizes.with(place, origins.length), (states) => {
      const rows = across(child, sizes, states, place);
      return origins[states[place]] === null ? meanRow(rows) : [...rows[origins[states[place]]]];
    });
  }
}

// The new state starts with probability 0, so no other number changes.
export function addState(nodes, node, name) {
  remapChildren(nodes, node, [...node.states.keys(), null]);
  node.states.push(name);
  for (const row of node.table) row.push(0);
}

// The remaining states share its probability in proportion.
export function removeState(nodes, node, index) {
  remapChildren(nodes, node, [...node.states.keys()].toSpliced(index, 1));
  node.states.splice(index, 1);
  node.table = node.table.map((row) => (row[index] === 0 ? row.toSpliced(index, 1) : normalised(row.toSpliced(index, 1))));
}

export function swapStates(nodes, node, a, b) {
  const swapped = (list) => list.with(a, list[b]).with(b, list[a]);
  remapChildren(nodes, node, swapped([...node.states.keys()]));
  node.states = swapped(node.states);
  node.table = node.table.map(swapped);
}
