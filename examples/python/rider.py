"""Callbacks instead of subclasses, and buttons that change state directly."""

from libfsm import Change, Machine

rider = Machine()
rider.add_state("Idle", on_enter=lambda change: print("resting after", change.from_))
rider.add_state("Move", on_update=lambda dt: print("moving for", dt))
rider.add_state("Attack", allow=["Idle", "Move"])
rider.add_state("Ride", allow=["Idle", "Move"])


@rider.on_enter("Attack")
def draw_sword() -> None:
    print("sword drawn")


@rider.on_enter("Attack")
@rider.on_exit("Attack")
def announce(change: Change) -> None:
    print(change.from_, "->", change.to)


rider.change_state("Move")
rider.update(0.5)
rider.change_state("Attack")
print(rider.change_state("Attack"), rider.change_state("Ride"))
rider.change_state("Idle")

rider.remove_listener(announce)
rider.change_state("Attack")
print("before that:", rider.previous)
