// Keeps the list current while imports are under way, without reloading under the user's hands.
import { follow } from "../lib/progress.js";

const current = (page) => page.getElementById("scenarios");

while (current(document)?.dataset.follow) {
  await follow(current(document).dataset.follow, () => {});
  const html = await (await fetch(location.href)).text();
  const fresh = current(new DOMParser().parseFromString(html, "text/html"));
  if (!fresh) break;
  current(document).replaceWith(fresh);
}
