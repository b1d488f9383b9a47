// Small things that all parts of the page use. Users' text only ever becomes text nodes.

/**
 * The index of the last item that is at most `value`, or -1.
 * @param {number[]} sorted
 * @param {number} value
 */
export function lastAtMost(sorted, value) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/**
 * Cut to the millisecond and never rounded up, or a delay would seem to be over too soon.
 * @param {number} seconds
 */
export const milliseconds = (seconds) => Math.floor(seconds * 1000 + 1e-6) / 1000;
/** @param {number} seconds */
export const showMoment = (seconds) => milliseconds(seconds).toFixed(3);
/** @param {number} seconds */
export const showLength = (seconds) => `${milliseconds(seconds)} s`;
/** @param {number} count */
export const showCount = (count) => count.toLocaleString("en-US");

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
export const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function html(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/**
 * Calls `begin` when a drag starts, and what it returns for each move, wherever the pointer goes.
 * @param {HTMLElement} element
 * @param {(start: PointerEvent) => (move: PointerEvent) => void} begin
 */
export function onDrag(element, begin) {
  element.addEventListener("pointerdown", (start) => {
    if (start.button !== 0) return;
    const move = begin(start);
    element.setPointerCapture(start.pointerId);
    element.addEventListener("pointermove", move);
    const end = () => element.removeEventListener("pointermove", move);
    element.addEventListener("lostpointercapture", end, { once: true });
  });
}

/**
 * How much a turn of the wheel magnifies.
 * @param {WheelEvent} event
 */
export function wheelZoom(event) {
  const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
  // A pinch comes as small turns with Ctrl.
  return Math.exp(clamp(-pixels * (event.ctrlKey ? 0.01 : 0.002), -1, 1));
}
