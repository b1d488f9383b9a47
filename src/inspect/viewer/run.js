// A trace, arranged so that any moment of it is a few binary searches away.
import { Kind, Status, blank, childrenOf, isTransition } from "./data.js";
import { lastAtMost, showLength } from "./helpers.js";

/** @import { Batch, Chart, Reason, Value } from "./data.js" */

/**
 * After `record`, at a `time` before the next one's.
 * @typedef {{ record: number, time: number }} Moment
 */

/**
 * What something was, from each of some records on.
 * @template Item
 */
export class Series {
  /** @type {number[]} */ records = [];
  /** @type {Item[]} */ items = [];

  /** @type {(record: number, item: Item) => void} */
  add(record, item) {
    this.records.push(record);
    this.items.push(item);
  }

  /** @type {(record: number) => Item | undefined} */
  at(record) {
    return this.items[lastAtMost(this.records, record)];
  }
}

/** @typedef {{ record: number, state: number, status: number, since: number }} Move */

export class Run {
  // By record.
  /** @type {number[]} */ times = [];
  /** @type {number[]} */ kinds = [];
  /** @type {number[]} */ titles = [];
  /** @type {number[]} */ transitions = [];
  /** @type {number[]} */ leaves = [];
  /** @type {number[]} */ causes = [];

  // The records of some kinds.
  /** @type {number[]} */ taken = [];
  /** @type {number[]} */ events = [];
  /** @type {number[]} */ restores = [];
  /** @type {number[]} */ failures = [];

  /** @type {string[]} */ texts = [];
  /** @type {Move[]} */ moves = [];
  /** @type {Series<number>} The variables that each record sets. */ sets = new Series();
  /** @type {Series<number>} */ clockStarts = new Series();
  end = 0;
  hasEnded = false;

  /** @type {Reason[][]} */ #lists = [];
  /** @type {Series<number>} */ #reasons = new Series();
  /** @type {number[]} */ #reasonTimes = [];
  /** @type {Map<number, number[]>} By text: the changes of reasons at which it appeared. */
  #appearances = new Map();

  /** @param {Chart} chart */
  constructor(chart) {
    this.chart = chart;
    /** @type {Series<Value>[]} */
    this.values = chart.variables.map(() => new Series());
    /** @type {Series<Move>[]} */
    this.stays = chart.states.map(() => new Series());
    /** The state that each transition leaves. */
    this.sources = new Map(chart.arrows.map((arrow) => [arrow.transition, arrow.from]));
  }

  get count() {
    return this.times.length;
  }

  get start() {
    return this.times[0];
  }

  /** @param {Batch} batch */
  add(batch) {
    for (const text of batch.texts) this.texts.push(text);
    for (const list of batch.lists) this.#lists.push(list);
    this.#addRecords(batch.records);
    const variables = this.chart.variables.length - this.chart.scores;
    const { values, moves, clocks, reasons } = batch;
    for (let i = 0; i < values.length; i += 3) {
      this.values[Number(values[i + 1])].add(Number(values[i]), values[i + 2]);
      if (Number(values[i + 1]) < variables)
        this.sets.add(Number(values[i]), Number(values[i + 1]));
    }
    for (let i = 0; i < moves.length; i += 4) {
      const [record, state, status, since] = moves.slice(i, i + 4);
      this.moves.push({ record, state, status, since });
      this.stays[state].add(record, this.moves[this.moves.length - 1]);
    }
    for (let i = 0; i < clocks.length; i += 2) this.clockStarts.add(clocks[i], clocks[i + 1]);
    for (let i = 0; i < reasons.length; i += 3) {
      this.#addReasons(reasons[i], reasons[i + 1], reasons[i + 2]);
    }
    this.end = batch.end;
    this.hasEnded = batch.hasEnded;
  }

  /**
   * The states that are not inactive, in document order, without the machine itself.
   * @param {number} record
   */
  activeAt(record) {
    /** @type {Move[]} */
    const active = [];
    /** @param {number} parent */
    const visit = (parent) => {
      for (const child of childrenOf(this.chart.states, parent)) {
        const stay = this.stays[child].at(record);
        if (!stay || stay.status === Status.inactive) continue;
        active.push(stay);
        visit(child);
      }
    };
    visit(0);
    return active;
  }

  /**
   * The records of the last transitions up to a record: one, or several of the same instant.
   * @param {number} record
   */
  lastTaken(record) {
    while (this.kinds[record + 1] === Kind.together) ++record;
    const last = lastAtMost(this.taken, record);
    const restore = this.restores[lastAtMost(this.restores, record)];
    if (last < 0 || restore > this.taken[last]) return [];
    let first = last;
    while (first > 0 && this.kinds[this.taken[first]] === Kind.together) --first;
    return this.taken.slice(first, last + 1);
  }

  /**
   * The variables that a record sets.
   * @param {number} record
   */
  setBy(record) {
    const { records, items } = this.sets;
    return items.slice(lastAtMost(records, record - 1) + 1, lastAtMost(records, record) + 1);
  }

  /**
   * What the library's `explain` said, and since when it has said so.
   * @param {Moment} moment
   */
  reasonsAt(moment) {
    const change = Math.min(
      lastAtMost(this.#reasons.records, moment.record),
      lastAtMost(this.#reasonTimes, moment.time),
    );
    return (this.#lists[this.#reasons.items[change]] ?? []).map(([verdict, transition, text]) => {
      const appearances = this.#appearances.get(text) ?? [];
      const state = transition < 0 ? 0 : (this.sources.get(transition) ?? 0);
      const since = Math.max(
        this.#reasonTimes[appearances[lastAtMost(appearances, change)]],
        this.stays[state].at(moment.record)?.since ?? -Infinity,
      );
      return { verdict, state, since, text: this.#fillIn(this.texts[text], moment) };
    });
  }

  /** @type {(text: string, moment: Moment) => string} */
  #fillIn(text, { record, time }) {
    return text.replace(blank, (_, kind, subject) =>
      kind === "v"
        ? `${this.values[subject]?.at(record) ?? 0}`
        : showLength(time - (this.stays[subject]?.at(record)?.since ?? time)),
    );
  }

  /** @param {number[]} rows */
  #addRecords(rows) {
    for (let i = 0; i < rows.length; i += 6) {
      const kind = rows[i + 1];
      if (isTransition(kind)) this.taken.push(this.count);
      if (kind === Kind.event || kind === Kind.ignored) this.events.push(this.count);
      if (kind === Kind.restore) this.restores.push(this.count);
      if (kind === Kind.failure) this.failures.push(this.count);
      this.times.push(rows[i]);
      this.kinds.push(kind);
      this.titles.push(rows[i + 2]);
      this.transitions.push(rows[i + 3]);
      this.leaves.push(rows[i + 4]);
      this.causes.push(rows[i + 5]);
    }
  }

  /** @type {(record: number, time: number, list: number) => void} */
  #addReasons(record, time, list) {
    const change = this.#reasonTimes.length;
    const before = new Set(this.#lists[this.#reasons.items[change - 1]]?.map((line) => line[2]));
    for (const [, , text] of this.#lists[list]) {
      if (before.has(text)) continue;
      if (!this.#appearances.has(text)) this.#appearances.set(text, []);
      this.#appearances.get(text)?.push(change);
    }
    this.#reasons.add(record, list);
    this.#reasonTimes.push(time);
  }
}
