// A scenario's tracks and assets. A click adds an asset there.
import { pageData } from "../lib/dom.js";
import { PlanView } from "../lib/plan.js";
import { onPreferences } from "../lib/preferences.js";
import { editAssets } from "./asset-dialog.js";
import { loadTraffic, trafficTraces } from "./traffic.js";

const element = document.getElementById("plan");
const geographic = "geographic" in element.dataset;
const assets = pageData("assets");
const onClick = editAssets(assets, () => geographic);

const { legs } = await loadTraffic(element);
const placed = assets.filter((asset) => (asset.lat != null) === geographic);
const plan = new PlanView(element, { geographic, extent: [...legs.flatMap((leg) => leg.path), ...placed], onClick });
const draw = () => plan.draw([...trafficTraces(plan, legs), ...plan.assetTraces(placed)]);
onPreferences(draw);
draw();
