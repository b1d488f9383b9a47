// A game in Python that a test plays line by line, and the command that follows its trace.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

const program = `
import sys, libfsm
chart = libfsm.Chart.load(sys.argv[1])
def frames(game, count):
    for _ in range(count):
        game.update(1 / 60)
for line in sys.stdin:
    answer = ""
    exec(line)
    print(answer, flush=True)`;

function start(context, command, args) {
  const child = spawn(command, args, { stdio: ["pipe", "pipe", "inherit"] });
  const ended = once(child, "exit");
  const kill = () => (child.kill("SIGKILL"), ended);
  context.after(kill);
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const readLine = async () => {
    const { value, done } = await lines.next();
    assert.ok(!done, `${command} has ended`);
    return value;
  };
  return { child, kill, readLine };
}

/** `play(line)` runs a line of Python, and gives what that put in `answer`. */
export function startGame(context, chart) {
  const { child, kill, readLine } = start(context, process.env.PYTHON, ["-c", program, chart]);
  const play = (line) => (child.stdin.write(`${line}\n`), readLine());
  return { play, crash: kill };
}

export async function startServer(context, trace) {
  const args = ["view", "--live", "--no-browser", trace];
  const { kill, readLine } = start(context, process.env.FSM_COMMAND, args);
  return { address: await readLine(), kill };
}
