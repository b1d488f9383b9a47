"""States that share an owner, and mistakes that are caught."""

from dataclasses import dataclass

import libfsm


@dataclass
class Body:
    health: int = 3
    speed: int = 0


class Jump(libfsm.State):
    def on_enter(self, change: libfsm.Change) -> None:
        self.owner.speed = 5


body = Body()
jumper = libfsm.Machine(owner=body)
idle = jumper.add_state("Idle").add_transition("space", "Jump")
jumper.add_state("Jump", Jump()).add_transition("land", "Idle")
jumper.add_state("Death")
jumper.add_transition(to="Death", when=lambda: body.health <= 0, any=True)

try:
    jumper.add_state("Jump")
except libfsm.EditRefusedError:
    print("Jump is there already")
try:
    idle.add_transition("space", "Death")
except libfsm.EditRefusedError:
    print("space leads to", idle.target_of("space"), "already")

print(jumper.fire("land"), jumper)
print(jumper.fire("space"), jumper, body)
jumper.fire("land")
idle.remove_transitions_to("Jump")
print(jumper.fire("space"), jumper)

body.health = 0
jumper.update(1 / 60)
print(jumper)
