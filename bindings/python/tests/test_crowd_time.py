"""Agents with their own time and their own posts, the columns of states, and threads."""

import copy
import os
import pickle
import threading
from concurrent.futures import Future

import numpy as np
import pytest

import libfsm

LAMP = libfsm.Chart.parse("""<scxml><data id="got"/>
  <state id="On">
    <transition event="fsm.update" fsm:afterexpr="got + 1" target="Off"/>
    <transition event="fsm.update" cond="got > 900 &amp;&amp; Math.random() > 0.5" target="Off"/>
    <transition event="give"><script>got = 10 * got + _event.data.n</script></transition>
  </state>
  <state id="Off"/></scxml>""")


def helpers():
    return {thread for thread in threading.enumerate() if thread.name.startswith("libfsm")}


def test_agents_get_their_own_time():
    crowd = libfsm.Crowd(LAMP, 3, capacity=4, keep_times=True)
    crowd.update(0.75, agents=[0, 1])
    assert list(crowd.state_names[crowd.leaves]) == ["On", "On", None, None]
    every_other = np.array([0.5, 9, 0.125, 9, 0.25, 9, 0, 9], np.float32)[::2]
    assert list(crowd.update_each(every_other)["index"]) == [0, 2]
    crowd.update(0.5, agents=crowd.leaves == crowd.state_id("Off"))
    assert list(crowd.leaf_times) == [0.75, 0.875, 0.25, 0]
    assert list(pickle.loads(pickle.dumps(crowd)).leaf_times) == list(crowd.leaf_times)


def test_leaves_keep_their_ids_in_a_copy():
    builder = libfsm.Machine(states=["Outer", "Other"])
    builder.add_state("Inner", parent="Outer")
    crowd = libfsm.Crowd(builder.chart(), 2)
    crowd.change_state("Other", 1)
    crowd.start()
    assert list(crowd.state_names[crowd.leaves]) == ["Inner", "Other"]
    assert list(pickle.loads(pickle.dumps(crowd)).leaves) == list(crowd.leaves)


def test_a_post_has_a_value_for_each_agent():
    crowd = libfsm.Crowd(LAMP, 3)
    crowd.post("give", agents=[2, 0, 2], n=[1, 2, 3])
    crowd.post("give", n=np.array([4, 5, 6]))
    crowd.update(0, agents=0)
    assert list(crowd["got"]) == [24, 0, 0]
    crowd.update(0)
    assert list(crowd["got"]) == [24, 5, 136]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda crowd: crowd.update_each([1, 1, -1]), r"dts\[2\]: dt must be"),
        (lambda crowd: crowd.update_each([1, np.nan, 1]), r"dts\[1\]: dt must be"),
        (lambda crowd: crowd.update_each([1, 1]), "2 values of dt, but 3"),
        (lambda crowd: crowd.update_each([1, "2", 3]), r"dts\[1\] must be a number, not '2'"),
        (lambda crowd: crowd.update_each(np.ones((3, 1))), r"dts needs a flat .* \(3, 1\)"),
        (lambda crowd: crowd.update_each(np.ones(3, complex)), r"dts\[0\] must be a number"),
        (lambda crowd: crowd.update(1, agents=[1, 0]), r"agents\[1\]: agent 0 was despawned"),
        (lambda crowd: crowd.update(1, agents=np.array([1, -2])), r"agents\[1\] must be from 0"),
        (lambda crowd: crowd.post("give", agents=[1, 2], n=[1]), '1 values of "n", but 2'),
        (lambda crowd: crowd.fire("give", n=[1, None, 3]), r"n\[1\] must be a number"),
        (lambda crowd: crowd.leaf_times, "keep_times"),
    ],
)
def test_a_bad_element_is_named_and_changes_nothing(call, message):
    crowd = libfsm.Crowd(LAMP, 3)
    crowd.despawn(0)
    before = crowd.hash()
    with pytest.raises(libfsm.Error, match=message):
        call(crowd)
    assert crowd.hash() == before


def test_threads_give_the_same_rows_and_end_with_the_crowd():
    others = helpers()
    one, three = (libfsm.Crowd(LAMP, 60_000, seed=1, threads=count) for count in (1, 3))
    for crowd in (one, three):
        crowd.fire("give", n=np.arange(60_000) % 1000)
    twin = copy.deepcopy(three)
    for dt in (0.25, 1):
        rows = one.update(dt)
        assert len(rows)
        assert rows.tobytes() == three.update(dt).tobytes() == twin.update(dt).tobytes()
    assert one.hash() == three.hash() == twin.hash()
    assert helpers() - others
    three.close()
    twin.close()
    assert not helpers() - others


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_threads_survive_an_interrupt_and_a_fork(monkeypatch):
    crowd = libfsm.Crowd(LAMP, 40_000, threads=2)

    def interrupt(*_):
        monkeypatch.undo()
        raise KeyboardInterrupt  # Not a signal, which a background job ignores.

    monkeypatch.setattr(Future, "cancel", interrupt)
    with pytest.raises(KeyboardInterrupt):
        crowd.update(1)
    assert crowd.count_in("Off") == 40_000
    crowd.change_state("On")
    if (child := os.fork()) == 0:
        os._exit(len(crowd.update(1)) != 40_000)
    assert os.waitpid(child, 0)[1] == 0
