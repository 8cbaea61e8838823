// Fetches links marked data-download, so that a refusal or a renaming shows on the page.
import { ApiError } from "../lib/api.js";
import { el, toast } from "../lib/dom.js";
import { hooks } from "../lib/forms.js";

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
