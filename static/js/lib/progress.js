// Follows background work for parts/progress.html.
import { ApiError, get } from "./api.js";

const FIRST_WAIT_MS = 100;
const LONGEST_WAIT_MS = 1500;
const LEAVING_MS = 5000;

const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));

/** Resolves when the work at `url` is no longer queued or running, or is gone. */
export async function follow(url, onProgress) {
  for (let asked = 0; ; asked++) {
    try {
      const work = await get(url);
      if (!["queued", "running"].includes(work.status)) return;
      onProgress(work);
    } catch (error) {
      if (error instanceof ApiError && error.status < 500) return;
      // The work outlives a restart of the server, so keep asking.
      onProgress({ stage: "Waiting for the server" });
    }
    await pause(Math.min(FIRST_WAIT_MS + 10 * asked, LONGEST_WAIT_MS));
  }
}

export async function showProgress(element) {
  // A reload would cancel the user's own click on a link.
  let leaving = null;
  window.addEventListener("beforeunload", () => (leaving = pause(LEAVING_MS)));
  await follow(element.dataset.progressUrl, ({ status, progress, stage }) => {
    if (progress > 0) element.querySelector("progress").value = progress;
    const label = element.querySelector("[data-stage]");
    const text = status === "queued" ? "Waiting for a worker" : stage || "Working";
    if (label.textContent !== text) label.textContent = text;
  });
  await leaving;
  location.reload();
}
