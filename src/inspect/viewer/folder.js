// Which states the diagram unfolds at a moment, and in which style it lays them out.
import { readableScale } from "./camera.js";
import { Layout, styledLevels } from "./layout.js";

/** @import { Camera } from "./camera.js" */
/** @import { Chart } from "./data.js" */
/** @import { Box, Folding, Style } from "./layout.js" */

/**
 * What the reader has folded or unfolded. Names outlast an edit of the chart.
 * @typedef {{ unfoldsAll: boolean, byName: Map<string, boolean> }} Choices
 */

/** @typedef {{ style: Style, opensAll: boolean, scale: number }} Plan */

/** With more states, or more children of one state, the whole would not be readable anyway. */
const mostStatesToTry = 40;
/** A picture that is only a little too large is better panned than narrowed. */
const tolerableScale = 0.85 * readableScale;

export class Folder {
  #layout;
  #mostChildren;
  /** @type {Plan | undefined} */ #plan;
  /** @type {{ key: string, box: Box } | undefined} */ #last;

  /** @param {Chart} chart */
  constructor(chart) {
    this.chart = chart;
    this.#layout = new Layout(chart);
    const counts = chart.states.map(() => 0);
    for (const { parent } of chart.states) ++counts[parent];
    this.#mostChildren = counts.reduce((most, count) => Math.max(most, count));
  }

  forgetStyle() {
    this.#plan = this.#last = undefined;
  }

  /**
   * The same box as before if nothing in it has changed. A style is kept until it fits much worse
   * than it did, so that states stay near their places.
   * @type {(active: Set<number>, choices: Choices, camera: Camera) => Box}
   */
  boxFor(active, choices, camera) {
    this.#plan ??= this.#choose(active, choices, camera);
    const { style, opensAll, scale } = this.#plan;
    const { states } = this.chart;
    const telling = [...active].filter((state) => style.isNarrow || states[state].end > state + 1);
    const key = JSON.stringify([opensAll || telling, [...choices.byName]]);
    if (this.#last?.key === key) return this.#last.box;

    let box = this.#layout.boxOf(0, this.#folding(active, choices, opensAll), style);
    const isWorse = camera.scaleToFit(box) < Math.min(tolerableScale, 0.75 * scale);
    if (isWorse && choices.byName.size === 0) {
      const plan = (this.#plan = this.#choose(active, choices, camera));
      box = this.#layout.boxOf(0, this.#folding(active, choices, plan.opensAll), plan.style);
    }
    this.#last = { key, box };
    return box;
  }

  /**
   * The fullest picture that can be read: everything, the active parents' children, or only the
   * neighbours of what is active.
   * @type {(active: Set<number>, choices: Choices, camera: Camera) => Plan}
   */
  #choose(active, choices, camera) {
    const aspect = camera.screen.width / camera.screen.height;
    /** @type {(opensAll: boolean, isNarrow: boolean) => Plan} */
    const best = (opensAll, isNarrow) => {
      const folding = this.#folding(active, choices, opensAll);
      const plans = Array.from({ length: 2 ** styledLevels }, (_, downwards) => {
        const style = { downwards, aspect, isNarrow };
        return { style, opensAll, scale: camera.scaleToFit(this.#layout.boxOf(0, folding, style)) };
      });
      return plans.reduce((first, other) => (other.scale > 1.03 * first.scale ? other : first));
    };
    if (choices.unfoldsAll) return best(true, false);
    const whole = this.chart.states.length <= mostStatesToTry && best(true, false);
    if (whole && whole.scale >= readableScale) return whole;
    const folded = this.#mostChildren <= mostStatesToTry && best(false, false);
    if (folded && folded.scale >= tolerableScale) return folded;
    return best(false, true);
  }

  /** @type {(active: Set<number>, choices: Choices, opensAll: boolean) => Folding} */
  #folding(active, { byName }, opensAll) {
    const { states } = this.chart;
    return {
      isOpen: (state) => byName.get(states[state].name) ?? (opensAll || active.has(state)),
      isWhole: (state) => byName.has(states[state].name),
      active,
    };
  }
}
