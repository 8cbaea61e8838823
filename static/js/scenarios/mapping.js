// The mapping page sends only what was changed, so that other files' answers are left alone.
import { onSubmit, submit, toJson } from "../lib/forms.js";

const form = document.getElementById("mapping");

onSubmit(form, () => {
  const body = toJson(form);
  for (const control of form.querySelectorAll("[data-answer]")) {
    if (!control.value && !control.dataset.answer) delete body[control.name];
  }
  submit(form, body);
});
