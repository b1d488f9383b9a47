// Placing boxes that lie side by side, and the arrows between them.

/** @typedef {{ x: number, y: number }} Point */
/** @typedef {{ width: number, height: number }} Size */
/** @typedef {Point & Size} Rectangle */
/** @typedef {Size & { from: number, to: number }} Link Its size is that of its label. */

/**
 * @typedef {object} Arrangement
 * @property {number} width
 * @property {number} height
 * @property {Point[]} places The top left corner of each box.
 * @property {{ points: Point[], label: Point }[]} routes For each link; `label` is a centre.
 * @property {boolean} isTangled The arrows go straight, and are too many to show at once.
 */

/** Past this many boxes and arrows the layout library would take seconds. */
const mostToLayOut = 400;

/**
 * @param {Size[]} sizes
 * @param {Link[]} links
 * @param {"LR" | "TB"} direction
 * @param {number} aspect The width over the height that is wanted.
 * @returns {Arrangement}
 */
export function arrange(sizes, links, direction, aspect) {
  if (links.length === 0) return inRows(sizes, 10, aspect);
  if (sizes.length + links.length <= mostToLayOut) return inLayers(sizes, links, direction);
  const rows = inRows(sizes, 60, aspect);
  const boxes = sizes.map((size, i) => ({ ...size, ...rows.places[i] }));
  const routes = links.map(({ from, to }) => {
    const points = [borderOf(boxes[from], boxes[to]), borderOf(boxes[to], boxes[from])];
    const label = { x: (points[0].x + points[1].x) / 2, y: (points[0].y + points[1].y) / 2 };
    return { points, label };
  });
  return { ...rows, routes, isTangled: true };
}

/** @type {(sizes: Size[], links: Link[], direction: string) => Arrangement} */
function inLayers(sizes, links, direction) {
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ rankdir: direction, nodesep: 14, edgesep: 10, ranksep: 26 });
  sizes.forEach(({ width, height }, i) => graph.setNode(`${i}`, { width, height }));
  for (const { from, to, width, height } of links) {
    graph.setEdge(`${from}`, `${to}`, { width, height, labelpos: "c" });
  }
  dagre.layout(graph);

  const boxes = sizes.map((size, i) => around(graph.node(`${i}`), size));
  const edges = links.map(({ from, to }) => graph.edge(`${from}`, `${to}`));
  const labels = edges.map((edge) => edge.points[edge.points.length >> 1]);
  edges.forEach((edge, i) => edge.x !== undefined && (labels[i] = { x: edge.x, y: edge.y }));
  const { x, y, width, height } = boundsOf([
    ...boxes,
    ...labels.map((label, i) => around(label, links[i])),
    ...edges.flatMap((edge) => edge.points.map((point) => around(point, { width: 2, height: 2 }))),
  ]);
  /** @param {Point} point */
  const shift = (point) => ({ x: point.x - x, y: point.y - y });
  const routes = edges.map((edge, i) => ({
    points: edge.points.map(shift),
    label: shift(labels[i]),
  }));
  return { width, height, places: boxes.map(shift), routes, isTangled: false };
}

/**
 * In their order, as rows or as columns of whichever length comes nearest to the aspect.
 * @type {(sizes: Size[], gap: number, aspect: number) => Arrangement}
 */
function inRows(sizes, gap, aspect) {
  /** @type {(along: "width" | "height", room: number) => Arrangement} */
  const fill = (along, room) => {
    const across = along === "width" ? "height" : "width";
    let [offset, start, end] = [0, 0, 0];
    const places = sizes.map((size) => {
      if (offset > 0 && offset + size[along] > room) [offset, start] = [0, end + gap];
      const place = along === "width" ? { x: offset, y: start } : { x: start, y: offset };
      offset += size[along] + gap;
      end = Math.max(end, start + size[across]);
      return place;
    });
    const { width, height } = boundsOf(sizes.map((size, i) => ({ ...size, ...places[i] })));
    return { width, height, places, routes: [], isTangled: false };
  };
  const tries = /** @type {const} */ (["width", "height"]).flatMap((along) => {
    const total = sizes.reduce((sum, size) => sum + size[along] + gap, 0);
    const rooms = [];
    for (let room = total; room > total / (2 * sizes.length); room *= 0.85) rooms.push(room);
    return rooms.map((room) => fill(along, room));
  });
  /** @param {Size} size */
  const cost = ({ width, height }) => Math.max(width / aspect, height) + (width + height) / 100;
  return tries.reduce((best, other) => (cost(other) < cost(best) ? other : best));
}

/** @type {(centre: Point, size: Size) => Rectangle} */
const around = ({ x, y }, { width, height }) => ({
  x: x - width / 2,
  y: y - height / 2,
  width,
  height,
});

/** @type {(box: Rectangle, towards: Rectangle) => Point} */
function borderOf(box, towards) {
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  const [dx, dy] = [towards.x + towards.width / 2 - x, towards.y + towards.height / 2 - y];
  const part = Math.min(box.width / Math.abs(dx), box.height / Math.abs(dy)) / 2;
  return { x: x + dx * part, y: y + dy * part };
}

/** @type {(boxes: Rectangle[]) => Rectangle} */
export function boundsOf(boxes) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height } of boxes) {
    [left, top] = [Math.min(left, x), Math.min(top, y)];
    [right, bottom] = [Math.max(right, x + width), Math.max(bottom, y + height)];
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}
