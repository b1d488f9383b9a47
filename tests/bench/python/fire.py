"""One machine, driven by events given by name, against the `transitions` package."""

from functools import cache, partial
from itertools import islice
from pathlib import Path
from time import perf_counter_ns

import transitions
from harness import Row, xorshift32

import libfsm

STATES = ["Idle", "Patrol", "Chase"]
EVENTS = ["Start", "See", "Lose", "Rest"]
TABLE = [
    ("Idle", "Start", "Patrol"),
    ("Patrol", "See", "Chase"),
    ("Chase", "Lose", "Patrol"),
    ("Patrol", "Rest", "Idle"),
    ("Chase", "Rest", "Idle"),
]
HOOK_CALLS = 786_414


@cache
def events():
    return [EVENTS[(draw >> 8) & 3] for draw in islice(xorshift32(12345), 1 << 20)]


def time_events(fire):
    """Returns the nanoseconds per event, and what each call returned."""
    stream = events()
    start = perf_counter_ns()
    results = [fire(event) for event in stream]
    return (perf_counter_ns() - start) / len(stream), results


class Counter:
    calls = 0

    def count(self):
        self.calls += 1

    def count_change(self, change):
        self.calls += 1


def make_machine(hooks, from_file=False):
    if from_file:
        machine = libfsm.Machine(libfsm.Chart.load(Path(__file__).with_name("fire.scxml")))
    else:
        machine = libfsm.Machine(states=STATES, transitions=TABLE)
    machine.start()
    counter = Counter()
    for state in STATES if hooks else []:
        machine.on_enter(state, counter.count_change)
        machine.on_exit(state, counter.count_change)
    return machine, counter


def run_libfsm(hooks, from_file=False):
    machine, counter = make_machine(hooks, from_file)
    cost, outcomes = time_events(machine.fire)
    return cost, counter.calls if hooks else outcomes.count(libfsm.Outcome.HANDLED)


def run_transitions(hooks):
    counter = Counter()
    callbacks = {"on_enter": counter.count, "on_exit": counter.count} if hooks else {}
    machine = transitions.Machine(
        states=[{"name": state, **callbacks} for state in STATES],
        transitions=[[event, source, target] for source, event, target in TABLE],
        initial="Idle",
        auto_transitions=False,
        ignore_invalid_triggers=True,
    )
    cost, results = time_events(machine.trigger)
    return cost, counter.calls if hooks else results.count(True)


def row(name, checksum, target, hooks, **options):
    ours, theirs = partial(run_libfsm, hooks, **options), partial(run_transitions, hooks)
    return Row(name, "ns/event", checksum, ours, "transitions", theirs, target)


ROWS = [
    row("fire/bare/python", 393_207, 20, hooks=False),
    row("fire/hooks/python", HOOK_CALLS, 10, hooks=True),
    row("fire/hooks/python-file", HOOK_CALLS, None, hooks=True, from_file=True),
]
