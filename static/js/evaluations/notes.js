// Analysts' notes, each at a time and maybe on a target.
import { get, post, request } from "../lib/api.js";
import { el, fill } from "../lib/dom.js";
import { drawMarks } from "./events.js";
import { opening, seek, state, watch } from "./state.js";
import { empty, exactly } from "./words.js";

const url = `${opening.api}notes/`;
const [panel, form] = ["notes", "new-note"].map((id) => document.getElementById(id));

function item(note) {
  const go = () => seek(note.time, { track: note.track || state.track, playing: false });
  const remove = () => confirm("Remove this note?") && request("DELETE", `${url}${note.id}/`).then(refresh);
  const mayRemove = opening.manages || (opening.analyses && note.author === opening.user);
  return el(
    "li",
    {},
    el("button", { type: "button", class: "small", onclick: go }, exactly(note.time), note.track && el("span", { class: "clip" }, `· ${note.track}`)),
    el("p", {}, note.text, el("span", { class: "muted small" }, ` — ${note.author}`)),
    mayRemove && el("button", { type: "button", class: "small quiet danger", onclick: remove }, "Remove"),
  );
}

async function refresh() {
  const { count, results } = await get(url, { page_size: 10000 });
  const hint = form ? "Move to a time, select a target and write above. Notes go into the report." : "Analysts can leave notes at a time and target.";
  fill(panel, count ? el("ul", { class: "notes" }, results.map(item)) : empty("No notes yet", hint));
  Object.assign(document.getElementById("note-count"), { hidden: !count, textContent: count });
  drawMarks("note", results.map((note) => note.time));
}

export function startNotes() {
  refresh();
  if (!form) return;
  const { text, about } = form.elements;
  watch(() => exactly(state.t), (time) => (text.placeholder = `A note at ${time}`));
  watch(() => state.track, (track) => (about.nextElementSibling.textContent = `on ${track}`));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    await post(url, { at: String(state.t), track: about.checked ? state.track : "", text: text.value });
    text.value = "";
    await refresh();
  });
}
