"""What each feature of the matrix does in a frame."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from script import TYPES, Call, step


class Game:
    """Makes up the steps of a workload from a seed."""

    def __init__(self, shape, size, period):
        self.shape, self.size, self.frame = shape, size, 0
        self.random = np.random.default_rng(555)
        self.ids = np.arange(size, dtype=np.uint64)
        self.phases, speeds = self.random.random((2, len(shape.VARIABLES), size), np.float32)
        self.speeds = (speeds + 0.5) / period

    def event(self):
        return self.random.integers(self.shape.EVENTS)

    def state(self):
        return self.random.integers(self.shape.WIDTH)

    def some(self, percent):
        """One agent from each equal share of them."""
        share = min(100 // percent, self.size)
        firsts = np.arange(0, self.size, share)
        return firsts + self.random.integers(share, size=len(firsts)) if share > 1 else firsts

    def write(self, variable):
        """Each agent's value is a triangle wave with its own phase and period."""
        _, type, low, high = self.shape.VARIABLES[variable]
        turns = self.phases[variable] + self.speeds[variable] * self.frame
        values = low + (high - low) * 2 * np.abs(turns - np.rint(turns))
        return step(
            Call.WRITE, variable, (values >= 1 if type == "bool" else values).astype(TYPES[type])
        )

    def next_input(self):
        return [self.write(self.frame % self.shape.INPUTS)] if self.shape.INPUTS else []

    def scatter(self):
        for region in range(self.shape.REGIONS):
            leaves = self.random.integers(self.shape.STARTING_LEAVES, size=self.size, dtype=np.int8)
            for leaf in np.flatnonzero(np.bincount(leaves)):
                agents = np.flatnonzero(leaves == leaf)
                yield step(Call.CHANGE_STATE, region * self.shape.WIDTH + leaf, agents)


def update(game):
    return [*game.next_input(), step(Call.UPDATE)]


def act(game):
    return [*update(game), step(Call.HOST_ACTIONS)]


def fire(game):
    return [*game.next_input(), step(Call.FIRE, game.event())]


def fire_each(game):
    if game.size == 1:
        return fire(game)
    events = game.random.integers(game.shape.EVENTS, size=game.size, dtype=np.int32)
    return [step(Call.FIRE_EACH, data=events)]


def change_state(game):
    return [step(Call.CHANGE_STATE, game.state(), game.some(2))]


def post(game):
    return [step(Call.POST, game.event(), game.some(5)), *update(game)]


def send(game):
    return [step(Call.SEND, game.event(), game.some(5)), *update(game)]


def respawn(game):
    indices = game.some(1)
    agents = game.ids[indices]
    game.ids[indices] += np.uint64(1 << 32)  # The high half counts the reuses of an index.
    return [step(Call.RESPAWN, data=agents), *update(game)]


def agents_in(game):
    return [step(Call.AGENTS_IN, game.state())]


def roll_back(game):
    return [step(Call.SAVE), *game.next_input(), step(Call.RESTORE)]


class Feature(NamedTuple):
    chart: str
    frame: Callable[[Game], list[bytes]]
    period: int = 200
    """Of the inputs, in frames."""


FEATURES = {
    "polled": Feature("wide_100", update),
    "guards": Feature("real_guards", update, 600),
    "busy": Feature("busy", update),
    "parallel": Feature("parallel", update, 500),
    "nested": Feature("nested", update, 400),
    "actions": Feature("actions", act),
    "immediate": Feature("immediate", update, 240),
    "event_all": Feature("rare_events", fire),
    "event_each": Feature("rare_events", fire_each),
    "event_guarded": Feature("guarded_events", fire),
    "change_state": Feature("common_events", change_state),
    "post": Feature("common_events", post),
    "delayed": Feature("common_events", send),
    "respawn": Feature("common_events", respawn),
    "agents_in": Feature("common_events", agents_in),
    "snapshot": Feature("wide_100", roll_back),
}

TIMED_LAP = 2


def script(feature, shape, size, frames):
    """Its laps set up, settle, run the timed frames, and then each make one query to compare."""
    game, end_lap = Game(shape, size, feature.period), step(Call.END_LAP)
    variables = range(len(shape.VARIABLES))
    yield from (*game.scatter(), *map(game.write, variables), end_lap)
    for count in frames // 2, frames:
        for _ in range(count):
            game.frame += 1
            yield from feature.frame(game)
        yield end_lap
    for state in range(shape.REGIONS * shape.WIDTH):
        yield step(Call.SUM_AGENTS_IN, state) + end_lap
    for variable in variables:
        yield step(Call.SUM, variable) + end_lap
