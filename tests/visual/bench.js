// How long a step through a full trace takes, and how far the live page lags behind its game.
import { bossChart, longRun } from "./boss.js";
import { startGame, startServer } from "./game.js";
import { pageOfTrace } from "./page.js";
import { launchBrowser, temporaryFile } from "./support.js";

function report(what, times) {
  times.sort((a, b) => a - b);
  const [median, longest] = [times[times.length >> 1], times.at(-1)].map((time) => time.toFixed(1));
  console.log(`${what}: median ${median} ms, longest ${longest} ms of ${times.length}`);
}

const browser = await launchBrowser();
const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });

const address = pageOfTrace(longRun(500_000));
const start = performance.now();
await page.goto(`${address}#t=9000`);
console.log(`Opening 500,000 records: ${(performance.now() - start).toFixed(0)} ms`);
await page.check("#show-change");
for (const [what, key, shiftKey] of [
  ["record", "ArrowRight", false],
  ["transition", "ArrowRight", true],
]) {
  const times = [];
  for (let i = 0; i < 100; ++i) {
    // From the key until the frame has been painted.
    const press = (event) =>
      new Promise((done) =>
        requestAnimationFrame(() => {
          const pressed = performance.now();
          document.dispatchEvent(new KeyboardEvent("keydown", event));
          setTimeout(() => done(performance.now() - pressed));
        }),
      );
    times.push(await page.evaluate(press, { key, shiftKey }));
  }
  report(`Stepping to the next ${what}`, times);
}

const endings = [];
const context = { after: (end) => endings.push(end) };
const trace = temporaryFile("live.trace");
const { play } = startGame(context, bossChart());
await play(`boss = libfsm.Machine(chart); boss.stream_trace(${JSON.stringify(trace)})`);
await page.goto((await startServer(context, trace)).address);
await page.locator("#clock", { hasText: "0.000 s" }).waitFor();
const lags = [];
for (let i = 1; i <= 40; ++i) {
  const played = performance.now();
  await play("frames(boss, 30)");
  await page.waitForFunction(
    (time) => parseFloat(document.getElementById("clock").value) === time,
    i / 2,
  );
  lags.push(performance.now() - played);
}
report("From the game's frame to the page", lags);

const measure = `
import time
def microseconds(begin):
    boss, times = libfsm.Machine(chart), []
    begin(boss)
    for frame in range(250_000):
        boss["dist"] = frame
        start = time.perf_counter()
        boss.update(1 / 60)
        times.append(1e6 * (time.perf_counter() - start))
    return f"median {sorted(times)[len(times) // 2]:.1f} us, longest {max(times) / 1000:.1f} ms"`;
await play(`exec(${JSON.stringify(measure)})`);
for (const [what, begin] of [
  ["untraced", "None"],
  ["traced", "boss.start_trace()"],
  ["streamed", `boss.stream_trace(${JSON.stringify(temporaryFile("long.trace"))})`],
]) {
  console.log(
    `An update from Python, ${what}: ${await play(`answer = microseconds(lambda boss: ${begin})`)}`,
  );
}
for (const end of endings) await end();
await browser.close();
