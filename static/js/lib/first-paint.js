// A classic, blocking script: a module would run after the page had flashed in the wrong theme.
document.documentElement.dataset.theme =
  localStorage.getItem("tewa.theme") ??
  (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
document.documentElement.dataset.units = localStorage.getItem("tewa.units") ?? "metric";
