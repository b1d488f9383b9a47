// What the library gives the page. ../trace/viewer_data.cpp writes it.

/**
 * States are numbered in document order, so a state's descendants are those before its `end`.
 * State 0 is the machine itself.
 * @typedef {object} State
 * @property {string} name
 * @property {number} parent
 * @property {number} end
 * @property {number} shape
 * @property {number[]} initial
 * @property {string[]} notes
 */

/**
 * A transition has one for each target. The default of a history has the transition -1.
 * @typedef {object} Arrow
 * @property {number} from
 * @property {number} to
 * @property {number} transition
 * @property {boolean} isAny
 * @property {boolean} hasTarget
 * @property {string} label
 */

/**
 * @typedef {object} Chart
 * @property {string} title
 * @property {number} dropped
 * @property {State[]} states
 * @property {Arrow[]} arrows
 * @property {string[]} variables
 * @property {number} scores So many of the last variables are the scores of states.
 */

/** @typedef {[verdict: number, transition: number, text: number]} Reason */
/** @typedef {number | string} Value */

/**
 * What some records add to those before. Texts and lists of reasons are given once, and then by
 * their numbers. The last five are flat, with a row's items one after the other.
 * @typedef {object} Batch
 * @property {Chart | null} chart Only in the first.
 * @property {number} end
 * @property {boolean} hasEnded
 * @property {string[]} texts
 * @property {Reason[][]} lists
 * @property {number[]} records Time, kind, title, transition, leaves, cause.
 * @property {Value[]} values Record, variable, value.
 * @property {number[]} moves Record, state, status, moment of entry or, if it is suspended, its time.
 * @property {number[]} clocks Record, the moment at which the machine's own clock read 0.
 * @property {number[]} reasons Record, time, list.
 */

export const Kind = {
  change: 0,
  event: 1,
  transition: 2,
  restore: 3,
  failure: 4,
  ignored: 5,
  /** A transition in one microstep with the record before. */
  together: 6,
};

export const Shape = { leaf: 0, final: 1, compound: 2, parallel: 3, history: 4, deepHistory: 5 };

export const Status = { inactive: 0, active: 1, suspended: 2 };

/** By the values of fsm::Verdict. */
export const verdicts = [
  "ready",
  "depends",
  "early",
  "guarded",
  "refused",
  "holds",
  "outranked",
  "note",
];

/** Where a reason has the value of a variable (v) or the time in a state (t). */
export const blank = /\uE000([vt])(\d+)\uE001/g;

/** @param {number} kind */
export const isTransition = (kind) => kind === Kind.transition || kind === Kind.together;

/**
 * @param {State[]} states
 * @param {number} parent
 */
export function childrenOf(states, parent) {
  const children = [];
  for (let child = parent + 1; child < states[parent].end; child = states[child].end) {
    children.push(child);
  }
  return children;
}

/**
 * Whether `inner` is `outer` or lies inside it.
 * @param {State[]} states
 * @param {number} outer
 * @param {number} inner
 */
export const contains = (states, outer, inner) => inner >= outer && inner < states[outer].end;
