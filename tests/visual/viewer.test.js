import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { fsm, hostileChart, hostileNames, launchBrowser, root, temporaryFile } from "./support.js";

const browser = await launchBrowser();
after(() => browser.close());

const sentry = join(root, "examples/charts/sentry.scxml");
const sentryScript = readFileSync(join(root, "examples/charts/sentry.txt"));

/** Runs the script, and opens the page of its trace, which must need nothing else and not fail. */
async function view(context, chart, script, options = {}) {
  const [trace, file] = [temporaryFile("run.trace"), temporaryFile("run.html")];
  fsm(["run", chart, "--trace", trace], { input: script });
  fsm(["view", trace, "-o", file], options);

  const page = await browser.newPage({ offline: true });
  const troubles = [];
  page.on("pageerror", (error) => troubles.push(error));
  page.on("console", (message) => troubles.push(message.text()));
  page.on("request", (request) => request.isNavigationRequest() || troubles.push(request.url()));
  context.after(async () => {
    await page.close();
    assert.deepEqual(troubles, []);
  });
  await page.goto(pathToFileURL(file).href);
  return page;
}

const scrub = (page, place) => page.locator("#scrubber").fill(String(place));
const texts = async (page, selector) =>
  (await page.locator(selector).allTextContents()).map((text) => text.replace(/\s+/g, " ").trim());
const active = (page) => texts(page, "#diagram g.active > text, #diagram .box.active > b");
const taken = (page) => texts(page, "#diagram .taken > text");
const variables = (page) => texts(page, "#variables td");

test("scrubbing shows the states, the transition and the variables of that moment", async (t) => {
  const page = await view(t, sentry, sentryScript);
  assert.deepEqual(await active(page), ["Alive", "Idle"]);
  assert.deepEqual(await taken(page), []);

  await scrub(page, 6);
  assert.deepEqual(await active(page), ["Alive", "Combat", "Attack"]);
  assert.deepEqual(await taken(page), ["[distance < 2]"]);
  assert.deepEqual(await variables(page), ["distance", "1.5", "health", "100"]);
  const colour = (selector, property) =>
    page.locator(selector).first().evaluate((shape, name) => getComputedStyle(shape)[name], property);
  assert.notEqual(await colour(".node.active path", "fill"), await colour(".state-2 path", "fill"));
  assert.notEqual(await colour(".taken path", "stroke"), await colour(".transition-0 path", "stroke"));

  await scrub(page, 2.5);
  assert.deepEqual(await active(page), ["Alive", "Patrol"]);
  assert.deepEqual(await taken(page), ["after 2 s"]);
  assert.deepEqual(await variables(page), ["distance", "30", "health", "100"]);
});

test("keys, the timeline and the play button move through the trace", async (t) => {
  const page = await view(t, sentry, sentryScript);
  await page.keyboard.press("ArrowRight");
  assert.deepEqual(await active(page), ["Alive", "Patrol"]);
  await page.keyboard.press("Shift+ArrowRight");
  assert.deepEqual(await active(page), ["Alive", "Combat", "Chase"]);
  await page.keyboard.press("ArrowLeft");
  assert.deepEqual(await active(page), ["Alive", "Patrol"]);

  const { width } = await page.locator("#tracks").boundingBox();
  await page.locator("#tracks").click({ position: { x: (width * 9) / 13, y: 5 } });
  assert.deepEqual(await active(page), ["Alive", "Flee"]);

  await page.selectOption("#speed", "30");
  await page.click("#play");
  await page.locator("#moment", { hasText: "13.000 s" }).waitFor();
  assert.deepEqual(await active(page), ["Alive", "Patrol"]);
  assert.equal(await page.textContent("#play"), "Play");
});

test("without Graphviz the states are boxes", async (t) => {
  const page = await view(t, sentry, sentryScript, { env: { PATH: "" } });
  await scrub(page, 6);
  assert.deepEqual(await active(page), ["Alive", "Combat", "Attack"]);
  assert.equal(await page.locator("svg").count(), 0);
});

test("hostile names stay text", async (t) => {
  const page = await view(t, hostileChart(), "fire next\n".repeat(hostileNames.length));
  assert.equal(await page.title(), hostileNames[3]);
  assert.deepEqual(await texts(page, "#names > div"), hostileNames);
  for (let i = 0; i < 3; ++i) await page.keyboard.press("Shift+ArrowRight");
  assert.equal((await active(page)).join(" "), hostileNames[3]);
  assert.ok((await page.textContent("#moment")).includes(`${hostileNames[2]} → ${hostileNames[3]}`));
  assert.equal(await page.locator("script, img, b").count(), 2);
  assert.equal(await page.evaluate(() => window.broken), undefined);
});

test("100,000 records need no more elements than a few", async (t) => {
  const round = "set distance 1\nupdate 0.5\nset distance 4\nupdate 0.5\n";
  const page = await view(t, sentry, round.repeat(26_000));
  assert.match(await page.textContent("#summary"), /^100,000 records .* dropped$/);
  assert.ok((await page.locator("*").count()) < 400);

  await page.keyboard.press("End");
  assert.deepEqual(await active(page), ["Alive", "Combat", "Chase"]);
  await page.selectOption("#axis", "record");
  await scrub(page, 50_002);
  assert.deepEqual(await active(page), ["Alive", "Combat", "Attack"]);
  assert.deepEqual(await taken(page), ["[distance < 2]"]);
  assert.deepEqual(await variables(page), ["distance", "1", "health", "100"]);
});
