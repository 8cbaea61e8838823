// What every page does: the header's switches, menus, and the data- attributes below.
//   data-quantity="distance" data-value="1200"   shows an SI value in the chosen units
//   data-confirm="Question?"                     on a form or its button, asks before it is sent
//   data-submit-on-change                        on a control, sends its form
//   data-open="ID", data-close                   on a button, opens or closes a <dialog>
import { ApiError } from "./api.js";
import { toast } from "./dom.js";
import { quantity } from "./format.js";
import { onPreferences, preference, setPreference } from "./preferences.js";
import { showProgress } from "./progress.js";

const all = (selector) => document.querySelectorAll(selector);

function showPreferences() {
  for (const button of all("[data-set-units]")) {
    button.setAttribute("aria-pressed", button.dataset.setUnits === preference("units"));
  }
  for (const button of all("[data-switch-theme]")) {
    button.setAttribute("aria-pressed", preference("theme") === "dark");
  }
  for (const element of all("[data-quantity]")) {
    element.textContent = quantity(element.dataset.quantity, parseFloat(element.dataset.value));
  }
}

document.addEventListener("click", ({ target }) => {
  for (const menu of all(".menu[open]")) menu.open = menu.contains(target);
  const button = target.closest("button");
  const { setUnits, switchTheme, open, close } = button?.dataset ?? {};
  if (setUnits) setPreference("units", setUnits);
  if (switchTheme != null) setPreference("theme", preference("theme") === "dark" ? "light" : "dark");
  if (open) document.getElementById(open).showModal();
  if (close != null) button.closest("dialog").close();
});

document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape") for (const menu of all(".menu[open]")) menu.open = false;
});

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-submit-on-change]")) target.form.requestSubmit();
});

window.addEventListener("unhandledrejection", (event) => {
  if (event.reason?.name === "AbortError") event.preventDefault();
  else if (event.reason instanceof ApiError) toast(event.reason.message, "error");
});

showPreferences();
onPreferences(showPreferences);
all("[data-progress-url]").forEach(showProgress);
