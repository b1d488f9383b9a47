import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { bossChart } from "./boss.js";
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

async function assertAccepted(charts, ...part) {
  for (const chart of charts) {
    const input = fsm(["draw", chart, "--format", "dot", ...part]);
    const { status, stderr } = spawnSync("dot", ["-Tsvg"], { input, encoding: "utf8" });
    assert.deepEqual({ status, stderr }, { status: 0, stderr: "" }, chart);
    assert.equal((await parse(fsm(["draw", chart, ...part]))).diagramType, "stateDiagram", chart);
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

test("a boss fits a screen", async () => {
  const chart = bossChart();
  await assertAccepted([chart]);
  for (const svg of [fsm(["draw", chart, "--format", "svg"]), await render(fsm(["draw", chart]))]) {
    const [, , width, height] = svg
      .match(/viewBox="(.*?)"/)[1]
      .split(" ")
      .map(Number);
    assert.ok(width <= 3 * height && height <= 3 * width, `${width} by ${height}`);
  }
});

test("any state's inside, to any depth, is a diagram", async () => {
  const chart = join(root, "tests/visual/everything.scxml");
  const states = [
    ...readFileSync(chart, "utf8").matchAll(/<(?:state|parallel|history|final) id="(\w+)"/g),
  ];
  assert.ok(states.length > 8);
  for (const [, state] of states) {
    for (const depth of [[], ["--depth", "1"]])
      await assertAccepted([chart], "--inside", state, ...depth);
  }
  for (const depth of ["1", "2"]) await assertAccepted([chart], "--depth", depth);
  assert.throws(() => fsm(["draw", chart, "--inside", "Wakl"]), /did you mean "Walk"/);
  for (const depth of ["0", "-1"])
    assert.throws(
      () => fsm(["draw", chart, "--depth", depth]),
      /not in range \[?1 (to|-) 2147483647\b/,
    );
});

const pictures = {
  Graphviz: (chart, ...part) =>
    labelsOf(fsm(["draw", chart, "--format", "svg", ...part]), "g.node text, g.edge text"),
  Mermaid: async (chart, ...part) =>
    labelsOf(await render(fsm(["draw", chart, ...part])), ".nodeLabel, span.edgeLabel"),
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

  test(`${tool} shows one state's inside, or the outer levels`, async () => {
    const phase = await labelsIn(bossChart(), "--inside", "Phase2");
    for (const label of ["Slash2Windup", "Phase1", "Phase3", "[hp<600]"])
      assert.ok(phase.includes(label), label);
    for (const label of ["Slash1", "Stand"]) assert.ok(!phase.includes(label), label);
    const attacks = await labelsIn(bossChart(), "--inside", "Phase2", "--depth", "1");
    assert.equal(attacks.filter((label) => label === "after0.6s[stamina>10]").length, 4);
    assert.ok(!attacks.includes("Slash2Windup") && attacks.join("").includes("3statesinside"));
    const outer = await labelsIn(bossChart(), "--depth", "3");
    assert.ok(outer.includes("Stand") && !outer.includes("parry"));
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
