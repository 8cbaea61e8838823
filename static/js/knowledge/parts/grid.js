// Tables of cells: keyboard movement, paste from a spreadsheet, live sums and normalising.
import { el, toast } from "../../lib/dom.js";
import { keyOf } from "../session.js";
import { at } from "./fields.js";
import { isNumber, normalised, parseBlock, round, toSi, total } from "./numbers.js";

const ROWS_A_PAGE = 400;
// As in tewa/core/engines/document.py: a sum this close to 1 was rounded.
const ROUNDING = 0.011;

// A row for each item of the list `ref`. A column is {head, cell(item), kind, foot}.
export function grid(ref, label, columns) {
  const { session } = ref;
  const items = ref.items;
  const last = Math.max(Math.ceil(items.length / ROWS_A_PAGE) - 1, 0);
  const page = Math.min(session.view.pages[keyOf(ref.path)] ?? 0, last);
  const heading = ({ head, kind }) => (kind === "tools" ? el("span", { class: "visually-hidden" }, head) : head);
  const cell = (column, item) =>
    column.kind === "heading" ? el("th", { scope: "row" }, column.cell(item)) : el("td", { class: column.kind }, column.cell(item));
  const rows = items.slice(page * ROWS_A_PAGE, (page + 1) * ROWS_A_PAGE);
  const table = el(
    "table",
    { class: "cells", onkeydown: move, onpaste: (event) => paste(session, event) },
    el("thead", {}, el("tr", {}, columns.map((column) => el("th", { scope: "col", class: column.kind }, heading(column))))),
    el("tbody", {}, rows.map((item) => el("tr", at(item), columns.map((column) => cell(column, item))))),
    columns.some(({ foot }) => foot) && el("tfoot", {}, el("tr", {}, columns.map(({ foot, kind }, index) => el("td", { class: kind }, index ? foot : "Sum")))),
  );
  const frame = el("div", { class: "table-wrap cells-frame", role: "group", "aria-label": label, tabindex: 0, ...at(ref) }, table);
  return [frame, last > 0 && pager(ref, page, last)];
}

// Turns to the page that has the row that `path` leads through.
export function turnTo(session, path) {
  path.forEach((step, index) => {
    if (isNumber(step)) session.view.pages[keyOf(path.slice(0, index))] = Math.floor(step / ROWS_A_PAGE);
  });
}

function pager(ref, page, last) {
  const turn = (label, to) => {
    const onclick = () => {
      ref.session.view.pages[keyOf(ref.path)] = to;
      ref.session.redraw();
    };
    return el("button", { type: "button", class: "small", disabled: to < 0 || to > last, onclick }, label);
  };
  const range = `Rows ${page * ROWS_A_PAGE + 1} to ${Math.min((page + 1) * ROWS_A_PAGE, ref.value.length)} of ${ref.value.length}`;
  return el("div", { class: "row" }, turn("Earlier rows", page - 1), el("span", { class: "muted" }, range), turn("Later rows", page + 1));
}

const numbersIn = (row) => [...row.querySelectorAll("input.number")];

function move(event) {
  const input = event.target;
  if (!input.matches("input.number") || event.altKey || event.ctrlKey || event.metaKey) return;
  const row = input.closest("tr");
  const column = numbersIn(row).indexOf(input);
  const inRow = (other) => other && (numbersIn(other)[column] ?? numbersIn(other).at(-1));
  const [above, below] = [row.previousElementSibling, row.nextElementSibling].map(inRow);
  const next = {
    ArrowUp: above,
    ArrowDown: below,
    Enter: event.shiftKey ? above : below,
    ArrowLeft: !event.shiftKey && input.selectionStart === 0 && numbersIn(row)[column - 1],
    ArrowRight: !event.shiftKey && input.selectionEnd === input.value.length && numbersIn(row)[column + 1],
  }[event.key];
  if (!next) return;
  event.preventDefault();
  next.focus();
  next.select();
}

// Fills the cells from the focused one on. A block that does not fit is refused whole.
function paste(session, event) {
  const input = event.target;
  const block = input.matches("input.number") ? parseBlock(event.clipboardData.getData("text/plain")) : [];
  if (block.flat().length < 2) return;
  event.preventDefault();
  const row = input.closest("tr");
  const column = numbersIn(row).indexOf(input);
  const room = [...row.parentElement.rows].slice(row.sectionRowIndex).map((each) => numbersIn(each).slice(column));
  if (block.some((values, index) => values.length > (room[index]?.length ?? 0))) {
    const size = (rows) => `${rows.length} × ${Math.max(...rows.map((each) => each.length))}`;
    return toast(`Nothing was pasted: the block has ${size(block)} cells, and from this cell there is room for ${size(room)}.`, "error");
  }
  const put = (cell, value) => session.root.at(...JSON.parse(cell.dataset.path)).put(value === "" && cell.placeholder ? null : toSi(value, Number(cell.dataset.size)));
  session.edit(() => block.forEach((values, index) => values.forEach((value, place) => put(room[index][place], value))));
}

// The live sum of `cells`, which should be 1.
export function sum(session, cells) {
  const shown = el("span", { class: "sum" });
  session.watch(() => {
    const values = cells.map((cell) => cell.value);
    const isOff = !values.every(isNumber) || Math.abs(total(values) - 1) > ROUNDING;
    shown.textContent = values.every(isNumber) ? `${round(total(values), 4)}${isOff ? " ≠ 1" : ""}` : "?";
    shown.classList.toggle("off", isOff);
  });
  return shown;
}

// Scales each group of cells to sum to 1.
export function normaliser(session, groups, label = "Normalise") {
  const scale = (cells) => normalised(cells.map((cell) => cell.value)).forEach((value, index) => cells[index].put(value));
  const onclick = () => session.edit(() => groups.forEach(scale));
  return session.editable && el("button", { type: "button", class: "small", onclick }, label);
}
