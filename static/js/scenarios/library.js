// The asset library's plan view. Geographic and local assets cannot share one.
import { pageData } from "../lib/dom.js";
import { PlanView } from "../lib/plan.js";
import { onPreferences } from "../lib/preferences.js";
import { editAssets } from "./asset-dialog.js";

const assets = pageData("assets");
const switches = document.querySelectorAll("[data-show]");
let geographic = !assets.length || assets.some((asset) => asset.lat != null);

const shown = () => assets.filter((asset) => (asset.lat != null) === geographic);
const plan = new PlanView(document.getElementById("plan"), { geographic, onClick: editAssets(assets, () => geographic) });
const draw = () => plan.draw(plan.assetTraces(shown()));

function show() {
  for (const button of switches) button.ariaPressed = (button.dataset.show === "geographic") === geographic;
  plan.fit(shown(), geographic);
  draw();
}

for (const button of switches) {
  button.addEventListener("click", () => {
    geographic = button.dataset.show === "geographic";
    show();
  });
}
onPreferences(draw);
show();
