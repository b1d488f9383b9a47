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

/** @param {(batches: Batch[]) => void} take */
export async function followServer(take) {
  let [file, next] = ["", 0];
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
    if (news.batches.length > 0) take(news.batches);
  }
}
