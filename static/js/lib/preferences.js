// The theme ("light", "dark") and the units ("metric", "aviation"), kept in the browser.

export const preference = (name) => document.documentElement.dataset[name];

export function setPreference(name, value) {
  document.documentElement.dataset[name] = value;
  localStorage.setItem(`tewa.${name}`, value);
  document.dispatchEvent(new Event("tewa:preferences"));
}

/** Calls back whenever the theme or the units change: the moment to draw again. */
export function onPreferences(callback) {
  document.addEventListener("tewa:preferences", () => callback());
}
