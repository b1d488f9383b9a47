import pickle

import numpy as np
import pytest

import libfsm


@pytest.fixture
def archer(root):
    return libfsm.Chart.load(root / "examples/charts/archer.scxml")


def test_an_action_gets_the_arguments(archer):
    heard = []
    machine = libfsm.Machine(archer)

    @machine.bind_action("shoot")
    def shoot(distance, arrows, kind):
        heard.append((distance, arrows, kind))

    machine.on_host_event(lambda sent: heard.append((sent.event, sent.data["left"])))

    machine.bind_action("twang", lambda change: heard.append(change.event))
    machine.fire("attack")
    assert heard == [(12, 3, "fire"), "attack", ("shot", 2)]

    machine.bind_action("shoot", lambda: heard.clear())
    machine.fire("attack")
    assert heard == ["attack", ("shot", 1)]


def test_an_edit_can_bring_the_first_arguments():
    heard = []
    machine = libfsm.Machine(states=["A"])
    machine.bind_action("ring", heard.append)
    machine.bind_action("pair", lambda a, b: heard.append(a + b))
    machine.add_transition("A", "go", action="ring(4); pair(1, 2)")
    machine.fire("go")
    assert heard == [4, 3]


def test_a_crowd_has_them_in_rows(archer):
    crowd = libfsm.Crowd(archer, size=3)
    assert (len(crowd.host_actions), len(crowd.host_events)) == (0, 0)
    crowd["range"][2] = 40
    crowd.fire("attack", agents=[2, 0])

    actions = crowd.host_actions
    shots = actions[actions["action"] == crowd.action_id("shoot")]
    assert shots["args"][:, 0].tolist() == [12, 40]
    assert crowd.host_events["data"]["left"].tolist() == [2, 2]

    assert shots["args"][0, 2] == crowd.symbol_data("fire")
    assert np.isnan(actions["args"][1]).all()
    assert np.isnan(crowd.host_events["value"]).all()
    twin = pickle.loads(pickle.dumps(crowd))
    twin.fire("attack", agents=1)
    assert twin.host_events[["agent", "event"]].tolist() == [(1, crowd.event_id("shot"))]


def test_an_unnamed_number_is_the_value(scxml):
    sending = '<send event="rang" target="#_parent"><content>7</content></send>'
    crowd = libfsm.Crowd(scxml(f"<state><onentry>{sending}</onentry></state>"), size=2)
    crowd.start()
    assert crowd.host_events["value"].tolist() == [7, 7]
    assert crowd.host_actions.dtype.names == ("agent", "index", "action")
