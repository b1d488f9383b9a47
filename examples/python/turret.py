"""Posted events, guards that combine, and the four kinds of action."""

from libfsm import Change, Condition, Machine

targets: list[str] = []


def report_hit(change: Change) -> None:
    print("hit by", change.data.object, "for", change.data["damage"])


turret = Machine()
turret.add_variable("distance", 50)
turret.add_variable("heat", 0)
turret.add_state("Scan", on_exit=lambda: print("scan ends"))
turret.add_state("Fire", on_enter=lambda: print("firing"), update_action="heat += 40 * _dt")

in_sight = Condition("distance < 20") & (lambda: bool(targets))
too_hot = Condition("heat >= 100")
turret.add_transition("Scan", to="Fire", when=in_sight & ~too_hot, action=lambda: print("locked"))
turret.add_transition("Fire", to="Scan", when=too_hot | ~in_sight)
turret.add_transition(on="hit", action=report_hit)

turret.post("hit", "a drone", damage=3)
print("posted")
turret.update(1)

turret["distance"] = 10
targets.append("a drone")
for _ in range(5):
    turret.update(1)
    print(turret.current, turret["heat"])

for state in turret.states:
    print(state, "->", [each.to for each in turret.state_info(state).transitions])
