"""Situations in which other state machine libraries have gone wrong."""

from enum import IntEnum

import pytest

import libfsm
from libfsm import Machine, Outcome


def record(machine):
    log = []
    for state in machine.states:
        machine.on_enter(state, lambda state=state: log.append(f"+{state}"))
        machine.on_exit(state, lambda state=state: log.append(f"-{state}"))
    return log


@pytest.mark.parametrize("source", ["exit hook", "action"])
def test_an_event_fired_in_a_step_runs_after_it(source):
    machine = Machine(states=["A", "B", "C"], transitions=[("B", "next", "C")])
    outcomes = []

    def fire():
        outcomes.append(machine.fire("next"))

    machine.add_transition("A", "go", "B", action=fire if source == "action" else None)
    if source == "exit hook":
        machine.on_exit("A", fire)
    log = record(machine)
    machine.fire("go")
    assert (log, outcomes) == (["+A", "-A", "+B", "-B", "+C"], [Outcome.QUEUED])


def test_a_long_chain_of_enter_hooks_does_not_recurse(toggle):
    entries = []
    toggle.add_state("Child", parent="B")
    toggle.on_change(lambda: entries.append(1) or len(entries) == 20_000 or toggle.fire("go"))
    toggle.start()
    assert (len(entries), toggle.current) == (20_000, "Child")


def test_an_exit_hook_raises(toggle):
    toggle.on_exit("A", lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        toggle.fire("go")
    assert toggle.current == "B"
    assert (toggle.fire("go"), toggle.current) == (Outcome.HANDLED, "A")


def test_an_unhandled_event_does_not_drop_the_queue(toggle):
    toggle.add_event("noise")
    ignored = []
    toggle.on_ignored(lambda change: ignored.append(change.event))
    toggle.on_enter("B", lambda: [toggle.fire("noise"), toggle.fire("go")])
    toggle.fire("go")
    assert (toggle.current, ignored) == ("A", ["noise"])


@pytest.mark.parametrize("mistake", [{"to": "Bee"}, {"action": "shoto()"}])
def test_a_misspelt_name_is_an_error_before_anything_runs(toggle, mistake):
    toggle.add_state("Inner", parent="B")
    toggle.bind_action("shoot", lambda: None)
    toggle.add_transition("Inner", "out", **mistake)
    log = record(toggle)
    with pytest.raises(libfsm.Error, match="B/Inner.*(Bee|shoto)"):
        toggle.start()
    assert log == []


def test_the_initial_state_has_its_hook_and_its_timeout(toggle):
    toggle.add_transition("A", to="B", after=1)
    log = record(toggle)
    toggle.update(1)
    assert log == ["+A", "-A", "+B"]


def test_a_timer_starts_afresh_on_entry(toggle):
    toggle.add_transition("A", to="B", after=1)
    toggle.update(0.9)
    toggle.fire("go")
    toggle.fire("go")
    toggle.update(0.9)
    assert toggle.current == "A"
    toggle.update(0.1)
    assert toggle.current == "B"


def test_a_guard_is_called_once_per_event(toggle):
    calls = []
    toggle.add_transition("A", "try", "B", when=lambda: calls.append(1) or len(calls) == 2)
    assert [toggle.fire("try"), toggle.fire("try")] == [Outcome.IGNORED, Outcome.HANDLED]
    assert len(calls) == 2


@pytest.fixture
def fighter():
    machine = Machine(states=["Alive", "Dead"])
    machine.add_variable("health", 1)
    machine.add_state("Swing", parent="Alive", exit_when="_time >= 0.4")
    machine.add_transition("Swing", "attack", "Swing")
    return machine


def test_a_waiting_transition_whose_guard_turned_false_is_dropped(fighter):
    fighter.add_transition("Swing", "quit", "Dead", when="health > 0")
    assert fighter.fire("quit") is Outcome.WAITING
    fighter["health"] = 0
    fighter.update(1)
    assert (fighter.current, fighter.waiting) == ("Swing", ())


@pytest.mark.parametrize("force", [False, True])
def test_a_parents_transition_waits_for_its_child_unless_forced(fighter, force):
    die = fighter.add_transition("Alive", "die", "Dead", force=force)
    assert fighter.fire("die") is (Outcome.HANDLED if force else Outcome.WAITING)
    assert fighter.waiting == (() if force else (("Alive", "Dead", "die", die),))
    fighter.update(0.5)
    assert fighter.current == "Dead"


def test_mashing_attack_does_not_outlive_death(fighter):
    fighter.add_transition("Alive", to="Dead", when="health <= 0")
    fighter["health"] = 0
    for _ in range(4):
        fighter.fire("attack")
        fighter.update(0.1)
    assert fighter.current == "Dead"


@pytest.fixture
def nested():
    machine = Machine(states=["Outer", "Away"])
    machine.add_state("Middle", parent="Outer")
    machine.add_state("First", parent="Middle").add_transition("next", "Second")
    machine.add_state("Second", parent="Middle")
    machine.add_transition("Outer", "leave", "Away")
    return machine


def test_one_listener_hears_nested_changes(nested):
    heard = []
    nested.on_change(lambda change: heard.append(change.to))
    nested.fire("next")
    nested.fire("leave")
    assert heard == ["First", "Second", "Away"]


def test_a_parent_without_history_starts_afresh(nested):
    nested.add_transition("Away", "back", "Outer")
    for event in "next", "leave", "back":
        nested.fire(event)
    assert nested.current == "First"


def test_a_snapshot_keeps_history_and_runs_no_hook(nested):
    nested.add_state("Resume", parent="Outer", kind="deep_history")
    nested.add_transition("Away", "back", "Resume")
    nested.fire("next")
    nested.fire("leave")
    copy = Machine(nested.chart())
    heard = []
    copy.on_change(heard.append)
    copy.restore(nested.save())
    assert (copy.current, heard) == ("Away", [])
    copy.fire("back")
    assert copy.current == "Second"


@pytest.mark.parametrize(("reenter", "expected"), [(False, ["+A"]), (True, ["+A", "-A", "+A"])])
def test_reenter_restarts_the_target(toggle, reenter, expected):
    toggle.add_transition(on="hit", to="A", any=True, reenter=reenter)
    log = record(toggle)
    toggle.fire("hit")
    assert log == expected


def test_two_regions_handle_one_event():
    machine = Machine()
    machine.add_state("Both", kind="parallel")
    for side in "LR":
        machine.add_state(side, parent="Both")
        machine.add_state(f"{side}1", parent=side).add_transition("go", f"{side}2")
        machine.add_state(f"{side}2", parent=side)
    machine.fire("go")
    assert machine.active == ("L2", "R2")
    assert repr(machine) == "<Machine in L2 and R2>"


@pytest.mark.parametrize("rate", [24, 45, 144])
def test_a_repeating_timer_keeps_time(rate):
    machine = Machine(states=["Beat"])
    machine.add_variable("beats")
    machine.add_transition("Beat", to="Beat", after=0.1, action="beats++")
    crowd = libfsm.Crowd(machine.chart(), 1)
    for _ in range(10 * rate):
        machine.update(1 / rate)
        crowd.update(1 / rate)
    assert machine["beats"] == crowd["beats"][0] == 100


def test_two_true_any_state_rules_do_not_flip():
    machine = Machine(states=["Idle", "Dead", "Flee"])
    for target in "Dead", "Flee":
        machine.add_transition(to=target, when="true", any=True)
    log = record(machine)
    for _ in range(5):
        machine.update(1)
    assert log == ["+Idle", "-Idle", "+Dead"]


def test_an_enums_zero_is_a_name_like_any_other():
    modes, keys = IntEnum("Mode", "Off On", start=0), IntEnum("Key", "Press Hold", start=0)
    machine = Machine(states=modes, initial=modes.On)
    machine.add_transition(modes.On, keys.Press, modes.Off)
    machine.add_transition(modes.Off, keys.Press, modes.On)
    assert machine.fire(keys.Press)
    assert machine.current == modes.Off
    assert not machine.fire(modes.Off)


def test_many_machines_share_one_chart(toggle):
    chart = toggle.chart()
    machines = [Machine(chart) for _ in range(100_000)]
    machines[-1].fire("go")
    assert (machines[0].current, machines[-1].current) == (None, "B")
