import libfsm

guard = libfsm.Machine(states=["Idle", "Patrol", "Chase"])
guard.add_transition("Idle", to="Patrol", after=2)
guard.add_transition("Patrol", "see", "Chase")
guard.on_enter("Chase", lambda change: print("Halt! I was on", change.from_))

guard.update(2.5)  # Seconds.
guard.fire("see")
print(guard.current)  # Chase
