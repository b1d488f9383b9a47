"""A crowd of sentries: write their variables, update them all, and read what changed."""

from pathlib import Path

import numpy as np

import libfsm

CHARTS = Path(__file__).parents[1] / "charts"

chart = libfsm.Chart.load(CHARTS / "sentry.scxml")
crowd = libfsm.Crowd(chart, size=100_000, seed=7)
crowd.start()

crowd["distance"][:] = np.linspace(0, 100, crowd.capacity, endpoint=False)
changes = crowd.update(1 / 60)

chasers = changes[changes["to"] == crowd.state_id("Chase")]
crowd["health"][chasers["index"]] -= 5
print(len(chasers), crowd.state_names[changes["from_"][:2]])  # 10000 ['Idle' 'Idle']

crowd.change_state("Flee", crowd["distance"] < 1)
print(crowd.active(12), len(crowd.agents_in("Combat")))  # ('Flee',) 9000

crowd.despawn(12)
recruit = crowd.spawn()  # A new id, at the index that was freed.
crowd["health"][crowd.index_of(crowd.agents_in("Flee"))] += 5
print(recruit == 12, crowd.index_of(recruit))  # False 12
