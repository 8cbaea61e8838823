// Sends a form[data-api] to the API, and opens the page of what it made.
import { ApiError, request } from "../lib/api.js";
import { toast } from "../lib/dom.js";

/** Runs a form's request, with its button held meanwhile and a refusal shown in the form. */
export async function submitting(form, send) {
  const button = form.querySelector("button:not([type])");
  const notice = form.querySelector("[data-error]");
  button.disabled = true;
  if (notice) notice.hidden = true;
  try {
    await send();
  } catch (error) {
    const text = error instanceof ApiError ? error.message : "The server could not be reached.";
    if (notice) Object.assign(notice, { textContent: text, hidden: false });
    else toast(text, "error");
  } finally {
    button.disabled = false;
  }
}

// On the window, so that it comes after the question that data-confirm asks.
window.addEventListener("submit", (event) => {
  const form = event.target;
  const { api, method = "POST", then } = form.dataset;
  if (!api || event.defaultPrevented) return;
  event.preventDefault();
  submitting(form, async () => {
    const answer = await request(method, api, { body: form.asJson?.() ?? new FormData(form) });
    location.assign(then ?? answer.url);
  });
});
