// The trace's words reach the page only as text nodes.

const ROW_HEIGHT = 18;
const MOST_ROWS = 500;
const LISTED_RECORDS = 11;
const RECORDS_PER_SECOND = 3;

const byId = (id) => document.getElementById(id);
const trace = JSON.parse(byId("trace").textContent);

function add(parent, tag, text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  return element;
}

/** The index of the last item whose key is at most `bound`, or -1. The keys ascend. */
function lastUpTo(items, keyOf, bound) {
  let low = 0;
  for (let high = items.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (keyOf(items[middle]) <= bound) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

// The trace, laid out so that any moment can be shown without replaying it.

const histories = trace.variables.map(() => []);
const records = [];
for (const [time, text, edge, leaves, values] of trace.records) {
  const before = records.at(-1);
  const index = records.length;
  const isTransition = edge !== null || leaves !== null;
  for (const [variable, value] of values) histories[variable].push({ index, value });
  records.push({
    index, time, text, values, isTransition,
    leaves: leaves ?? before?.leaves ?? [],
    edge: isTransition ? edge : (before?.edge ?? null),
    // Restoring a snapshot turns the clock back, but the timeline goes on.
    elapsed: before ? before.elapsed + Math.max(0, time - before.time) : 0,
  });
}
const last = records.at(-1);

function activeStates(record) {
  const active = new Set();
  for (let state of record.leaves) {
    for (; state !== 0; state = trace.states[state].parent) active.add(state);
  }
  return active;
}

const shorten = (value) => (/\.\d{5}/.test(value) ? String(+(+value).toPrecision(6)) : value);
const showTime = (record) => `${record.time.toFixed(3)} s`;

function describe(record) {
  if (record.text) return record.text;
  const names = record.leaves.map((state) => trace.states[state].name).join(", ");
  if (record.isTransition || record.index === 0 || record.values.length === 0) {
    return names ? `in ${names}` : "not started";
  }
  return record.values.map(([id, value]) => `${trace.variables[id]} = ${shorten(value)}`).join(", ");
}

// The parts of the page.

function buildDiagram() {
  const picture = new DOMParser().parseFromString(trace.svg, "image/svg+xml").documentElement;
  if (picture instanceof SVGSVGElement) {
    for (const title of picture.querySelectorAll("title")) title.remove();
    byId("diagram").append(picture);
    // Neither blown up nor too small to read.
    const { width, height } = picture.viewBox.baseVal;
    picture.style.cssText =
      `max-width: ${width * 2}px; min-width: ${width * 0.6}px; min-height: ${height * 0.6}px`;
    return;
  }
  const boxes = [byId("diagram")];
  for (const { name, parent } of trace.states.slice(1)) {
    const box = add(boxes[parent], "div");
    box.className = `box state-${boxes.length}`;
    add(box, "b", name);
    boxes.push(box);
  }
}

/** A row for each state that was ever active, with the runs of records in which it was. */
function buildRows() {
  const runs = new Map();
  let open = new Set();
  for (const record of records.filter(({ isTransition }) => isTransition)) {
    const active = activeStates(record);
    for (const state of open) if (!active.has(state)) runs.get(state).at(-1).to = record;
    for (const state of active) {
      if (!runs.has(state)) runs.set(state, []);
      if (!open.has(state)) runs.get(state).push({ from: record, to: last });
    }
    open = active;
  }
  const parents = new Set(trace.states.map(({ parent }) => parent));
  const states = [...runs.keys()].sort((a, b) => a - b);
  if (states.length > MOST_ROWS) byId("summary").append(` · timeline of ${MOST_ROWS} states only`);
  return states.slice(0, MOST_ROWS).map((state) => {
    const label = add(byId("names"), "div", trace.states[state].name);
    label.className = `state-${state}`;
    label.style.paddingLeft = `${10 * (activeStates({ leaves: [state] }).size - 1)}px`;
    return { runs: runs.get(state), isParent: parents.has(state) };
  });
}

document.title = byId("title").textContent = trace.title;
byId("summary").textContent =
  `${last.index.toLocaleString("en")} records over ${last.elapsed.toFixed(2)} s` +
  (trace.dropped > 0 ? ` · ${trace.dropped.toLocaleString("en")} earlier ones dropped` : "");
buildDiagram();
const rows = buildRows();
const cells = trace.variables.map((name) => {
  const row = add(byId("variables"), "tr");
  add(row, "td", name);
  return add(row, "td");
});

// Showing a moment.

let current = records[0];
let position = 0;
const isByTime = () => byId("axis").value === "time";
const placeOf = (record) => (isByTime() ? record.elapsed : record.index);
const shareOf = (place) => place / (placeOf(last) || 1);

function drawTimeline() {
  const canvas = byId("spans");
  const width = canvas.clientWidth;
  canvas.style.height = `${rows.length * ROW_HEIGHT}px`;
  canvas.width = width * devicePixelRatio;
  canvas.height = rows.length * ROW_HEIGHT * devicePixelRatio;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  const keyOf = isByTime() ? "elapsed" : "index";
  const scale = (width - 2) / (last[keyOf] || 1);
  rows.forEach(({ runs, isParent }, row) => {
    const top = row * ROW_HEIGHT + 3;
    pen.fillStyle = "#eef2f7";
    pen.fillRect(0, top, width, ROW_HEIGHT - 6);
    pen.fillStyle = isParent ? "#cbd5e1" : "#f59e0b";
    let painted = 0;
    for (const { from, to } of runs) {
      const left = Math.floor(from[keyOf] * scale);
      const right = Math.max(left + 2, Math.floor(to[keyOf] * scale));
      if (right > painted) pen.fillRect(left, top, right - left, ROW_HEIGHT - 6);
      painted = right;
    }
  });
}

function highlight(style, classes) {
  for (const element of document.querySelectorAll(`.${style}`)) element.classList.remove(style);
  for (const name of classes) {
    for (const element of document.getElementsByClassName(name)) element.classList.add(style);
  }
}

function listRecords() {
  const middle = current.index - (LISTED_RECORDS >> 1);
  const first = Math.max(0, Math.min(middle, records.length - LISTED_RECORDS));
  byId("records").replaceChildren();
  for (const record of records.slice(first, first + LISTED_RECORDS)) {
    const line = add(byId("records"), "div");
    add(line, "time", showTime(record));
    line.append((line.title = describe(record)));
    line.classList.toggle("transition", record.isTransition);
    line.classList.toggle("current", record === current);
    line.onpointerdown = () => show(record);
  }
}

function show(record, place = placeOf(record)) {
  current = record;
  position = place;
  highlight("active", [...activeStates(record)].map((state) => `state-${state}`));
  highlight("taken", record.edge === null ? [] : [`transition-${record.edge}`]);
  histories.forEach((history, variable) => {
    const change = history[lastUpTo(history, ({ index }) => index, record.index)];
    cells[variable].textContent = shorten(change?.value ?? "");
    cells[variable].title = change?.value ?? "";
    cells[variable].parentNode.classList.toggle("changed", change?.index === record.index);
  });
  listRecords();
  byId("moment").textContent = `${showTime(record)} · ${describe(record)}`;
  byId("cursor").style.left = `calc((100% - 2px) * ${shareOf(place)})`;
  byId("scrubber").max = placeOf(last);
  byId("scrubber").value = place;
}

// Moving about.

function seek(place) {
  // The slider rounds, and its end must reach the last record.
  const bounded = place >= placeOf(last) * (1 - 1e-12) ? placeOf(last) : Math.max(0, place);
  show(records[lastUpTo(records, placeOf, bounded)], bounded);
}

function step(direction, toTransition) {
  let index = current.index + direction;
  while (toTransition && records[index]?.isTransition === false) index += direction;
  show(records[Math.max(0, Math.min(index, last.index))]);
}

let frame = null;
function togglePlay() {
  const wasPlaying = frame !== null;
  byId("play").textContent = wasPlaying ? "Play" : "Pause";
  cancelAnimationFrame(frame);
  frame = null;
  if (wasPlaying) return;
  if (current === last) show(records[0]);
  let before;
  frame = requestAnimationFrame(function advance(now) {
    const seconds = (now - (before ?? now)) / 1000;
    before = now;
    seek(position + seconds * byId("speed").value * (isByTime() ? 1 : RECORDS_PER_SECOND));
    frame = requestAnimationFrame(advance);
    if (current === last) togglePlay();
  });
}

byId("play").onclick = togglePlay;
byId("back").onclick = () => step(-1, true);
byId("forward").onclick = () => step(1, true);
byId("scrubber").oninput = ({ target }) => seek(target.valueAsNumber);
byId("axis").onchange = () => {
  drawTimeline();
  show(current);
};
byId("tracks").onpointerdown = byId("tracks").onpointermove = ({ buttons, clientX }) => {
  const { left, width } = byId("tracks").getBoundingClientRect();
  if (buttons === 1) seek(((clientX - left) / width) * placeOf(last));
};
addEventListener("keydown", (event) => {
  const action = {
    ArrowLeft: () => step(-1, event.shiftKey),
    ArrowRight: () => step(1, event.shiftKey),
    Home: () => show(records[0]),
    End: () => show(last),
    " ": togglePlay,
  }[event.key];
  const isForControl = event.key === " " && event.target.matches("button, select");
  if (!action || isForControl || event.altKey || event.metaKey) return;
  event.preventDefault();
  action();
});
addEventListener("resize", drawTimeline);

if (last.elapsed === 0) byId("axis").value = "record";
drawTimeline();
show(records.find(({ leaves }) => leaves.length > 0) ?? current);
