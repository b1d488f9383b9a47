// The panel that says what happened last, which states are active, and why they stay.
import { Kind, Status, verdicts } from "./data.js";
import { byId, html, showLength, showMoment } from "./helpers.js";

/** @import { Cursor } from "./cursor.js" */
/** @import { Run } from "./run.js" */

const mostStatesListed = 300;
/** How long a reason has held matters only where it keeps a transition back. */
const lastingVerdicts = ["guarded", "refused", "outranked"];

/** @type {(run: Run, record: number) => HTMLElement} */
function describeRecord(run, record) {
  const [leaves, cause] = [run.texts[run.leaves[record]], run.texts[run.causes[record]]];
  return html(
    "div",
    run.kinds[record] === Kind.failure ? "happening failure" : "happening",
    html("span", "time", showMoment(run.times[record])),
    html("div", "title", run.texts[run.titles[record]]),
    html("div", "cause", cause),
    html("div", "leaves", leaves),
  );
}

/** @param {Cursor} cursor */
function showHappenings({ run, record, time }) {
  const isOwn = run.titles[record] !== 0 && time === run.times[record];
  const taken = run.lastTaken(record).slice(0, 8);
  const records = isOwn && !taken.includes(record) ? [record] : taken;
  byId("happened").replaceChildren(...records.map((shown) => describeRecord(run, shown)));
}

/** @typedef {{ line: HTMLElement, state: number, since: number }} Obstacle */

let revealed = "";

/**
 * Scrolls to a reason once, so that the reader can scroll away from it.
 * @param {Obstacle | undefined} obstacle
 */
function reveal(obstacle) {
  const key = obstacle ? `${obstacle.state} ${obstacle.since}` : "";
  if (obstacle && key !== revealed) {
    const list = byId("states");
    const [room, line] = [list.getBoundingClientRect(), obstacle.line.getBoundingClientRect()];
    list.scrollTop += Math.min(line.top - room.top, Math.max(0, line.bottom + 4 - room.bottom));
  }
  revealed = key;
}

/** @param {Cursor} cursor */
export function showStates(cursor) {
  const { run, record, time } = cursor;
  const { states } = run.chart;
  showHappenings(cursor);

  /** @type {Map<number, HTMLElement>} */
  const items = new Map([[0, html("div", "")]]);
  const active = run.activeAt(record).slice(0, mostStatesListed);
  for (const { state } of active) items.set(state, html("div", "stay"));
  for (const { state, status, since } of active) {
    const isLeaf = states[state].end === state + 1;
    const length =
      status === Status.active ? showLength(time - since) : `suspended after ${showLength(since)}`;
    const heading = html(
      "div",
      `heading ${status === Status.active ? "active" : "suspended"}${isLeaf ? " leaf" : ""}`,
      html("span", "name", states[state].name),
      html("span", "time", length),
    );
    items.get(state)?.append(heading);
  }
  /** @type {Obstacle | undefined} The one that began last, which is the news. */
  let obstacle;
  for (const { verdict, state, since, text } of run.reasonsAt(cursor)) {
    const line = html("div", `reason ${verdicts[verdict]}`, html("span", "text", text));
    if (lastingVerdicts.includes(verdicts[verdict])) {
      line.append(html("span", "time", `for ${showLength(time - since)}`));
    }
    if (line.matches(".guarded, .refused") && items.has(state)) {
      if (!obstacle || since >= obstacle.since) obstacle = { line, state, since };
    }
    items.get(state)?.append(line);
  }
  for (const { state } of active) {
    items.get(states[state].parent)?.append(items.get(state) ?? "");
  }
  byId("states").replaceChildren(items.get(0) ?? "");
  reveal(obstacle);
}
