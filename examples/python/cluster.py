"""Spreads a million chicks over a Dask cluster, and gets exactly the result of one process."""

from functools import partial
from pathlib import Path

import numpy as np
from distributed import Client, LocalCluster
from numpy.typing import NDArray

import libfsm

CHART = Path(__file__).parents[1] / "charts" / "chick.scxml"
CHICKS = 1_000_000
BATCH = 50_000


def lifetimes(chart: libfsm.Chart, size: int, first: int) -> NDArray[np.float64]:
    """Of the chicks from number `first` on, in hours."""
    with libfsm.Crowd(chart, size, seed=7, first_agent=first) as chicks:
        while chicks.count_in("Dead") < size:
            chicks.update(1)
        return chicks["age"]


def main() -> None:
    chart = libfsm.Chart.load(CHART)
    cluster = LocalCluster(n_workers=2, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client:
        batches = client.map(partial(lifetimes, chart, BATCH), range(0, CHICKS, BATCH))
        hours = np.concatenate(client.gather(batches))

    print(f"{len(hours):,} chicks, with a median lifetime of {np.median(hours):.0f} hours")
    print("The same as in one process:", np.array_equal(hours, lifetimes(chart, CHICKS, 0)))


if __name__ == "__main__":
    main()
