// Following a file through `fsm view --live`.
import { byId } from "./helpers.js";

/** @import { Batch } from "./data.js" */

/**
 * The server answers once it has something to say, or after a second.
 * @typedef {object} News
 * @property {string} file Changes when the file is replaced; its batches then begin anew.
 * @property {number} next
 * @property {Batch[]} batches
 * @property {string} trouble
 */

/** @param {string} text */
function showTrouble(text) {
  byId("trouble").textContent = text;
  byId("trouble").hidden = text === "";
}

/** @param {number} seconds Since the file last grew. */
function showSilence(seconds) {
  byId("silence").textContent = seconds >= 2 ? `silent for ${Math.floor(seconds)} s` : "";
}

/** @param {(batches: Batch[]) => void} take */
export async function followServer(take) {
  let [file, next, lastHeard] = ["", 0, Infinity];
  for (;;) {
    /** @type {News} */
    let news;
    try {
      news = await (await fetch(`news?${new URLSearchParams({ file, next: `${next}` })}`)).json();
    } catch {
      showTrouble("fsm view has stopped. This is the trace as it last was.");
      await new Promise((resume) => setTimeout(resume, 1000));
      continue;
    }
    ({ file, next } = news);
    showTrouble(news.trouble);
    if (news.batches.length > 0) {
      lastHeard = performance.now();
      take(news.batches);
    }
    showSilence((performance.now() - lastHeard) / 1000);
  }
}
