"""Raises a crowd of chicks, and plots how long they live and what they do."""

import argparse
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from tqdm import tqdm

import libfsm

CHART = Path(__file__).parents[1] / "charts" / "chick.scxml"
COLOURS = {
    "Idle": "#56b4e9",
    "Eat": "#e69f00",
    "Sleep": "#0072b2",
    "Play": "#cc79a7",
    "Clean": "#009e73",
    "Dead": "#e4e4e4",
}


def raise_chicks(size: int, seed: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Returns each chick's lifetime in hours, and for each tick the share in each state."""
    with libfsm.Crowd(libfsm.Chart.load(CHART), size, seed=seed) as chicks:
        chicks.start()
        census = [chicks.counts()]
        with tqdm(total=size, desc="Lives lived", unit=" chicks", unit_scale=True) as progress:
            while progress.n < size:
                changes = chicks.update(1)
                progress.update(np.count_nonzero(changes["to"] == chicks.state_id("Dead")))
                census.append(chicks.counts())
        counts = [[tick[libfsm.Name(state)] for tick in census] for state in COLOURS]
        return chicks["age"], 100 * np.array(counts, dtype=np.float64) / size


def plot(hours: NDArray[np.float64], shares: NDArray[np.float64]) -> Figure:
    """Both panels leave out the longest-lived hundredth, which would squeeze the rest."""
    figure = Figure(figsize=(11, 4), layout="constrained")
    figure.suptitle(f"{len(hours):,} chicks")
    lifetimes, states = figure.add_subplot(121), figure.add_subplot(122)

    days = hours / 24
    median, last = np.percentile(days, [50, 99])
    lifetimes.hist(days, bins=60, range=(0, last), color=COLOURS["Sleep"])
    lifetimes.axvline(median, color="black", linestyle="--", label=f"median: {median:.1f} days")
    lifetimes.set(title="Lifetimes", xlabel="days", ylabel="chicks", xlim=(0, last))
    lifetimes.legend(frameon=False)

    ticks = np.arange(shares.shape[1])
    states.stackplot(ticks, shares, labels=list(COLOURS), colors=list(COLOURS.values()))
    states.set(title="Share in each state", xlabel="tick", ylabel="% of chicks", ylim=(0, 100))
    states.set_xlim(0, float(np.argmax(shares[-1] >= 99)))
    states.legend(loc="upper right")
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=100_000, help="chicks (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=7)
    parser.add_argument("--output", default="chicks.png", help="the plot (default: %(default)s)")
    arguments = parser.parse_args()
    if arguments.size < 1:
        parser.error("--size must be at least 1")

    hours, shares = raise_chicks(arguments.size, arguments.seed)
    plot(hours, shares).savefig(arguments.output, dpi=120)
    low, median, high = np.percentile(hours, [10, 50, 90])
    print(f"Median lifetime: {median:.0f} hours; 80% lived between {low:.0f} and {high:.0f}")
    print("The plot is in", arguments.output)


if __name__ == "__main__":
    main()
