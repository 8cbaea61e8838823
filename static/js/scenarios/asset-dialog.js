// The dialog that adds an asset or changes one.
import { clearErrors } from "../lib/forms.js";

const dialog = document.getElementById("asset-dialog");
const form = dialog?.querySelector("form");
const collection = form?.getAttribute("action");

function showCoordinates(geographic) {
  for (const group of form.querySelectorAll("[data-coordinates]")) {
    group.hidden = group.disabled = (group.dataset.coordinates === "geographic") !== geographic;
  }
  const choice = form.querySelector(`[data-choose-coordinates="${geographic ? "geographic" : "local"}"]`);
  if (choice) choice.checked = true;
}

/** `asset` is a stored one, a clicked position, or empty. */
function open(asset, geographic) {
  form.reset();
  clearErrors(form);
  form.setAttribute("action", asset.id ? `${collection}${asset.id}/` : collection);
  form.dataset.method = asset.id ? "PATCH" : "POST";
  dialog.querySelector("h2").textContent = asset.id ? "Edit the asset" : "Add an asset";
  dialog.querySelector("[data-editing]").hidden = !asset.id;
  if (form.elements.scenario) form.elements.scenario.disabled = Boolean(asset.id);
  const kinds = dialog.querySelector("[data-adding]");
  if (kinds) kinds.hidden = Boolean(asset.id);
  for (const [name, value] of Object.entries(asset)) {
    const control = form.elements.namedItem(name);
    if (control && value != null) control.value = value;
  }
  showCoordinates(asset.lat != null || (asset.x_m == null && geographic));
  dialog.showModal();
}

/** Wires the page's buttons. Returns what a plan view calls on a click, if the user may add assets. */
export function editAssets(assets, isGeographic) {
  if (!dialog) return undefined;
  document.addEventListener("click", ({ target }) => {
    const id = target.closest("[data-edit-asset]")?.dataset.editAsset;
    if (id != null) open(assets.find((asset) => String(asset.id) === id) ?? {}, isGeographic());
  });
  form.addEventListener("change", ({ target }) => {
    if (target.dataset.chooseCoordinates) showCoordinates(target.dataset.chooseCoordinates === "geographic");
  });
  return (position) => open(position, isGeographic());
}
