// A clash's name is the user's own text, so it cannot be a field's name, whose dots nest.
import { toJson } from "../lib/forms.js";

const form = document.getElementById("merge");
form.asJson = () => {
  const { revision, onto } = toJson(form);
  const chosen = [...form.querySelectorAll("[data-clash]:checked")];
  return { revision, onto, choices: Object.fromEntries(chosen.map((radio) => [radio.dataset.clash, radio.value])) };
};
