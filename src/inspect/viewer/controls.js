// The bar at the top of the page, and the keys.
import { byId, inputById, lastAtMost, showCount, showMoment } from "./helpers.js";

/** @import { Cursor } from "./cursor.js" */
/** @import { Records } from "./records.js" */
/** @import { Timeline } from "./timeline.js" */

/** @param {Cursor} cursor */
export function showControls({ run, record, time, isLive, isPlaying, isFollowing }) {
  const { title, dropped } = run.chart;
  document.title = byId("title").textContent = title;
  byId("clock").textContent = `${showMoment(time)} s`;
  const clockStart = run.clockStarts.at(record) ?? 0;
  const own = clockStart === 0 ? "" : `, machine's clock ${showMoment(time - clockStart)} s`;
  const lost = dropped > 0 ? `, ${showCount(dropped)} earlier records dropped` : "";
  const cut = run.hasEnded || isLive ? "" : ", the file was not closed";
  byId("summary").textContent = `of ${showMoment(run.end)} s${own}${lost}${cut}`;
  byId("play").textContent = isPlaying || isFollowing ? "Pause" : "Play";
  byId("live").hidden = !isLive;
  byId("live").ariaPressed = `${isFollowing}`;

  const { failures } = run;
  byId("failures").hidden = failures.length === 0;
  if (failures.length === 0) return;
  const shown = failures[Math.max(0, lastAtMost(failures, record))];
  const count = failures.length > 1 ? ` (one of ${showCount(failures.length)} failures)` : "";
  byId("failures").textContent =
    `At ${showMoment(run.times[shown])} s the run ${run.texts[run.titles[shown]]}${count}`;
}

/**
 * Gives the keys back. A browser would empty a search box that has lost the focus without a word.
 * @param {HTMLElement} element
 */
function leave(element) {
  if (element instanceof HTMLInputElement && element.type === "search") {
    element.value = "";
    element.dispatchEvent(new Event("input", { bubbles: true }));
  }
  element.blur();
}

/**
 * @param {Cursor} cursor
 * @param {Records} records
 * @param {Timeline} timeline
 */
export function listenToControls(cursor, records, timeline) {
  byId("first").onclick = () => cursor.toRecord(0);
  byId("previous").onclick = () => cursor.step(records.listed, -1);
  byId("play").onclick = () => cursor.togglePlay();
  byId("next").onclick = () => cursor.step(records.listed, 1);
  byId("last").onclick = byId("live").onclick = () => cursor.follow();
  byId("failures").onclick = () => {
    const { failures } = cursor.run;
    cursor.toRecord(failures[lastAtMost(failures, cursor.record) + 1] ?? failures[0]);
  };
  byId("speed").onchange = () => (cursor.speed = Number(inputById("speed").value));

  /** @type {Record<string, (event: KeyboardEvent) => void>} */
  const keys = {
    ArrowLeft: ({ shiftKey }) => cursor.step(shiftKey ? cursor.run.taken : records.listed, -1),
    ArrowRight: ({ shiftKey }) => cursor.step(shiftKey ? cursor.run.taken : records.listed, 1),
    ",": () => cursor.toRecord(cursor.record - 1),
    ".": () => cursor.toRecord(cursor.record + 1),
    Home: () => cursor.toRecord(0),
    End: () => cursor.follow(),
    " ": () => cursor.togglePlay(),
    "+": () => timeline.zoom(2),
    "=": () => timeline.zoom(2),
    "-": () => timeline.zoom(1 / 2),
    "/": () => byId("search").focus(),
  };
  /** @param {KeyboardEvent} event */
  const isOurs = ({ key, target, ctrlKey, metaKey, altKey }) => {
    const isTyping = target instanceof HTMLInputElement && target.type === "search";
    return key in keys && !isTyping && !ctrlKey && !metaKey && !altKey;
  };
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && event.target instanceof HTMLElement) leave(event.target);
    if (!isOurs(event)) return;
    event.preventDefault();
    keys[event.key](event);
  });
  // Or Space would also press the button that has the focus.
  document.addEventListener("keyup", (event) => isOurs(event) && event.preventDefault());
}

/**
 * The page follows the system until the reader chooses.
 * @param {() => void} onChange
 */
export function listenToTheme(onChange) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const { classList } = document.documentElement;
  classList.toggle("dark", system.matches);
  system.onchange = () => {
    classList.toggle("dark", system.matches);
    onChange();
  };
  byId("theme").onclick = () => {
    classList.toggle("dark");
    onChange();
  };
}
