// A drawn network, with each node's probabilities as bars.
import { el } from "../../lib/dom.js";
import { arrange } from "./layout.js";

const WIDTH = 140;
const TITLE = 24;
const LINE = 14;
const MOST_BARS = 8;
// A network is shrunk this far to fit the frame's height, and this far to fit its width.
const READABLE = 0.72;
const SMALLEST_FIT = 0.45;
const ZOOM_STEP = 1.3;

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

// `nodes` are {name, parents, states, kind, note}. Gives the picture and its zoom buttons.
export function graph(session, nodes, { selected, select, isFaulty = () => false }) {
  const bars = (node) => Math.min(node.states.length, MOST_BARS);
  const placed = nodes.map((node) => ({ ...node, width: WIDTH, height: TITLE + LINE * bars(node) + (bars(node) ? 6 : 0) }));
  const size = arrange(placed);
  const boxes = placed.map((node) => box(session, node, node.name === selected, select, isFaulty));
  const canvas = el("div", { class: "graph-canvas" }, arcs(placed, size, selected), boxes);
  Object.assign(canvas.style, { width: `${size.width}px`, height: `${size.height}px` });
  const frame = el("div", { class: "graph", role: "group", "aria-label": "The network", tabindex: 0 }, canvas);

  // The zoom and the place are kept for as long as the same nodes are drawn.
  const key = nodes.map((node) => node.name).join();
  const view = (session.view.graph = session.view.graph?.key === key ? session.view.graph : { key });
  const fit = () => {
    const byHeight = Math.max((parseFloat(getComputedStyle(frame).maxHeight) - 4) / size.height, READABLE);
    return Math.max(Math.min(1, (frame.offsetWidth - 20) / size.width, byHeight), SMALLEST_FIT);
  };
  const zoom = (to) => {
    const [from, middle] = [view.zoom ?? to, { x: frame.clientWidth / 2, y: frame.clientHeight / 2 }];
    const [x, y] = [frame.scrollLeft + middle.x, frame.scrollTop + middle.y];
    canvas.style.zoom = view.zoom = Math.min(Math.max(to, 0.15), 1.7);
    frame.scrollTo((x * view.zoom) / from - middle.x, (y * view.zoom) / from - middle.y);
  };
  queueMicrotask(() => {
    zoom(view.zoom ?? fit());
    frame.scrollTo(view.left ?? 0, view.top ?? 0);
    bringIntoView(frame, frame.querySelector("[aria-pressed=true]"));
  });
  frame.addEventListener("scroll", () => Object.assign(view, { left: frame.scrollLeft, top: frame.scrollTop }));
  frame.addEventListener("pointermove", ({ buttons, movementX, movementY }) => buttons === 1 && frame.scrollBy(-movementX, -movementY));
  const button = (sign, label, to) => el("button", { type: "button", class: "small", "aria-label": label, onclick: () => zoom(to()) }, sign);
  const buttons = [button("−", "Zoom out", () => view.zoom / ZOOM_STEP), button("Fit", "Fit the frame", fit), button("+", "Zoom in", () => view.zoom * ZOOM_STEP)];
  return [frame, el("div", { class: "segmented" }, buttons)];
}

function bringIntoView(frame, node) {
  if (!node) return;
  const [outer, inner] = [frame, node].map((each) => each.getBoundingClientRect());
  const beyond = (start, end) => Math.min(inner[start] - outer[start] - 20, 0) + Math.max(inner[end] - outer[end] + 20, 0);
  frame.scrollBy(beyond("left", "right"), beyond("top", "bottom"));
}

function box(session, node, isSelected, select, isFaulty) {
  const lines = node.states.slice(0, MOST_BARS).map(() => el("span", { class: "state" }, el("span"), el("span")));
  const attributes = { class: `node ${node.kind || ""}`, title: node.note ? `${node.name}: ${node.note}` : node.name, "data-node": node.name };
  const content = [el("span", { class: "title" }, node.name), lines];
  const element = select
    ? el("button", { type: "button", ...attributes, "aria-pressed": String(isSelected), onclick: () => select(node.name) }, content)
    : el("div", attributes, content);
  Object.assign(element.style, { left: `${node.x}px`, top: `${node.y}px`, width: `${node.width}px`, height: `${node.height}px` });
  session.watch(() => {
    const known = session.preview.marginals[node.name];
    const shares = known?.length === node.states.length ? known : [];
    const likeliest = [...node.states.keys()].sort((a, b) => shares[b] - shares[a] || 0).slice(0, MOST_BARS);
    likeliest.sort((a, b) => a - b).forEach((state, index) => {
      lines[index].firstChild.textContent = node.states[state];
      lines[index].lastChild.textContent = shares[state]?.toFixed(2) ?? "–";
      lines[index].style.setProperty("--share", shares[state] ?? 0);
    });
    element.classList.toggle("faulty", isFaulty(node.name));
  });
  return element;
}

function arcs(nodes, { width, height }, selected) {
  const byName = new Map(nodes.map((node) => [node.name, node]));
  const drawn = nodes.flatMap((node) => {
    const parents = node.parents.map((name) => byName.get(name)).filter(Boolean).sort((a, b) => a.x - b.x);
    return parents.map((parent, index) => {
      const [x1, y1] = [parent.x + parent.width / 2, parent.y + parent.height];
      const [x2, y2] = [node.x + (node.width * (index + 1)) / (parents.length + 1), node.y];
      const line = svg("path", { d: `M${x1} ${y1} C${x1} ${y1 + 22} ${x2} ${y2 - 30} ${x2} ${y2 - 6}` });
      const head = svg("polygon", { points: `${x2},${y2} ${x2 - 4},${y2 - 8} ${x2 + 4},${y2 - 8}` });
      return svg("g", { class: [node.name, parent.name].includes(selected) ? "arc near" : "arc" }, line, head);
    });
  });
  drawn.sort((a, b) => a.classList.length - b.classList.length);
  return svg("svg", { width, height, "aria-hidden": true }, ...drawn);
}
