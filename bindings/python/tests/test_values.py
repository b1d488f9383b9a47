"""Constants, shared values, symbols and tables."""

import enum
import math
import pickle

import numpy as np
import pytest

import libfsm


class Kind(enum.Enum):
    grunt = 10
    archer = 20


@pytest.fixture
def machine():
    made = libfsm.Machine(states=["Idle", "Attack"])
    made.add_constant("SIGHT", 12)
    made.add_constant("RANGE", {Kind.grunt: 2, "archer": 20})
    made.add_variable("kind", "grunt")
    made.add_variable("distance", 10)
    made.add_shared("hour", 12)
    made.add_shared("weather", "sun")
    made.add_symbol("rain")
    made.add_transition("Idle", to="Attack", when="distance < RANGE[kind] && hour > 20")
    made.add_transition("Idle", on="become", action="kind = _event.data.to")
    made.add_transition("Idle", on="tell", action="raise('told', {who: kind})")
    return made


def test_a_refused_variable_declares_no_symbol(machine):
    with pytest.raises(libfsm.Error):
        machine.add_variable("kind", "ogre")
    with pytest.raises(libfsm.Error, match="ogre"):
        machine["kind"] = "ogre"


def test_the_catalog_lists_them(machine):
    machine.add_constant("ODD", ["it's", "a\\b"])
    machine.add_constant("FAR", -math.inf)
    machine.add_constant("HARD", True)
    assert machine.chart().constants == {
        "SIGHT": 12,
        "RANGE": {"grunt": 2, "archer": 20},
        "ODD": ("it's", "a\\b"),
        "FAR": -math.inf,
        "HARD": True,
    }
    assert machine.shared == ("hour", "weather")
    assert machine.symbols[:4] == ("grunt", "archer", "sun", "rain")
    assert machine.variables["kind"] == "symbol"


def test_the_text_of_a_constant_is_an_expression_as_in_other_languages(machine):
    machine.add_constant("HALF", "SIGHT / 2")
    machine.add_constant("FIRST", "'grunt'")
    machine.add_constant("SECOND", Kind.archer)
    machine.add_constant("THIRD", machine["kind"])
    names = "HALF", "FIRST", "SECOND", "THIRD"
    assert [machine[name] for name in names] == [6, "grunt", "archer", "grunt"]
    with pytest.raises(libfsm.ChartError, match='unknown variable "mage"'):
        machine.add_constant("FOURTH", "mage")


def test_a_machine_takes_and_gives_names(machine):
    machine["kind"], machine["hour"], machine["weather"] = Kind.archer, 22, "rain"
    machine.update(0)
    assert (machine.current, machine["kind"], machine["SIGHT"]) == ("Attack", Kind.archer, 12)
    with pytest.raises(libfsm.UnknownNameError, match='did you mean "archer"'):
        machine["kind"] = "archr"
    with pytest.raises(libfsm.UnknownNameError, match="is a constant"):
        machine["SIGHT"] = 1
    with pytest.raises(libfsm.UnknownNameError, match='did you mean "SIGHT"'):
        machine["SIHGT"]
    with pytest.raises(TypeError):
        machine["distance"] = "archer"


def test_events_carry_symbols_both_ways_and_can_be_saved(machine):
    heard = []
    machine.add_transition(
        "Idle", on="told", action=lambda change: heard.append(change.data["who"])
    )
    machine.send("become", 1, to=Kind.archer)
    machine.restore(machine.save())
    machine.update(1)
    machine.fire("tell")
    machine.post("become", to="grunt")
    machine.update(0)
    machine.fire("tell")
    assert heard == ["archer", "grunt"]


def test_a_crowd_has_one_shared_value_and_a_column_of_ids(machine):
    crowd = libfsm.Crowd(machine.chart(), 3)
    crowd["kind"] = ["grunt", Kind.archer, "archer"]
    assert list(crowd["kind"] == crowd.symbol_id("archer")) == [False, True, True]
    crowd.set(2, "kind", Kind.grunt)
    crowd.update(0)
    crowd["hour"], crowd["weather"] = 22, "rain"
    assert list(crowd.update(0)["index"]) == [1]
    copy = pickle.loads(pickle.dumps(crowd))
    assert (copy["hour"], copy["weather"], copy.get(1, "kind")) == (22, "rain", "archer")
    assert copy["RANGE"] == {"grunt": 2, "archer": 20}

    crowd.fire("become", agents=[0, 2], to=np.array(["archer", "grunt"]))
    crowd.fire("become", agents=2, to=Kind.archer)
    assert [crowd.get(agent, "kind") for agent in crowd] == ["archer"] * 3
    with pytest.raises(libfsm.UnknownNameError, match="mage"):
        crowd["kind"] = "mage"
    with pytest.raises(libfsm.UnknownNameError, match="mage"):
        crowd.fire("become", to="mage")
    with pytest.raises(libfsm.InvalidArgumentError, match="is shared"):
        crowd.set(0, "hour", 1)
    with pytest.raises(libfsm.InvalidArgumentError, match="is shared"):
        libfsm.Crowd(machine.chart(), 3, columns={"hour": np.zeros(3)})


def test_a_call_to_the_host_has_symbols_among_its_arguments(machine):
    machine.add_transition("Idle", on="shoot", action="shoot(kind, RANGE[kind])")
    crowd = libfsm.Crowd(machine.chart(), 1)
    crowd.fire("shoot")
    assert list(crowd.host_actions["args"][0]) == [crowd.symbol_data("grunt"), 2]

    shots = []
    machine.bind_action("shoot", lambda *args: shots.append(args))
    machine.fire("shoot")
    assert shots == [("grunt", 2)]
