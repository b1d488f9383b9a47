"""A class per state, with enums for names."""

from enum import Enum

from libfsm import Change, Machine, State

Mode = Enum("Mode", "Idle Patrol Chase")
Key = Enum("Key", "A B C D O")


class Announced(State):
    def on_enter(self, change: Change) -> None:
        print("enter", self.name)

    def on_exit(self, change: Change) -> None:
        print("exit", self.name)


class Patrol(Announced):
    def __init__(self) -> None:
        self.walked = 0.0
        self.add_transition(Key.B, Mode.Chase).add_transition(Key.D, Mode.Idle)

    def on_update(self, dt: float) -> None:
        self.walked += dt
        print("walked", self.walked)

    def reason(self) -> None:
        if self.walked >= 2:
            self.machine.fire(Key.B)


guard = Machine()
guard.add_state(Mode.Idle, Announced()).add_transition(Key.A, Mode.Patrol)
guard.add_state(Mode.Patrol, Patrol())
guard.add_state(Mode.Chase, Announced()).add_transition(Key.C, Mode.Patrol)
guard.add_transition(on=Key.O, to=Mode.Idle, any=True)

guard.fire(Key.A)
guard.update(1)
guard.update(1)
assert guard.current == Mode.Chase
guard.fire(Key.O)

patrol = guard.state(Mode.Patrol)
print("D leads to", patrol.target_of(Key.D))
patrol.remove_transitions_on(Key.D)
guard.remove_state(Mode.Chase)
print(guard.states, patrol.transitions)
