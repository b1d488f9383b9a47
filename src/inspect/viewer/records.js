// The list of records: its filters, and elements for only the rows in sight.
import { Kind } from "./data.js";
import { byId, html, inputById, lastAtMost, showCount, showMoment } from "./helpers.js";

/** @import { Cursor } from "./cursor.js" */
/** @import { Run } from "./run.js" */

const rowHeight = 22;
const mostValuesInRow = 8;
/** By kind: the class of its rows. A checkbox `show-CLASS` hides them. */
const rowClasses = ["change", "event", "transition", "restore", "failure", "ignored", "transition"];

const untitled = { first: "the trace begins", other: "states or timers changed" };

/**
 * Whether a match can end in what a row adds to its title. Writing out every row is slow.
 * @type {(run: Run, query: string) => boolean}
 */
function canEndAfterTitle(run, query) {
  const word = query.split(/[ =:,]/).at(-1) ?? "";
  /** @param {unknown} text */
  const hasWord = (text) => typeof text === "string" && text.toLowerCase().includes(word);
  return (
    /^[-+.\de]*$/.test(word) ||
    [...Object.values(untitled), ...run.chart.variables].some(hasWord) ||
    run.values.some(({ items }) => items.some(hasWord))
  );
}

export class Records {
  /** @type {number[]} The records that pass the filters. */ listed = [];

  #cursor;
  #scroller = byId("records");
  /** @type {Run | undefined} */ #run;
  /** @type {Set<string>} The unticked filters that hide a match. */ #hiding = new Set();
  #sifted = 0;
  #shownRecord = -1;

  /** @param {Cursor} cursor */
  constructor(cursor) {
    this.#cursor = cursor;
    this.#scroller.onscroll = () => this.#drawRows();
    new ResizeObserver(() => {
      this.#shownRecord = -1;
      this.update();
    }).observe(this.#scroller);
    byId("filters").oninput = () => {
      this.#run = undefined;
      this.update();
    };
    inputById("search").onkeydown = (event) => {
      if (event.key === "Enter") cursor.step(this.listed, event.shiftKey ? -1 : 1);
    };
    // Not a click, which a row that is redrawn meanwhile would lose.
    byId("rows").onpointerdown = ({ target, button }) => {
      const row = /** @type {Element} */ (target).closest(".record");
      if (row instanceof HTMLElement && button === 0) cursor.toRecord(Number(row.dataset.record));
    };
  }

  update() {
    const { run, record } = this.#cursor;
    if (this.#run !== run) {
      [this.#run, this.listed, this.#sifted, this.#shownRecord] = [run, [], 0, -1];
      this.#hiding.clear();
    }
    if (this.#sifted < run.count) this.#sift(run);
    if (record !== this.#shownRecord) this.#reveal(lastAtMost(this.listed, record));
    this.#shownRecord = record;
    this.#drawRows();
  }

  /** @param {Run} run */
  #sift(run) {
    const shows = rowClasses.map((name) => inputById(`show-${name}`)?.checked ?? true);
    const query = inputById("search").value.trim().toLowerCase().replaceAll("->", "→");
    const isFound = query ? this.#finder(run, query) : () => true;
    for (; this.#sifted < run.count; ++this.#sifted) {
      const kind = run.kinds[this.#sifted];
      if (shows[kind]) {
        if (isFound(this.#sifted)) this.listed.push(this.#sifted);
      } else if (query && !this.#hiding.has(rowClasses[kind]) && isFound(this.#sifted)) {
        this.#hiding.add(rowClasses[kind]);
      }
    }
    const labels = [...this.#hiding].map((name) => byId(`show-${name}`).parentElement?.textContent);
    byId("unlisted").hidden = labels.length === 0;
    byId("unlisted").textContent = `Tick ${labels.join(" and ")} to see more matches`;
    byId("all-rows").style.height = `${this.listed.length * rowHeight}px`;
    byId("listed").textContent = `${showCount(this.listed.length)} of ${showCount(run.count - 1)}`;
  }

  /** @type {(run: Run, query: string) => (record: number) => boolean} */
  #finder(run, query) {
    /** @param {string} text */
    const matches = (text) => text.toLowerCase().includes(query);
    /** @type {Map<number, boolean>} */
    const known = new Map();
    /** @param {number} text */
    const hasQuery = (text) =>
      known.get(text) ?? known.set(text, matches(run.texts[text])).get(text);
    const variables = run.chart.variables.map(matches);
    const needsRows = canEndAfterTitle(run, query);
    return (record) =>
      hasQuery(run.titles[record]) ||
      hasQuery(run.leaves[record]) ||
      (variables.includes(true) && run.setBy(record).some((variable) => variables[variable])) ||
      (needsRows && matches(this.#describe(run, record)));
  }

  /** @param {number} row */
  #reveal(row) {
    const { scrollTop, clientHeight } = this.#scroller;
    const top = row * rowHeight;
    if (top < scrollTop || top + rowHeight > scrollTop + clientHeight) {
      this.#scroller.scrollTop = top - clientHeight / 2;
    }
  }

  #drawRows() {
    const { run, record } = this.#cursor;
    const { scrollTop, clientHeight } = this.#scroller;
    const first = Math.max(0, Math.floor(scrollTop / rowHeight) - 2);
    const current = this.listed[lastAtMost(this.listed, record)];
    const rows = this.listed.slice(first, first + clientHeight / rowHeight + 5).map((shown) => {
      const text = this.#describe(run, shown);
      const row = html(
        "div",
        `record ${rowClasses[run.kinds[shown]]}${shown === current ? " current" : ""}`,
        html("span", "time", showMoment(run.times[shown])),
        html("span", "text", text),
      );
      row.title = text;
      row.dataset.record = `${shown}`;
      return row;
    });
    byId("rows").style.top = `${first * rowHeight}px`;
    byId("rows").replaceChildren(...rows);
  }

  /** @type {(run: Run, record: number) => string} */
  #describe(run, record) {
    const title = run.texts[run.titles[record]];
    if (record === 0 && !title) return untitled.first;
    const values = run
      .setBy(record)
      .slice(0, run.kinds[record] === Kind.restore ? 0 : mostValuesInRow)
      .map((variable) => `${run.chart.variables[variable]} = ${run.values[variable].at(record)}`);
    return [title, values.join(", ")].filter(Boolean).join(": ") || untitled.other;
  }
}
