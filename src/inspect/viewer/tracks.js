// Drawing the timeline's rows. Each costs no more than its width, or one pass over what it shows.
import { Kind } from "./data.js";
import { lastAtMost } from "./helpers.js";

/** @import { Value } from "./data.js" */
/** @import { Lane } from "./lanes.js" */
/** @import { Run } from "./run.js" */

export const laneHeight = 20;
export const plotHeight = 44;

/** @param {number} number */
const briefly = (number) => `${Number(number.toPrecision(4))}`;

export class Tracks {
  #pen;
  #style = getComputedStyle(document.documentElement);
  #run;
  #from;
  #to;
  #width;

  /**
   * Clears the canvas, and sizes it.
   * @param {HTMLCanvasElement} canvas
   * @param {number} height
   * @param {Run} run
   * @param {{ from: number, to: number }} range
   */
  constructor(canvas, height, run, { from, to }) {
    this.#run = run;
    this.#from = from;
    this.#to = to;
    this.#width = canvas.clientWidth;
    canvas.style.height = `${height}px`;
    canvas.width = this.#width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    this.#pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.#pen.scale(devicePixelRatio, devicePixelRatio);
    this.#pen.font = "11px system-ui, sans-serif";
    this.#pen.textBaseline = "middle";
  }

  /**
   * Lines at round times, with their labels if `isAxis`.
   * @type {(height: number, isAxis: boolean) => void}
   */
  drawGrid(height, isAxis) {
    const least = ((this.#to - this.#from) * 70) / Math.max(this.#width, 70);
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
    const digits = Math.max(0, -Math.floor(Math.log10(step) + 1e-9));
    const first = Math.ceil(this.#from / step);
    for (let i = 0; i <= (this.#to - this.#from) / step; ++i) {
      const time = (first + i) * step;
      this.#fill("--line", Math.round(this.#x(time)), 0, 1, height);
      if (isAxis) this.#write("--faint", `${time.toFixed(digits)} s`, this.#x(time) + 4, 11);
    }
  }

  /** @type {(lane: Lane, top: number) => void} */
  drawLane({ starts, ends, states }, top) {
    const isDark = this.#style.getPropertyValue("--is-dark") === "1";
    for (let i = Math.max(0, lastAtMost(starts, this.#from)); starts[i] <= this.#to;) {
      const left = Math.max(0, this.#x(starts[i]));
      const right = this.#x(Math.min(ends[i], this.#run.end, this.#to));
      const width = right - left;
      this.#pen.fillStyle = `hsl(${states[i] * 137.5} ${isDark ? "40% 34%" : "62% 80%"})`;
      if (width >= 0) {
        this.#pen.fillRect(left, top + 1, width > 4 ? width - 1 : Math.max(1, width), 18);
      }
      if (width > 24) this.#writeWithin(this.#run.chart.states[states[i]].name, left, top, width);
      i = Math.max(i + 1, lastAtMost(starts, this.#timeAt(left + 1)));
    }
  }

  /** @param {number} top */
  drawEvents(top) {
    const { events, kinds, texts, titles } = this.#run;
    this.#eachMark(events, (record, x, room) => {
      this.#fill(kinds[record] === Kind.event ? "--event" : "--faint", x - 1, top + 3, 2, 14);
      const name = texts[titles[record]].replace("event ", "");
      if (room > 24) this.#writeWithin(name, x, top, room);
    });
  }

  /** @param {number} height */
  drawBreaks(height) {
    this.#eachMark(this.#run.restores, (_, x) => this.#fill("--restore", x - 1, 0, 2, height));
    this.#eachMark(this.#run.failures, (_, x) => this.#fill("--failure", x - 2, 0, 3, height));
  }

  /**
   * Gives the range of its values, in words.
   * @type {(variable: number, top: number) => string}
   */
  drawPlot(variable, top) {
    const { records, items } = this.#run.values[variable];
    const { times, end } = this.#run;
    const first = Math.max(0, lastAtMost(records, lastAtMost(times, this.#from)));
    const last = lastAtMost(records, lastAtMost(times, this.#to));
    /** @type {Value[]} Those that are not numbers, each with a level of its own. */
    const words = ["false", "true"].includes(`${items[0]}`) ? ["false", "true"] : [];
    /** @type {{ x: number, low: number, high: number, last: number }[]} One for each pixel. */
    const columns = [];
    for (let i = first; i <= last; ++i) {
      const item = items[i];
      if (typeof item === "string" && /^(NaN|-?Infinity)$/.test(item)) continue;
      if (typeof item === "string" && !words.includes(item)) words.push(item);
      const level = typeof item === "number" ? item : words.indexOf(item);
      const x = Math.max(0, Math.floor(this.#x(times[records[i]])));
      const column = columns[columns.length - 1];
      if (column?.x !== x) columns.push({ x, low: level, high: level, last: level });
      else {
        column.low = Math.min(column.low, level);
        column.high = Math.max(column.high, level);
        column.last = level;
      }
    }
    this.#fill("--line", 0, top, this.#width, 1);
    if (columns.length === 0) return "";

    const low = Math.min(...columns.map((column) => column.low));
    const high = Math.max(...columns.map((column) => column.high));
    /** @param {number} level */
    const y = (level) => top + 5 + (high > low ? (high - level) / (high - low) : 0.5) * 35;
    this.#pen.beginPath();
    columns.forEach((column, i) => {
      for (const level of [column.low, column.high, column.last]) {
        this.#pen.lineTo(column.x, y(level));
      }
      this.#pen.lineTo(columns[i + 1]?.x ?? this.#x(Math.min(end, this.#to)), y(column.last));
    });
    this.#pen.strokeStyle = this.#style.getPropertyValue("--plot");
    this.#pen.lineWidth = 1.25;
    this.#pen.stroke();
    return [...new Set([low, high])].map((level) => words[level] ?? briefly(level)).join(" to ");
  }

  /**
   * At most one for each pixel. `room` is the distance to the next.
   * @type {(records: number[], draw: (record: number, x: number, room: number) => void) => void}
   */
  #eachMark(records, draw) {
    const { times } = this.#run;
    /** @param {number} x */
    const firstAfter = (x) => lastAtMost(records, lastAtMost(times, this.#timeAt(x))) + 1;
    for (let i = firstAfter(-1); times[records[i]] <= this.#to;) {
      const [record, x] = [records[i], this.#x(times[records[i]])];
      i = Math.max(i + 1, firstAfter(x + 1));
      draw(record, x, this.#x(Math.min(times[records[i]] ?? Infinity, this.#to)) - x);
    }
  }

  /** @param {number} time */
  #x(time) {
    return ((time - this.#from) / (this.#to - this.#from)) * this.#width;
  }

  /** @param {number} x */
  #timeAt(x) {
    return this.#from + (x / this.#width) * (this.#to - this.#from);
  }

  /** @type {(colour: string, x: number, y: number, width: number, height: number) => void} */
  #fill(colour, x, y, width, height) {
    this.#pen.fillStyle = this.#style.getPropertyValue(colour);
    this.#pen.fillRect(x, y, width, height);
  }

  /** @type {(colour: string, text: string, x: number, y: number) => void} */
  #write(colour, text, x, y) {
    this.#pen.fillStyle = this.#style.getPropertyValue(colour);
    this.#pen.fillText(text, x, y);
  }

  /** @type {(text: string, left: number, top: number, width: number) => void} */
  #writeWithin(text, left, top, width) {
    const part = (width - 7) / this.#pen.measureText(text).width;
    const letters = Math.floor(text.length * part) - 2;
    if (part < 1 && letters < 3) return;
    const shown = part < 1 ? `${text.slice(0, letters)}…` : text;
    this.#write("--text", shown, left + 4, top + laneHeight / 2 + 0.5);
  }
}
