"""Crowds and their arrays."""

import gc
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from enum import Enum

import numpy as np
import pytest

import libfsm
from libfsm import Crowd, Machine


@pytest.fixture
def chart(toggle):
    toggle.add_variable("ammo", 3, "int")
    toggle.add_variable("alert", False)
    toggle.add_transition(on="load", action="ammo += _event.data.rounds; click()")
    return toggle.chart()


@pytest.fixture
def crowd(chart):
    crowd = Crowd(chart, 4, capacity=6, first_agent=100)
    crowd.start()
    return crowd


def test_changes(crowd):
    changes = crowd.fire("go", agents=[103, 101])
    assert changes.dtype.names == ("agent", "index", "from_", "to", "event")
    assert changes[["agent", "index"]].tolist() == [(101, 1), (103, 3)]
    assert list(crowd.state_names[changes["to"]]) == ["B", "B"]
    assert list(crowd.event_names[changes["event"]]) == ["go", "go"]
    assert list(crowd.event_names[crowd.revert(101)["event"]]) == [None]
    assert (crowd.counts(), repr(crowd)) == ({"A": 3, "B": 1}, "<Crowd of 4: 3 A, 1 B>")
    assert (crowd.active(103), crowd.previous(101), crowd.count_in("B")) == (("B",), "B", 1)


@pytest.mark.parametrize(
    ("agents", "expected"),
    [
        (None, [100, 101, 102, 103]),
        (102, [102]),
        (np.uint64(102), [102]),
        ([], []),
        (range(101, 103), [101, 102]),
        (np.arange(100, 104, dtype=np.int16)[::2], [100, 102]),
        (np.array([0, 1, 0, 0, 1, 1], bool), [101]),
        ([True, False, False, False, False, False], [100]),
    ],
)
def test_choosing_agents(crowd, agents, expected):
    assert crowd.fire("go", agents=agents)["agent"].tolist() == expected
    assert crowd.agents_in("B").tolist() == expected


@pytest.mark.parametrize("dtype", [np.int32, np.uint64, ">i4"])
def test_arrays_may_be_strided_read_only_or_empty(crowd, dtype):
    def awkward(values):
        array = np.array(values, dtype).repeat(2)[::-2]
        array.flags.writeable = False
        return array

    assert crowd.fire("go", agents=awkward([103, 100]))["agent"].tolist() == [100, 103]
    assert len(crowd.fire("go", agents=awkward([]))) == len(crowd.spawn(0)) == 0
    events = awkward([crowd.event_id("go")] * crowd.capacity)
    assert crowd.fire_each(events)["agent"].tolist() == crowd.agents.tolist()


@pytest.mark.parametrize(
    "mistake",
    [
        lambda c: c.fire("go", agents=2**64 + 100),
        lambda c: c.fire("go", agents=[100, 2**64 + 101]),
        lambda c: c.fire("go", agents=np.array([-1])),
        lambda c: c.fire("go", agents=np.array([[100, 101], [-1, 102]]).T),
        lambda c: c.fire("go", agents=np.ones(4, bool)),
        lambda c: c.fire_each([2**32, 0, 0, 0, -1, -1]),
        lambda c: c.fire_each([0.0]),
        lambda c: c.agent_at(2**32),
        lambda c: c.spawn(2**32 + 1),
        lambda c: c.set(100, "ammo", 2**31),
        lambda c: c.__setitem__("ammo", np.full(6, 2**32)),
        lambda c: c.__setitem__("ammo", 0.5),
        lambda c: c.__setitem__("ammo", [1, 2]),
        lambda c: Crowd(c.chart(), 2**32 + 1),
        lambda c: Crowd(c.chart(), 1, first_agent=2**32),
        lambda c: Crowd(c.chart(), 2, columns={"ammo": np.zeros(1, np.int32)}),
        lambda c: Crowd(c.chart(), 2, columns={"ammo": np.zeros(4, np.int32)[::2]}),
    ],
)
def test_bad_values_are_errors_and_change_nothing(crowd, mistake):
    before = crowd.hash()
    with pytest.raises(libfsm.InvalidArgumentError):
        mistake(crowd)
    assert crowd.hash() == before


def test_columns_are_the_crowds_own_memory(crowd, chart):
    ammo = crowd["ammo"]
    assert (ammo.dtype, crowd["alert"].dtype, len(ammo)) == (np.int32, np.bool_, 6)
    ammo[1] = 10
    crowd["ammo"] += 1
    crowd.fire("load", agents=101, rounds=2)
    assert ammo[1] == crowd.get(101, "ammo") == 13
    assert list(crowd.action_names[crowd.host_actions["action"]]) == ["click"]

    mine = np.zeros(2, np.int32)
    Crowd(chart, 2, columns={"ammo": mine}).fire("load", rounds=1)
    assert mine.tolist() == [4, 4]


def test_kept_arrays_outlive_steps_and_the_crowd(sentry):
    crowd = Crowd(sentry, 100_000)
    health, changes, agents = crowd["health"], crowd.start(), crowd.agents
    expected = changes.copy()
    crowd.change_state("Flee")
    crowd.agents_in("Dead")
    crowd.close()
    del crowd
    gc.collect()
    Crowd(sentry, 100_000)["health"] = 0
    assert (health == 100).all()
    assert (changes == expected).all()
    assert (agents == np.arange(100_000)).all()


def test_spawning(crowd):
    crowd.despawn(101)
    reborn = crowd.spawn()
    assert (101 in crowd, reborn in crowd, crowd.index_of(reborn)) == (False, True, 1)
    assert list(crowd) == [100, reborn, 102, 103]
    assert crowd.start(np.arange(6) == 1)["agent"].tolist() == [crowd.agent_at(1)] == [reborn]
    with pytest.raises(libfsm.StaleAgentError):
        crowd.current(101)
    with pytest.raises(libfsm.LimitError):
        crowd.spawn(3)


def test_events_for_later_and_for_each(crowd):
    crowd.post("go", agents=100)
    crowd.send("go", 1, agents=[101, 102], id="timer")
    crowd.cancel("timer", 102)
    assert crowd.update(1)["agent"].tolist() == [100, 101]
    assert crowd.fire_each([-1, -1, -1, crowd.event_id("go"), -1, -1])["agent"].tolist() == [103]
    assert crowd.can_fire(100, "go")


@pytest.mark.parametrize("how", ["fire", "post"])
def test_an_enum_member_is_an_event_though_the_chart_does_not_name_it(crowd, toggle, how):
    key = Enum("Key", "unheard")
    getattr(crowd, how)(key.unheard)
    assert len(crowd.update(0)) == 0
    assert crowd.event_names[crowd.event_id(key.unheard)] == "unheard"
    with pytest.raises(libfsm.UnknownNameError):
        getattr(crowd, how)("misspelt")


def test_a_posted_event_that_only_a_wildcard_takes_has_a_name(toggle):
    toggle.add_transition("A", "hit", "B")
    crowd = Crowd(toggle.chart(), 1)
    crowd.start()
    crowd.post("hit.fire")
    changes = crowd.update(0)
    assert crowd.event_names[changes["event"]].tolist() == ["hit.fire"]


def test_a_failure_stops_only_its_agent(toggle):
    toggle.add_variable("n", 2, "int")
    toggle.add_transition("A", to="B", when="true", action="n = n / 2")
    crowd = Crowd(toggle.chart(), 3)
    crowd.start()
    crowd["n"][1] = 3
    with pytest.raises(libfsm.StepError) as caught:
        crowd.update(1)
    assert [agent for agent, _ in caught.value.failures] == [1]
    assert {0, 2} <= set(caught.value.changes["agent"].tolist())


def test_a_callable_guard_is_refused(toggle):
    toggle.add_transition("A", to="B", when=lambda: True)
    with pytest.raises(libfsm.Error, match="bool"):
        Crowd(toggle.chart(), 1)


def test_crowds_on_threads_and_machines_agree(root):
    chart = libfsm.Chart.load(root / "examples/charts/chick.scxml")

    def live(subject):
        for _ in range(50):
            subject.update(1)
        return subject["age"]

    whole = live(Crowd(chart, 4000, seed=7))
    parts = [Crowd(chart, 1000, seed=7, first_agent=first) for first in range(0, 4000, 1000)]
    with ThreadPoolExecutor(4) as pool:
        assert (np.concatenate(list(pool.map(live, parts))) == whole).all()
    assert live(Machine(chart, seed=7, agent=1234)) == whole[1234]


def test_threads_take_turns_on_a_crowd(chart):
    crowd = Crowd(chart, 5000)
    crowd.start()
    with ThreadPoolExecutor(4) as pool:
        steps = list(pool.map(crowd.fire, ["go"] * 100))
    assert all(len(step) == 5000 and len(set(step["to"])) == 1 for step in steps)
    assert crowd.count_in("A") == 5000


def test_update_releases_the_gil(sentry):
    # With no forced switch, the other thread runs only if `update` lets it.
    crowd, go, ran = Crowd(sentry, 10_000), threading.Event(), []
    crowd.start()
    thread = threading.Thread(target=lambda: ran.append(go.wait()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread.start()
        go.set()
        assert any(len(crowd.update(0)) == 0 and ran for _ in range(200_000))
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def test_snapshots(crowd, chart):
    ammo, buffer = crowd["ammo"], bytearray(crowd.save(bytearray()))
    assert crowd.save(buffer) == len(buffer)
    assert buffer == crowd.save()
    crowd.fire("go")
    crowd.fire("load", rounds=5)
    machine = Machine(chart)
    machine.restore(crowd.save_agent(102))
    crowd.restore(buffer)
    crowd.restore_agent(100, machine.save())
    assert (ammo[:4].tolist(), crowd.agents_in("B").tolist()) == ([8, 3, 3, 3], [100])


def test_spawn_gives_one_id_or_an_array(crowd):
    one, several = crowd.spawn(), crowd.spawn(1)
    assert (type(one), one, several.tolist()) == (int, 104, [105])


def test_despawning_all_must_be_spelt_out(crowd):
    with pytest.raises(libfsm.InvalidArgumentError):
        crowd.despawn(None)
    crowd.despawn(crowd.agents)
    assert len(crowd) == 0
    with pytest.raises(libfsm.StaleAgentError):
        crowd.index_of([100])


@pytest.mark.parametrize("size", [4, 4000])
def test_index_of_takes_several_ids(chart, size):
    crowd = Crowd(chart, size, capacity=size + 1, first_agent=100)
    crowd.despawn([101, 102])
    reborn = crowd.spawn()
    assert crowd.index_of([103, reborn, 100]).tolist() == [3, 1, 0]
    assert crowd.index_of(crowd.agents).tolist() == [0, 1, *range(3, size)]
    assert len(crowd["ammo"][crowd.index_of([])]) == 0
    for stale in 101, 102, 99, 100 + size, 2**64 - 1:
        with pytest.raises(libfsm.StaleAgentError):
            crowd.index_of(np.array([100, stale], np.uint64))


@pytest.mark.parametrize(
    "call",
    [
        lambda c: c.fire("go", 101),
        lambda c: c.post("go", 101),
        lambda c: c.send("go", 0, 101),
        lambda c: c.fire("go", agent=101),
        lambda c: c.post("go", agent=101),
        lambda c: c.send("go", 0, agent=101),
    ],
)
def test_a_number_that_could_be_an_agent_or_data_is_refused(crowd, call):
    with pytest.raises(TypeError):
        call(crowd)
    assert len(crowd.update(1)) == 0


def test_a_chart_has_the_ids_of_its_crowds():
    machine = Machine(states=["A", "B"])
    machine.add_state("Inner", parent="A")
    machine.add_transition("B", "late", "A", action="ring()")
    machine.add_transition("A", "early", "B", action="knock()")
    travelled = pickle.loads(pickle.dumps(machine.chart()))
    edited = Machine(travelled)
    edited.add_state("C")
    edited.add_state("D")

    def ids(thing, states):
        return (
            {name: thing.state_id(name) for name in states},
            [thing.event_id(name) for name in ("late", "early")],
            [thing.action_id(name) for name in ("ring", "knock")],
        )

    for chart in machine.chart(), travelled, edited.chart():
        assert ids(chart, chart.states) == ids(Crowd(chart, 1), reversed(chart.states))
        assert ids(chart, machine.states) == ids(machine.chart(), machine.states)
    with pytest.raises(libfsm.UnknownNameError):
        travelled.state_id("C")


def test_an_agent_is_saved_into_a_buffer(crowd):
    saved, buffer = crowd.save_agent(101), bytearray(4096)
    assert crowd.save_agent(101, bytearray()) == crowd.save_agent(101, buffer) == len(saved)
    assert buffer.startswith(saved)


def test_each_listed_agent_gets_its_own_numbers(crowd):
    crowd.fire("load", agents=[102, 100, 102], rounds=np.array([1, 2, 4], np.int32))
    assert crowd["ammo"][:4].tolist() == [5, 3, 8, 3]
    crowd.fire("load", rounds=np.arange(12)[::2])
    assert crowd["ammo"][:4].tolist() == [5, 5, 12, 9]
    is_low = crowd["ammo"] == 5
    crowd.fire("load", agents=is_low, rounds=np.arange(6))
    crowd.send("load", 1, agents=is_low, rounds=[10, 20])
    crowd.update(1)
    assert crowd["ammo"][:4].tolist() == [15, 26, 12, 9]


@pytest.mark.parametrize(
    ("rounds", "cause"),
    [
        ([1, 2], '2 values of "rounds", but 3'),
        (["a"] * 3, r"rounds\[0\] must be"),
        ([[1]] * 3, "shape"),
    ],
)
def test_a_bad_array_of_numbers_changes_nothing(crowd, rounds, cause):
    before = crowd.hash()
    with pytest.raises(libfsm.InvalidArgumentError, match=cause):
        crowd.fire("load", agents=[100, 101, 102], rounds=rounds)
    assert crowd.hash() == before


def test_numbers_under_a_mask_skip_agents_that_are_gone(crowd):
    crowd.despawn(101)
    crowd.fire("load", agents=np.arange(6) < 3, rounds=[1, 2, 4])
    assert crowd["ammo"][[0, 2, 3]].tolist() == [4, 7, 3]
