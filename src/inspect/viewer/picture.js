// A layout as SVG, in which states and transitions can be marked.
import { Shape } from "./data.js";
import { svg } from "./helpers.js";
import { lineHeight, nameHeight, padding } from "./layout.js";

/** @import { Point, Rectangle } from "./arrange.js" */
/** @import { State } from "./data.js" */
/** @import { Box, Inside, Line } from "./layout.js" */

/**
 * Through the first and the last point, and round those between.
 * @param {Point[]} points
 */
function curve(points) {
  const bends = points.slice(1, -1).map(({ x, y }, i) => {
    const next = points[i + 2];
    const end = i + 3 < points.length ? { x: (x + next.x) / 2, y: (y + next.y) / 2 } : next;
    return `Q${x},${y} ${end.x},${end.y}`;
  });
  const [first, last] = [points[0], points[points.length - 1]];
  return `M${first.x},${first.y}${bends.join("")}${bends.length ? "" : `L${last.x},${last.y}`}`;
}

export class Picture {
  /** @type {Map<number, { element: SVGElement, place: Rectangle }>} */ boxes = new Map();
  /** @type {Map<number, SVGElement[]>} By transition. */ #parts = new Map();
  /** @type {Map<number, SVGElement[]>} By the state that they leave. */ #exits = new Map();
  /** @type {[Element, string][]} */ #marks = [];
  #states;

  /**
   * @param {State[]} states
   * @param {Box} root
   */
  constructor(states, root) {
    this.#states = states;
    this.size = root;
    this.element = this.#drawBox(root, { x: 0, y: 0 }, { x: 0, y: 0 });
  }

  clearMarks() {
    for (const [element, mark] of this.#marks.splice(0)) element.classList.remove(mark);
  }

  /** @type {(state: number, mark: string) => void} */
  markState(state, mark) {
    const box = this.boxes.get(state);
    if (box) this.#mark(box.element, mark);
    for (const exit of this.#exits.get(state) ?? []) this.#mark(exit, "near");
  }

  /** @type {(transition: number, mark: string) => void} */
  markTransition(transition, mark) {
    for (const part of this.#parts.get(transition) ?? []) this.#mark(part, mark);
  }

  /** @type {(element: Element, mark: string) => void} */
  #mark(element, mark) {
    element.classList.add(mark);
    this.#marks.push([element, mark]);
  }

  /** @type {(lists: Map<number, SVGElement[]>, key: number, element: SVGElement) => void} */
  #list(lists, key, element) {
    if (!lists.has(key)) lists.set(key, []);
    if (key >= 0) lists.get(key)?.push(element);
  }

  /** @type {(box: Box, place: Point, origin: Point) => SVGElement} */
  #drawBox(box, place, origin) {
    const { state, form, width, height, inside } = box;
    const corner = { x: origin.x + place.x, y: origin.y + place.y };
    const element = svg("g", { transform: `translate(${place.x},${place.y})` });
    if (state !== 0 || form === "stand-in") {
      element.classList.add("state", form);
      element.append(svg("rect", { width, height, rx: 7 }));
      const x = form === "folded" || form === "open" ? padding + 14 : padding;
      element.append(svg("text", { class: "name", x, y: nameHeight / 2 }, box.name));
    }
    if (state !== 0 && form !== "stand-in") {
      this.#decorate(element, box);
      this.boxes.set(state, { element, place: { ...corner, width, height } });
    }
    element.append(...this.#drawLines(box.notes, padding, state === 0 ? 4 : nameHeight - 5));
    if (inside) element.append(this.#drawInside(inside, corner));
    return element;
  }

  /** @type {(element: SVGElement, box: Box) => void} */
  #decorate(element, { state, form, width, height, omitted }) {
    const { shape, parent, end, name } = this.#states[state];
    element.dataset.state = `${state}`;
    element.classList.toggle("region", this.#states[parent].shape === Shape.parallel);
    element.classList.toggle("narrowed", Boolean(omitted));
    if (shape === Shape.final) {
      element.append(svg("rect", { x: 3, y: 3, width: width - 6, height: height - 6, rx: 5 }));
      element.append(element.children[1]);
    }
    if (this.#states[parent].initial.some((target) => target >= state && target < end)) {
      element.append(svg("circle", { class: "initial", cx: 2, cy: 2, r: 3.5 }));
    }
    if (form === "leaf") return;
    const d = form === "open" ? "M9,11h9l-4.5,7z" : "M11,9v10l7,-5z";
    const hint = svg("title", {}, `${name}: ${end - state - 1} states inside`);
    element.append(svg("path", { class: "fold", d }), hint);
  }

  /** @type {(inside: Inside, corner: Point) => SVGElement} */
  #drawInside({ top, boxes, places, bundles, routes, isTangled }, corner) {
    const element = svg("g", { transform: `translate(${padding},${top})` });
    const origin = { x: corner.x + padding, y: corner.y + top };
    boxes.forEach((box, i) => element.append(this.#drawBox(box, places[i], origin)));
    const labels = bundles.map(({ lines, arrows, width, height }, i) => {
      const { points, label } = routes[i];
      const [x, y] = [label.x - width / 2, label.y - height / 2];
      const hint = svg("title", {}, arrows.map((arrow) => arrow.label).join("\n"));
      const path = svg("path", { class: "arrow", d: curve(points) });
      const ground = svg("rect", { x: x - 2, y, width: width + 4, height, rx: 3 });
      const caption = svg("g", { class: "label" }, ground, hint);
      caption.append(...this.#drawLines(lines, label.x, y));
      for (const part of [path, caption]) {
        part.classList.toggle("tangled", isTangled);
        for (const { from } of arrows) this.#list(this.#exits, from, part);
      }
      for (const { transition } of arrows) this.#list(this.#parts, transition, path);
      element.append(path);
      return caption;
    });
    for (const label of labels) element.append(label);
    return element;
  }

  /** @type {(lines: Line[], x: number, top: number) => SVGElement[]} */
  #drawLines(lines, x, top) {
    return lines.map(({ text, transition, isEnd }, i) => {
      const y = top + (i + 0.5) * lineHeight;
      const line = svg("text", { class: isEnd ? "line end" : "line", x, y }, text);
      this.#list(this.#parts, transition, line);
      return line;
    });
  }
}
