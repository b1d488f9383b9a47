// Joins the crowd, the bodies and the editor, and runs the frames.
import { Bodies } from "./bodies.js";
import { Crowd, messageOf } from "./crowd.js";
import { element, find, openEditor, showMessages } from "./editor.js";

const AGENTS = 100_000;
const LONGEST_FRAME = 0.1;
const FRAMES_PER_REPORT = 15;

const canvas = /** @type {HTMLCanvasElement} */ (find("canvas"));
const bodies = new Bodies(canvas, AGENTS);
/** @type {Crowd | null} */
let running = null;
let hasFailed = false;
let lastFrame = 0;
let tally = { frames: 0, milliseconds: 0, changes: 0 };

/**
 * A step that fails stops the crowd until the next good edit.
 * @param {(crowd: Crowd) => void} step
 */
function withCrowd(step) {
  try {
    if (running !== null && !hasFailed) step(running);
  } catch (error) {
    hasFailed = true;
    showMessages([messageOf(error)]);
  }
}

/** @param {Crowd} crowd */
function report(crowd) {
  /** @param {number} count */
  const whole = (count) => Math.round(count).toLocaleString("en");
  const counts = crowd
    .counts()
    .map(([state, agents]) => element("li", `${state} ${whole(agents)}`));
  find("#counts").replaceChildren(...counts);
  find("#speed").textContent =
    `fsm_crowd_update: ${(tally.milliseconds / tally.frames).toFixed(2)} ms and ` +
    `${whole(tally.changes / tally.frames)} changes a frame, with ${crowd.instructionSet}`;
  tally = { frames: 0, milliseconds: 0, changes: 0 };
}

/** @param {number} now */
function frame(now) {
  const dt = Math.min((now - lastFrame) / 1000, LONGEST_FRAME);
  lastFrame = now;
  withCrowd((crowd) => {
    const start = performance.now();
    tally.changes += crowd.update(dt);
    tally.milliseconds += performance.now() - start;
    const columns = crowd.columns();
    bodies.move(columns, dt);
    bodies.draw(columns);
    if (++tally.frames === FRAMES_PER_REPORT) report(crowd);
  });
  requestAnimationFrame(frame);
}

/** @param {PointerEvent} event */
function follow({ offsetX, offsetY }) {
  const scale = canvas.width / canvas.clientWidth;
  bodies.pointer = { x: offsetX * scale, y: offsetY * scale };
}

canvas.addEventListener("pointermove", follow);
canvas.addEventListener("pointerleave", () => (bodies.pointer = { x: -1e4, y: -1e4 }));
canvas.addEventListener("pointerdown", (event) => {
  follow(event);
  withCrowd((crowd) => {
    // A finger arrives with its touch, so the last frame's distances are of no use.
    bodies.move(crowd.columns(), 0);
    crowd.fire("click");
  });
});

openEditor(await (await fetch("swarm.scxml")).text(), (scxml) => {
  const loaded = Crowd.load(scxml, AGENTS, running);
  if (loaded.crowd !== null) {
    [running, hasFailed] = [loaded.crowd, false];
    loaded.messages.unshift({ text: "The crowd runs this chart." });
  }
  showMessages(loaded.messages);
});
requestAnimationFrame(frame);
