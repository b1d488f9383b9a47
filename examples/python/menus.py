"""A stack of menus, with events that are deferred while a level loads."""

from pathlib import Path

from libfsm import Chart, Machine, Outcome

menus = Machine(Chart.load(Path(__file__).parents[1] / "charts/menus.scxml"))
menus.on_suspend("Game", lambda: print("  the music fades"))
menus.on_resume("Game", lambda: print("  the music is back"))
menus.on_exit("Game", lambda: print("  the level is unloaded"))

for event in "play", "invite", "pause", "loaded", "back", "settings", "back", "quit":
    kept = " is kept" if menus.fire(event) is Outcome.DEFERRED else ""
    stack = " over ".join([*menus.active, *menus.suspended])
    print(f"{event}{kept}: {stack}, with buttons for", *menus.available_events())
