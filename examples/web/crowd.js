// The agents' minds: every call that the page makes to the library.
import { Scratch, check, fsm, memory } from "./library.js";

const FSM_ALL_AGENTS = -1;
const FSM_TYPE_FLOAT = 2;
const COLUMNS = /** @type {const} */ (["distance", "pull", "swirl", "hue"]);

/** @typedef {{ text: string, line?: number, isError?: boolean }} Message */
/** @typedef {Record<typeof COLUMNS[number], Float32Array>} Columns */

/**
 * Gives a chart's handle, or else adds its errors to `messages`.
 * @param {string} scxml
 * @param {Message[]} messages
 */
function parse(scxml, messages) {
  return Scratch.with((scratch) => {
    const onError = scratch.hook((diagnostic) => {
      const text = fsm.UTF8ToString(memory().getUint32(diagnostic + 4, true));
      messages.push({ text, line: memory().getInt32(diagnostic + 8, true), isError: true });
    });
    const length = new TextEncoder().encode(scxml).length;
    const chart = scratch.bytes(8);
    const options = scratch.options(onError, 0);
    const status = fsm._fsm_chart_parse(scratch.text(scxml), length, 0, options, chart);
    if (messages.length > 0) return null;
    check(status);
    return memory().getBigUint64(chart, true);
  });
}

export class Crowd {
  #handle;
  #size;

  /**
   * @param {bigint} chart
   * @param {number} size
   */
  constructor(chart, size) {
    this.#size = size;
    this.#handle = Scratch.with((scratch) => {
      const crowd = scratch.bytes(8);
      check(fsm._fsm_crowd_create(chart, scratch.options(size, 0, 0, 0, 0, 0, 0, 0), crowd));
      return memory().getBigUint64(crowd, true);
    });
  }

  /**
   * Makes a crowd that goes on where `old` is, which is then destroyed. If the chart is bad there
   * is none, and `old` is left alone.
   * @param {string} scxml
   * @param {number} size
   * @param {Crowd | null} old
   * @returns {{ crowd: Crowd | null, messages: Message[] }}
   */
  static load(scxml, size, old) {
    /** @type {Message[]} */
    const messages = [];
    let chart = null;
    let crowd = null;
    try {
      chart = parse(scxml, messages);
      if (chart === null) return { crowd, messages };
      Crowd.#rehearse(chart);
      crowd = new Crowd(chart, size);
      if (old !== null) crowd.#takeOver(old, messages);
      return { crowd, messages };
    } catch (error) {
      crowd?.destroy();
      return { crowd: null, messages: [messageOf(error)] };
    } finally {
      if (chart !== null) fsm._fsm_chart_destroy(chart);
    }
  }

  /**
   * Half-typed charts often loop for ever, which is quicker to find out with a few agents.
   * @param {bigint} chart
   */
  static #rehearse(chart) {
    const few = new Crowd(chart, 32);
    try {
      for (let frame = 0; frame < 200; frame++) {
        const { distance } = few.columns();
        distance.set(distance.map((_, agent) => 20 * agent));
        few.update(0.05);
        if (frame === 100) few.fire("click");
      }
    } finally {
      few.destroy();
    }
  }

  /**
   * @param {Crowd} old
   * @param {Message[]} messages
   */
  #takeOver(old, messages) {
    Scratch.with((scratch) => {
      const needed = scratch.bytes(8);
      check(fsm._fsm_save(old.#handle, 0, 0n, needed));
      const size = memory().getBigUint64(needed, true);
      const snapshot = scratch.bytes(Number(size));
      check(fsm._fsm_save(old.#handle, snapshot, size, needed));
      const onReport = scratch.hook((text) => messages.push({ text: fsm.UTF8ToString(text) }));
      const fallBack = scratch.options(1, 0, 0, 0, onReport, 0);
      check(fsm._fsm_restore(this.#handle, snapshot, size, fallBack));
    });
    old.destroy();
  }

  destroy() {
    check(fsm._fsm_crowd_destroy(this.#handle));
  }

  /** The variables of all agents, in place. They are valid until the next call. */
  columns() {
    const addresses = Scratch.with((scratch) =>
      COLUMNS.map((name) => {
        const data = scratch.bytes(4);
        const variable = check(fsm._fsm_variable_id(this.#handle, scratch.text(name)));
        check(fsm._fsm_crowd_column(this.#handle, variable, FSM_TYPE_FLOAT, data));
        return memory().getUint32(data, true);
      }),
    );
    const views = addresses.map((at) => new Float32Array(fsm.HEAPU8.buffer, at, this.#size));
    return /** @type {Columns} */ (Object.fromEntries(COLUMNS.map((name, i) => [name, views[i]])));
  }

  /**
   * Returns the number of changes.
   * @param {number} dt
   */
  update(dt) {
    return check(fsm._fsm_crowd_update(this.#handle, dt, 0));
  }

  /**
   * The chart need not name the event.
   * @param {string} name
   */
  fire(name) {
    const event = Scratch.with((s) => check(fsm._fsm_enum_event_id(this.#handle, s.text(name))));
    check(fsm._fsm_crowd_fire(this.#handle, event, 0, FSM_ALL_AGENTS, 0, 0));
  }

  /** @returns {[state: string, agents: number][]} */
  counts() {
    return Scratch.with((scratch) => {
      const counts = scratch.bytes(4);
      const states = check(fsm._fsm_crowd_counts(this.#handle, counts));
      return Array.from({ length: states }, (_, state) => [
        fsm.UTF8ToString(fsm._fsm_state_name(this.#handle, state)),
        memory().getInt32(memory().getUint32(counts, true) + 4 * state, true),
      ]);
    });
  }

  get instructionSet() {
    return fsm.UTF8ToString(fsm._fsm_crowd_instruction_set(this.#handle));
  }
}

/**
 * @param {unknown} error
 * @returns {Message}
 */
export function messageOf(error) {
  const text = error instanceof Error ? error.message : String(error);
  return { text, line: Number(/<chart>:(\d+)/.exec(text)?.[1] ?? 0), isError: true };
}
