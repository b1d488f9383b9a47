// The timeline: which span of time it shows, and its controls.
import { byId, clamp, html, lastAtMost, onDrag, showLength, wheelZoom } from "./helpers.js";
import { Lanes } from "./lanes.js";
import { Tracks, laneHeight, plotHeight } from "./tracks.js";

/** @import { Cursor } from "./cursor.js" */

const axisHeight = 22;
const shortestSpan = 0.01;
const liveSpan = 20;
// A canvas can be only so high.
const mostLanes = 150;
const mostPlots = 60;

export class Timeline {
  #cursor;
  #axis = /** @type {HTMLCanvasElement} */ (byId("axis"));
  #canvas = /** @type {HTMLCanvasElement} */ (byId("tracks"));
  /** @type {Lanes | undefined} */ #lanes;
  /** @type {number[]} */ #plotted = [];
  #from = 0;
  /** Infinity for the whole run. */
  #span;
  #drawn = "";
  #time = NaN;

  /** @param {Cursor} cursor */
  constructor(cursor) {
    this.#cursor = cursor;
    this.#span = cursor.isLive ? liveSpan : Infinity;
    new ResizeObserver(() => this.#draw()).observe(this.#axis);
    byId("time-in").onclick = () => this.zoom(2);
    byId("time-out").onclick = () => this.zoom(1 / 2);
    byId("time-all").onclick = () => this.zoom(0);
    onDrag(this.#canvas, (start) => {
      cursor.toTime(this.#timeAt(start));
      return (move) => cursor.toTime(this.#timeAt(move));
    });
    onDrag(this.#axis, (start) => {
      const held = this.#timeAt(start);
      return (move) => this.#pan(held - this.#timeAt(move));
    });
    for (const canvas of [this.#axis, this.#canvas]) {
      canvas.addEventListener("wheel", (event) => this.#turnWheel(event));
    }
    this.#canvas.onmousemove = (event) => (this.#canvas.title = this.#describe(event));
  }

  /** @param {number[]} plotted */
  update(plotted) {
    const { run, time, isFollowing } = this.#cursor;
    if (this.#lanes?.run !== run) [this.#lanes, this.#drawn] = [new Lanes(run), ""];
    this.#lanes.catchUp();
    this.#plotted = plotted.slice(0, mostPlots);
    const { from, to } = this.#range;
    if (isFollowing) this.#from = run.end;
    else if (time !== this.#time && (time < from || time > to)) this.#from = time - (to - from) / 2;
    this.#time = time;
    this.#draw();
  }

  /** @type {(factor: number, fixed?: number) => void} */
  zoom(factor, fixed = this.#cursor.time) {
    const { run } = this.#cursor;
    const { from, to } = this.#range;
    const span = Math.max(shortestSpan, (to - from) / factor);
    this.#span = span < run.end - run.start ? span : Infinity;
    this.#from = fixed - clamp((fixed - from) / (to - from), 0, 1) * span;
    this.#draw();
  }

  get #range() {
    const { start, end } = this.#cursor.run;
    const span = this.#span < Infinity ? this.#span : Math.max(end - start, 100 * shortestSpan);
    const from = this.#span < Infinity ? clamp(this.#from, start, end - span) : start;
    return { from, to: from + span };
  }

  /** @param {number} seconds */
  #pan(seconds) {
    this.#from = this.#range.from + seconds;
    this.#draw();
  }

  /** @param {WheelEvent} event */
  #turnWheel(event) {
    event.preventDefault();
    const { from, to } = this.#range;
    if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      this.#pan(((event.deltaX || event.deltaY) / this.#canvas.clientWidth) * (to - from));
    } else {
      this.zoom(wheelZoom(event), this.#timeAt(event));
    }
  }

  /** @param {MouseEvent} event */
  #timeAt({ x }) {
    const { left, width } = this.#canvas.getBoundingClientRect();
    const { from, to } = this.#range;
    return from + ((x - left) / width) * (to - from);
  }

  /** @param {MouseEvent} event */
  #describe(event) {
    const { run } = this.#cursor;
    const lane = this.#lanes?.all[Math.floor(event.offsetY / laneHeight) - 1];
    const time = this.#timeAt(event);
    const stay = lane ? lastAtMost(lane.starts, time) : -1;
    if (!lane || !(lane.ends[stay] > time)) return "";
    const length = Math.min(lane.ends[stay], run.end) - lane.starts[stay];
    return `${run.chart.states[lane.states[stay]].name}: ${showLength(length)}`;
  }

  #draw() {
    const { run, time } = this.#cursor;
    const { from, to } = this.#range;
    const part = (time - from) / (to - from);
    byId("needle").hidden = part < 0 || part > 1 + 1e-9;
    byId("needle").style.setProperty("--part", `${part}`);
    const theme = getComputedStyle(document.documentElement).getPropertyValue("--is-dark");
    const key = [from, to, run.count, run.end, this.#axis.clientWidth, theme, this.#plotted].join();
    if (key !== this.#drawn) this.#drawRows();
    this.#drawn = key;
  }

  #drawRows() {
    const { run } = this.#cursor;
    const range = this.#range;
    const lanes = this.#lanes?.all.slice(0, mostLanes) ?? [];
    const plotsTop = (lanes.length + 1) * laneHeight + 2;
    const height = plotsTop + this.#plotted.length * plotHeight;
    new Tracks(this.#axis, axisHeight, run, range).drawGrid(axisHeight, true);
    this.#axis.ariaLabel = `From ${showLength(range.from)} to ${showLength(range.to)}`;

    const tracks = new Tracks(this.#canvas, height, run, range);
    tracks.drawGrid(height, false);
    tracks.drawEvents(0);
    const names = [html("div", "lane", "events")];
    lanes.forEach((lane, i) => {
      tracks.drawLane(lane, (i + 1) * laneHeight);
      names.push(html("div", "lane", lane.name));
    });
    this.#plotted.forEach((variable, i) => {
      const scale = html("div", "scale", tracks.drawPlot(variable, plotsTop + i * plotHeight));
      names.push(html("div", "plot", html("div", "name", run.chart.variables[variable]), scale));
    });
    tracks.drawBreaks(height);
    byId("track-names").replaceChildren(...names);
  }
}
