"""One angler learns in thousands of ponds at once, each of which begins afresh when it finishes.

At each step the angler pulls or waits. Pulling too soon scares the fish, and a bite lasts two
steps. In the fight a pull gains line and adds tension, and too much of either loses the fish.
"""

import argparse
from collections.abc import Generator

import numpy as np
from numpy.typing import NDArray

import libfsm

WAITING, BITE, FIGHT, LANDED, LOST = range(5)
Ponds = Generator[tuple[NDArray[np.int32], NDArray[np.float32]], NDArray[np.bool_], None]
"""Is sent who pulls, and gives each pond's state and tension. One that has ended is reset next."""


def ponds(count: int, seed: int) -> Ponds:
    pond = libfsm.Machine(states=["Waiting", "Bite"])
    pull = "line--; tension += Random.range(1, 3)"
    slack = "line += 0.25; tension = Math.max(0, tension - 2)"
    pond.add_state("Fight", update_action=f"if (pull) {{ {pull} }} else {{ {slack} }}")
    pond.add_state("Landed", kind="final")
    pond.add_state("Lost", kind="final")
    pond.add_variable("pull", False)
    pond.add_variable("tension", 0, "float")
    pond.add_variable("line", 6, "float")
    pond.add_transition("Waiting", to="Lost", when="pull")
    pond.add_transition("Waiting", to="Bite", after="Random.range(1, 6)")
    pond.add_transition("Bite", to="Fight", when="pull")
    pond.add_transition("Bite", to="Lost", after=2)
    pond.add_transition("Fight", to="Lost", when="tension > 6 || line > 8")
    pond.add_transition("Fight", to="Landed", when="line <= 0")
    crowd = libfsm.Crowd(pond.chart(), count, seed=seed)
    crowd.start()
    while True:
        pulls = yield crowd.leaves, crowd["tension"]
        crowd.start()
        crowd["pull"][:] = pulls
        crowd.update(1)


def learn(count: int, steps: int, seed: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Q-learning. Returns each step's episodes that were lost and won, and the values learnt."""
    random, world = np.random.default_rng(seed), ponds(count, seed)
    values = np.zeros((5, 10, 2))  # By state, tension and whether to pull.
    ends = np.zeros((steps, 2))
    state, tension = next(world)
    for step in range(steps):
        seen = state, tension.astype(int)
        is_curious = random.random(count) < 0.5 * 0.985**step
        pulls = np.where(is_curious, random.random(count) < 0.5, values[seen].argmax(1) == 1)
        pulls &= state < LANDED
        state, tension = world.send(pulls)
        gain = np.where(state < LANDED, 0.98 * values[state, tension.astype(int)].max(1), 0)
        tried = np.ravel_multi_index((*seen, pulls), values.shape)
        errors = gain + (state == LANDED) - values.flat[tried]
        tries = np.bincount(tried, minlength=values.size)
        values.flat[:] += 0.5 * np.bincount(tried, errors, values.size) / np.maximum(tries, 10)
        ends[step] = np.count_nonzero(state == LOST), np.count_nonzero(state == LANDED)
    return ends, values


def plot(ends: NDArray[np.float64], values: NDArray[np.float64], path: str) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 4), layout="constrained")
    progress, fight = figure.add_subplot(121), figure.add_subplot(122)
    progress.plot(100 * ends[:, 1] / np.maximum(ends.sum(1), 1), color="#0072b2")
    progress.set(title=f"{ends.sum():,.0f} episodes", xlabel="step", ylabel="% landed")
    progress.set(xlim=(0, len(ends)), ylim=(0, 101))
    for action, (label, colour) in enumerate([("wait", "#0072b2"), ("pull", "#e69f00")]):
        fight.plot(np.arange(6) + 0.5, values[FIGHT, :6, action], "o-", color=colour, label=label)
    fight.set(title="What it learnt of the fight", xlabel="tension", ylabel="value", xlim=(0, 6))
    fight.legend(frameon=False)
    figure.savefig(path, dpi=120)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=4096, help="ponds (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=7)
    parser.add_argument("--output", default="fishing.png", help="the plot (default: %(default)s)")
    arguments = parser.parse_args()
    if arguments.size < 1:
        parser.error("--size must be at least 1")

    ends, values = learn(arguments.size, 500, arguments.seed)
    plot(ends, values, arguments.output)
    first, last = (some[:, 1].sum() / max(some.sum(), 1) for some in (ends[:20], ends[-20:]))
    print(f"It landed {10 * first:.0f} fish in ten at first, and {10 * last:.0f} in the end")
    print("The plot is in", arguments.output)


if __name__ == "__main__":
    main()
