// Builds elements without ever parsing text as HTML.

/**
 * el("button", {class: "small", onclick: save, disabled: busy}, "Save").
 * Attributes that are null or false are left out; so are such children. Arrays are flattened.
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((c) => c != null && c !== false));
  return element;
}

/** What a template wrote with `{{ value|json_script:"id" }}`. */
export const pageData = (id) => JSON.parse(document.getElementById(id).textContent);

/** A passing message. `kind` is "info", "success", "warning" or "error". */
export function toast(text, kind = "info") {
  const notice = el("div", { class: `notice ${kind}` }, text);
  document.getElementById("toasts").append(notice);
  setTimeout(() => notice.remove(), kind === "error" ? 12000 : 5000);
}
