// The states' stays, in rows as in a flame chart: children beneath their parent, regions apart.
import { Shape, Status, childrenOf } from "./data.js";

/** @import { Run } from "./run.js" */

/**
 * Its stays are in the order of time. One that goes on ends at Infinity.
 * @typedef {{ name: string, starts: number[], ends: number[], states: number[] }} Lane
 */

export class Lanes {
  /** @type {Lane[]} */ all = [];
  /** @type {(Lane | undefined)[]} By state. None for one that is active throughout. */ #laneOf =
    [];
  #moves = 0;

  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    this.#placeChildren(0, 0, true);
  }

  catchUp() {
    const { moves, times } = this.run;
    for (; this.#moves < moves.length; ++this.#moves) {
      const { record, state, status } = moves[this.#moves];
      const lane = this.#laneOf[state];
      if (!lane) continue;
      const last = lane.ends.length - 1;
      const isOwn = lane.states[last] === state;
      if (isOwn && status === Status.active && lane.starts[last] === times[record]) {
        lane.ends[last] = Infinity;
        continue;
      }
      if (lane.ends[last] === Infinity && (isOwn || status === Status.active)) {
        lane.ends[last] = times[record];
      }
      if (status !== Status.active) continue;
      lane.starts.push(times[record]);
      lane.ends.push(Infinity);
      lane.states.push(state);
    }
  }

  /**
   * Gives the row after the last that they take.
   * @type {(parent: number, row: number, isConstant: boolean) => number}
   */
  #placeChildren(parent, row, isConstant) {
    const { states } = this.run.chart;
    const children = childrenOf(states, parent).filter((id) => states[id].shape < Shape.history);
    const areRegions = states[parent].shape === Shape.parallel;
    let end = row;
    for (const child of children) {
      const first = areRegions ? end : row;
      const isParent = states[child].end > child + 1;
      // A parent that is active whenever its own is needs no row.
      const needsRow = !isParent || !(areRegions || children.length === 1);
      if (needsRow) {
        this.all[first] ??= { name: "", starts: [], ends: [], states: [] };
        if (isConstant) this.all[first].name = states[areRegions ? child : parent].name;
        this.#laneOf[child] = this.all[first];
      }
      const next = this.#placeChildren(child, first + (needsRow ? 1 : 0), isConstant && !needsRow);
      end = Math.max(end, next);
    }
    return end;
  }
}
