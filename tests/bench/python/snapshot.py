"""Saving into a reused buffer, and restoring. The checksum is 1 if the result is right."""

from functools import partial
from time import perf_counter_ns

import fire
import sentry
from harness import Row

import libfsm

CROWD_CALLS = 100
MACHINE_CALLS = 20_000


def time_calls(call, argument, count):
    call(argument)
    start = perf_counter_ns()
    for _ in range(count):
        call(argument)
    return (perf_counter_ns() - start) / count


def busy_crowd():
    crowd = libfsm.Crowd(libfsm.Chart.load(sentry.CHART), sentry.AGENTS, seed=7)
    sentry.time_crowd(crowd, 1 / 4, frames=16)
    return crowd


def busy_machine():
    machine, _ = fire.make_machine(hooks=True)
    machine.fire("Start")
    return machine


def save(make, count, unit):
    host = make()
    buffer = bytearray(len(host.save()))
    return time_calls(host.save, buffer, count) / unit, buffer == host.save()


def restore(make, count, unit):
    host = make()
    snapshot = host.save()
    host.change_state("Chase", force=True)
    return time_calls(host.restore, snapshot, count) / unit, host.save() == snapshot


def memcpy():
    snapshot = busy_crowd().save()
    buffer = bytearray(len(snapshot))
    copy = partial(memoryview(buffer).__setitem__, slice(None))
    return time_calls(copy, snapshot, CROWD_CALLS) / 1000, buffer == snapshot


def fire_with_hooks():
    cost, calls = fire.run_libfsm(hooks=True)
    return cost, calls == fire.HOOK_CALLS


def crowd_row(work):
    ours = partial(work, busy_crowd, CROWD_CALLS, 1000)
    name = f"snapshot/{work.__name__}/crowd/python"
    return Row(name, "us/call", 1, ours, "memcpy", memcpy, 1 / 4, rounds=9)


def machine_row(work):
    ours = partial(work, busy_machine, MACHINE_CALLS, 1)
    name = f"snapshot/{work.__name__}/machine/python"
    return Row(name, "ns/call", 1, ours, "fire", fire_with_hooks, 1 / 20)


ROWS = [crowd_row(save), crowd_row(restore), machine_row(save), machine_row(restore)]
