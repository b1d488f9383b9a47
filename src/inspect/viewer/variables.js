// The panel of variables, in which a reader also chooses those to plot.
import { byId, html, inputById } from "./helpers.js";

/** @import { Cursor } from "./cursor.js" */
/** @import { Chart } from "./data.js" */
/** @import { Run } from "./run.js" */

const mostVariablesListed = 200;
const plottedAtFirst = 3;

export class Variables {
  #cursor;
  #onChoice;
  /** @type {Map<string, boolean>} By name, so that it outlasts a new trace. */ #chosen = new Map();
  /** @type {Chart | undefined} */ #chart;
  /** @type {{ variable: number, box: HTMLInputElement, value: HTMLElement }[]} */ #rows = [];
  /** @type {number[]} */ plotted = [];

  /**
   * @param {Cursor} cursor
   * @param {() => void} onChoice
   */
  constructor(cursor, onChoice) {
    this.#cursor = cursor;
    this.#onChoice = onChoice;
    inputById("variable-filter").oninput = () => {
      this.#chart = undefined;
      this.update();
    };
  }

  update() {
    const { run, record } = this.#cursor;
    if (this.#chart !== run.chart) this.#build(run.chart);
    this.#choosePlots(run);
    const first = this.#cursor.isAtTransition ? run.lastTaken(record)[0] : -1;
    const changed = new Set(run.setBy(first));
    for (const { variable, box, value } of this.#rows) {
      const values = run.values[variable];
      const before = changed.has(variable) ? `${values.at(first - 1)} → ` : "";
      value.textContent = `${before}${values.at(record) ?? ""}`;
      value.classList.toggle("changed", before !== "");
      box.checked = this.plotted.includes(variable);
    }
  }

  /**
   * The first few that ever change, unless the reader says otherwise.
   * @param {Run} run
   */
  #choosePlots(run) {
    let free = plottedAtFirst;
    this.plotted = [...run.chart.variables.keys()].filter((variable) => {
      const isSuggested = run.values[variable].items.length > 1 && free-- > 0;
      return this.#chosen.get(run.chart.variables[variable]) ?? isSuggested;
    });
  }

  /** @param {Chart} chart */
  #build(chart) {
    this.#chart = chart;
    const filter = inputById("variable-filter").value.toLowerCase();
    const listed = [...chart.variables.keys()]
      .filter((variable) => chart.variables[variable].toLowerCase().includes(filter))
      .slice(0, mostVariablesListed);
    this.#rows = [];
    const rows = listed.map((variable) => {
      const [box, value] = [html("input", ""), html("span", "value")];
      box.type = "checkbox";
      box.title = "Plot it on the timeline";
      box.onchange = () => {
        this.#chosen.set(chart.variables[variable], box.checked);
        this.#onChoice();
      };
      this.#rows.push({ variable, box, value });
      return html("label", "variable", box, html("span", "name", chart.variables[variable]), value);
    });
    byId("variables").replaceChildren(...rows);
    byId("variables-panel").hidden = chart.variables.length === 0;
  }
}
