"""pickle and copy."""

import copy
import pickle
from enum import Enum
from functools import partial

import numpy as np
import pytest

import libfsm
from libfsm import Crowd, Machine, State


def pickled(thing):
    return pickle.loads(pickle.dumps(thing))


any_way = pytest.mark.parametrize("duplicate", [pickled, copy.deepcopy, copy.copy])
deeply = pytest.mark.parametrize("duplicate", [pickled, copy.deepcopy])


@pytest.fixture
def tangled():
    """Built so that no id follows the order of its chart file."""
    machine = Machine(seed=3)
    machine.add_transition("Late", "back", "First", action="bow()")
    machine.add_transition("Inner", "hit", "Late", action="luck = Math.random()")
    machine.add_transition("First", "go", "Inner", action="wave()")
    machine.add_transition("First", to="Late", after="1 + Math.random()")
    for name, parent in ("First", None), ("Gone", None), ("Late", None), ("Inner", "Late"):
        machine.add_state(name, parent=parent)
    machine.remove_state("Gone")
    machine.add_variable("luck")
    return machine


class Resting(State):
    __slots__ = ("naps",)

    def __init__(self):
        self.naps = 0

    def on_enter(self, change):
        self.naps += 1
        self.owner.log.append(f"nap {self.naps}")

    def save(self):
        return bytes([self.naps])

    def restore(self, data):
        (self.naps,) = data


class Cat:
    def __init__(self):
        self.log, self.is_tired = [], True
        self.resting = Resting()
        self.resting.cat = self
        self.note = partial(Cat.write, self, "purr")
        self.mind = Machine(states=["Awake"], owner=self, seed=1)
        self.mind.add_state("Rest", self.resting, on_exit=self.note)
        self.mind.add_transition("Awake", "go", "Rest", when=self.tired)
        self.mind.add_transition("Rest", "go", "Awake")
        self.mind.on_change(self.changed)

    def tired(self):
        return self.is_tired

    def write(self, text):
        self.log.append(text)

    def changed(self, change):
        self.log.append(change.to)


@any_way
def test_a_chart_outlives_its_original(duplicate, sentry):
    twin, states = duplicate(sentry), sentry.states
    sentry.close()
    assert (twin.name, twin.states) == ("Sentry", states)
    with pytest.raises(libfsm.ClosedError):
        duplicate(sentry)


@any_way
@pytest.mark.parametrize("is_started", [False, True])
def test_a_machine_has_the_same_future_and_its_own(duplicate, is_started, tangled):
    for action in "bow", "wave":
        tangled.bind_action(action, id)
    if is_started:
        tangled.send("hit", 3)
        tangled.update(0.5)
    twin, before = duplicate(tangled), tangled.save()
    assert twin.is_started == is_started
    twin.update(2), twin.update(2)
    assert tangled.save() == before
    tangled.update(2), tangled.update(2)
    assert twin.save() == tangled.save() != before


@deeply
@pytest.mark.parametrize("start", ["mind", "resting", "note", None])
def test_hooks_and_the_owner_come_along_from_anywhere_in_a_cycle(duplicate, start):
    cat = Cat()
    cat.mind.fire("go")
    _, twin = duplicate((start and getattr(cat, start), cat))
    assert twin.mind.hash() == cat.mind.hash()
    assert (twin.resting.machine, twin.mind.owner) == (twin.mind, twin)
    twin.mind.fire("go"), twin.mind.fire("go")
    assert cat.log == ["Awake", "nap 1", "Rest"]
    assert twin.log == [*cat.log, "purr", "Awake", "nap 2", "Rest"]
    twin.is_tired = False
    twin.mind.fire("go")
    assert not twin.mind.fire("go")
    assert twin.mind.remove_listener(twin.changed)


def test_a_shallow_copy_shares_the_owner_but_not_the_states():
    cat = Cat()
    twin = copy.copy(cat.mind)
    twin.fire("go")
    assert (cat.log, cat.resting.naps) == (["Awake", "nap 1", "Rest"], 0)
    assert (cat.resting.machine, twin.state("Rest").machine) == (cat.mind, twin)


def test_a_new_callable_does_not_take_the_name_of_one_that_came_along(toggle):
    toggle.add_transition("A", "yes", "A", when=lambda: True)
    twin = copy.copy(toggle)
    twin.add_transition("A", "no", "A", when=lambda: False)
    assert (bool(twin.fire("yes")), bool(twin.fire("no"))) == (True, False)


@any_way
def test_edits_since_the_last_step_come_along(duplicate, toggle):
    toggle.fire("go")
    toggle.add_state("Inner", parent="B")
    toggle.add_transition("Inner", to="A", after=1)
    toggle.add_variable("fresh", 4)
    twin = duplicate(toggle)
    for machine in twin, toggle:
        machine.update(0.5)
        assert (machine.current, machine["fresh"]) == ("Inner", 4)
        machine.update(0.5)
    assert twin.save() == toggle.save()


@any_way
def test_a_crowd_without_agents(duplicate, sentry):
    twin = duplicate(Crowd(sentry, capacity=2, first_agent=7))
    assert twin.spawn(2).tolist() == [7, 8]


class Named(Machine):
    __slots__ = ("age",)

    def __init__(self, title):
        self.title, self.age = title, 3
        super().__init__(states=["A"])


@any_way
def test_a_subclass_keeps_its_attributes(duplicate):
    twin = duplicate(Named("Rex"))
    assert (type(twin), twin.title, twin.age, twin.states) == (Named, "Rex", 3, ("A",))


def test_what_cannot_be_taken_along_is_an_error(toggle):
    toggle.send("go", 1, object())
    with pytest.raises(libfsm.WrongMomentError):
        pickle.dumps(toggle)
    toggle.update(1)
    toggle.on_enter("A", lambda: None)
    with pytest.raises((pickle.PicklingError, AttributeError), match="lambda"):
        pickle.dumps(toggle)


def test_another_process_goes_on(tangled, run_python):
    crowd = Crowd(tangled.chart(), 5, seed=1)
    crowd.update(1.5)
    code = f"import pickle; c = pickle.loads({pickle.dumps(crowd)}); c.update(1); print(c.hash())"
    crowd.update(1)
    assert int(run_python(code)) == crowd.hash()


@any_way
@pytest.mark.parametrize("part", ["chart", "crowd", "machine"])
def test_a_crowd_shows_the_same_ids(duplicate, part, tangled):
    make = partial(Crowd, size=4, capacity=6, seed=1, first_agent=10)
    crowd = make(tangled.chart())
    if part == "crowd":
        crowd.despawn(11)
        crowd.fire("hit.hard")
        crowd.post(Enum("Key", "unheard").unheard)
        twin = duplicate(duplicate(crowd))
    else:
        twin = make(duplicate(tangled.chart()) if part == "chart" else duplicate(tangled).chart())
    go, hit = crowd.event_id("go"), crowd.event_id("hit.hard")
    assert (twin.event_id("go"), twin.event_id("hit.hard")) == (go, hit)
    assert twin.state_id("Inner") == crowd.state_id("Inner")
    assert twin.action_id("wave") == crowd.action_id("wave")
    for step in (
        lambda c: c.fire_each([go, -1, go, -1, -1, -1]),
        lambda c: c.fire_each([hit, -1, -1, -1, -1, -1]),
        lambda c: c.update(2),
        lambda c: c.fire("back"),
        lambda c: c.change_state("Inner", 12),
    ):
        changes = step(crowd)
        assert step(twin).tolist() == twin.changes.tolist() == changes.tolist() != []
        assert twin.host_actions.tolist() == crowd.host_actions.tolist()
        assert (twin.state_names[changes["to"]] == crowd.state_names[changes["to"]]).all()
        assert (twin.event_names[changes["event"]] == crowd.event_names[changes["event"]]).all()
    assert (twin.save(), twin.capacity) == (crowd.save(), 6)
    assert twin.agents_in("Inner").tolist() == [12]
    assert not np.shares_memory(twin["luck"], crowd["luck"])
    with pytest.raises(libfsm.InvalidArgumentError):
        twin.fire_each([99, -1, -1, -1, -1, -1])
