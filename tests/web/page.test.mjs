// Uses examples/web as a visitor would, through the command that serves it.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { after, before, beforeEach, afterEach, test } from "node:test";
import { launchBrowser, root } from "../visual/support.js";

const chart = readFileSync(`${root}/examples/web/swarm.scxml`, "utf8");
let server, address, browser, page, problems;

before(async () => {
  server = spawn("./dev", ["serve", "web", "0"], {
    cwd: root,
    stdio: ["ignore", "pipe", "ignore"],
  });
  for await (const line of createInterface(server.stdout)) {
    address = /http:\S+\//.exec(line)?.[0];
    if (address) break;
  }
  assert.ok(address, "./dev serve web did not start");
  browser = await launchBrowser();
});

after(async () => {
  server.kill();
  await browser?.close();
});

beforeEach(async () => {
  problems = [];
  page = await browser.newPage({ viewport: { width: 1500, height: 900 } });
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => problems.push(error));
  await page.goto(address);
  await shows("Rest 100,000");
});

afterEach(async () => {
  await page.close();
  assert.deepEqual(problems, []);
});

const shows = (count) => page.locator("#counts li", { hasText: count }).waitFor();
const edit = (text) => page.getByLabel("The chart").fill(text);
const lineOf = (text, part) => text.slice(0, text.indexOf(part)).split("\n").length;

/** Waits until over so many of the canvas's pixels are mostly red (0), green (1) or blue (2). */
const isColoured = (channel, pixels) =>
  page.waitForFunction(
    ([channel, pixels]) => {
      const canvas = document.querySelector("canvas");
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      let count = 0;
      for (let i = channel; i < data.length; i += 4) count += data[i] > 230;
      return count > pixels;
    },
    [channel, pixels],
  );

test("the agents are drawn, react to the pointer, and calm down", async () => {
  await isColoured(2, 80_000);
  assert.match(await page.locator("#speed").textContent(), /SIMD128/);
  await page.locator("canvas").hover();
  await shows(/Curious \d+,\d+/);
  await isColoured(1, 1000);
  await page.mouse.move(0, 0);
  await shows("Rest 100,000");
});

test("an edit reaches the running crowd, which keeps its states", async () => {
  const stubborn = chart.replace("1500ms", "1000s").replace("&lt; 260", "&lt; 2000");
  await edit(stubborn.replace("hue = 215", "hue = 0"));
  await isColoured(0, 80_000);
  await page.locator("canvas").click();
  await shows("Tired 100,000");
  await edit(stubborn.replace("hue = 300", "hue = 120"));
  await isColoured(1, 50_000);
  await shows("Tired 100,000");

  await edit(stubborn.replaceAll("Tired", "Spent"));
  await page.locator("#messages li", { hasText: "Tired" }).waitFor();
  await shows("Spent");
});

test("errors stand at their lines as text, while the old chart runs on", async () => {
  const broken = chart.replace("distance > 280", "distanse > 280").replace('"Tired"/', '"&lt;b>"/');
  await edit(broken);
  await page.locator("#messages .error").first().waitFor();
  const marked = await page
    .locator("#lines div")
    .evaluateAll((rows) => rows.flatMap((row, i) => (row.dataset.error ? [i + 1] : [])));
  assert.deepEqual(marked, [lineOf(broken, "distanse"), lineOf(broken, "fsm:afterexpr")]);
  assert.match(await page.locator("#messages").textContent(), /did you mean "distance".*<b>/s);

  await page.locator("canvas").hover();
  await shows(/Curious \d+,\d+/);
  await edit(chart);
  await page.getByText("The crowd runs this chart").waitFor();
  assert.equal(await page.locator("[data-error]").count(), 0);
});

test("a chart that loops, or lacks a variable of the page's, is refused", async () => {
  for (const [text, message] of [
    [chart.replace('<state id="Rest">', '$&<transition target="Rest"/>'), /Rest/],
    [chart.replaceAll("swirl", "spin"), /swirl/],
  ]) {
    await edit(text);
    await page.locator("#messages .error", { hasText: message }).waitFor();
  }
  await page.locator("canvas").hover();
  await shows(/Curious \d+,\d+/);
});
