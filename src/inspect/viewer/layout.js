// The chart as boxes within boxes, of which some are folded.
import { arrange } from "./arrange.js";
import { Shape, childrenOf, contains } from "./data.js";

/** @import { Arrangement, Size } from "./arrange.js" */
/** @import { Arrow, Chart } from "./data.js" */

/** @typedef {{ text: string, transition: number, isEnd?: boolean }} Line */

/**
 * The arrows between two children of a state, wherever inside those they begin and end.
 * @typedef {Size & { from: number, to: number, lines: Line[], arrows: Arrow[] }} Bundle
 */

/**
 * @typedef {object} Box
 * @property {number} state For a stand-in, the state around it.
 * @property {"leaf" | "folded" | "open" | "stand-in"} form
 * @property {string} name
 * @property {Line[]} notes
 * @property {number} width
 * @property {number} height
 * @property {number} [omitted] Children that a narrow style leaves out.
 * @property {Inside} [inside]
 */

/** @typedef {Arrangement & { top: number, boxes: Box[], bundles: Bundle[] }} Inside */

/**
 * @typedef {object} Style
 * @property {number} downwards A bit for each level of parents above the leaves, which is set where
 *   arrows run down and not to the right.
 * @property {number} aspect
 * @property {boolean} isNarrow Of a parent's children, only the active and their neighbours show.
 */

/**
 * @typedef {object} Folding
 * @property {(state: number) => boolean} isOpen
 * @property {(state: number) => boolean} isWhole All of its children show, even in a narrow style.
 * @property {Set<number>} active
 */

export const styledLevels = 3;
export const lineHeight = 14;
export const nameHeight = 28;
export const padding = 10;
const lettersInLine = 20;
const fewChildren = 3;
const mostLines = 6;
const mostRemembered = 2000;

const ruler = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d")
);

/** @type {(text: string, font: string) => number} */
function widthOf(text, font) {
  ruler.font = `${font} system-ui, sans-serif`;
  return Math.ceil(ruler.measureText(text).width);
}

/** @param {Line[]} lines */
const widthOfLines = (lines) => Math.max(0, ...lines.map(({ text }) => widthOf(text, "12px")));

/** @type {(text: string, transition: number, letters?: number) => Line[]} */
function wrap(text, transition, letters = lettersInLine) {
  /** @type {string[]} */
  const lines = [];
  for (const part of text.split(/ (?=\[)/)) {
    const isWhole = part.length <= letters + 4;
    for (const word of isWhole ? [part] : part.split(" ")) {
      const joined = `${lines.at(-1)} ${word}`;
      if (lines.length > 0 && joined.length <= letters) lines[lines.length - 1] = joined;
      else if (word) lines.push(word);
    }
  }
  return lines.map((line) => ({ text: line, transition }));
}

/** @param {Line[]} lines */
function shortened(lines) {
  if (lines.length <= mostLines + 1) return lines;
  const rest = { text: `and ${lines.length - mostLines} more lines`, transition: -1, isEnd: true };
  return [...lines.slice(0, mostLines), rest];
}

export class Layout {
  #states;
  /** @type {Arrow[][]} By the innermost state around both ends. */ #arrowsIn;
  /** @type {Line[][]} */ #notes;
  /** @type {number[]} Of parents beneath each state. */ #levels;
  /** @type {Map<string, Arrangement>} */ #known = new Map();
  /** @type {Map<number, Box>} */ #closed = new Map();

  /** @param {Chart} chart */
  constructor({ states, arrows }) {
    this.#states = states;
    this.#arrowsIn = states.map(() => []);
    this.#notes = states.map((state) => state.notes.flatMap((note) => wrap(note, -1, 30)));
    this.#levels = states.map(() => 0);
    for (let state = states.length - 1; state > 0; --state) {
      const { parent, end } = states[state];
      if (end > state + 1)
        this.#levels[parent] = Math.max(this.#levels[parent], this.#levels[state] + 1);
    }
    for (const arrow of arrows) {
      const { from, to, label, transition } = arrow;
      if (from === to) {
        const note = `${arrow.hasTarget ? "↻" : "·"} ${label}`;
        this.#notes[from].push(...wrap(note, transition, 30));
        continue;
      }
      let around = from;
      while (!contains(states, around, to)) around = states[around].parent;
      this.#arrowsIn[around].push(arrow);
    }
  }

  /**
   * @param {number} state
   * @param {Folding} folding
   * @param {Style} style
   * @returns {Box}
   */
  boxOf(state, folding, style) {
    const closed = this.#closed.get(state) ?? this.#closedBox(state);
    this.#closed.set(state, closed);
    if (closed.form === "leaf" || (state !== 0 && !folding.isOpen(state))) return closed;

    const children = childrenOf(this.#states, state);
    const isNarrowed = style.isNarrow && children.length > fewChildren && !folding.isWhole(state);
    const shown = (isNarrowed && this.#nearActive(state, children, folding.active)) || {
      children,
      arrows: this.#arrowsIn[state],
    };
    const omitted = children.length - shown.children.length;
    const boxes = shown.children.map((child) => this.boxOf(child, folding, style));
    const bundles = this.#bundle(state, boxes, shown.arrows);
    const direction = (style.downwards >> (this.#levels[state] % styledLevels)) & 1 ? "TB" : "LR";
    const sizes = [...boxes, ...bundles].map(({ width, height }) => [width, height]);
    const ends = bundles.map(({ from, to }) => [from, to]);
    // Parts of a chart that look alike share their arrangement.
    const key = `${direction} ${style.aspect} ${sizes} ${ends}`;
    if (this.#known.size > mostRemembered) this.#known.clear();
    const inside = this.#known.get(key) ?? arrange(boxes, bundles, direction, style.aspect);
    this.#known.set(key, inside);

    const more = omitted > 0 ? wrap(`and ${omitted} more`, -1) : [];
    const notes = [...closed.notes, ...more.map((line) => ({ ...line, isEnd: true }))];
    const top = (state === 0 ? padding : nameHeight) + notes.length * lineHeight;
    return {
      ...closed,
      form: "open",
      notes,
      omitted,
      width: Math.max(closed.width, inside.width + 2 * padding),
      height: top + inside.height + padding,
      inside: { ...inside, top, boxes, bundles },
    };
  }

  /**
   * Its active children, their arrows, and the children at the other ends of those.
   * @param {number} state
   * @param {number[]} children
   * @param {Set<number>} active
   */
  #nearActive(state, children, active) {
    const isRegions = this.#states[state].shape === Shape.parallel;
    const kept = new Set(children.filter((child) => active.has(child)));
    if (isRegions || kept.size === 0) return undefined;
    const arrows = this.#arrowsIn[state].filter(({ from, to }) =>
      [from, to].some((end) =>
        end === state ? end === from : kept.has(this.#childTowards(state, end)),
      ),
    );
    for (const { from, to } of arrows) {
      kept.add(this.#childTowards(state, from)).add(this.#childTowards(state, to));
    }
    return { children: children.filter((child) => kept.has(child)), arrows };
  }

  /** @type {(state: number, inner: number) => number} */
  #childTowards(state, inner) {
    while (inner !== state && this.#states[inner].parent !== state)
      inner = this.#states[inner].parent;
    return inner;
  }

  /** @type {(state: number) => Box} */
  #closedBox(state) {
    const { shape, end } = this.#states[state];
    const isParent = end > state + 1;
    const history = shape === Shape.deepHistory ? "H*" : "H";
    const name = shape >= Shape.history ? history : this.#states[state].name;
    const notes = shortened(this.#notes[state]);
    const nameWidth = widthOf(name, "600 13px") + (isParent ? 14 : 0);
    return {
      state,
      form: isParent ? "folded" : "leaf",
      name,
      notes,
      width: Math.max(nameWidth, widthOfLines(notes)) + 2 * padding,
      height: nameHeight + notes.length * lineHeight,
    };
  }

  /**
   * Adds to `boxes` the stand-ins for `any`, and for the state itself.
   * @type {(state: number, boxes: Box[], arrows: Arrow[]) => Bundle[]}
   */
  #bundle(state, boxes, arrows) {
    const places = new Map(boxes.map((box, i) => [box.state, i]));
    /** @type {(end: number, isAny: boolean) => number} */
    const placeOf = (end, isAny) => {
      const key = end === state && isAny ? -1 : this.#childTowards(state, end);
      if (!places.has(key)) {
        const name = key < 0 ? "any" : this.#states[state].name;
        const width = widthOf(name, "13px") + 2 * padding;
        places.set(key, boxes.length);
        boxes.push({ state, form: "stand-in", name, notes: [], width, height: nameHeight });
      }
      return places.get(key) ?? 0;
    };

    /** @type {Map<string, Bundle>} */
    const bundles = new Map();
    for (const arrow of arrows) {
      const [from, to] = [placeOf(arrow.from, arrow.isAny), placeOf(arrow.to, false)];
      const key = `${from} ${to}`;
      const bundle = bundles.get(key) ?? { from, to, lines: [], arrows: [], width: 0, height: 0 };
      bundles.set(key, bundle);
      bundle.arrows.push(arrow);
      bundle.lines.push(
        ...this.#innerEnd("from", arrow.from, boxes[from], arrow.transition),
        ...wrap(arrow.label, arrow.transition),
        ...this.#innerEnd("to", arrow.to, boxes[to], arrow.transition),
      );
    }
    return [...bundles.values()].map((bundle) => {
      const lines = shortened(bundle.lines);
      return { ...bundle, lines, width: widthOfLines(lines), height: lines.length * lineHeight };
    });
  }

  /**
   * An arrow meets the border of a box, so its label says where inside that box it belongs.
   * @type {(word: string, end: number, box: Box, transition: number) => Line[]}
   */
  #innerEnd(word, end, box, transition) {
    if (end === box.state || box.form !== "open") return [];
    return [{ text: `${word} ${this.#states[end].name}`, transition, isEnd: true }];
  }
}
