// What the visual tests share: the command, a browser, and a chart with hostile names.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));

const folder = mkdtempSync(join(tmpdir(), "fsm-visual-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

export function temporaryFile(name, contents = "") {
  writeFileSync(join(folder, name), contents);
  return join(folder, name);
}

export const fsm = (args, options = {}) =>
  execFileSync(process.env.FSM_COMMAND, args, {
    encoding: "utf8",
    maxBuffer: Infinity,
    stdio: "pipe",
    ...options,
  });

export const launchBrowser = () =>
  chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ["--disable-gpu", "--disable-quic"],
  });

export const hostileNames = [
  '"quoted"',
  "it's",
  "<b>bold</b>",
  "</script><script>window.broken=1</script>",
  "<!--",
  "<img src=x onerror=window.broken=1>",
  "&amp;",
  "&#60;",
  "#60;",
  "]]>",
  "back\\slash\\N\\",
  "巡逻",
  "state",
  "end",
  "note",
  "class",
  "digraph",
  "node",
  "[*]",
  "[[fork]]",
  "<<choice>>",
  "a-->b",
  "a:b;c",
  "{x}",
  "%%{init}%%",
  "direction TB",
  "**bold**",
  "_it_",
  "`code`",
  "[a](b)",
  "1. first",
  "- item",
  "# title",
  "$$x^2$$",
  "fa:fa-car",
  "{{trace}}",
  "two words",
];

const inXml = (text) =>
  text.replace(/[&<"]/g, (c) => `&#${c.charCodeAt(0)};`).replaceAll(" ", "_x20_");

export const isEventName = (name) => !/[ *]/.test(name);

/** A ring of states with those names. Each passes on at `next`, and at its name if that can be. */
export function hostileChart() {
  const states = hostileNames.map((name, i) => {
    const target = inXml(hostileNames[(i + 1) % hostileNames.length]);
    const event = isEventName(name) ? `${inXml(name)} next` : "next";
    return `<state id="${inXml(name)}"><transition event="${event}" target="${target}"/></state>`;
  });
  return temporaryFile(
    "hostile.scxml",
    `<scxml fsm:escapes="true" name="${inXml(hostileNames[3])}">${states.join("\n")}</scxml>`,
  );
}
