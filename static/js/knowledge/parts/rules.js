// Lists whose items can be added, removed and moved: as a rule table, or as a card each.
import { el } from "../../lib/dom.js";
import { action, card, feature, number, several, tool, words } from "./fields.js";
import { grid } from "./grid.js";

// `list` is {noun, blank(), least, ordered}. add(), remove(index) and swap(a, b) replace the plain
// changes where something else depends on the items.
function itemTools(item, { noun, least = 1, ordered = false, remove, swap }) {
  const { session, key: index } = item;
  const items = item.parent;
  remove ??= () => items.value.splice(index, 1);
  swap ??= (a, b) => items.put(items.value.with(a, items.value[b]).with(b, items.value[a]));
  const which = `${noun}: ${item.value?.name ?? (typeof item.value === "string" ? item.value : index + 1)}`;
  return [
    ordered && tool(session, "↑", `Move ${which} up`, () => swap(index, index - 1), index === 0),
    ordered && tool(session, "↓", `Move ${which} down`, () => swap(index, index + 1), index === items.value.length - 1),
    tool(session, "×", `Remove ${which}`, () => remove(index), items.value.length <= least),
  ];
}

const adder = (ref, { noun, blank, add }) =>
  (add || blank) && action(ref.session, `Add ${noun}`, add ?? (() => ref.put([...(ref.value ?? []), blank()])));

export function ruleTable(ref, label, columns, list, ...buttons) {
  const tools = { head: "Actions", kind: "tools", cell: (item) => itemTools(item, list) };
  const table = ref.items.length > 0 && grid(ref, label, [...columns, ref.session.editable && tools].filter(Boolean));
  return el("div", { class: "stack tight" }, table, ref.session.editable && el("div", { class: "row" }, adder(ref, list), buttons));
}

// `describe(item)` gives the card's title and then its content.
export function cards(ref, list, describe) {
  const each = ref.items.map((item) => {
    const [title, ...content] = describe(item);
    return card(title, { ref: item, tools: itemTools(item, list) }, content);
  });
  return [each, ref.session.editable && el("div", {}, adder(ref, list))];
}

// Several values in one cell, such as the clauses of a rule. `list.more` is the word for one more.
export function inline(ref, list, describe) {
  const line = (item) => el("div", { class: "clause" }, describe(item), item.parent.value.length > (list.least ?? 1) && itemTools(item, list));
  const add = tool(ref.session, `+ ${list.more}`, `Add ${list.noun}`, () => ref.value.push(list.blank()));
  const lines = ref.items.length ? ref.items.map(line) : [el("div", { class: "clause muted" }, list.none)];
  if (add) lines.at(-1).append(add);
  return el("div", { class: list.across ? "clauses across" : ref.session.editable ? "clauses" : "clauses sentence" }, lines);
}

export const numberColumn = (head, field, of, options) => ({
  head,
  kind: "num",
  cell: (item) => number(item.at(...[field].flat()), `${head} of ${of(item)}`, options),
});

export const placeColumn = { head: "#", kind: "place", cell: (item) => String(item.key + 1) };
export const ANY_VALUE = { at_least: null, below: null, levels: [] };
export const FIRST_ROW = "The first row that holds applies.";

// The columns that test the feature `of`: bounds for a number, and levels for a category.
export function conditionColumns(of, title) {
  const { kind, levels, unit, size } = of.session.feature(of.value);
  const row = (item) => `${title}, row ${item.key + 1}`;
  const bound = (head, field) => numberColumn(unit ? `${head} (${unit})` : head, field, row, { blank: "any", size });
  const bounds = [bound("At least", "at_least"), bound("Below", "below")];
  if (kind === "number") return bounds;
  if (kind === "any") return [...bounds, { head: "Or one of", cell: (item) => words(item.at("levels"), `Words of ${row(item)}`) }];
  return [{ head: "Is one of", cell: (item) => several(item.at("levels"), row(item), levels, { none: "any" }) }];
}

// Chooses the feature that `rows` test, and keeps the conditions that still make sense.
export function testedFeature(ref, label, rows) {
  const choose = (name) => {
    const { kind, levels } = ref.session.feature(name);
    ref.put(name);
    for (const row of kind === "any" ? [] : rows.value) {
      row.levels = row.levels.filter((level) => levels.includes(level));
      if (kind !== "number") row.at_least = row.below = null;
    }
  };
  return feature(ref, label, { choose });
}
