// Which part of the diagram is on the screen.
import { boundsOf } from "./arrange.js";
import { clamp } from "./helpers.js";

/** @import { Point, Rectangle, Size } from "./arrange.js" */

/** Below this scale, labels of 12 px are hard to read. */
export const readableScale = 0.8;
/** Down to this one the names of states, which are larger and bold, can still be read. */
const smallestFollowed = 0.65;
const largestFit = 1.25;
const margin = 16;

export class Camera {
  /** Where the picture's corner is on the screen. */
  x = 0;
  y = 0;
  scale = 0;
  /** The reader has zoomed, so following only pans. */
  keepsScale = false;
  /** @type {Size} */ screen = { width: 1, height: 1 };

  /** @param {Size} size */
  scaleToFit({ width, height }) {
    return Math.min(this.screen.width / width, this.screen.height / height, largestFit);
  }

  /** @param {Size} picture */
  fit(picture) {
    this.scale = this.scaleToFit(picture);
    this.centre({ x: 0, y: 0, width: picture.width, height: picture.height });
  }

  /** @param {Rectangle} place */
  centre({ x, y, width, height }) {
    this.x = this.screen.width / 2 - (x + width / 2) * this.scale;
    this.y = this.screen.height / 2 - (y + height / 2) * this.scale;
  }

  /**
   * An arrow towards the place, or nothing if all of it is on the screen.
   * @param {Rectangle} place
   */
  arrowTo({ x, y, width, height }) {
    /** @type {(start: number, length: number, room: number) => number} */
    const side = (start, length, room) => (start < 0 ? 0 : start + length <= room ? 1 : 2);
    const column = side(this.x + x * this.scale, width * this.scale, this.screen.width);
    const row = side(this.y + y * this.scale, height * this.scale, this.screen.height);
    return "↖↑↗← →↙↓↘"[3 * row + column].trim();
  }

  /** @type {(factor: number, fixed: Point) => void} */
  zoom(factor, fixed) {
    const scale = clamp(this.scale * factor, 0.02, 4);
    this.x = fixed.x - ((fixed.x - this.x) * scale) / this.scale;
    this.y = fixed.y - ((fixed.y - this.y) * scale) / this.scale;
    this.scale = scale;
    this.keepsScale = true;
  }

  /**
   * Shows the whole picture if it can be read, and otherwise as many of the leaves as fit, and
   * then of their parents. It moves no further than it must.
   * @param {Size} picture
   * @param {Rectangle[]} leaves The first matters most.
   * @param {Rectangle[]} parents
   */
  follow(picture, leaves, parents) {
    const places = [...leaves, ...parents];
    const whole = { x: 0, y: 0, width: picture.width, height: picture.height };
    if (!this.keepsScale) {
      const least = this.#scaleToShow(leaves);
      const best = Math.max(this.scaleToFit(picture), least);
      if (this.scale > best || this.scale < Math.max(0.85 * best, least)) {
        this.scale = best;
        this.centre(whole);
      }
    }
    let shown = places[0] ?? { ...whole, width: 0, height: 0 };
    for (const place of places.slice(1)) {
      const both = boundsOf([shown, place]);
      if (this.#hasRoomFor(both)) shown = both;
    }
    this.x = this.#slide(this.x, shown.x, shown.width, picture.width, this.screen.width);
    this.y = this.#slide(this.y, shown.y, shown.height, picture.height, this.screen.height);
  }

  /**
   * The readable scale, or a smaller one if that brings all the leaves into sight.
   * @param {Rectangle[]} leaves
   */
  #scaleToShow(leaves) {
    if (leaves.length === 0) return readableScale;
    const scale = this.scaleToFit(boundsOf(leaves));
    if (scale >= readableScale || scale < smallestFollowed) return readableScale;
    // In steps, which leave a border and change less often.
    return Math.max(smallestFollowed, Math.floor(scale * 20 - 0.2) / 20);
  }

  /** @param {Size} size */
  #hasRoomFor({ width, height }) {
    return width * this.scale <= this.screen.width && height * this.scale <= this.screen.height;
  }

  /** @type {(at: number, start: number, length: number, whole: number, room: number) => number} */
  #slide(at, start, length, whole, room) {
    const spare = room - whole * this.scale;
    if (spare >= -0.5) return at >= 0 && at <= spare ? at : spare / 2;
    const [first, last] = [start * this.scale, (start + length) * this.scale];
    const isSeen = at + first >= margin && at + last <= room - margin;
    return clamp(isSeen ? at : (room - first - last) / 2, spare, 0);
  }
}
