// Numbers as people type and paste them.

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
// "1,500" is a thousand and a half in one country and one and a half in the next.
const AMBIGUOUS = /^[+-]?[1-9]\d{0,2},\d{3}$/;

// The number, or else the text as typed, for the server to mark and the draft to keep.
export function parseNumber(text) {
  const tidy = text.replace(/\s/g, "").replace("−", "-");
  const percent = tidy.endsWith("%");
  const digits = percent ? tidy.slice(0, -1) : tidy;
  const plain = AMBIGUOUS.test(digits) ? digits : digits.replace(",", ".");
  if (!DECIMAL.test(plain) || !Number.isFinite(Number(plain))) return text;
  return percent ? round(Number(plain) / 100) : Number(plain);
}

export const isNumber = (value) => typeof value === "number";
export const round = (value, digits = 12) => Number(value.toPrecision(digits));
export const total = (values) => values.reduce((sum, value) => sum + value, 0);
export const uniform = (count) => Array(count).fill(round(1 / count));

// To and from a unit of that size in SI. Text, such as a typing error, stays as it is.
export const toSi = (value, size = 1) => (isNumber(value) ? value * size : value);
export const showNumber = (value, size = 1) =>
  isNumber(value) ? String(round(value / size, size !== 1 ? 5 : Math.abs(value) < 1 ? 7 : 12)) : (value ?? "");

// Scaled to sum to 1. A row with a typing error is left as it is, and one of zeros is spread evenly.
export function normalised(values) {
  if (!values.every((value) => isNumber(value) && value >= 0)) return values;
  const sum = total(values);
  return sum > 0 ? values.map((value) => round(value / sum)) : uniform(values.length);
}

// A block copied from a spreadsheet, without the headings that may have come along.
export function parseBlock(text) {
  // A blank line inside the block is a blank cell, and keeps the rows below it in their places.
  const lines = text.replace(/^[\r\n]+|[\r\n]+$/g, "").split(/\r\n|\r|\n/);
  // A space or comma parts two numbers only where it cannot be inside one, as in 55 000 or 0,5.
  const separator = text.includes("\t") ? "\t" : text.includes(";") ? ";" : /,\s+|(?<=\.\d+)[\s,]+/;
  const cells = (line) => (separator === "\t" ? line : line.trim()).split(separator);
  let rows = lines.map((line) => cells(line).map((cell) => parseNumber(cell.trim())));
  if (!rows.flat().some(isNumber)) return rows;
  while (!rows[0].some(isNumber)) rows = rows.slice(1);
  const isHeading = (row) => !isNumber(row[0]) && row[0] !== "";
  while (rows.every((row) => row.length > 1 && isHeading(row))) rows = rows.map((row) => row.slice(1));
  return rows;
}
