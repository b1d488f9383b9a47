// The moment that the page shows, its address, and playing.
import { Kind } from "./data.js";
import { clamp, lastAtMost } from "./helpers.js";

/** @import { Run } from "./run.js" */

export class Cursor {
  record = 0;
  time = 0;
  speed = 1;
  isPlaying = false;
  /** It stays at the end of a trace that grows. */
  isFollowing = false;

  #onMove;
  #frame = 0;
  #addressTimer = 0;

  /**
   * @param {Run} run
   * @param {boolean} isLive
   * @param {() => void} onMove
   */
  constructor(run, isLive, onMove) {
    this.run = run;
    this.isLive = isLive;
    this.#onMove = onMove;
    window.addEventListener("hashchange", () => this.#readAddress());
  }

  /** Goes to the page's address, or else to what a reader would look for first. */
  open() {
    const { failures, moves } = this.run;
    if (this.#readAddress()) return;
    if (this.isLive) this.follow();
    else this.#place(failures[0] ?? moves[0]?.record ?? 0);
    this.#onMove();
  }

  /** @param {number} record */
  toRecord(record) {
    this.#halt();
    this.#place(record);
    this.#moved();
  }

  /** @param {number} time */
  toTime(time) {
    this.#halt();
    this.#placeInTime(time);
    this.#moved();
  }

  /**
   * To the next or the previous of some records.
   * @param {number[]} records
   * @param {1 | -1} direction
   */
  step(records, direction) {
    const isPast = this.time > this.run.times[this.record];
    const record =
      direction > 0
        ? records[lastAtMost(records, this.record) + 1]
        : records[lastAtMost(records, isPast ? this.record : this.record - 1)];
    if (record !== undefined) this.toRecord(record);
  }

  follow() {
    this.#halt();
    this.isFollowing = this.isLive;
    this.#placeInTime(this.run.end);
    this.#moved();
  }

  togglePlay() {
    const wasMoving = this.isPlaying || this.isFollowing;
    this.#halt();
    if (!wasMoving) {
      if (this.time >= this.run.end && !this.isLive) this.#place(0);
      this.isPlaying = true;
      this.#playFrom(performance.now());
    }
    this.#moved();
  }

  /**
   * The trace has grown, or another has taken its place.
   * @param {Run} run
   */
  catchUp(run) {
    const before = this.run;
    this.run = run;
    if (run !== before) {
      // A stream that dropped its oldest records still has this one. A new run does not.
      const record = this.record + before.chart.dropped - run.chart.dropped;
      if (run.times[record] === before.times[this.record]) this.record = record;
      else this.isFollowing = true;
    }
    if (this.isFollowing) this.#placeInTime(run.end);
    this.#onMove();
  }

  /** Whether it stands on a transition, or on another of the same microstep. */
  get isAtTransition() {
    const kind = this.run.kinds[this.record];
    const isTaken = kind === Kind.transition || kind === Kind.together;
    return isTaken && this.time === this.run.times[this.record];
  }

  /** @param {number} then */
  #playFrom(then) {
    this.#frame = requestAnimationFrame((now) => {
      this.#placeInTime(this.time + (Math.max(0, now - then) / 1000) * this.speed);
      if (this.time >= this.run.end) return this.follow();
      this.#playFrom(now);
      this.#onMove();
    });
  }

  #halt() {
    cancelAnimationFrame(this.#frame);
    this.isPlaying = this.isFollowing = false;
  }

  /** @param {number} record */
  #place(record) {
    this.record = clamp(record, 0, this.run.count - 1);
    this.time = this.run.times[this.record];
  }

  /** @param {number} time */
  #placeInTime(time) {
    this.time = clamp(time, this.run.start, this.run.end);
    this.record = lastAtMost(this.run.times, this.time);
  }

  #moved() {
    this.#onMove();
    // Browsers ration changes of the address.
    clearTimeout(this.#addressTimer);
    this.#addressTimer = window.setTimeout(() => this.#writeAddress(), 150);
  }

  #writeAddress() {
    // A page in a notebook's frame has none.
    if (location.protocol === "about:" || this.isPlaying) return;
    const place = `#t=${this.time}&record=${this.record + this.run.chart.dropped}`;
    history.replaceState(null, "", this.isFollowing ? "#" : place);
  }

  /** The record tells apart the steps of one instant. */
  #readAddress() {
    const address = new URLSearchParams(location.hash.slice(1));
    const time = parseFloat(address.get("t") ?? "");
    const record = parseInt(address.get("record") ?? "") - this.run.chart.dropped;
    if (Number.isNaN(time) && Number.isNaN(record)) return false;
    this.#halt();
    if (!Number.isNaN(time)) this.#placeInTime(time);
    if (Number.isNaN(time) || this.run.times[record] === time) this.#place(record);
    this.#onMove();
    return true;
  }
}
