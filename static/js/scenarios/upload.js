// The upload page: dropped files, and a bar while they travel (which fetch cannot report).
import { ApiError, csrfToken } from "../lib/api.js";
import { el, fill } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { onSubmit, submit, toFormData } from "../lib/forms.js";

const form = document.getElementById("upload");
const chooser = form.elements.file;
const sending = document.getElementById("sending");

const size = (bytes) => (bytes < 2 ** 20 ? `${number(bytes / 2 ** 10, 1)} KB` : `${number(bytes / 2 ** 20, 1)} MB`);

function showChosen() {
  const files = [...chooser.files];
  const row = (file) => el("li", { class: "row spread" }, file.name, el("span", { class: "muted" }, size(file.size)));
  fill(document.getElementById("chosen"), files.map(row));
  form.elements.name.placeholder = files[0]?.name ?? "";
}

function send(_, body) {
  return new Promise((resolve, reject) => {
    const call = new XMLHttpRequest();
    call.open("POST", form.action);
    call.responseType = "json";
    call.setRequestHeader("X-CSRFToken", csrfToken());
    call.upload.onprogress = ({ loaded, total }) => (sending.querySelector("progress").value = loaded / total);
    call.onload = () => (call.status < 300 ? resolve(call.response) : reject(new ApiError(call.status, call.response)));
    call.onerror = reject;
    call.onloadend = () => (sending.hidden = true);
    sending.hidden = false;
    call.send(body);
  });
}

chooser.addEventListener("change", showChosen);
for (const name of ["dragenter", "dragleave", "drop"]) {
  chooser.addEventListener(name, () => chooser.parentElement.classList.toggle("over", name === "dragenter"));
}
onSubmit(form, () => submit(form, toFormData(form), send));
showChosen();
