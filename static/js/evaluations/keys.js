// The keyboard. Keys that a focused control needs are left to it.
import { goToEvent } from "./events.js";
import { selectNeighbour } from "./list.js";
import { changeSpeed, step, togglePlay } from "./replay.js";
import { opening, seek, set } from "./state.js";

const ACTIONS = {
  " ": togglePlay,
  arrowleft: ({ shiftKey }) => step(shiftKey ? -10 : -1),
  arrowright: ({ shiftKey }) => step(shiftKey ? 10 : 1),
  home: () => seek(opening.first),
  end: () => seek(opening.last),
  "+": () => changeSpeed(1),
  "=": () => changeSpeed(1),
  "-": () => changeSpeed(-1),
  j: () => selectNeighbour(1),
  k: () => selectNeighbour(-1),
  n: () => goToEvent(1),
  p: () => goToEvent(-1),
  "/": () => {
    set({ panel: "list" });
    document.querySelector("[name=search]").focus();
  },
  "?": () => document.getElementById("keys").showModal(),
};

export function startKeys() {
  // Space presses a button that was reached by Tab, but not one that happens to have been clicked.
  let isTabbing = false;
  document.addEventListener("pointerdown", () => (isTabbing = false));
  // A select that was set by mouse would go on taking the arrows and the space bar.
  document.addEventListener("change", ({ target }) => !isTabbing && target.matches("select") && target.blur());
  document.addEventListener("keydown", (event) => {
    const { target, key } = event;
    isTabbing ||= key === "Tab";
    const action = ACTIONS[key.toLowerCase()];
    const isTaken =
      target.closest("input:not([type=range]), select, textarea, dialog") ||
      (key === " " && isTabbing && target.closest("button, summary"));
    if (!action || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(event);
  });
}
