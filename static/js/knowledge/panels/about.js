// What every knowledge base has, whatever its method.
import { captioned, card, flag, number, settings, text } from "../parts/fields.js";

const FIRST_RELEASE_S = 30;

export function about(root) {
  const stabiliser = root.at("stabiliser");
  const help = "Against flicker: a rise shows at once, and a fall is let out over a set time.";
  return [
    card("About", {},
      captioned("Name", text(root.at("name"), "Name")),
      captioned("Description", text(root.at("description"), "Description", { rows: 3 })),
      captioned("Source of the numbers", text(root.at("provenance"), "Source of the numbers", { rows: 4 })),
    ),
    card("Stabiliser", { help }, settings(
      captioned("In use", flag(stabiliser, "Use the stabiliser", (on) => stabiliser.put(on ? { release_s: FIRST_RELEASE_S } : null))),
      stabiliser.value && captioned("Seconds to fall from 1 to 0", number(stabiliser.at("release_s"), "Seconds to fall from 1 to 0")),
    )),
  ];
}
