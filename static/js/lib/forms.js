// Sends forms to the REST API, so that pages and scripts take the same road.
//   <form data-method="PATCH" action="/api/..." data-done="Saved." data-next="/scenarios/{id}/">
// data-next takes {any field} of the answer, and a button may have its own formaction and data-next.
// A name such as "options.gap_s" nests. data-json parses a value, and data-list gathers values.
import { ApiError, request } from "./api.js";
import { el, toast } from "./dom.js";

const FLASH = "tewa.flash";

// An editor sets this to its saving, so that what is copied or exported is what is on the page.
export const hooks = { beforeUse: async () => true };

function valueOf(control) {
  if (control.type === "checkbox" && !("list" in control.dataset)) return control.checked;
  if (control.value === "") return "blank" in control.dataset ? "" : null;
  if (control.type === "number") return control.valueAsNumber;
  return "json" in control.dataset ? JSON.parse(control.value) : control.value;
}

export function toJson(form) {
  const body = {};
  for (const control of form.elements) {
    if (!control.name || control.matches(":disabled")) continue;
    const path = control.name.split(".");
    const name = path.pop();
    const holder = path.reduce((outer, key) => (outer[key] ??= {}), body);
    if ("list" in control.dataset) holder[name] ??= [];
    if (("list" in control.dataset || control.type === "radio") && control.checked === false) continue;
    if ("list" in control.dataset) holder[name].push(valueOf(control));
    else holder[name] = valueOf(control);
  }
  return body;
}

export function toFormData(form) {
  const body = new FormData();
  for (const [name, value] of new FormData(form)) {
    if (value instanceof File ? value.name : value) body.append(name, value);
  }
  return body;
}

export function clearErrors(form) {
  form.querySelectorAll("[data-error]").forEach((message) => message.remove());
  form.querySelectorAll("[aria-invalid]").forEach((control) => control.removeAttribute("aria-invalid"));
}

/** Puts each message at its field, and any other at the top of the form. */
export function showError(form, error) {
  const known = error instanceof ApiError;
  const faults = known && error.status === 400 ? Object.entries(error.body ?? {}) : [];
  const fieldOf = (name) => form.elements.namedItem(name)?.closest?.(".field");
  if (faults.length && faults.every(([name, texts]) => fieldOf(name) && Array.isArray(texts))) {
    for (const [name, texts] of faults) {
      fieldOf(name).append(el("div", { class: "errorlist", role: "alert", "data-error": true }, texts.join(" ")));
      form.elements.namedItem(name).setAttribute("aria-invalid", "true");
    }
    form.querySelector("[aria-invalid]").focus();
    return;
  }
  const text = known ? error.message : "The server could not be reached. Please try again.";
  if (!form.matches(".stack")) return toast(text, "error");
  const reload = error.status === 409 && [" ", el("a", { href: location.pathname }, "See how it stands now.")];
  const notice = el("div", { class: "notice error", role: "alert", "data-error": true }, text, reload);
  form.prepend(notice);
  notice.scrollIntoView({ block: "nearest" });
}

const sendByFetch = (form, body, button) =>
  request(form.dataset.method, button?.getAttribute("formaction") ?? form.getAttribute("action"), { body });

export async function submit(form, body, send = sendByFetch, button = null) {
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  clearErrors(form);
  try {
    const answer = await send(form, body, button);
    form.dispatchEvent(new Event("sent"));
    if (form.dataset.done) sessionStorage.setItem(FLASH, form.dataset.done);
    const next = button?.dataset.next ?? form.dataset.next;
    if (next) location.assign(next.replace(/\{(\w+)\}/, (_, field) => answer[field]));
    else location.reload();
  } catch (error) {
    form.ariaBusy = null;
    showError(form, error);
  }
}

/** Takes over one form's sending. */
export function onSubmit(form, handle) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    handle();
  });
}

// On the window, so that the question of data-confirm, asked on the document, comes first.
window.addEventListener("submit", async (event) => {
  const form = event.target;
  if (event.defaultPrevented || !form.dataset.method) return;
  event.preventDefault();
  if (form.dataset.method !== "DELETE" && !(await hooks.beforeUse())) return;
  const body = form.asJson?.() ?? (form.querySelector("[type=file]") ? toFormData(form) : toJson(form));
  submit(form, body, sendByFetch, event.submitter);
});

// A page restored by the Back button keeps its forms' state.
window.addEventListener("pageshow", () => {
  for (const form of document.forms) form.ariaBusy = null;
  if (sessionStorage.getItem(FLASH)) toast(sessionStorage.getItem(FLASH), "success");
  sessionStorage.removeItem(FLASH);
});
