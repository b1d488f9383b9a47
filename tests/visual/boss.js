// A boss of real size, and a fight with it.
import { execFileSync } from "node:child_process";
import { temporaryFile } from "./support.js";

const polled = (attributes) => `<transition event="fsm.update" ${attributes}/>`;

const ring = (name, states) =>
  `<state id="${name}">${states
    .map((state, i) => {
      const next = states[(i + 1) % states.length];
      return `<state id="${state}">${polled(`fsm:after="${1.5 + i}s" target="${next}"`)}</state>`;
    })
    .join("\n")}</state>`;

const attack = (name, next, afterParry) => `<state id="${name}">
  <transition event="parry" target="${afterParry}"/>
  <state id="${name}Windup">${polled(`fsm:after="0.4s" target="${name}Hit"`)}</state>
  <state id="${name}Hit">${polled(`fsm:after="0.1s" target="${name}Recover"`)}</state>
  <state id="${name}Recover">
    ${polled(`cond="stamina > 10" fsm:after="0.6s" target="${next}"`)}
  </state></state>`;

const attacks = ["Slash", "Thrust", "Sweep", "Slam", "Stomp", "Roar", "Bite", "Spin"];

/** With 3 phases of 4 attacks it has 63 states, and with 9 of 8 it has 309. */
export function bossChart({ phases = 3, attacksInPhase = 4, moreVariables = 0 } = {}) {
  const fight = Array.from({ length: phases }, (_, i) => {
    const names = attacks.slice(0, attacksInPhase).map((name) => `${name}${i + 1}`);
    const after = (j, steps) => names[(j + steps) % names.length];
    const hp = Math.round((900 * (phases - 1 - i)) / phases);
    const onward = `<transition event="fsm.update" cond="hp &lt; ${hp}" target="Phase${i + 2}">
      <assign location="stamina" expr="90"/></transition>`;
    return `<state id="Phase${i + 1}">${i + 1 < phases ? onward : ""}
      ${names.map((name, j) => attack(name, after(j, 1), after(j, 2))).join("\n")}</state>`;
  });
  const more = Array.from({ length: moreVariables }, (_, i) => `<data id="resistance_${i}"/>`);
  return temporaryFile(
    "boss.scxml",
    `<scxml xmlns:fsm="urn:libfsm" name="Boss"><datamodel>
      <data id="hp" expr="1000"/><data id="dist" expr="20"/><data id="stamina" expr="100"/>
      ${more.join("")}</datamodel>
      <parallel id="Alive">
        ${ring("Move", ["Stand", "Strafe", "Dash", "Leap", "Retreat"])}
        ${ring("Mood", ["Calm", "Angry", "Enraged"])}
        <state id="Fight">${fight.join("\n")}</state>
      </parallel></scxml>`,
  );
}

/** Four minutes at 60 frames a second. At 220 s the boss is out of breath, and gets stuck. */
export function fightScript() {
  const lines = [];
  for (let frame = 0; frame < 240 * 60; ++frame) {
    if (frame % 30 === 0) lines.push(`set hp ${1000 - frame / 15}`);
    if (frame % 437 === 200 && frame < 220 * 60) lines.push("fire parry");
    if (frame === 220 * 60) lines.push("set stamina 5");
    lines.push(`set dist ${(12 + 8 * Math.sin(frame / 200)).toFixed(4)}`, `update ${1 / 60}`);
  }
  return lines.join("\n");
}

/** A trace file that is full with so many records. */
export function longRun(records) {
  const trace = temporaryFile("long.trace");
  const program = `
import sys, libfsm
chart, trace, records = sys.argv[1], sys.argv[2], int(sys.argv[3])
boss = libfsm.Machine(libfsm.Chart.load(chart))
boss.start_trace(records)
for frame in range(records):
    boss["hp"] = 1000 - 1000 * frame // records
    boss["dist"] = frame % 1000
    if frame % 437 == 0:
        boss.fire("parry")
    boss.update(1 / 20)
boss.trace().save(trace)`;
  execFileSync(process.env.PYTHON, ["-c", program, bossChart(), trace, `${records}`]);
  return trace;
}
