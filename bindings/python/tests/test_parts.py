import pickle
from enum import Enum

import pytest

import libfsm

Swing = Enum("Swing", "Windup Strike hits")


@pytest.fixture
def swing(root):
    return libfsm.Chart.load(root / "examples/charts/parts/swing.scxml")


def test_the_handle_speaks_the_parts_names(swing):
    strikes = []
    ogre = libfsm.Machine(states=["Idle"])
    ogre.add_variable("energy", 100)
    slam = ogre.mount("Slam", swing, {"WINDUP": 0.75}, locations={"stamina": "energy"})
    ogre.add_transition("Idle", "slam", "Slam")
    ogre.add_transition("Slam", "done.state.Slam", "Idle")
    slam.on_enter(Swing.Strike, strikes.append)

    ogre.fire("slam")
    ogre.update(0.5)
    assert (slam.is_in(Swing.Windup), slam.time_in_state("Windup")) == (True, 0.5)
    slam[Swing.hits] = 4
    ogre.update(0.25)
    assert [change.to for change in strikes] == [slam.state_name("Strike")] == ["Slam/Strike"]
    assert (slam["hits"], slam["stamina"], ogre["energy"]) == (5, 90, 90)
    assert pickle.loads(pickle.dumps(slam))["stamina"] == 90


def test_parameters_and_options(scxml):
    part = scxml("""<data id="n"/><data id="kind" expr="'none'"/>
        <data id="T" expr="[1]" fsm:scope="const"/>
        <state id="A"><transition event="ask" cond="kind == 'Strike'"/></state>""")
    entered = []
    machine = libfsm.Machine(states=["Top"])
    params, options = (
        {"kind": Swing.Strike, "T": [4, 6], "n": "`P/T`[1]"},
        {"parent": "Top", "on_enter": entered.append},
    )
    use = machine.mount("P", part, params, **options)
    assert (use["kind"], list(use["T"])) == ("Strike", [4, 6])
    assert machine.fire("ask") is libfsm.Outcome.HANDLED
    assert (use["n"], machine.state_info("P").parent, len(entered)) == (6, "Top", 1)

    with pytest.raises(libfsm.UnknownNameError, match='unknown parameter "m"'):
        machine.mount("Q", part, {"m": 1})
    machine.add_state("Q")
    assert machine.states == ("Top", "P", "P/A", "Q")


def test_a_resolver_gives_the_files():
    main = '<scxml><state id="A" fsm:src="leaf.xml"/></scxml>'
    files = {"ai/leaf.xml": '<scxml><state id="Tür"/></scxml>'}
    chart = libfsm.Chart.parse(main, "ai/main.scxml", files.get)
    assert libfsm.Machine(chart).part("A").state_name("Tür") == "A/Tür"
    with pytest.raises(libfsm.ChartError, match="no file leaf.xml"):
        libfsm.Chart.parse(main, "main.scxml", files.get)
    with pytest.raises(KeyError):
        libfsm.Chart.parse(main, "main.scxml", files.__getitem__)
    with pytest.raises(libfsm.ChartError, match="without a resolver"):
        libfsm.Chart.parse(main)
