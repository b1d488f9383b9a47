"""One guard, grown from two states to a crowd. docs/tutorial.md explains each step."""

import numpy as np

from libfsm import Chart, Crowd, Machine


def two_states() -> Machine:
    guard = Machine()
    guard.add_state("Patrol")
    guard.add_state("Chase", on_enter=lambda: print("Halt!"))
    guard.add_transition("Patrol", "noise", "Chase")
    guard.add_transition("Chase", to="Patrol", after=3)

    guard.fire("noise")
    print("after a noise:", guard.current)
    guard.update(3)
    print("3 s later:", guard.current)
    return guard


def senses(guard: Machine) -> None:
    guard.add_variable("distance", 50)
    guard.add_state("Attack")
    guard.add_transition("Patrol", to="Chase", when="distance < 10")
    guard.add_transition("Chase", to="Attack", when="distance < 2")
    guard.add_transition("Attack", to="Chase", when="distance > 3")

    for distance in 20, 8, 1:
        guard["distance"] = distance
        guard.update(0.1)
        print(f"at {distance} m: {guard.current}")


def add_mind(guard: Machine) -> None:
    guard.add_variable("distance", 50)

    guard.add_state("Calm", parent="Mind")
    guard.add_state("Patrol", parent="Calm")
    guard.add_state("Rest", parent="Calm")
    guard.add_state("Resume", parent="Calm", kind="shallow_history")
    guard.add_transition("Patrol", to="Rest", after=5)
    guard.add_transition("Rest", to="Patrol", after=2)

    guard.add_state("Combat", parent="Mind")
    guard.add_state("Chase", parent="Combat")
    guard.add_state("Attack", parent="Combat")
    guard.add_transition("Chase", to="Attack", when="distance < 2")
    guard.add_transition("Attack", to="Chase", when="distance > 3")

    guard.add_transition("Calm", "noise", "Combat")
    guard.add_transition("Calm", to="Combat", when="distance < 10")
    guard.add_transition("Combat", to="Resume", when="distance > 20", after=3)


def nested() -> Machine:
    guard = Machine()
    guard.add_state("Mind")
    add_mind(guard)

    guard.update(5)
    print("tired:", guard.current)
    guard.fire("noise")
    print("disturbed:", guard.current)
    guard.update(3)
    print("nobody there:", guard.current)
    return guard


def parallel() -> Machine:
    guard = Machine()
    guard.add_state("Alive", kind="parallel")
    guard.add_state("Mind", parent="Alive")
    add_mind(guard)

    guard.add_shared("night", False)
    guard.add_state("Torch", parent="Alive")
    guard.add_state("Unlit", parent="Torch")
    guard.add_state("Lit", parent="Torch")
    guard.add_transition("Unlit", to="Lit", when="night && In('Calm')")
    guard.add_transition("Lit", to="Unlit", when="!night || In('Combat')")

    guard["night"] = True
    guard.update(0.1)
    print("at night:", *guard.active)
    return guard


def fight(guard: Machine) -> None:
    guard.add_variable("health", 100)
    guard.add_state("Dead", kind="final")
    guard.add_transition("Alive", "hit", action="health -= _event.data.amount")
    guard.add_transition("Alive", to="Dead", when="health <= 0", always=True)
    guard.add_transition("Attack", every=0.5, action="strike(health / 10)")
    guard.bind_action("strike", lambda damage: print(f"strikes for {damage:g}"))

    guard["distance"] = 1
    for _ in range(3):
        guard.update(0.5)
    guard.fire("hit", amount=40)
    guard.update(0.5)


def save(guard: Machine) -> None:
    saved = guard.save()
    guard.fire("hit", amount=75)
    print("hit again:", guard.current)

    guard.restore(saved)
    print(f"restored: {guard.current} with health {guard['health']:g}")


def debug(guard: Machine) -> None:
    guard.start_trace()
    guard["distance"] = 15
    for _ in range(50):
        guard.update(0.1)
    print(guard.explain())
    guard.trace().save_page("guard.html")


def crowd(chart: Chart) -> Crowd:
    guards = Crowd(chart, size=10_000)
    guards["distance"][:] = np.arange(guards.capacity) % 100
    guards["night"] = True

    attack, strike = guards.state_id("Attack"), guards.action_id("strike")
    attackers, damage = 0, 0.0
    for _ in range(60):
        changes = guards.update(1 / 60)
        attackers += int((changes["to"] == attack).sum())
        actions = guards.host_actions
        damage += actions["args"][actions["action"] == strike, 0].sum()
    print(f"{attackers} attacked, for {damage:g} in all")
    print(guards.count_in("Lit"), "torches burn")
    return guards


if __name__ == "__main__":
    senses(two_states())
    nested()
    guard = parallel()
    fight(guard)
    save(guard)
    debug(guard)
    crowd(guard.chart())
