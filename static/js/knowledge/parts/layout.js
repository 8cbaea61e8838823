// Places the nodes of a directed graph in rows, parents above their children.

const GAP_X = 18;
const GAP_Y = 38;
const SWEEPS = 4;

// `nodes` are {name, parents, width, height}. Gives each x and y, and returns the whole size.
export function arrange(nodes) {
  const byName = new Map(nodes.map((node) => [node.name, node]));
  const parents = new Map(nodes.map((node) => [node, []]));
  const children = new Map(nodes.map((node) => [node, []]));
  for (const node of nodes) {
    for (const parent of node.parents.map((name) => byName.get(name)).filter(Boolean)) {
      parents.get(node).push(parent);
      children.get(parent).push(node);
    }
  }
  const perRow = Math.max(6, Math.ceil(Math.sqrt(nodes.length) * 1.25));
  const rows = inRows(nodes, parents, children, perRow);
  const widthOf = (row) => row.reduce((sum, node) => sum + node.width + GAP_X, GAP_X);
  const width = Math.max(...rows.map(widthOf));
  rows.forEach((row) => spread(row, width, () => width / 2));
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const row of sweep % 2 ? rows.toReversed() : rows) {
      spread(row, width, (node) => centre([...parents.get(node), ...children.get(node)], node));
    }
  }
  let y = GAP_X;
  for (const row of rows) {
    const height = Math.max(...row.map((node) => node.height));
    for (const node of row) node.y = y + (height - node.height) / 2;
    y += height + GAP_Y;
  }
  return { width, height: y - GAP_Y + GAP_X };
}

// Each node goes in the first row below its parents that has room.
function inRows(nodes, parents, children, perRow) {
  const rows = [];
  const depth = new Map();
  const place = (node) => {
    if (depth.has(node)) return depth.get(node);
    depth.set(node, -1); // Ends the descent, should the arcs form a cycle.
    let row = Math.max(-1, ...parents.get(node).map(place)) + 1;
    while (rows[row]?.length >= perRow) row++;
    (rows[row] ??= []).push(node);
    depth.set(node, row);
    return row;
  };
  const isLeaf = (node) => Number(!children.get(node).length);
  nodes.toSorted((a, b) => isLeaf(a) - isLeaf(b)).forEach(place);
  // A root sinks to just above its first child, which shortens its arcs.
  for (const node of nodes.filter((each) => !parents.get(each).length && !isLeaf(each))) {
    const [from, to] = [depth.get(node), Math.min(...children.get(node).map(place)) - 1];
    if (to <= from || rows[to].length >= perRow) continue;
    rows[from] = rows[from].filter((other) => other !== node);
    rows[to].push(node);
  }
  return rows.filter((row) => row.length);
}

function centre(neighbours, self) {
  const around = neighbours.length ? neighbours : [self];
  return around.reduce((sum, node) => sum + node.x + node.width / 2, 0) / around.length;
}

// Puts each node near where it is wanted: the mean of packing from the left and from the right.
function spread(row, width, wanted) {
  const at = new Map(row.map((node) => [node, wanted(node) - node.width / 2]));
  row.sort((a, b) => at.get(a) - at.get(b));
  const span = (nodes) => nodes.reduce((sum, node) => sum + node.width + GAP_X, 0);
  let edge = GAP_X;
  row.forEach((node, index) => {
    node.x = Math.min(Math.max(at.get(node), edge), width - span(row.slice(index)));
    edge = node.x + node.width + GAP_X;
  });
  edge = width - GAP_X;
  for (let index = row.length - 1; index >= 0; index--) {
    const node = row[index];
    const x = Math.max(Math.min(at.get(node), edge - node.width), GAP_X + span(row.slice(0, index)));
    edge = x - GAP_X;
    node.x = (node.x + x) / 2;
  }
}
