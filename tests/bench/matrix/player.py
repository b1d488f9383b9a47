"""Plays a script in Python. A contender has a method for each call; script.py has the rules."""

import gc
import sys
from pathlib import Path
from time import perf_counter_ns

import numpy as np
from baselines import NumPy, Plain, sum_of
from script import DELAY_FRAMES, FRAME_SECONDS, TYPES, Call, read_laps, shape_of

import libfsm

DELAY = DELAY_FRAMES * FRAME_SECONDS


class Library:
    """Gives states, events and variables by name."""

    def __init__(self, shape, subject):
        self.tally = 0
        self.variables = [name for name, *_ in shape.VARIABLES]
        self.states = [f"S{number}" for number in range(shape.GROUPS * shape.WIDTH)]
        self.events = [f"e{number}" for number in range(shape.EVENTS)]
        self.subject = subject
        subject.start()
        self.snapshot = bytearray(len(subject.save()))

    def write(self, variable, values):
        self.subject[self.variables[variable]] = values

    def sum(self, variable, _):
        self.tally += sum_of(self.subject[self.variables[variable]])

    def save(self, _, __):
        while (size := self.subject.save(self.snapshot)) != len(self.snapshot):
            self.snapshot = bytearray(size)

    def restore(self, _, __):
        self.subject.restore(self.snapshot)


class Machine(Library):
    def __init__(self, shape, chart):
        self.chart, self.actions = chart, chart.actions
        super().__init__(shape, self.new_machine())

    def new_machine(self):
        machine = libfsm.Machine(self.chart, seed=1)
        machine.on_change(self.count)
        for action in self.actions:
            machine.bind_action(action, self.count)
        return machine

    def count(self, change):
        self.tally += 1

    def prepare(self, call, data):
        return data.item() if len(data) else None

    def change_state(self, state, _):
        self.subject.change_state(self.states[state])

    def agents_in(self, state, _):
        self.tally += self.subject.is_in(self.states[state])

    sum_agents_in = agents_in

    def fire(self, event, _):
        self.subject.fire(self.events[event])

    def post(self, event, _):
        self.subject.post(self.events[event])

    def send(self, event, _):
        self.subject.send(self.events[event], DELAY)

    def update(self, _, __):
        self.subject.update(FRAME_SECONDS)

    def host_actions(self, _, __):
        pass

    def respawn(self, _, __):
        self.subject.close()
        self.subject = self.new_machine()


class Crowd(Library):
    def __init__(self, shape, chart, size):
        super().__init__(shape, libfsm.Crowd(chart, size, seed=1))
        self.event_ids = np.array([self.subject.event_id(name) for name in self.events], np.int32)

    def prepare(self, call, data):
        return self.event_ids[data] if call == Call.FIRE_EACH else data

    def change_state(self, state, agents):
        self.tally += len(self.subject.change_state(self.states[state], agents))

    def agents_in(self, state, _):
        self.tally += len(self.subject.agents_in(self.states[state]))

    def sum_agents_in(self, state, _):
        agents = self.subject.agents_in(self.states[state])
        self.tally += int(agents.astype(np.uint32).sum(dtype=np.int64)) + len(agents)

    def fire(self, event, _):
        self.tally += len(self.subject.fire(self.events[event]))

    def post(self, event, agents):
        self.subject.post(self.events[event], agents=agents)

    def send(self, event, agents):
        self.subject.send(self.events[event], DELAY, agents=agents)

    def fire_each(self, _, events):
        self.tally += len(self.subject.fire_each(events))

    def update(self, _, __):
        self.tally += len(self.subject.update(FRAME_SECONDS))

    def host_actions(self, _, __):
        self.tally += len(self.subject.host_actions)

    def respawn(self, _, agents):
        self.subject.despawn(agents)
        self.subject.spawn(len(agents))


def typed(shape, call, number, data):
    if call == Call.WRITE:
        return np.frombuffer(data, TYPES[shape.VARIABLES[number][1]])
    return np.frombuffer(data, np.int32 if call == Call.FIRE_EACH else np.uint64)


def play(contender, laps):
    methods = {call: getattr(contender, call.name.lower(), None) for call in Call}
    for lap in laps:
        steps = [
            (methods[call], number, contender.prepare(call, data)) for call, number, data in lap
        ]
        contender.tally = 0
        start = perf_counter_ns()
        for method, number, data in steps:
            method(number, data)
        yield from (perf_counter_ns() - start, contender.tally)


def main(chart_path, size, script_path):
    shape, chart = shape_of(chart_path), libfsm.Chart.load(chart_path)
    laps = [
        [(call, number, typed(shape, call, number, data)) for call, number, data in lap]
        for lap in read_laps(script_path)
    ]
    gc.freeze()  # The script is no part of the work.
    contenders = {
        "plain": lambda: Plain(shape, size),
        "numpy": lambda: NumPy(shape, size),
        "python": lambda: Machine(shape, chart) if size == 1 else Crowd(shape, chart, size),
    }
    for line in sys.stdin:
        print(*play(contenders[line.strip()](), laps), flush=True)


main(Path(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3]))
