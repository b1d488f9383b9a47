"""A virtual pet from a chart file: pausing, reverting, and a state that refuses to be left."""

from pathlib import Path

import libfsm

CHARTS = Path(__file__).parents[1] / "charts"
STATUS = {
    "Idle": "looks around",
    "Eat": "pecks at seeds",
    "Sleep": "dozes",
    "Play": "chases a feather",
    "Clean": "takes a dust bath",
    "Dead": "has starved",
}

chart = libfsm.Chart.load(CHARTS / "chick.scxml")
chick = libfsm.Machine(chart, seed=7)


@chick.on_change
def show_status(change: libfsm.Change) -> None:
    print("The chick", STATUS[str(change.to)])


chick.change_state("Sleep")
print(chick.change_state("Play"))  # It waits, since a sleep lasts a whole tick.
chick.clear_waiting()
chick.change_state("Play", force=True)
chick.revert()

chick.pause()
chick.update(1)
print("Paused at age", chick["age"])
chick.resume()

chick.remove_listener(show_status)
checkpoint = chick.save()
while not chick.is_finished:
    chick.update(1)
print(f"It lived {chick['age']:.0f} hours")
chick.restore(checkpoint)
print(chick)
