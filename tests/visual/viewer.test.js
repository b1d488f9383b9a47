import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { bossChart, fightScript, longRun } from "./boss.js";
import {
  activeLeaves,
  clock,
  goTo,
  happened,
  open,
  pageOfRun,
  pageOfTrace,
  reasons,
  sight,
  taken,
  texts,
  timeIn,
  valueOf,
} from "./page.js";
import { hostileChart, hostileNames, launchBrowser, root, temporaryFile } from "./support.js";

const browser = await launchBrowser();
after(() => browser.close());

const sentry = join(root, "examples/charts/sentry.scxml");
const boss = pageOfRun(bossChart(), fightScript());
const view = (context, address, options) => open(browser, context, address, options);
const chartOf = (inside) => temporaryFile("chart.scxml", `<scxml>${inside}</scxml>`);

test("a small chart is unfolded, with its guards, and marks each moment", async (t) => {
  const script = readFileSync(join(root, "examples/charts/sentry.txt"));
  const page = await view(t, pageOfRun(sentry, script));
  assert.deepEqual(await activeLeaves(page), ["Idle"]);
  assert.equal(await page.locator("#scene .folded").count(), 0);
  await goTo(page, 6);
  assert.deepEqual(await activeLeaves(page), ["Attack"]);
  assert.deepEqual(await taken(page), ["[distance < 2]"]);
  assert.equal(await valueOf(page, "distance"), "1.5");
  const style = (selector, property) =>
    page
      .locator(selector)
      .first()
      .evaluate((shape, name) => getComputedStyle(shape)[name], property);
  assert.notEqual(
    await style(".leaf.active rect", "fill"),
    await style(".leaf:not(.active) rect", "fill"),
  );
  assert.notEqual(
    await style(".arrow.taken", "stroke"),
    await style(".arrow:not(.taken)", "stroke"),
  );
});

test("the diagram folds what is inactive, and keeps the active states in sight", async (t) => {
  const page = await view(t, boss);
  for (let time = 0.3; time < 240; time += 11.3) {
    await goTo(page, time);
    const { type, hidden } = await sight(page);
    assert.ok(type >= 9.5, `${type} px at ${time} s`);
    assert.deepEqual(hidden, [], `at ${time} s`);
    assert.equal((await activeLeaves(page)).length, 3);
  }
  const folded = () => texts(page, "#scene .folded > .name");
  assert.equal((await folded()).length, 5);
  await page.click("#fit");
  await page.locator("#scene .folded", { hasText: "Phase1" }).click();
  assert.ok((await folded()).includes("Slash1"));
  await page.click("#unfold");
  assert.equal(await page.locator("#scene .state").count(), 63);
});

test("the diagram zooms and pans, and can follow again", async (t) => {
  const page = await view(t, boss);
  const before = await sight(page);
  await page.mouse.move(500, 300);
  await page.mouse.wheel(0, -300);
  await page.mouse.down();
  await page.mouse.move(1400, 880, { steps: 3 });
  await page.mouse.up();
  const moved = await sight(page);
  assert.ok(moved.type > 1.5 * before.type && moved.hidden.length > 0);
  await page.click("#follow");
  assert.deepEqual((await sight(page)).hidden, []);
});

test("it says why a state is stuck, and since when", async (t) => {
  const page = await view(t, `${boss}#t=230.25`);
  assert.equal(await clock(page), "230.250 s");
  const stuck = page.locator(".reason.guarded");
  assert.match(
    await stuck.textContent(),
    /^\w+3Recover -> \w+3: stamina > 10 is false \(stamina = 5\)for [\d.]+ s$/,
  );
  const [since, inState] = [
    await stuck.locator(".time").textContent(),
    await timeIn(page, (await activeLeaves(page))[2]),
  ];
  assert.ok(Math.abs(parseFloat(inState) - 0.6 - parseFloat(since.slice(4))) < 0.002);
  assert.equal(await timeIn(page, "Strafe"), "1.25 s");
  assert.ok((await reasons(page)).includes("Strafe -> Dash: 1.25 s of 2.5 s"));
});

test("reasons change between records, and values keep every digit", async (t) => {
  const chart = chartOf(`<data id="hp" expr="19.9999999"/><state id="A">
    <transition event="go" cond="hp &lt; 20 &amp;&amp; _time > 2" target="B"/>
    <transition event="fsm.update" fsm:after="3s" cond="hp >= 20" target="B"/></state><state id="B"/>`);
  const page = await view(t, pageOfRun(chart, "update 10"));
  assert.equal(await valueOf(page, "hp"), "19.9999999");
  await goTo(page, 1.5);
  assert.deepEqual(await reasons(page), [
    "A -> B on go: _time > 2 is false (_time = 1.5 s)",
    "A -> B: 1.5 s of 3 s",
  ]);
  await goTo(page, 4);
  assert.deepEqual(await reasons(page), [
    "A -> B on go: waits for its event",
    "A -> B: hp >= 20 is false (hp = 19.9999999)",
  ]);
});

test("a record is found by search, and shows its arrow, its guard and the values before", async (t) => {
  const page = await view(t, boss);
  await page.keyboard.press("/");
  await page.keyboard.type("phase1 -> ");
  assert.deepEqual(await texts(page, ".record .text"), [
    "Phase1 → Phase2 [hp < 600]: stamina = 90",
  ]);
  await page.keyboard.press("Enter");
  assert.ok((await happened(page)).includes("Phase1 → Phase2 [hp < 600]"));
  assert.ok((await texts(page, ".cause")).includes("hp < 600 is true (hp = 598)"));
  assert.equal(await valueOf(page, "stamina"), "100 → 90");
  assert.ok((await taken(page)).includes("[hp < 600]"));
});

test("Escape ends a search, and a filter of the variables", async (t) => {
  const page = await view(t, boss);
  const all = await page.textContent("#listed");
  await page.keyboard.press("/");
  await page.keyboard.type("hp < 600");
  assert.match(await page.textContent("#listed"), /^1 of/);
  await page.keyboard.press("Escape");
  assert.deepEqual(
    [await page.inputValue("#search"), await page.textContent("#listed")],
    ["", all],
  );
  await page.keyboard.press("ArrowRight");
  assert.equal(await clock(page), "0.400 s");
  await page.fill("#variable-filter", "hp");
  assert.equal(await page.locator(".variable").count(), 1);
  await page.keyboard.press("Escape");
  assert.equal(await page.locator(".variable").count(), 3);
});

test("search finds values, and says which filter hides a match", async (t) => {
  const page = await view(t, boss);
  const hint = () => texts(page, "#unlisted:visible");
  assert.deepEqual(await hint(), []);
  await page.fill("#search", "600]: stamina = 90");
  assert.deepEqual([(await texts(page, ".record")).length, await hint()], [1, []]);
  for (const query of ["dist", "stamina = 5"]) {
    await page.fill("#search", query);
    assert.deepEqual(await hint(), ["Tick Variables to see more matches"]);
  }
  await page.check("#show-change");
  assert.match(await page.locator(".record .text").textContent(), /stamina = 5$/);
  assert.deepEqual(await hint(), []);
});

/** Three regions of guarded rings, which all move on every half second. */
function threeRegions() {
  const some = (count, make) => Array.from({ length: count }, (_, i) => make(i)).join("");
  const leaf = (name, i) => `<state id="${name}_${i}">
    <transition event="fsm.update" fsm:after="0.5s" cond="variable_1 &lt; 20" target="${name}_${(i + 1) % 10}"/>
    <transition event="hit" target="${name}_${(i + 4) % 10}"/></state>`;
  const group = (r, g) => `<state id="Group${r}_${g}">
    <transition event="next" target="Group${r}_${(g + 1) % 9}"/>
    ${some(10, (i) => leaf(`Leaf${r}_${g}`, i))}</state>`;
  const regions = some(3, (r) => `<state id="R${r}">${some(9, (g) => group(r, g))}</state>`);
  const chart = chartOf(`<data id="variable_1"/><parallel id="All">${regions}</parallel>`);
  return pageOfRun(chart, "fire next\nupdate 0.5\nupdate 0.5\nset variable_1 20\nupdate 1");
}

test("following zooms out to show every active leaf", async (t) => {
  const page = await view(t, `${threeRegions()}#t=1`, { viewport: { width: 465, height: 800 } });
  const { type, hidden } = await sight(page);
  assert.deepEqual(hidden, []);
  assert.ok(type >= 7.7, `${type} px`);
});

test("with all unfolded, following shows the leaf that changed last, and points to others", async (t) => {
  const page = await view(t, boss);
  await page.click("#unfold");
  for (let time = 0.3; time < 80; time += 7.3) {
    await goTo(page, time);
    assert.deepEqual((await sight(page)).hidden, [], `at ${time} s`);
  }
  for (const time of [100.01, 200.01, 230.5]) {
    await goTo(page, time);
    const leaves = await activeLeaves(page);
    const ages = await Promise.all(
      leaves.map(async (leaf) => parseFloat(await timeIn(page, leaf))),
    );
    const { type, hidden } = await sight(page);
    assert.ok(
      leaves.some((leaf, i) => ages[i] === Math.min(...ages) && !hidden.includes(leaf)),
      `${time} s`,
    );
    assert.ok(type >= 7.7, `${type} px`);
    const pointedTo = (await texts(page, "#unseen button")).map((text) => text.slice(2));
    assert.deepEqual(pointedTo.sort(), hidden.sort());
  }
  const [unseen] = (await sight(page)).hidden;
  await page.locator("#unseen button", { hasText: unseen }).click();
  assert.ok(unseen && !(await sight(page)).hidden.includes(unseen));
});

test("a low window shows why a state is stuck, and each region's transition", async (t) => {
  const options = { viewport: { width: 1366, height: 650 } };
  const inSight = (page, selector) =>
    page.locator(selector).evaluateAll((lines) =>
      lines.map((line) => {
        const room = line.closest("#states, #happened").getBoundingClientRect();
        const { top, bottom } = line.getBoundingClientRect();
        return top >= room.top && bottom <= room.bottom;
      }),
    );
  const stuck = await view(t, `${boss}#t=230.5`, options);
  assert.deepEqual(await inSight(stuck, ".reason.guarded"), [true]);
  assert.ok((await inSight(stuck, ".heading.leaf")).every(Boolean));
  const regions = await view(t, `${threeRegions()}#t=2`, options);
  assert.deepEqual(await inSight(regions, ".happening"), [true, true, true]);
  assert.equal((await inSight(regions, ".reason.guarded")).at(-1), true);
});

test("records are filtered, scrolled and stepped through", async (t) => {
  const page = await view(t, boss);
  assert.equal(await page.locator(".record.change").count(), 0);
  await page.uncheck("#show-transition");
  assert.match(await page.textContent("#listed"), /^30 of 15,\d{3}$/);
  await page.keyboard.press("ArrowRight");
  assert.deepEqual([await clock(page), await happened(page)], ["3.333 s", ["event parry"]]);
  await page.keyboard.press("Shift+ArrowRight");
  assert.match((await happened(page))[0], / on parry$/);
  await page.check("#show-change");
  await page.locator("#records").evaluate((list) => (list.scrollTop = list.scrollHeight));
  await page.locator(".record", { hasText: "240.000" }).last().click();
  assert.equal(await clock(page), "240.000 s");
});

test("the transitions of two regions are marked together", async (t) => {
  const page = await view(t, `${boss}#t=1.5`);
  assert.deepEqual((await happened(page)).slice(0, 2), [
    "Stand → Strafe after 1.5 s",
    "Calm → Angry after 1.5 s",
  ]);
  assert.deepEqual((await taken(page)).slice(0, 2), ["after 1.5 s", "after 1.5 s"]);
});

test("the timeline zooms to scale, plots, and keeps a drag that strays", async (t) => {
  const page = await view(t, boss);
  assert.deepEqual(await texts(page, ".plot"), ["hp42 to 1000", "dist4 to 20", "stamina5 to 100"]);
  await page.locator(".variable", { hasText: "dist" }).click();
  assert.deepEqual(await texts(page, ".plot .name"), ["hp", "stamina"]);

  const { x, y, width } = await page.locator("#tracks").boundingBox();
  await page.mouse.move(x + 5, y + 30);
  await page.mouse.down();
  await page.mouse.move(x + width / 2, 5, { steps: 2 });
  await page.mouse.up();
  assert.ok(Math.abs(parseFloat(await clock(page)) - 120) < 0.5);

  await page.keyboard.press("Home");
  for (let i = 0; i < 8; ++i) await page.keyboard.press("+");
  assert.equal(await page.getAttribute("#axis", "aria-label"), "From 0 s to 0.937 s");
  // The widths of the runs of one colour, along the top of the row of the attack's steps.
  const [windup, hit] = await page.locator("#tracks").evaluate((canvas) => {
    const row = new Uint32Array(
      canvas.getContext("2d").getImageData(0, 102, canvas.width, 1).data.buffer,
    );
    const widths = new Map();
    for (const pixel of row) widths.set(pixel, (widths.get(pixel) ?? 0) + 1);
    return [...widths.values()].filter((pixels) => pixels > 30);
  });
  assert.ok(Math.abs(windup / hit - 4) < 0.15, `${windup} px and ${hit} px`);
});

test("a moment has an address", async (t) => {
  const page = await view(t, `${boss}#t=3.3`);
  await page.keyboard.press("ArrowRight");
  await page.waitForURL(/record=/);
  const again = await view(t, page.url());
  assert.deepEqual([await clock(again), await happened(again)], ["3.333 s", ["event parry"]]);
});

test("Space plays, whichever button was pressed last", async (t) => {
  const page = await view(t, `${boss}#t=234`);
  await page.selectOption("#speed", "30");
  await page.click("#previous");
  await page.keyboard.press("Space");
  await page.locator("#clock", { hasText: "240.000 s" }).waitFor();
  assert.equal(await page.textContent("#play"), "Play");
});

test("it shows scores, suspended states, deferred events and symbols", async (t) => {
  const page = await view(
    t,
    pageOfRun(
      join(root, "tests/visual/brawler.scxml"),
      "update 2\nset dist 7\nfire see\nupdate 0.5\nfire hit\nupdate 0.5\nfire taunt\nupdate 1.5\nfire recover\nupdate 1",
    ),
  );
  await goTo(page, 1.5);
  assert.ok((await reasons(page)).includes("Attack chooses the best: Jab 8, Kick 2"));
  assert.equal(await valueOf(page, "mood"), "'calm'");
  await goTo(page, 2);
  assert.deepEqual(await texts(page, ".cause"), [
    "dist < 10 is true (dist = 7); Attack chose by Jab 3, Kick 7",
  ]);
  assert.deepEqual(
    [await valueOf(page, "score of Kick"), await valueOf(page, "mood")],
    ["7", "'calm' → 'angry'"],
  );

  await goTo(page, 3.5);
  assert.deepEqual(await activeLeaves(page), ["Stunned"]);
  assert.deepEqual(await texts(page, "#scene .suspended > .name"), ["Attack", "Kick"]);
  assert.equal(await timeIn(page, "Kick"), "suspended after 0.5 s");
  for (const line of ["deferred: taunt", "Stunned pops on recover: waits for its event"]) {
    assert.ok((await reasons(page)).includes(line), line);
  }
  await goTo(page, 4.75);
  assert.equal(await timeIn(page, "Kick"), "0.75 s");
  assert.equal(await page.locator(".suspended").count(), 0);
});

test("a run that failed opens at its failure", async (t) => {
  const chart = chartOf(`<data id="n" fsm:type="int"/><state id="A">
    <transition event="go"><assign location="n" expr="1 / 0"/></transition></state>`);
  for (const [line, cause] of [
    ["fire go", /Infinity/],
    ["walk", /unknown command "walk"/],
  ]) {
    const page = await view(t, pageOfRun(chart, `update 2\n${line}`, { fails: true }));
    assert.match(await page.locator("#failures:visible").textContent(), cause);
    assert.equal(await clock(page), "2.000 s");
    assert.equal(await page.locator(".record.failure").count(), 1);
  }
});

test("300 states and 33 variables fit wide and narrow windows, light and dark", async (t) => {
  const address = pageOfRun(
    bossChart({ phases: 9, attacksInPhase: 8, moreVariables: 30 }),
    fightScript(),
  );
  const grounds = [];
  for (const [width, colorScheme] of [
    [1440, "light"],
    [400, "dark"],
  ]) {
    const page = await view(t, `${address}#t=99.7`, {
      viewport: { width, height: 800 },
      colorScheme,
    });
    const { type, hidden } = await sight(page);
    assert.ok(type >= 9.5 && hidden.length === 0, `${type} px, ${hidden}`);
    assert.ok((await page.locator("#diagram").boundingBox()).height > 400);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    assert.equal(await page.locator(".variable").count(), 33);
    grounds.push(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
  }
  assert.notEqual(grounds[0], grounds[1]);
});

test("hostile names stay text", async (t) => {
  const page = await view(t, pageOfRun(hostileChart(), "fire next\n".repeat(hostileNames.length)));
  assert.equal(await page.title(), hostileNames[3]);
  await page.click("#unfold");
  assert.deepEqual(await texts(page, "#scene .name"), hostileNames);
  for (let i = 1; i < hostileNames.length; ++i) {
    await page.keyboard.press("Shift+ArrowRight");
    assert.deepEqual(await texts(page, ".heading .name"), [hostileNames[i]]);
    assert.ok((await happened(page))[0].startsWith(`${hostileNames[i - 1]} → ${hostileNames[i]}`));
  }
  assert.equal(await page.locator("script, img, b").count(), 2);
  assert.equal(await page.evaluate(() => window.broken), undefined);
});

test("a trace of the first format opens, with reasons", async (t) => {
  const page = await view(t, `${pageOfTrace(join(root, "tests/fixtures/duelist.v1.trace"))}#t=3`);
  assert.deepEqual(await texts(page, ".heading.leaf .name"), [
    "Wait",
    "Recover",
    "Lunge",
    "_state4",
    "_state5",
  ]);
  assert.equal(await valueOf(page, "gold"), "192");
  await goTo(page, 1.75);
  assert.ok((await reasons(page)).some((line) => line.includes("_time >= 2 is false (_time = ")));
});

test("a long trace needs no more elements than a short one", async (t) => {
  const page = await view(t, pageOfTrace(longRun(100_000)));
  await page.check("#show-change");
  await page.keyboard.press("End");
  assert.match(await page.textContent("#listed"), / of 100,000$/);
  assert.match(await page.textContent("#summary"), /earlier records dropped/);
  assert.equal((await activeLeaves(page)).length, 3);
  assert.ok((await page.locator("*").count()) < 800);
});
