// Puts the page together, for the trace that it holds or for its server's.
import { listenToControls, listenToTheme, showControls } from "./controls.js";
import { Cursor } from "./cursor.js";
import { Diagram } from "./diagram.js";
import { byId } from "./helpers.js";
import { followServer } from "./live.js";
import { showStates } from "./moment.js";
import { Records } from "./records.js";
import { Run } from "./run.js";
import { Timeline } from "./timeline.js";
import { Variables } from "./variables.js";

/** @import { Batch } from "./data.js" */

/** @type {Cursor | undefined} */
let shown;
let redraw = () => {};

/** @type {(run: Run, isLive: boolean) => Cursor} */
function openRun(run, isLive) {
  document.body.classList.remove("empty");
  const cursor = new Cursor(run, isLive, () => redraw());
  const variables = new Variables(cursor, () => redraw());
  const diagram = new Diagram(cursor);
  const records = new Records(cursor);
  const timeline = new Timeline(cursor);
  listenToControls(cursor, records, timeline);
  redraw = () => {
    showControls(cursor);
    showStates(cursor);
    variables.update();
    diagram.update();
    timeline.update(variables.plotted);
    records.update();
  };
  cursor.open();
  return cursor;
}

/** @type {(batches: Batch[], isLive: boolean) => void} */
function takeBatches(batches, isLive) {
  const run = batches[0].chart ? new Run(batches[0].chart) : shown?.run;
  if (!run) return;
  for (const batch of batches) run.add(batch);
  if (shown) shown.catchUp(run);
  else shown = openRun(run, isLive);
}

listenToTheme(() => redraw());
/** @type {Batch | null} */
const whole = JSON.parse(byId("trace").textContent ?? "");
byId("trace").remove();
if (whole) takeBatches([whole], false);
else followServer((batches) => takeBatches(batches, true));
