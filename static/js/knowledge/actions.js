// Sends forms marked data-api to the REST API, and fetches links marked data-download.
// A refusal shows in the form, which keeps what was typed.
import { ApiError, request } from "../lib/api.js";
import { el, toast } from "../lib/dom.js";

// The editor sets this, so that what is copied or exported is what is on the page.
export const hooks = { beforeUse: async () => true };

function bodyOf(form) {
  if (form.querySelector("[type=file]")) return new FormData(form);
  const chosen = [...form.querySelectorAll("[data-clash]:checked")];
  const choices = Object.fromEntries(chosen.map((radio) => [radio.dataset.clash, radio.value]));
  return { ...Object.fromEntries(new FormData(form)), choices };
}

async function send(form, button) {
  const { api, method = "POST", next } = { ...form.dataset, ...button?.dataset };
  if (method !== "DELETE" && !(await hooks.beforeUse())) return;
  const answer = await request(method, api, { body: method === "DELETE" ? undefined : bodyOf(form) });
  location.assign(next ?? answer.page);
}

function showRefusal(form, error) {
  const text = error instanceof ApiError ? error.message : "The server did not answer. Try again.";
  if (!form.matches(".stack")) return toast(text, "error");
  const reload = error.status === 409 && [" ", el("a", { href: location.pathname }, "See how it stands now.")];
  form.append(el("div", { class: "notice error", role: "alert", "data-refusal": true }, text, reload));
}

// On the window, to come after the question that data-confirm asks.
window.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.matches("[data-api]") || event.defaultPrevented) return;
  event.preventDefault();
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  form.querySelector("[data-refusal]")?.remove();
  await send(form, event.submitter).catch((error) => showRefusal(form, error));
  form.ariaBusy = "false";
});

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[data-download]");
  if (!link) return;
  event.preventDefault();
  if (!(await hooks.beforeUse())) return;
  const response = await fetch(link.href);
  if (!response.ok) throw new ApiError(response.status, await response.json());
  const [, plain, encoded] = response.headers.get("Content-Disposition").match(/filename="(.*)"|''(.*)/);
  const href = URL.createObjectURL(await response.blob());
  el("a", { href, download: plain ?? decodeURIComponent(encoded) }).click();
  URL.revokeObjectURL(href);
  const renamed = response.headers.get("Renamed");
  if (renamed) toast(`The format cannot hold every name: ${JSON.parse(renamed).join("; ")}`, "warning");
});
