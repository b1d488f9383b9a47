// The agents' bodies: where they are, how they move, and their pixels.

/** @typedef {import("./crowd.js").Columns} Columns */

/** The share of the way home that an agent covers in a second. */
const HOMING = 0.7;

/** A pixel for each whole hue. */
const palette = Uint32Array.from({ length: 360 }, (_, hue) => {
  /** @param {number} turn */
  const channel = (turn) => 155 + 100 * Math.cos(((hue - turn) * Math.PI) / 180);
  return (255 << 24) | (channel(240) << 16) | (channel(120) << 8) | channel(0);
});

export class Bodies {
  /** Far away while it is not over the canvas. */
  pointer = { x: -1e4, y: -1e4 };
  #context;
  #image;
  #homeX;
  #homeY;
  #x;
  #y;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {number} size
   */
  constructor(canvas, size) {
    this.#context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.#image = new ImageData(canvas.width, canvas.height);
    this.#homeX = Float32Array.from({ length: size }, () => Math.random() * canvas.width);
    // In order from the top, so that drawing walks through the image.
    this.#homeY = Float32Array.from({ length: size }, (_, i) => (i / size) * canvas.height);
    this.#x = this.#homeX.slice();
    this.#y = this.#homeY.slice();
  }

  /**
   * Does what the chart asks, and tells it the new distances.
   * @param {Columns} columns
   * @param {number} dt
   */
  move({ distance, pull, swirl }, dt) {
    const [x, y, homeX, homeY, pointer] = [
      this.#x,
      this.#y,
      this.#homeX,
      this.#homeY,
      this.pointer,
    ];
    for (let i = 0; i < x.length; i++) {
      const dx = pointer.x - x[i];
      const dy = pointer.y - y[i];
      const length = Math.sqrt(dx * dx + dy * dy) + 1e-3;
      x[i] += ((pull[i] * dx - swirl[i] * dy) / length + HOMING * (homeX[i] - x[i])) * dt;
      y[i] += ((pull[i] * dy + swirl[i] * dx) / length + HOMING * (homeY[i] - y[i])) * dt;
      // An edit may ask for a speed that is no number.
      if (!Number.isFinite(x[i] + y[i])) [x[i], y[i]] = [homeX[i], homeY[i]];
      distance[i] = length;
    }
  }

  /** @param {Columns} columns */
  draw({ hue }) {
    const { width, height, data } = this.#image;
    const [x, y, pixels] = [this.#x, this.#y, new Uint32Array(data.buffer).fill(0)];
    for (let i = 0; i < x.length; i++) {
      if (x[i] < 0 || x[i] >= width || y[i] < 0 || y[i] >= height) continue;
      pixels[(y[i] | 0) * width + (x[i] | 0)] = palette[Math.abs(hue[i] | 0) % 360];
    }
    this.#context.putImageData(this.#image, 0, 0);
  }
}
