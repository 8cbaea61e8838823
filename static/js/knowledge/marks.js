// Marks the cells that are faulty, and those that differ from the draft's base.
import { keyOf } from "./session.js";
import { showNumber } from "./parts/numbers.js";

const withPath = (sheet) => Map.groupBy(sheet.querySelectorAll("[data-path]"), (element) => element.dataset.path);

// The element of the field itself or, failing that, of the nearest part around it.
function nearest(elements, path) {
  const found = path.map((_, index) => elements.get(keyOf(path.slice(0, index + 1)))).findLast(Boolean);
  return found ?? [];
}

export const elementFor = (sheet, path) => nearest(withPath(sheet), path).at(-1);

export function mark(sheet, { problems, changes }) {
  for (const element of sheet.querySelectorAll(".at-fault, .changed")) {
    element.classList.remove("at-fault", "changed");
    element.removeAttribute("aria-invalid");
    element.removeAttribute("title");
  }
  const elements = withPath(sheet);
  for (const { path, before } of changes.filter((change) => change.path)) {
    for (const element of elements.get(keyOf(path)) ?? []) {
      element.classList.add("changed");
      element.title = before === null ? "New" : `Was ${showNumber(before, Number(element.dataset.size ?? 1))}`;
    }
  }
  for (const { path, cause } of problems) {
    for (const element of nearest(elements, path)) {
      element.classList.add("at-fault");
      element.title = cause;
      if (element.matches("input, select, textarea")) element.ariaInvalid = "true";
    }
  }
}
