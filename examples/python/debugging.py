"""Finds out why a guard is stuck, and records what it does next."""

import libfsm

guard = libfsm.Machine(states=["Patrol", "Idle", "Attack", "Flee"])
guard.add_variable("distance", 12.5)
guard.add_transition("Patrol", to="Attack", when="distance < 10")
guard.add_transition("Patrol", to="Idle", after=5)

print(*guard.chart().check(), sep="\n")
guard.start_trace()
guard.update(1.2)
print(guard.explain())

guard["distance"] = 4
guard.update(0.1)
guard.trace().save_page("guard.html")
