"""What hooks are given, and what they may give back."""

import asyncio
import copy
from enum import IntEnum
from fractions import Fraction

import numpy as np
import pytest

import libfsm
from libfsm import Machine, State


async def coroutine():
    return False


def generator():
    yield False


async def async_generator():
    yield False


unrun = pytest.mark.parametrize("work", [coroutine, generator, async_generator])


@unrun
@pytest.mark.parametrize("way", ["when", "bind_guard", "exit_when", "can_exit"])
def test_a_guard_that_returns_work_still_to_be_run_is_an_error(work, way):
    machine = Machine()
    state = State()
    if way == "can_exit":
        state.can_exit = lambda: work()
    machine.add_state("A", state, exit_when=(lambda: work()) if way == "exit_when" else None)
    machine.add_state("B")
    machine.bind_guard("is_ready", lambda: work())
    guards = {"when": lambda: work(), "bind_guard": "is_ready()"}
    machine.add_transition("A", "go", "B", when=guards.get(way))
    with pytest.raises(TypeError, match=f"{work.__name__}, which would never run"):
        machine.fire("go")
    assert machine.current == "A"


@unrun
@pytest.mark.parametrize("hook", ["on_enter", "on_update", "reason", "on_exit", "restore"])
def test_a_states_hook_that_returns_work_still_to_be_run_is_an_error(toggle, work, hook):
    state = State()
    state.save, state.restore = lambda: b"", lambda data: None
    setattr(state, hook, lambda *_: work())
    toggle.attach("A", state)
    with pytest.raises(TypeError, match="would never run"):
        _ = toggle.update(1), toggle.fire("go"), toggle.restore(toggle.save())


@unrun
@pytest.mark.parametrize(
    "add",
    [
        lambda machine, hook: machine.on_change(hook),
        lambda machine, hook: machine.on_update("A", hook),
        lambda machine, hook: machine.on_log(hook),
        lambda machine, hook: machine.add_transition("A", to="B", after=1, action=hook),
    ],
)
def test_a_listener_that_returns_work_still_to_be_run_is_an_error(toggle, work, add):
    toggle.add_state("Child", parent="A", enter_action="log('here')")
    add(toggle, lambda: work())
    with pytest.raises(TypeError, match="would never run"):
        toggle.update(1)


def test_a_hook_can_start_a_task_but_a_guard_cannot_answer_with_one(toggle):
    async def play():
        tasks = []

        def start_task():
            tasks.append(asyncio.create_task(coroutine()))
            return tasks[-1]

        toggle.on_enter("B", start_task)
        toggle.add_transition("B", "try", "A", when=start_task)
        toggle.fire("go")
        with pytest.raises(TypeError, match="cannot wait for the Task"):
            toggle.fire("try")
        return await asyncio.gather(*tasks)

    assert (asyncio.run(play()), toggle.current) == ([False, False], "B")


@pytest.mark.parametrize("answer", [None, 0, [], np.False_, 1, "yes", np.True_])
def test_a_guard_may_answer_with_any_plain_value(toggle, answer):
    toggle.add_transition("A", "try", "B", when=lambda: answer)
    assert bool(toggle.fire("try")) == bool(answer)


def test_a_change_keeps_its_own_data_inside_a_later_hook(toggle):
    kept, read = [], []

    @toggle.on_change
    def _(change):
        kept.append(change)
        read[:] = [(each.to, each.data.object, dict(each.data)) for each in kept]

    toggle.fire("go", "sword", damage=1)
    toggle.fire("go")
    toggle.fire("go", "axe", damage=2)
    assert read[1:] == [("B", "sword", {"damage": 1}), ("A", None, {}), ("B", "axe", {"damage": 2})]


keeping = pytest.mark.parametrize(
    "keep",
    [
        lambda machine, data: machine.post("hit", data),
        lambda machine, data: machine.send("hit", 0.5, data),
        lambda machine, data: machine.fire("hit", data),
    ],
)


@pytest.fixture
def busy():
    machine = Machine()
    machine.add_variable("damage")
    machine.add_state("Swing", exit_when="_time >= 1")
    machine.add_state("Hurt")
    machine.add_transition("Swing", "hit", "Hurt", action="damage = _event.data")
    return machine


@keeping
@pytest.mark.parametrize("data", [5, 0, 2.5, True, np.float32(0.5), np.int64(7)])
def test_an_event_that_carries_a_number_can_be_saved(busy, keep, data):
    keep(busy, data)
    restored = Machine(busy.chart())
    restored.restore(busy.save())
    for machine in busy, restored, copy.copy(busy):
        heard = []
        machine.on_enter("Hurt", heard.append)
        machine.update(1)
        assert (machine["damage"], heard[0].data.value, heard[0].data.object) == (data,) * 3
        assert isinstance(heard[0].data.object, int) == (data == int(data))


@keeping
@pytest.mark.parametrize("data", [IntEnum("Weapon", "Axe").Axe, Fraction(1, 3), 2**63 + 1])
def test_a_number_that_a_double_would_not_keep_is_an_object(busy, keep, data):
    keep(busy, data)
    with pytest.raises(libfsm.WrongMomentError, match="host object"):
        busy.save()
    heard = []
    busy.on_enter("Hurt", heard.append)
    busy.update(1)
    assert heard[0].data.object is data
    assert busy["damage"] == float(data)


def test_a_callable_can_give_a_delay_or_any_other_number():
    machine = libfsm.Machine(states=["A", "B"])
    machine.add_variable("paid")
    machine.add_transition("A", to="B", after=lambda: 0.5, action="paid = price() + count()")
    machine.bind_number("price", lambda: 2.5)
    machine.bind_guard("count", lambda: 7)
    machine.update(0.25)
    assert machine.current == "A"
    machine.update(0.25)
    assert (machine.current, machine["paid"]) == ("B", 3.5)


def test_each_active_goes_inward_and_passes_over_what_it_exits():
    class Body(libfsm.State):
        pass

    def reached(event=None):
        names = []
        for state in machine.each_active(Body):
            names.append(state.name)
            if event:
                machine.fire(event)
        return names

    machine = libfsm.Machine()
    machine.add_state("Air", Body())
    machine.add_state("Plain", libfsm.State(), parent="Air")
    machine.add_state("Fall", Body(), parent="Plain")
    machine.add_state("Ground", Body())
    machine.add_transition("Air", "land", "Ground")
    assert reached() == []
    machine.start()
    assert (reached(), reached("land"), reached()) == (["Air", "Fall"], ["Air"], ["Ground"])
    machine.pause()
    assert reached() == []


def test_call_active_reaches_the_states_that_have_the_method():
    heard = []

    class Body(libfsm.State):
        def on_hit(self, damage, *, by):
            heard.append((self.name, damage, by))

        async def on_heal(self):
            pass

    machine = libfsm.Machine()
    machine.add_state("Air", Body())
    machine.add_state("Plain", parent="Air")
    machine.add_state("Fall", Body(), parent="Plain")
    machine.add_state("Ground", Body())
    machine.start()
    assert machine.call_active("on_hit", 3, by="bat") == 2
    with pytest.raises(TypeError, match="never run"):
        machine.call_active("on_heal")
    machine.pause()
    assert machine.call_active("on_hit", 4, by="bat") == 0
    assert heard == [("Air", 3, "bat"), ("Fall", 3, "bat")]
