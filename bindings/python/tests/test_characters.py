"""Choices, pushes, deferred events, ticks, rates and tags, through the binding."""

import copy

import pytest

import libfsm
from libfsm import Crowd, Machine, Outcome, State


def test_scores_are_numbers_expressions_or_callables():
    hunger = [0.25]
    machine = Machine()
    machine.add_variable("fear")
    machine.add_state("Live", choose="best")
    machine.add_state("Sleep", parent="Live", score=0.5)
    machine.add_state("Flee", parent="Live", score="fear")
    machine.add_state("Eat", parent="Live", score=lambda: hunger[0])
    machine.start()
    assert machine.current == "Sleep"
    hunger[0] = 0.75
    twin = copy.deepcopy(machine)
    twin.change_state("Live", reenter=True)
    assert twin.current == "Eat"
    assert (machine.state_info("Live").choose, machine.state_info("Flee").score) == ("best", "fear")


def test_a_score_that_is_no_number_is_named():
    def appetite():
        return "much"

    machine = Machine()
    machine.add_state("Live", choose="weighted")
    machine.add_state("Eat", parent="Live", score=appetite)
    with pytest.raises(TypeError, match="the result of appetite must be a number"):
        machine.start()


def test_pushes_and_pops_reach_objects_and_listeners():
    heard = []

    class Dash(State):
        def on_suspend(self, change):
            heard.append(f"for {change.to}")

        def on_resume(self, change):
            heard.append(f"after {change.from_}")

    machine = Machine()
    machine.add_state("Dash", Dash(), tags="airborne", on_resume=lambda: heard.append("resumed"))
    machine.add_state("Stun")
    machine.on_suspend("Dash", lambda: heard.append("suspended"))
    ends = machine.add_transition("Dash", to="Dash", after=0.5)
    machine.add_transition("Dash", "stun", "Stun", push=True)
    assert machine.add_transition("Stun", after=1, pop=True).pop
    machine.update(0.125)
    machine.fire("stun")
    assert (machine.suspended, machine.has_tag("airborne")) == (("Dash",), False)
    machine.update(1)
    assert heard == ["for Stun", "suspended", "after Stun", "resumed"]
    assert machine.time_left(ends) == 0.375
    assert (machine.push("Stun"), machine.pop()) == (Outcome.HANDLED, Outcome.HANDLED)
    with pytest.raises(libfsm.Error, match="nothing to pop"):
        machine.pop()


def test_a_deferred_event_keeps_its_object():
    got = []
    machine = Machine()
    machine.add_state("Loading", defer=["invite"])
    machine.add_state("Menu")
    machine.add_transition("Loading", "loaded", "Menu")
    machine.add_transition("Menu", "invite", action=lambda change: got.append(change.data.object))
    assert machine.fire("invite", ["Ann"]) is Outcome.DEFERRED
    assert machine.available_events() == ("loaded",)
    machine.update(1)
    machine.fire("loaded")
    assert got == [["Ann"]]


def test_every_and_rate():
    ticks = []
    machine = Machine(states=["Burning", "Out"])
    tick = machine.add_transition("Burning", every=0.25, action=lambda: ticks.append(machine.clock))
    machine.add_transition("Burning", to="Out", rate=lambda: 1e9 if len(ticks) > 3 else 0)
    machine.update(0.75)
    assert (ticks, tick.every, machine.current) == ([0.25, 0.5, 0.75], "0.25", "Burning")
    machine.update(0.25)
    assert machine.current == "Out"
    with pytest.raises(libfsm.InvalidArgumentError, match="above 0"):
        machine.add_transition("Out", every=0, action="log(1)")


def test_in_a_crowd():
    machine = Machine()
    machine.add_state("Walk", tags=["moving"])
    machine.add_state("Stun")
    rests = machine.add_transition("Walk", "rest", "Walk", after=2)
    crowd = Crowd(machine.chart(), 4)
    crowd.update(0.5)
    crowd.push("Stun", [1, 2])
    assert crowd.agents_tagged("moving").tolist() == [0, 3]
    assert (crowd.suspended(1), crowd.has_tag(1, "moving")) == (("Walk",), False)
    crowd.update(2)
    crowd.pop([1])
    crowd.change_state("Walk", [0], reenter=True)
    assert [crowd.time_left(agent, rests) for agent in range(4)] == [2, 1.5, 1.5, 0]
    assert (crowd.available_events(0), crowd.available_events(3)) == ((), ("rest",))
