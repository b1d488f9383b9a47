// Opening the viewer, and reading what it shows.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { fsm, temporaryFile } from "./support.js";

let runs = 0;

export function pageOfTrace(trace) {
  const file = temporaryFile(`${++runs}.html`);
  // The page needs no Graphviz.
  fsm(["view", trace, "-o", file], { env: { PATH: "" } });
  return pathToFileURL(file).href;
}

/** Runs the script, and gives the address of its page. */
export function pageOfRun(chart, script, { fails = false } = {}) {
  const trace = temporaryFile(`${++runs}.trace`);
  const run = () => fsm(["run", chart, "--trace", trace], { input: script });
  if (fails) assert.throws(run);
  else run();
  return pageOfTrace(trace);
}

/** The page must not fail, and must ask no one but its own server. */
export async function open(browser, context, address, options = {}) {
  const { origin, protocol } = new URL(address);
  const page = await browser.newPage({
    viewport: { width: 1440, height: 900 },
    offline: protocol === "file:",
    ...options,
  });
  const troubles = [];
  page.on("pageerror", (error) => troubles.push(error));
  page.on("console", (message) => protocol === "file:" && troubles.push(message.text()));
  page.on("request", (request) => {
    const isOwn = request.isNavigationRequest() || request.url().startsWith(`${origin}/news?`);
    if (!isOwn) troubles.push(request.url());
  });
  context.after(async () => {
    await page.close();
    assert.deepEqual(troubles, []);
  });
  await page.goto(address);
  return page;
}

export const goTo = (page, time) =>
  page.evaluate(
    (time) =>
      new Promise((done) => {
        addEventListener("hashchange", () => done(), { once: true });
        location.hash = `t=${time}`;
      }),
    time,
  );

export const texts = (page, selector) => page.locator(selector).allTextContents();
export const activeLeaves = (page) => texts(page, "#scene .leaf.active > .name");
export const taken = (page) => texts(page, "#scene .line.taken");
export const reasons = (page) => texts(page, ".reason .text");
export const happened = (page) => texts(page, ".happening .title");
export const clock = (page) => page.textContent("#clock");
export const valueOf = (page, name) =>
  page
    .locator(".variable", { has: page.getByText(name, { exact: true }) })
    .locator(".value")
    .textContent();
export const timeIn = (page, name) =>
  page
    .locator(".heading", { has: page.getByText(name, { exact: true }) })
    .locator(".time")
    .textContent();

/** How large the diagram's smallest type is, and which active leaves are out of sight. */
export const sight = (page) =>
  page.evaluate(() => {
    const screen = document.getElementById("diagram").getBoundingClientRect();
    const hidden = [...document.querySelectorAll("#scene .leaf.active")].filter((leaf) => {
      const { left, right, top, bottom } = leaf.getBoundingClientRect();
      return (
        left < screen.left || right > screen.right || top < screen.top || bottom > screen.bottom
      );
    });
    return {
      type: 12 * document.getElementById("scene").getCTM().a,
      hidden: hidden.map((leaf) => leaf.querySelector(".name").textContent),
    };
  });
