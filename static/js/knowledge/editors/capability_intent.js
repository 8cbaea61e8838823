// Capability × intent: the platform table, the reach curve, and a curve for each sign of intent.
import { curve } from "../parts/curve.js";
import { captioned, card, choice, feature, featureLabel, number, settings } from "../parts/fields.js";
import { normaliser, sum } from "../parts/grid.js";
import { cards, numberColumn, ruleTable } from "../parts/rules.js";

export default function edit(root) {
  const { session } = root;
  const blank = () => ({ feature: "speed_mps", curve: [[0, 1], [300, 1]], if_unknown: 1 });
  const describeIntent = (intent) => {
    const read = session.feature(intent.value.feature);
    return [`Intent from ${read.label}`, response(intent, `intent from ${read.label}`, featureLabel(read), "Factor", read.size)];
  };
  return [
    platformsCard(root.at("platforms")),
    card("Reach", { help: "Capability is lethality times reach. The curve is over weapon ranges: 1 is the edge of the envelope." }, response(root.at("reach"), "reach", "In weapon ranges", "Reach")),
    cards(root.at("intent"), { noun: "intent curve", blank }, describeIntent),
  ];
}

function platformsCard(platforms) {
  const { session } = platforms;
  const free = session.feature("type").levels.filter((type) => !platforms.value.some((platform) => platform.type === type));
  const priors = platforms.items.map((platform) => platform.at("prior"));
  const { unit, size } = session.feature("distance_m");
  const of = (platform) => platform.value.type;
  const columns = [
    { head: "Type", cell: (platform) => choice(platform.at("type"), `Type of platform ${platform.key + 1}`, free) },
    { ...numberColumn("Prior", "prior", of, { share: true }), foot: sum(session, priors) },
    numberColumn(`Weapon range (${unit})`, "weapon_range_m", of, { size }),
    numberColumn("Lethality", "lethality", of, { share: true }),
  ];
  const blank = free.length > 0 && (() => ({ type: free[0], prior: 0, weapon_range_m: "", lethality: "" }));
  const help = "The prior is a type's share among targets of unknown type. A known type without a row gets no score.";
  return card("Platforms", { help }, ruleTable(platforms, "Platforms", columns, { noun: "platform", blank }, normaliser(session, [priors])));
}

const response = (ref, label, across, up, size) => [
  settings(
    captioned("Feature", feature(ref.at("feature"), `Feature of ${label}`, { numeric: true })),
    captioned("If it is unknown", number(ref.at("if_unknown"), `${label} if unknown`)),
  ),
  curve(ref.at("curve"), label, across, up, size),
];
