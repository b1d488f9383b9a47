"""Enemy kinds are tuned from tables, and a reload retunes them in mid-run."""

from pathlib import Path

import libfsm


def play(crowd: libfsm.Crowd, frames: int) -> None:
    for _ in range(frames):
        crowd.update(0.5)
        for _agent, line in crowd.logs:
            print(f"{crowd.clock:g} s: {line}")


text = (Path(__file__).parents[1] / "charts/kinds.scxml").read_text()

crowd = libfsm.Crowd(libfsm.Chart.parse(text), size=2)
crowd["kind"] = ["grunt", "archer"]
play(crowd, 12)
crowd["night"] = True

# A designer edits the file: a new kind comes first, and the others reach farther.
text = text.replace("{grunt: 2, archer: 20}", "{mage: 9, grunt: 6, archer: 50}")

retuned = libfsm.Crowd(libfsm.Chart.parse(text), capacity=2)
retuned.restore(crowd.save())
print("reloaded; agent 1 is still an", retuned.get(1, "kind"))
play(retuned, 7)
