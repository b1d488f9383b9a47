"""The models of examples/python/epidemic.py and fishing.py, against the same in plain NumPy."""

import runpy
from pathlib import Path
from time import perf_counter_ns

import numpy as np
from harness import Row

FOLDER = Path(__file__).parents[3] / "examples/python"
epidemic = runpy.run_path(str(FOLDER / "epidemic.py"))
fishing = runpy.run_path(str(FOLDER / "fishing.py"))

PEOPLE, PONDS, STEPS = 1_000_000, 4096, 2000
DISTRICTS, DAYS, CONTACTS = epidemic["DISTRICTS"], epidemic["DAYS"], epidemic["CONTACTS"]
WELL, EXPOSED, INFECTIOUS, IMMUNE = range(4)
WAITING, BITE, FIGHT, LANDED, LOST = range(5)


def simulate(size, seed):
    random = np.random.default_rng(seed)
    shortest, longest = np.array([[np.inf, 2, 4, 60], [0, 4, 6, 180]], np.float32)
    state, due = np.full(size, WELL, np.uint8), np.full(size, np.inf, np.float32)
    state[: size // 2000] = INFECTIOUS
    due[: size // 2000] = random.uniform(4, 10, size // 2000)
    for day in range(1, DAYS + 1):
        is_sick = (state == INFECTIOUS).reshape(DISTRICTS, -1)
        yield (sick := np.array([np.count_nonzero(row) / len(row) for row in is_sick]))
        risk = (CONTACTS @ sick).astype(np.float32)[:, None]
        is_unlucky = (random.random(is_sick.shape, np.float32) < risk).ravel()
        exposed = np.flatnonzero(is_unlucky & (state == WELL))
        due[exposed] = day
        moving = np.flatnonzero(due <= day)
        state[moving] = entered = (state[moving] + 1) % 4
        due[moving] += shortest[entered] + longest[entered] * random.random(len(moving), np.float32)


def ponds(count, seed):
    random = np.random.default_rng(seed)
    state = np.full(count, WAITING, np.int32)
    tension, line = np.zeros(count, np.float32), np.full(count, 6, np.float32)
    left = random.uniform(1, 6, count)
    while True:
        pulls = yield state.copy(), tension
        ended = np.flatnonzero(state >= LANDED)
        state[ended], tension[ended], line[ended] = WAITING, 0, 6
        left[ended] = random.uniform(1, 6, len(ended))
        left -= 1
        is_waiting, has_bite, is_fighting = state == WAITING, state == BITE, state == FIGHT
        pulling = np.flatnonzero(is_fighting & pulls)
        line[pulling] -= 1
        tension[pulling] += random.uniform(1, 3, len(pulling))
        slack = np.flatnonzero(is_fighting & ~pulls)
        line[slack] += 0.25
        tension[slack] = np.maximum(0, tension[slack] - 2)
        is_due = (left <= 0) & ~pulls
        biting = np.flatnonzero(is_waiting & is_due)
        state[biting] = BITE
        left[biting] += 2
        state[has_bite & pulls] = FIGHT
        state[is_fighting & (line <= 0)] = LANDED
        has_escaped = is_fighting & ((tension > 6) | (line > 8))
        state[is_waiting & pulls | has_bite & is_due | has_escaped] = LOST


def time_epidemic(model):
    """Its totals are the infectious days of the first district's first wave, and of all."""
    start = perf_counter_ns()
    sick = np.array(list(model(PEOPLE, 7))) * PEOPLE / DISTRICTS
    return (perf_counter_ns() - start) / (PEOPLE * DAYS), (
        int(sick[:100, 0].sum()),
        int(sick.sum()),
    )


def time_ponds(model):
    """The angler has nearly learnt. Its totals are the fish that were landed and lost."""
    random, world = np.random.default_rng(1), model(PONDS, 7)
    state, tension = next(world)
    ends, elapsed = np.zeros(5, int), 0
    for _ in range(STEPS):
        pulls = (state == BITE) | (state == FIGHT) & (tension < 3)
        pulls ^= random.random(PONDS) < 0.05
        start = perf_counter_ns()
        state, tension = world.send(pulls)
        elapsed += perf_counter_ns() - start
        ends += np.bincount(state, minlength=5)
    return elapsed / (PONDS * STEPS), (int(ends[LANDED]), int(ends[LOST]))


def row(name, totals, time, model, by_hand):
    run, baseline = lambda: time(model), lambda: time(by_hand)
    return Row(f"{name}/python", "ns/agent", totals, run, "NumPy", baseline, 1, tolerance=0.03)


ROWS = [
    row("epidemic", (840_500, 6_418_000), time_epidemic, epidemic["simulate"], simulate),
    row("fishing", (384_700, 163_200), time_ponds, fishing["ponds"], ponds),
]
