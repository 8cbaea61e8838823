// The document being edited, with undo, and references into it for the editors' parts.
import { unit } from "../lib/format.js";
import { preference } from "../lib/preferences.js";

const UNDO_STEPS = 100;
const QUANTITIES = { m: "distance", "m/s": "speed", altitude_m: "altitude", climb_mps: "climb" };

export const keyOf = (path) => JSON.stringify(path);

export class Session {
  #past = [];
  #future = [];
  #lastEdited = null;
  #watchers = [];

  // What the page shows but the document does not hold, such as the selected node.
  view = { pages: {}, tried: {} };
  // The server's latest word on the document: problems, changes, explanation, marginals.
  preview = { problems: [], changes: [], inputs: [], checks: [], marginals: {} };
  onEdit = () => {};
  onRedraw = () => {};
  // Resolves to whether the draft on the server is now the one on the page.
  save = async () => true;

  constructor({ document, editable = false, features, library, api, revision }) {
    Object.assign(this, { document, editable, features, library, api, revision });
    this.root = new Ref(this, []);
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  // With the `unit` that it is shown in, and that unit's `size`. The document is always in SI.
  feature(name) {
    const column = { name, label: name?.replace("column:", ""), kind: "any", unit: "", levels: [] };
    const found = this.features.find((feature) => feature.name === name) ?? column;
    const quantity = preference("units") === "aviation" && found.unit && (QUANTITIES[name] ?? QUANTITIES[found.unit]);
    const { symbol, size } = quantity ? unit(quantity) : { symbol: found.unit, size: 1 };
    return { ...found, unit: symbol, size };
  }

  // Keystrokes in one field, told by `field`, undo as one step.
  edit(change, field = null) {
    if (field === null || field !== this.#lastEdited) {
      this.#past = [...this.#past.slice(1 - UNDO_STEPS), JSON.stringify(this.document)];
    }
    this.#lastEdited = field;
    this.#future = [];
    change();
    this.refresh();
    this.onEdit();
  }

  undo() {
    this.#step(this.#past, this.#future);
  }

  redo() {
    this.#step(this.#future, this.#past);
  }

  #step(from, to) {
    if (!from.length) return;
    to.push(JSON.stringify(this.document));
    this.document = JSON.parse(from.pop());
    this.#lastEdited = null;
    this.redraw();
    this.onEdit();
  }

  // Runs `update` now, and after each edit or preview until the next redraw.
  watch(update) {
    this.#watchers.push(update);
    update();
  }

  refresh() {
    for (const update of this.#watchers) update();
  }

  // The page is drawn again shortly, not at once.
  redraw() {
    this.#watchers = [];
    this.onRedraw();
  }

  // Changes the shape of the document, which the page then has to be drawn again for.
  restructure(change) {
    this.redraw();
    this.edit(change);
  }

  adopt(document) {
    this.restructure(() => (this.document = document));
  }
}

class Ref {
  constructor(session, path) {
    this.session = session;
    this.path = path;
  }

  at(...steps) {
    return new Ref(this.session, [...this.path, ...steps]);
  }

  get value() {
    const own = (part, step) => (part != null && Object.hasOwn(part, step) ? part[step] : undefined);
    return this.path.reduce(own, this.session.document);
  }

  // A reference to each item of a list, or each entry of a mapping.
  get items() {
    const value = this.value ?? [];
    return (Array.isArray(value) ? [...value.keys()] : Object.keys(value)).map((key) => this.at(key));
  }

  get key() {
    return this.path.at(-1);
  }

  get parent() {
    return new Ref(this.session, this.path.slice(0, -1));
  }

  // Writes without a step of undo: for use inside `edit` or `restructure`.
  put(value) {
    if (value === undefined) delete this.parent.value[this.key];
    else this.parent.value[this.key] = value;
  }

  type(value) {
    this.session.edit(() => this.put(value), keyOf(this.path));
  }

  replace(value) {
    this.session.restructure(() => this.put(value));
  }
}
