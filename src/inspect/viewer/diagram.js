// The diagram: what it marks and follows, and its controls.
import { Camera } from "./camera.js";
import { Status } from "./data.js";
import { byId, html, onDrag, wheelZoom } from "./helpers.js";
import { Folder } from "./folder.js";
import { Picture } from "./picture.js";

/** @import { Rectangle } from "./arrange.js" */
/** @import { Cursor } from "./cursor.js" */
/** @import { Choices } from "./folder.js" */
/** @import { Move } from "./run.js" */

const mostUnseenNamed = 6;

export class Diagram {
  #cursor;
  #element = byId("diagram");
  #camera = new Camera();
  #isFollowing = true;
  /** @type {Choices} */ #choices = { unfoldsAll: false, byName: new Map() };
  /** @type {Folder | undefined} */ #folder;
  /** @type {Picture | undefined} */ #picture;
  /** @type {{ name: string, place: Rectangle }[]} The innermost active boxes, the latest first. */
  #leaves = [];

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
      this.#choices = { unfoldsAll: !this.#choices.unfoldsAll, byName: new Map() };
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
    const [leaves, parents] = this.#boxesToShow(picture, active);
    this.#leaves = leaves;
    if (this.#isFollowing) {
      const [inner, outer] = [leaves, parents].map((some) => some.map(({ place }) => place));
      this.#camera.follow(picture.size, inner, outer);
    }
    this.#show();
  }

  /** @type {(active: Move[]) => Picture} */
  #draw(active) {
    const { chart } = this.#cursor.run;
    if (this.#folder?.chart !== chart) {
      [this.#folder, this.#picture] = [new Folder(chart), undefined];
    }
    const box = this.#folder.boxFor(
      new Set(active.map(({ state }) => state)),
      this.#choices,
      this.#camera,
    );
    if (!this.#picture || this.#picture.size !== box) {
      this.#picture = new Picture(chart.states, box);
      byId("scene").replaceChildren(this.#picture.element);
    }
    return this.#picture;
  }

  /**
   * The innermost active boxes, the latest first, and then the boxes around them.
   * @param {Picture} picture
   * @param {Move[]} active
   */
  #boxesToShow(picture, active) {
    const { states } = this.#cursor.run.chart;
    const drawn = active.filter(({ state }) => picture.boxes.has(state));
    const innermost = drawn
      .filter(({ state }, i) => !(drawn[i + 1]?.state < states[state].end))
      .sort((a, b) => a.status - b.status || b.record - a.record)
      .map(({ state }) => state);
    const around = innermost.map((state) => states[state].parent);
    return [innermost, around].map((some) =>
      some.flatMap((state) => {
        const place = picture.boxes.get(state)?.place;
        return place ? { name: states[state].name, place } : [];
      }),
    );
  }

  #show() {
    const { x, y, scale } = this.#camera;
    byId("scene").setAttribute("transform", `translate(${x},${y}) scale(${scale})`);
    byId("follow").ariaPressed = `${this.#isFollowing}`;
    byId("unfold").ariaPressed = `${this.#choices.unfoldsAll}`;
    this.#pointToUnseen();
  }

  #pointToUnseen() {
    const unseen = this.#leaves.filter(({ place }) => this.#camera.arrowTo(place) !== "");
    const buttons = unseen.slice(0, mostUnseenNamed).map(({ name, place }) => {
      const button = html("button", "", `${this.#camera.arrowTo(place)} ${name}`);
      // A run that is playing replaces the button before a click could end.
      button.onpointerdown = button.onclick = () => {
        this.#isFollowing = false;
        this.#camera.centre(place);
        this.#show();
      };
      return button;
    });
    byId("unseen").replaceChildren(...buttons);
  }

  /** Says whether the size has changed. */
  #measure() {
    const [width, height] = [this.#element.clientWidth || 1, this.#element.clientHeight || 1];
    const before = this.#camera.screen;
    this.#camera.screen = { width, height };
    return width !== before.width || height !== before.height;
  }

  #replan() {
    this.#folder?.forgetStyle();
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
      const { byName } = this.#choices;
      if (!byName.delete(name)) byName.set(name, pressed.matches(".folded, .narrowed"));
      pressed = null;
      this.update();
    });
    this.#element.addEventListener("wheel", (event) => {
      event.preventDefault();
      const { left, top } = this.#element.getBoundingClientRect();
      this.#zoom(wheelZoom(event), { x: event.x - left, y: event.y - top });
    });
  }
}
