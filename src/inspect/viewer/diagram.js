// The diagram: which states are unfolded, and its controls.
import { Camera, readableScale } from "./camera.js";
import { Status } from "./data.js";
import { byId, onDrag, wheelZoom } from "./helpers.js";
import { Layout } from "./layout.js";
import { Picture } from "./picture.js";

/** @import { Cursor } from "./cursor.js" */
/** @import { Chart } from "./data.js" */
/** @import { Style } from "./layout.js" */
/** @import { Move } from "./run.js" */

/** A larger chart would not be readable unfolded, so it is not even tried. */
const mostStatesToUnfold = 40;
/** @type {Style["outer"][]} */
const directions = ["LR", "TB"];

export class Diagram {
  #cursor;
  #element = byId("diagram");
  #camera = new Camera();
  #isFollowing = true;
  #unfoldsAll = false;
  /** @type {Map<string, boolean>} What the reader has folded or unfolded, by name. */
  #chosen = new Map();

  /** @type {{ chart: Chart, layout: Layout, style: Style, isSmall: boolean } | undefined} */ #plan;
  /** @type {Picture | undefined} */ #picture;
  #pictureKey = "";

  /** @param {Cursor} cursor */
  constructor(cursor) {
    this.#cursor = cursor;
    this.#measure();
    new ResizeObserver(() => this.#measure() && this.#replan()).observe(this.#element);
    this.#listenToPointer();
    byId("zoom-in").onclick = () => this.#zoom(1.3);
    byId("zoom-out").onclick = () => this.#zoom(1 / 1.3);
    byId("fit").onclick = () => {
      if (this.#picture) this.#camera.fit(this.#picture.size);
      this.#camera.keepsScale = true;
      this.#show();
    };
    byId("follow").onclick = () => {
      this.#isFollowing = !this.#isFollowing;
      this.#camera.keepsScale &&= !this.#isFollowing;
      this.update();
    };
    byId("unfold").onclick = () => {
      this.#unfoldsAll = !this.#unfoldsAll;
      this.#chosen.clear();
      this.#replan();
    };
  }

  update() {
    const { run, record } = this.#cursor;
    const active = run.activeAt(record);
    const picture = this.#draw(active);
    picture.clearMarks();
    picture.markState(0, "active");
    for (const { state, status } of active) {
      picture.markState(state, status === Status.active ? "active" : "suspended");
    }
    for (const taken of run.lastTaken(record)) {
      picture.markTransition(run.transitions[taken], "taken");
    }
    if (this.#isFollowing) this.#camera.follow(picture.size, this.#placesToShow(picture, active));
    this.#show();
  }

  /** @type {(active: Move[]) => Picture} */
  #draw(active) {
    const { chart } = this.#cursor.run;
    const states = new Set(active.map(({ state }) => state));
    /** @type {(isSmall: boolean) => (state: number) => boolean} */
    const opener = (isSmall) => (state) =>
      this.#chosen.get(chart.states[state].name) ??
      (isSmall || this.#unfoldsAll || states.has(state));
    if (this.#plan?.chart !== chart || (this.#pictureKey === "idle" && active.length > 0)) {
      this.#plan = this.#makePlan(chart, opener);
      this.#picture = undefined;
    }
    const { layout, style, isSmall } = this.#plan;
    const parents = [...states].filter((state) => chart.states[state].end > state + 1);
    const opened = isSmall || this.#unfoldsAll ? "all" : `${parents}`;
    const key = active.length > 0 ? opened : "idle";
    if (!this.#picture || key !== this.#pictureKey) {
      this.#picture = new Picture(chart.states, layout.boxOf(0, opener(isSmall), style));
      this.#pictureKey = key;
      byId("scene").replaceChildren(this.#picture.element);
    }
    return this.#picture;
  }

  /**
   * Takes the style that suits the screen, and keeps it so that boxes stay near their places.
   * @param {Chart} chart
   * @param {(isSmall: boolean) => (state: number) => boolean} opener
   */
  #makePlan(chart, opener) {
    const layout = new Layout(chart);
    const { width, height } = this.#camera.screen;
    const styles = directions.flatMap((outer) =>
      directions.map((inner) => ({ outer, inner, aspect: width / height })),
    );
    /** @param {boolean} isSmall */
    const best = (isSmall) =>
      styles
        .map((style) => {
          const scale = this.#camera.scaleToFit(layout.boxOf(0, opener(isSmall), style));
          return { chart, layout, style, isSmall, scale };
        })
        .reduce((first, other) => (other.scale > 1.05 * first.scale ? other : first));
    const whole = chart.states.length <= mostStatesToUnfold ? best(true) : undefined;
    return whole && whole.scale >= readableScale ? whole : best(false);
  }

  /**
   * The innermost active boxes, the latest first, and then the boxes around them.
   * @param {Picture} picture
   * @param {Move[]} active
   */
  #placesToShow(picture, active) {
    const { states } = this.#cursor.run.chart;
    const drawn = active.filter(({ state }) => picture.boxes.has(state));
    const innermost = drawn
      .filter(({ state }, i) => !(drawn[i + 1]?.state < states[state].end))
      .sort((a, b) => a.status - b.status || b.record - a.record)
      .map(({ state }) => state);
    const around = innermost.map((state) => states[state].parent);
    return [...innermost, ...around].flatMap((state) => picture.boxes.get(state)?.place ?? []);
  }

  #show() {
    const { x, y, scale } = this.#camera;
    byId("scene").setAttribute("transform", `translate(${x},${y}) scale(${scale})`);
    byId("follow").ariaPressed = `${this.#isFollowing}`;
    byId("unfold").ariaPressed = `${this.#unfoldsAll}`;
  }

  /** Says whether the size has changed. */
  #measure() {
    const [width, height] = [this.#element.clientWidth || 1, this.#element.clientHeight || 1];
    const before = this.#camera.screen;
    this.#camera.screen = { width, height };
    return width !== before.width || height !== before.height;
  }

  #replan() {
    this.#plan = undefined;
    this.update();
  }

  /** @type {(factor: number, fixed?: { x: number, y: number }) => void} */
  #zoom(factor, fixed) {
    const { width, height } = this.#camera.screen;
    this.#camera.zoom(factor, fixed ?? { x: width / 2, y: height / 2 });
    if (fixed) this.#show();
    else this.update();
  }

  #listenToPointer() {
    /** @type {Element | null} */
    let pressed = null;
    onDrag(this.#element, (start) => {
      const [x, y] = [this.#camera.x - start.x, this.#camera.y - start.y];
      pressed = /** @type {Element} */ (start.target).closest(".folded, .open, .leaf");
      return (move) => {
        if (pressed && Math.hypot(move.x - start.x, move.y - start.y) < 4) return;
        pressed = null;
        this.#isFollowing = false;
        [this.#camera.x, this.#camera.y] = [x + move.x, y + move.y];
        this.#show();
      };
    });
    this.#element.addEventListener("pointerup", () => {
      if (!(pressed instanceof SVGElement) || pressed.classList.contains("leaf")) return;
      const { name } = this.#cursor.run.chart.states[Number(pressed.dataset.state)];
      // A second click hands the state back to the run.
      if (!this.#chosen.delete(name)) this.#chosen.set(name, pressed.classList.contains("folded"));
      pressed = null;
      this.#picture = undefined;
      this.update();
    });
    this.#element.addEventListener("wheel", (event) => {
      event.preventDefault();
      const { left, top } = this.#element.getBoundingClientRect();
      this.#zoom(wheelZoom(event), { x: event.x - left, y: event.y - top });
    });
  }
}
