"""The contenders of player.py that do without libfsm, around a chart's generated step or table."""

from collections import defaultdict

import numpy as np
from script import DELAY_FRAMES, FRAME_SECONDS, TYPES


def sum_of(values):
    return int((np.asarray(values, np.float64) * 1024).astype(np.int64).sum())


class Baseline:
    def __init__(self, shape, step, table, filled):
        """`filled(value, dtype)` makes a sequence with an element for each agent."""
        self.tally = self.frame = 0
        self.width, self.step, self.table = shape.WIDTH, step, table
        self.states = [filled(group * self.width, np.uint8) for group in range(shape.GROUPS)]
        self.columns = [filled(0, TYPES[type]) for _, type, *_ in shape.VARIABLES]
        self.saved = [(each, each.copy()) for each in self.states + self.columns]
        self.due = defaultdict(list)

    def prepare(self, call, data):
        """Turns agents' ids into indices."""
        return data.astype(np.uint32).astype(np.intp) if data.dtype == np.uint64 else data

    def write(self, variable, values):
        self.columns[variable][:] = values

    def sum(self, variable, _):
        self.tally += sum_of(self.columns[variable])

    def agents_in(self, state, _):
        self.tally += len(self.find(state))

    def sum_agents_in(self, state, _):
        self.tally += int(np.sum(np.add(self.find(state), 1)))

    def fire(self, event, _):
        if self.table is None:
            self.tally += self.step(self.states, self.columns, 0, event)
        else:
            self.look_up_all(self.table[event])

    def post(self, event, agents):
        self.due[self.frame + 1].append((event, agents.copy()))

    def send(self, event, agents):
        self.due[self.frame + DELAY_FRAMES].append((event, agents.copy()))

    def update(self, _, __):
        if self.table is None:
            self.tally += self.step(self.states, self.columns, FRAME_SECONDS, None)
            return
        self.frame += 1
        for event, agents in self.due.pop(self.frame, ()):
            self.look_up(self.table[event], agents)

    def host_actions(self, _, __):
        pass

    def save(self, _, __):
        for live, copy in self.saved:
            copy[:] = live

    def restore(self, _, __):
        for live, copy in self.saved:
            live[:] = copy


class Plain(Baseline):
    def __init__(self, shape, size):
        step = getattr(shape, "plain_step", None)
        super().__init__(shape, step, shape.TABLE, lambda value, _: [value] * size)

    def prepare(self, call, data):
        return super().prepare(call, data).tolist()

    def find(self, state):
        return [agent for agent, its in enumerate(self.states[state // self.width]) if its == state]

    def change_state(self, state, agents):
        states = self.states[state // self.width]
        for agent in agents:
            if states[agent] != state:
                states[agent] = state
                self.tally += 1

    def look_up_all(self, targets):
        states = self.states[0]
        for agent, state in enumerate(states):
            if targets[state] != state:
                states[agent] = targets[state]
                self.tally += 1

    def look_up(self, targets, agents):
        states = self.states[0]
        for agent in agents:
            state = states[agent]
            states[agent] = targets[state]
            self.tally += targets[state] != state

    def fire_each(self, _, events):
        states, table = self.states[0], self.table
        for agent, state in enumerate(states):
            if (target := table[events[agent]][state]) != state:
                states[agent] = target
                self.tally += 1

    def respawn(self, _, agents):
        states = self.states[0]
        for agent in agents:
            states[agent] = 0
        self.tally += len(agents)


class NumPy(Baseline):
    def __init__(self, shape, size):
        step = getattr(shape, "numpy_step", None)
        table = shape.TABLE and np.array(shape.TABLE, np.uint8)
        super().__init__(shape, step, table, lambda value, type: np.full(size, value, type))

    def find(self, state):
        return (self.states[state // self.width] == state).nonzero()[0]

    def change_state(self, state, agents):
        states = self.states[state // self.width]
        self.tally += np.count_nonzero(states[agents] != state)
        states[agents] = state

    def move_all(self, after):
        self.tally += np.count_nonzero(after != self.states[0])
        self.states[0][:] = after

    def look_up_all(self, targets):
        self.move_all(targets.take(self.states[0]))

    def look_up(self, targets, agents):
        before = self.states[0][agents]
        self.states[0][agents] = after = targets.take(before)
        self.tally += np.count_nonzero(after != before)

    def fire_each(self, _, events):
        self.move_all(self.table.take(events * self.width + self.states[0]))

    def respawn(self, _, agents):
        self.states[0][agents] = 0
        self.tally += len(agents)
