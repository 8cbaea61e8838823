// A Bayesian network: its graph, and the selected node's table, states and binding.
import { post } from "../../lib/api.js";
import { el, toast } from "../../lib/dom.js";
import { statesCard } from "../parts/binding.js";
import { action, captioned, card, choice, freeName, name, namesOf, number, settings, several, text } from "../parts/fields.js";
import { graph } from "../parts/graph.js";
import { grid, normaliser, sum } from "../parts/grid.js";
import { addArc, combination, nodeNamed, removeArc, removeNode, renameNode, rowCount, sizesOf } from "../parts/network.js";
import { uniform } from "../parts/numbers.js";

// A larger network opens on the selected node and its neighbours.
const DRAWN_WHOLE = 40;
const TABLE_SHOWN = 320;
const MOST_CELLS = 200_000;

export default function edit(root) {
  const { nodes, threat } = root.value;
  const { view } = root.session;
  if (!nodeNamed(nodes, view.node)) view.node = (nodeNamed(nodes, threat.node) ?? nodes[0]).name;
  const node = root.at("nodes", namesOf(nodes).indexOf(view.node));
  const own = tableCard(node);
  if (view.clicked) queueMicrotask(() => showTop(own));
  view.clicked = false;
  return [threatCard(root), graphCard(root, node.value), own, statesCard(node)];
}

export function reveal(session, [field, index]) {
  if (field === "nodes") session.view.node = session.document.nodes[index]?.name;
}

function select(session, name) {
  Object.assign(session.view, { node: name, clicked: true });
  session.redraw();
}

// Scrolls just far enough to show that the table under the graph has changed.
function showTop(element) {
  const short = element.getBoundingClientRect().top + TABLE_SHOWN - window.innerHeight;
  if (short > 0) window.scrollBy({ top: short });
}

function threatCard(root) {
  const { nodes, threat } = root.value;
  const chooseNode = (name) => Object.assign(threat, { node: name, state: nodeNamed(nodes, name).states[0] });
  const bound = nodes.filter((node) => node.binding).length;
  return el(
    "section",
    { class: "card part sentence" },
    el("div", { class: "row" }, "The threat value is the probability that",
      choice(root.at("threat", "node"), "Threat node", namesOf(nodes), chooseNode), "is",
      choice(root.at("threat", "state"), "Threat state", nodeNamed(nodes, threat.node)?.states ?? []),
      el("span", { class: "muted push" }, `${bound} of ${nodes.length} nodes read a feature`)),
    !bound && el("p", { class: "notice warning" }, "Check the threat node above. Then select each node that tracks can tell about, and choose its feature under “States and evidence”."),
  );
}

function graphCard(root, selected) {
  const { session } = root;
  const { nodes, threat } = root.value;
  const whole = session.view.whole ?? nodes.length <= DRAWN_WHOLE;
  const isNear = (node) => node === selected || node.parents.includes(selected.name) || selected.parents.includes(node.name);
  const drawn = nodes.filter((node) => whole || isNear(node)).map((node) => ({
    ...node,
    kind: node.name === threat.node ? "threat" : node.binding && "bound",
    note: node.binding && `reads ${session.feature(node.binding.feature).label}`,
  }));
  const isFaulty = (name) => session.preview.problems.some(({ path }) => path[0] === "nodes" && nodes[path[1]]?.name === name);
  const [picture, zoom] = graph(session, drawn, { selected: selected.name, select: (name) => select(session, name), isFaulty });
  const scope = (label, value) => {
    const onclick = () => {
      session.view.whole = value;
      session.redraw();
    };
    return el("button", { type: "button", class: "small", "aria-pressed": String(whole === value), onclick }, label);
  };
  const names = namesOf(nodes).sort((a, b) => a.localeCompare(b));
  const finder = el("select", { "aria-label": "Go to node", onchange: ({ target }) => select(session, names[target.selectedIndex]) },
    names.map((name) => el("option", { selected: name === selected.name }, name)));
  const add = () => {
    session.view.node = freeName("Node", names);
    nodes.push({ name: session.view.node, states: ["no", "yes"], parents: [], table: [uniform(2)], binding: null, description: "" });
  };
  const tools = [finder, el("div", { class: "segmented" }, scope("Whole network", true), scope("Neighbours", false)), zoom, action(session, "Add node", add)];
  const key = (kind, words) => el("span", { class: `key ${kind}` }, words);
  const legend = el("div", { class: "row help" }, key("threat", "threat node"), key("bound", "reads a feature"), "Bars are the probabilities for the case under “Try it”.");
  return card("Network", { tools }, picture, legend);
}

function tableCard(node) {
  const { session } = node;
  const { nodes, threat } = session.document;
  const own = node.value;
  const rename = (old, typed) => {
    if (threat.node === old) threat.node = typed;
    renameNode(nodes, own, (session.view.node = typed));
  };
  const add = (parent) => {
    if (own.table.length * nodeNamed(nodes, parent).states.length * own.states.length <= MOST_CELLS) addArc(nodes, parent, own);
    else toast(`That would give ${own.name} more than ${MOST_CELLS.toLocaleString("en-GB")} cells. Put a node in between.`, "error");
  };
  const others = namesOf(nodes).filter((each) => each !== own.name).sort((a, b) => a.localeCompare(b));
  const about = settings(
    session.editable && captioned("Name", name(node.at("name"), "Name of the node", namesOf(nodes), rename)),
    captioned("Parents", several(node.at("parents"), "parents", others, { add, remove: (parent) => removeArc(nodes, parent, own) })),
    (session.editable || own.description) && captioned("Note", text(node.at("description"), "Note on the node", { rows: 2 })),
  );
  const remove = action(session, "Remove node", () => removeNode(nodes, own), { class: "small danger", disabled: nodes.length < 2 });
  return card(own.name, { ref: node, tools: [csvTools(session, own.name), remove] }, about, table(node));
}

function table(node) {
  const { session } = node;
  const { nodes } = session.document;
  const { name, parents, states } = node.value;
  const rows = node.at("table");
  if (!parents.every((parent) => nodeNamed(nodes, parent))) return misfit(node);
  const sizes = sizesOf(nodes, node.value);
  if (rows.value.length !== rowCount(sizes) || rows.value.some((row) => row.length !== states.length)) return misfit(node);

  const stateOf = (row, place) => nodeNamed(nodes, parents[place]).states[combination(sizes, row.key)[place]];
  const given = (row) => parents.map((parent, place) => `${parent} = ${stateOf(row, place)}`).join(", ");
  const cell = (row, index) => number(row.at(index), `${name} = ${states[index]}${parents.length ? ` given ${given(row)}` : ""}`, { share: true });
  const columns = [
    ...parents.map((parent, place) => ({ head: parent, kind: "heading", cell: (row) => stateOf(row, place) })),
    ...states.map((state, index) => ({ head: state, kind: "num own", cell: (row) => cell(row, index) })),
    { head: "Sum", kind: "num", cell: (row) => sum(session, row.items) },
  ];
  const help = el("span", { class: "help" }, "Arrow keys and Enter move between cells. Paste a block from a spreadsheet into its top left cell.");
  return [grid(rows, `Table of ${name}`, columns), session.editable && el("div", { class: "row" }, normaliser(session, rows.items.map((row) => row.items)), help)];
}

// Keeping one side's node and the other side's parent can leave a table of the wrong shape.
function misfit(node) {
  const { nodes } = node.session.document;
  const own = node.value;
  const reset = () => {
    own.parents = own.parents.filter((parent) => nodeNamed(nodes, parent));
    own.table = Array.from({ length: rowCount(sizesOf(nodes, own)) }, () => uniform(own.states.length));
  };
  return el("div", { class: "notice error row" }, "This table does not fit the node's states and parents.", action(node.session, "Start it afresh", reset));
}

function csvTools(session, node) {
  const href = `${session.api}export/?${new URLSearchParams({ format: "csv", node })}`;
  const load = async ({ target }) => {
    const body = new FormData();
    body.set("file", target.files[0]);
    target.value = "";
    if (!(await session.save())) return;
    body.set("node", node);
    body.set("revision", session.revision);
    const draft = await post(`${session.api}table/`, body);
    session.revision = draft.revision;
    session.adopt(draft.document);
    await session.save();
    toast(`The table of ${node} is now that of the file.`, "success");
  };
  const file = el("input", { type: "file", hidden: true, onchange: load });
  return [
    el("a", { class: "button small", href, "data-download": true }, "Download CSV"),
    session.editable && [file, el("button", { type: "button", class: "small", onclick: () => file.click() }, "Load CSV")],
  ];
}
