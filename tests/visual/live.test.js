import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { after, test } from "node:test";
import { bossChart } from "./boss.js";
import { startGame, startServer } from "./game.js";
import {
  activeLeaves,
  clock,
  happened,
  open,
  pageOfTrace,
  reasons,
  texts,
  timeIn,
  valueOf,
} from "./page.js";
import { fsm, launchBrowser, temporaryFile } from "./support.js";

const browser = await launchBrowser();
after(() => browser.close());

const chart = bossChart();
const waitFor = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
const reaches = (page, time) => waitFor(page, "#clock", new RegExp(`^${time.toFixed(3)} s$`));

test("it follows a machine through a restore, a crash and a new run", async (t) => {
  const trace = temporaryFile("machine.trace");
  rmSync(trace);
  const server = await startServer(t, trace);
  const page = await open(browser, t, server.address);
  await waitFor(page, "#trouble", "Waiting for a trace");

  const { play, crash } = startGame(t, chart);
  const begin = `boss = libfsm.Machine(chart); boss.stream_trace(${JSON.stringify(trace)})`;
  await play(`${begin}; frames(boss, 120); saved = boss.save()`);
  await reaches(page, 2);
  const saved = await activeLeaves(page);
  assert.deepEqual(saved, ["Strafe", "Angry", "Thrust1Recover"]);

  await play("boss['hp'] = 500; boss['stamina'] = 5; frames(boss, 180)");
  await reaches(page, 5);
  assert.equal(await valueOf(page, "hp"), "500");
  assert.ok((await texts(page, ".heading .name")).includes("Phase2"));

  await play("boss.restore(saved)");
  await waitFor(page, ".record.restore", "restored");
  assert.deepEqual([await activeLeaves(page), await valueOf(page, "hp")], [saved, "1000"]);
  await play("frames(boss, 6)");
  await reaches(page, 5.1);
  assert.match(await page.textContent("#summary"), /machine's clock 2\.100 s/);
  assert.equal(await timeIn(page, "Strafe"), "0.6 s");
  const explained = JSON.parse(await play("import json; answer = json.dumps(boss.explain())"));
  assert.deepEqual((await reasons(page)).sort(), explained.trim().split("\n").sort());

  // A reader who steps back stays there.
  await page.keyboard.press("ArrowLeft");
  await play("frames(boss, 54)");
  await waitFor(page, "#summary", "of 6.000 s");
  assert.deepEqual(
    [await clock(page), await happened(page)],
    ["5.000 s", ["restored from a snapshot"]],
  );
  await page.click("#live");
  assert.equal(await clock(page), "6.000 s");

  await crash();
  await waitFor(page, "#silence", "silent for");
  const remains = await open(browser, t, pageOfTrace(trace));
  assert.equal(await remains.textContent("#summary"), "of 6.000 s, the file was not closed");

  await startGame(t, chart).play(`${begin}; frames(boss, 30)`);
  await reaches(page, 0.5);
  assert.equal(await page.textContent("#silence"), "");
  await server.kill();
  await waitFor(page, "#trouble", "has stopped");
  assert.equal((await activeLeaves(page)).length, 3);
});

test("one Python call shows a crowd's agent", async (t) => {
  const { play } = startGame(t, chart);
  const trace = JSON.stringify(temporaryFile("agent.trace"));
  await play("crowd = libfsm.Crowd(chart, 1000); frames(crowd, 60)");
  const address = await play(
    `view = crowd.view_live(7, ${trace}, open_browser=False); answer = view.address`,
  );
  const page = await open(browser, t, address);
  await play("saved = crowd.save(); crowd['hp'][7] = 500; crowd['hp'][8] = 1; frames(crowd, 30)");
  await reaches(page, 1.5);
  assert.deepEqual([await page.title(), await valueOf(page, "hp")], ["Boss, agent 7", "500"]);
  assert.equal(await timeIn(page, "Phase2"), "0.483 s");

  await play("crowd.restore(saved); frames(crowd, 15)");
  await reaches(page, 1.75);
  assert.ok((await reasons(page)).includes("Stand -> Strafe: 1.25 s of 1.5 s"));
  assert.ok((await reasons(page)).includes("Phase1 -> Phase2: hp < 600 is false (hp = 1000)"));
  await play("view.close()");
  await waitFor(page, "#trouble", "has stopped");
});

test("it keeps its place when the file drops its oldest records", async (t) => {
  const trace = temporaryFile("short.trace");
  const { play } = startGame(t, chart);
  await play(`boss = libfsm.Machine(chart); boss.stream_trace(${JSON.stringify(trace)}, 100)`);
  const page = await open(browser, t, (await startServer(t, trace)).address);
  await play("frames(boss, 3600)");
  await reaches(page, 60);
  await page.keyboard.press("Shift+ArrowLeft");
  const [before, summary] = [await happened(page), await page.textContent("#summary")];
  await play("frames(boss, 300)");
  await waitFor(page, "#summary", "of 65.000 s");
  assert.notEqual((await page.textContent("#summary")).split(",")[1], summary.split(",")[1]);
  assert.deepEqual(await happened(page), before);
});

/** To the server that the test started, whatever the headers say. */
async function ask(address, path, headers = {}, method = "GET") {
  const { hostname, port } = new URL(address);
  assert.equal(hostname, "127.0.0.1");
  const [response] = await once(
    request({ hostname, port, path, headers, method }).end(),
    "response",
  );
  return { status: response.statusCode, body: (await response.toArray()).join("") };
}

test("the server gives only its page and its trace, and only to that page", async (t) => {
  const trace = temporaryFile("served.trace");
  fsm(["run", chart, "--trace", trace], { input: "update 1" });
  const { address } = await startServer(t, trace);
  const { port } = new URL(address);
  const statusOf = async (...rest) => (await ask(address, ...rest)).status;
  assert.equal(await statusOf("/"), 200);
  assert.match((await ask(address, "/news", { Host: `localhost:${port}` })).body, /Slash1Windup/);
  for (const path of ["/boss.scxml", "/../boss.scxml", trace])
    assert.equal(await statusOf(path), 404);
  assert.equal(await statusOf("/news", {}, "POST"), 405);
  for (const headers of [
    { Host: `other.test:${port}` },
    { Host: "127.0.0.1:1" },
    { Origin: "http://other.test" },
    { Origin: "null" },
    { "Sec-Fetch-Site": "cross-site" },
    { "Sec-Fetch-Site": "same-site" },
  ]) {
    for (const path of ["/", "/news"]) assert.equal(await statusOf(path, headers), 403);
  }
  assert.throws(
    () => fsm(["view", "--live", "--no-browser", "--port", port, trace], { timeout: 5000 }),
    /in use/,
  );

  if (process.platform === "linux") {
    const hexPort = Number(port).toString(16).toUpperCase().padStart(4, "0");
    const listening = readFileSync("/proc/net/tcp", "utf8").matchAll(
      new RegExp(`(\\w+):${hexPort} \\S+ 0A`, "g"),
    );
    assert.deepEqual(
      [...listening].map((match) => match[1]),
      ["0100007F"],
    );
  }

  const other = createServer((_, response) => response.end("Another site")).listen(0, "127.0.0.1");
  await once(other, "listening");
  const page = await browser.newPage();
  t.after(() => page.close().then(() => other.close()));
  await page.goto(`http://127.0.0.1:${other.address().port}/`);
  await assert.rejects(page.evaluate((address) => fetch(`${address}news`), address));
});

test("a file that is not a trace is named as such, and not served", async (t) => {
  const trace = temporaryFile("notes.txt", "secret ".repeat(50));
  const { address } = await startServer(t, trace);
  const page = await open(browser, t, address);
  await waitFor(page, "#trouble", "notes.txt:1: this is not a trace");
  assert.doesNotMatch((await ask(address, "/news")).body, /secret/);
  writeFileSync(trace, "");
  fsm(["run", chart, "--trace", trace], { input: "update 1" });
  await reaches(page, 1);
});
