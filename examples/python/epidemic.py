"""An epidemic moves along a row of districts. Each stay is drawn, and immunity wanes."""

import argparse
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

import libfsm

DISTRICTS = 8
DAYS = 300
_APART = np.abs(np.subtract.outer(range(DISTRICTS), range(DISTRICTS)))
CONTACTS = np.linspace(0.45, 0.3, DISTRICTS)[:, None] * 0.02**_APART
"""Those that a person of each district has in a day with the people of each."""


def simulate(size: int, seed: int) -> Iterator[NDArray[np.float64]]:
    """Gives each day's share of infectious people by district."""
    person = libfsm.Machine(states=["Well", "Exposed", "Infectious", "Immune"])
    person.add_variable("risk", type="float")
    person.add_transition("Well", to="Exposed", when="Math.random() < risk")
    person.add_transition("Exposed", to="Infectious", after="Random.range(2, 6)")
    person.add_transition("Infectious", to="Immune", after="Random.range(4, 10)")
    person.add_transition("Immune", to="Well", after="Random.range(60, 240)")
    people = libfsm.Crowd(person.chart(), size, seed=seed)
    people.change_state("Infectious", range(size // 2000))
    for _ in range(DAYS):
        is_sick = (people.leaves == people.state_id("Infectious")).reshape(DISTRICTS, -1)
        yield (sick := np.array([np.count_nonzero(row) / len(row) for row in is_sick]))
        people["risk"].reshape(DISTRICTS, -1)[:] = (CONTACTS @ sick)[:, None].astype(np.float32)
        people.update(1)


def plot(sick: NDArray[np.float64], title: str, path: str) -> None:
    from matplotlib import colormaps
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 4), layout="constrained")
    axes = figure.add_subplot(title=title, xlabel="day", ylabel="% infectious", xlim=(0, DAYS))
    for district, colour in enumerate(colormaps["viridis"](np.linspace(0, 0.9, DISTRICTS))):
        axes.plot(100 * sick[:, district], color=colour, label=district + 1)
    axes.set_ylim(bottom=0)
    axes.legend(title="district", ncols=4, frameon=False)
    figure.savefig(path, dpi=120)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=1_000_000, help="people (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=7)
    parser.add_argument("--output", default="epidemic.png", help="the plot (default: %(default)s)")
    arguments = parser.parse_args()
    if arguments.size < 2000 or arguments.size % DISTRICTS:
        parser.error(f"--size must be at least 2000, and a multiple of {DISTRICTS}")

    sick = np.array(list(simulate(arguments.size, arguments.seed)))
    plot(sick, f"{arguments.size:,} people in a row of districts", arguments.output)
    print(f"The first district peaks on day {sick[:, 0].argmax()}, at {sick[:, 0].max():.0%}")
    print("The plot is in", arguments.output)


if __name__ == "__main__":
    main()
