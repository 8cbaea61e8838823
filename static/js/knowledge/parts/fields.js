// Controls that edit one value each. Where the document is read-only they are plain text.
import { el, toast } from "../../lib/dom.js";
import { keyOf } from "../session.js";
import { isNumber, parseNumber, showNumber, toSi } from "./numbers.js";

const COLUMN = "column:";
const GROUPS = { geometry: "Geometry", motion: "Motion", cue: "Cues", context: "Context" };

// Lets a fault or a change that the server reports find its element.
export const at = (ref) => ({ "data-path": keyOf(ref.path) });
const named = (ref, label) => ({ ...at(ref), "aria-label": label });
const fixed = (ref, text, kind = "") => el("span", { class: `value ${kind}`, ...at(ref) }, String(text));

// `blank` is what an empty cell means, where it may be empty. `share` draws a probability's bar.
// `size` is that of the unit that it is shown and typed in.
export function number(ref, label, { blank, share = false, size = 1 } = {}) {
  const kind = share ? "number share" : "number";
  const cell = ref.session.editable
    ? el("input", { class: kind, inputmode: "decimal", autocomplete: "off", placeholder: blank, ...named(ref, label) })
    : fixed(ref, showNumber(ref.value, size) || (blank ?? ""), ref.value == null ? `${kind} muted` : kind);
  cell.dataset.size = size;
  let shown = Symbol("nothing yet");
  cell.addEventListener("input", () => {
    shown = blank && !cell.value.trim() ? null : toSi(parseNumber(cell.value), size);
    ref.type(shown);
  });
  ref.session.watch(() => {
    if (ref.value !== shown) cell.value = showNumber((shown = ref.value), size);
    if (share) cell.style.setProperty("--share", isNumber(shown) ? Math.min(Math.max(shown, 0), 1) : 0);
  });
  return cell;
}

export function text(ref, label, { rows } = {}) {
  if (!ref.session.editable) return fixed(ref, ref.value || "–", "prose");
  const oninput = ({ target }) => ref.type(target.value);
  return Object.assign(el(rows ? "textarea" : "input", { rows, oninput, ...named(ref, label) }), { value: ref.value ?? "" });
}

// A name that other parts refer to. `rename(old, name)` mends those references.
export function name(ref, label, taken, rename = () => {}) {
  if (!ref.session.editable) return fixed(ref, ref.value, "name");
  const onchange = ({ target }) => {
    const [old, typed] = [ref.value, target.value.trim()];
    const fault = typed ? typed !== old && taken.includes(typed) && `There is already a “${typed}”.` : "A name cannot be blank.";
    target.ariaInvalid = String(Boolean(fault));
    if (fault) return toast(`${fault} It is still called “${old}”.`, "error");
    ref.session.restructure(() => {
      rename(old, typed);
      ref.put(typed);
    });
  };
  return el("input", { class: "name", value: ref.value, maxlength: 200, onchange, ...named(ref, label) });
}

export function freeName(stem, taken) {
  let count = 1;
  while (taken.includes(`${stem} ${count}`)) count++;
  return `${stem} ${count}`;
}

export const namesOf = (parts) => parts.map((part) => part.name);
export const renamedIn = (list, old, name) => list.map((each) => (each === old ? name : each));

// `options` are values, or [value, text] pairs. `choose(value)` makes the change, if given.
export function choice(ref, label, options, choose = (value) => ref.put(value), current = ref.value) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  if (!pairs.some(([value]) => value === current)) pairs.unshift([current, String(current ?? "")]);
  if (!ref.session.editable) return fixed(ref, pairs.find(([value]) => value === current)[1]);
  const onchange = ({ target }) => ref.session.restructure(() => choose(pairs[target.selectedIndex][0]));
  const items = pairs.map(([value, words]) => el("option", { selected: value === current }, words));
  return el("select", { onchange, ...named(ref, label) }, items);
}

export function flag(ref, label, set = (on) => ref.put(on), current = ref.value) {
  if (!ref.session.editable) return fixed(ref, current ? "yes" : "no");
  const onchange = ({ target }) => ref.session.restructure(() => set(target.checked));
  return el("input", { type: "checkbox", checked: Boolean(current), onchange, ...named(ref, label) });
}

// Some of `options`, as chips. `none` is what having none of them means.
export function several(ref, label, options, { none = "none", add, remove, chosen = ref.value ?? [] } = {}) {
  const { session } = ref;
  add ??= (option) => ref.put([...chosen, option]);
  remove ??= (option) => ref.put(chosen.filter((each) => each !== option));
  const chip = (option) =>
    el("span", { class: "chip" }, option, tool(session, "×", `Remove ${option} from ${label}`, () => remove(option)));
  const rest = options.filter((option) => !chosen.includes(option));
  const onchange = ({ target }) => session.restructure(() => add(rest[target.selectedIndex - 1]));
  const adder = el("select", { class: "adder", "aria-label": `Add to ${label}`, onchange }, ["+", ...rest].map((each) => el("option", {}, each)));
  const chips = chosen.length ? chosen.map(chip) : el("span", { class: "muted" }, none);
  return el("span", { class: "chips", ...at(ref) }, chips, session.editable && rest.length > 0 && adder);
}

// Words of the user's own, such as the values of a column in their files.
export function words(ref, label, current = ref.value ?? [], set = (list) => ref.put(list)) {
  if (!ref.session.editable) return fixed(ref, current.join(", "));
  const listed = (typed) => typed.split(",").map((word) => word.trim()).filter(Boolean);
  const oninput = ({ target }) => ref.session.edit(() => set(listed(target.value)), label);
  return el("input", { value: current.join(", "), placeholder: "word, word", oninput, ...named(ref, label) });
}

export const featureLabel = ({ label, unit }) => (unit ? `${label} (${unit})` : label);

// A feature of the catalogue, or a column of the user's files. `none` names the choice of neither.
export function feature(ref, label, { numeric = false, none, choose = (value) => ref.put(value) } = {}) {
  const [current, { session }] = [ref.value ?? "", ref];
  const isColumn = current.startsWith(COLUMN);
  if (!session.editable) return fixed(ref, current ? featureLabel(session.feature(current)) : none);
  const option = (value, words) => el("option", { value, selected: value === (isColumn ? COLUMN : current) }, words);
  const offered = session.features.filter((each) => !numeric || each.kind !== "category");
  const isListed = !current || isColumn || offered.some((each) => each.name === current);
  const groups = Object.entries(GROUPS).map(([group, title]) =>
    el("optgroup", { label: title }, offered.filter((each) => each.group === group).map((each) => option(each.name, featureLabel(session.feature(each.name))))),
  );
  const onchange = ({ target }) => session.restructure(() => choose(target.value || null));
  const list = el("select", { onchange, ...named(ref, label) }, none && option("", none), !isListed && option(current, current), groups, option(COLUMN, "column…"));
  if (!isColumn) return list;
  const oninput = ({ target }) => ref.type(COLUMN + target.value);
  return el("span", { class: "row" }, list, el("input", { value: current.slice(COLUMN.length), placeholder: "column name", oninput, ...named(ref, `${label}: column name`) }));
}

// Buttons that change the document's structure.
export const action = (session, label, change, attributes = {}) =>
  session.editable && el("button", { type: "button", class: "small", onclick: () => session.restructure(change), ...attributes }, label);

export const tool = (session, sign, label, change, disabled = false) =>
  action(session, sign, change, { class: "tool", "aria-label": label, title: label, disabled });

// The control has its own accessible name, so the caption is only for the eye.
export const captioned = (caption, control, help) =>
  el("div", { class: "field" }, el("span", { class: "caption" }, caption), control, help && el("span", { class: "help" }, help));

export const settings = (...fields) => el("div", { class: "settings" }, fields);

export function card(title, { help, tools, ref } = {}, ...content) {
  const head = el("div", { class: "card-head" }, el("h2", {}, title), el("div", { class: "row" }, tools));
  return el("section", { class: "card part", ...(ref && at(ref)) }, head, help && el("p", { class: "help" }, help), content);
}
