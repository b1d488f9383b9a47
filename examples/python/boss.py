"""A boss in three phases, which picks its moves and attacks, and goes on after a stun."""

from pathlib import Path

from libfsm import Change, Chart, Machine

boss = Machine(Chart.load(Path(__file__).parents[1] / "charts/boss.scxml"), seed=7)
frame = 0


@boss.on_change
def show(change: Change) -> None:
    if not str(change.to).endswith("Done"):
        print(f"{frame}: {change.to}")


@boss.bind_action("strike")
def strike(damage: float) -> None:
    print(f"  for {damage:g}")


while not boss.is_finished:
    boss["distance"] = frame % 11
    boss["hp"] -= 25 if boss.has_tag("open") else 5
    if frame % 40 == 9:
        boss.fire("stun")
    boss.update(0.25)
    frame += 1
