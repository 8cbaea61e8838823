// The bar under a draft's editor: undo, and saving without ever losing what was typed.
import { post, request } from "../lib/api.js";
import { toast } from "../lib/dom.js";
import { hooks } from "../lib/forms.js";

const byId = (id) => document.getElementById(id);

// Gives the function to call after each edit.
export function keepSaved(session) {
  let saved = JSON.stringify(session.document);
  let queue = Promise.resolve();
  const isDirty = () => JSON.stringify(session.document) !== saved;

  function show() {
    byId("saved").textContent = isDirty() ? "Unsaved changes" : "Saved";
    byId("undo").disabled = !session.canUndo;
    byId("redo").disabled = !session.canRedo;
  }

  async function send() {
    if (!isDirty()) return true;
    const sent = JSON.stringify(session.document);
    try {
      const draft = await request("PUT", session.api, { body: { document: JSON.parse(sent), revision: session.revision } });
      [session.revision, saved] = [draft.revision, sent];
      if (draft.state === "open") Object.assign(document.querySelector("[data-draft-state]"), { textContent: "Open", className: "badge" });
      show();
      return true;
    } catch (error) {
      if (error.status !== 409) toast(`Not saved; your edits are still on this page. ${error.message}`, "error");
      else offerFork(error.message);
      return false;
    }
  }

  function offerFork(cause) {
    byId("save-conflict").querySelector("[data-cause]").textContent = cause;
    byId("save-conflict").showModal();
  }

  // One at a time, since each save needs the revision that the one before it made.
  session.save = hooks.beforeUse = () => {
    // A name counts once its field is left.
    if (document.activeElement.matches("input.name")) document.activeElement.blur();
    return (queue = queue.then(send));
  };
  byId("save").addEventListener("click", session.save);
  byId("undo").addEventListener("click", () => session.undo());
  byId("redo").addEventListener("click", () => session.redo());
  byId("fork").addEventListener("click", async () => {
    const draft = await post(`${session.api}fork/`, { document: session.document });
    saved = JSON.stringify(session.document);
    location.assign(draft.page);
  });
  document.addEventListener("click", async (event) => {
    const link = event.target.closest("a[data-save-first]");
    if (!link) return;
    event.preventDefault();
    if (await session.save()) location.assign(link.href);
  });
  document.addEventListener("keydown", (event) => {
    const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
    // Text fields keep the browser's own undo.
    const isUndo = key === "z" && !event.target.matches("textarea, input:not(.number)");
    if (key === "s") session.save();
    else if (isUndo) session[event.shiftKey ? "redo" : "undo"]();
    else return;
    event.preventDefault();
  });
  window.addEventListener("beforeunload", (event) => isDirty() && event.preventDefault());
  return show;
}
