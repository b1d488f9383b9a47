import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { fsm, hostileChart, hostileNames, isEventName, launchBrowser, root } from "./support.js";

const browser = await launchBrowser();
after(() => browser.close());
const page = await browser.newPage();
await page.addScriptTag({
  path: join(root, "tests/visual/node_modules/mermaid/dist/mermaid.min.js"),
});

const chartsIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((file) => file.endsWith(".scxml"))
    .map((file) => join(folder, file));

const parse = (text) => page.evaluate((text) => mermaid.parse(text), text);

/** The texts that a reader sees, each without white space, where lines may have been broken. */
const labelsOf = (svg, selector) =>
  page.evaluate(
    ([svg, selector]) => {
      document.body.innerHTML = svg;
      return [...document.querySelectorAll(selector)].map((label) =>
        label.textContent.replace(/\s/g, ""),
      );
    },
    [svg, selector],
  );
const render = (text) => page.evaluate(async (text) => (await mermaid.render("d", text)).svg, text);

async function assertAccepted(charts) {
  for (const chart of charts) {
    const input = fsm(["draw", chart, "--format", "dot"]);
    const { status, stderr } = spawnSync("dot", ["-Tsvg"], { input, encoding: "utf8" });
    assert.deepEqual({ status, stderr }, { status: 0, stderr: "" }, chart);
    assert.equal((await parse(fsm(["draw", chart]))).diagramType, "stateDiagram", chart);
  }
}

test("Mermaid refuses what is not a diagram", () =>
  assert.rejects(parse('stateDiagram-v2\n  state "a"b" as {')));

test("Graphviz and Mermaid accept the examples", async () => {
  const charts = chartsIn(join(root, "examples"));
  assert.ok(charts.length >= 3);
  await assertAccepted(charts);
});

const given = process.env.FSM_SCXML_SUITE;
const suite = resolve(root, given || "../shared/scxml");
test(
  "Graphviz and Mermaid accept the SCXML test charts",
  { skip: !given && !existsSync(suite) && "set FSM_SCXML_SUITE; see docs/contributing.md" },
  async () => {
    const cases = readFileSync(join(root, "tests/scxml_cases.txt"), "utf8").trim().split(/\s+/);
    assert.equal(cases.length, 104);
    await assertAccepted(cases.map((name) => join(suite, `${name}.scxml`)));
  },
);

const pictures = {
  Graphviz: (chart) =>
    labelsOf(fsm(["draw", chart, "--format", "svg"]), "g.node text, g.edge text"),
  Mermaid: async (chart) => labelsOf(await render(fsm(["draw", chart])), ".nodeLabel, .edgeLabel"),
};

for (const [tool, labelsIn] of Object.entries(pictures)) {
  test(`${tool} shows every part of a chart`, async () => {
    const chart = join(root, "tests/visual/everything.scxml");
    await assertAccepted([chart]);
    const labels = await labelsIn(chart);
    for (const label of [
      "any",
      "H",
      "H*",
      "Walk",
      "Over",
      "hit[health<1](forced)",
      "after0.25s",
      "atonce",
    ]) {
      assert.ok(labels.includes(label), `${label} is not among ${labels}`);
    }
  });

  test(`hostile names stay text in ${tool}`, async () => {
    const labels = await labelsIn(hostileChart());
    const all = labels.join("");
    const missing = hostileNames.filter((name) => {
      const text = name.replaceAll(" ", "");
      const isState = labels.includes(text) || (name.length > 30 && all.includes(text));
      return !isState || (isEventName(name) && !all.includes(`${text},next`));
    });
    assert.deepEqual(missing, []);
    assert.equal(await page.evaluate(() => window.broken), undefined);
  });
}
