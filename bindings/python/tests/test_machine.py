"""Building, running and asking one machine."""

import functools
import math
import traceback
from datetime import timedelta
from enum import Enum, StrEnum, auto

import pytest

import libfsm
from libfsm import Condition, Machine, Outcome, State


def test_names_equal_strings_and_members():
    class Mode(StrEnum):
        IDLE = auto()

    plain = Enum("Plain", "IDLE")
    machine = Machine(states=["idle", Mode.IDLE], initial=Mode.IDLE)
    machine.add_transition("idle", "idle", "idle")
    machine.add_transition("IDLE", Mode.IDLE, "IDLE")
    assert (machine.fire("idle"), machine.fire(Mode.IDLE)) == (Outcome.IGNORED, Outcome.HANDLED)
    assert machine.current == "IDLE"
    assert machine.current == Mode.IDLE
    assert machine.current == plain.IDLE
    assert {plain.IDLE: 1}[machine.current] == 1


def test_an_unknown_event_is_a_typo(toggle):
    with pytest.raises(libfsm.UnknownNameError, match='"goo".*"go"') as caught:
        toggle.fire("goo")
    assert "KeyError" not in "".join(traceback.format_exception(caught.value))
    with pytest.raises(TypeError, match="string or an enum"):
        toggle.fire(0)


def test_variables_have_their_types():
    machine = Machine(states=["A"])
    machine.add_variable("alert", True)
    machine.add_variable("ammo", 3, "int")
    machine.add_variable("健康", 100)
    machine["健康"] -= 0.5
    assert machine.variables == {"alert": "bool", "ammo": "int", "健康": "number"}
    assert repr([machine[name] for name in machine.variables]) == "[True, 3, 99.5]"


@pytest.mark.parametrize(
    "mistake",
    [
        lambda m: Machine(seed=2**64),
        lambda m: Machine(seed=-1),
        lambda m: Machine(agent=2**64),
        lambda m: m.__setitem__("ammo", 2**31),
        lambda m: m.__setitem__("ammo", 0.5),
        lambda m: m.__setitem__("ammo", 10**400),
        lambda m: m.fire("go\0on"),
        lambda m: m.update(-1),
        lambda m: m.update(math.nan),
        lambda m: m.add_state("C", kind="paralel"),
        lambda m: m.add_transition("*", "stop", "A"),
        lambda m: m.remove_transition(m.transitions[0]._replace(id=2**32)),
    ],
)
def test_bad_values_are_errors_and_change_nothing(toggle, mistake):
    toggle.add_variable("ammo", 3, "int")
    toggle.start()
    before = toggle.save(), toggle.states, toggle.transitions
    with pytest.raises(libfsm.InvalidArgumentError):
        mistake(toggle)
    assert (toggle.save(), toggle.states, toggle.transitions) == before


async def asynchronous():
    pass


@pytest.mark.parametrize(
    "mistake",
    [
        lambda m: m.update("1"),
        lambda m: m.on_enter("A", None),
        lambda m: m.on_enter("A", lambda one, two: None),
        lambda m: m.on_enter("A", asynchronous),
        lambda m: m.add_state("C", State),
        lambda m: m.add_state("C", on_enter=3),
        lambda m: m.add_transition("A", "x", "B", conditions="true"),
        lambda m: Condition("true") and Condition("false"),
        lambda m: Machine("guard.scxml"),
    ],
)
def test_wrong_types_are_errors(toggle, mistake):
    with pytest.raises(TypeError):
        mistake(toggle)
    assert (toggle.states, len(toggle.transitions)) == (("A", "B"), 2)


def test_a_refused_edit_is_taken_back_whole(toggle):
    with pytest.raises(libfsm.EditRefusedError):
        toggle.add_transition(["C", "A"], "go", "A")
    state = State().add_transition("x", "A")
    with pytest.raises(libfsm.EditRefusedError):
        toggle.add_state("B", state)
    assert len(toggle.transitions) == 2
    assert toggle.add_state("C", state).target_of("x") == "A"


def test_inspection(toggle):
    toggle.add_state("Inner", parent="B")
    toggle.bind_guard("ready", lambda: True)
    added = toggle.add_transition("Inner", to="Later", when="ready()", after=timedelta(seconds=2))
    assert repr(added) == (
        "TransitionInfo(id=2, from_='Inner', to=('Later',), when='ready()', after=2.0, polled=True)"
    )
    assert toggle.state_info("Inner")[:6] == ("Inner", "normal", "B", (), (), (added,))
    assert (toggle.events, toggle.actions) == (("go",), ("ready",))
    toggle.remove_transition(added)
    assert toggle.state("Inner").transitions == ()
    assert repr(toggle.chart()) == "<Chart: 3 states, 2 transitions>"


def test_events_carry_numbers_and_objects(toggle):
    changes, attacker = [], object()
    toggle.add_transition(on="hit", when="_event.data.amount > 2", action=changes.append)
    toggle.add_transition(on="heal", when="_event.data == 5", action=changes.append)
    assert not toggle.fire("hit", amount=1)
    assert toggle.can_fire("hit", amount=3)
    toggle.fire("hit", attacker, amount=3)
    toggle.send("heal", 1, 5)
    toggle.send("heal", 1, 5, id="second")
    toggle.cancel("second")
    toggle.update(1)
    hit, heal = (change.data for change in changes)
    assert (dict(hit), hit.object, heal.value) == ({"amount": 3}, attacker, 5)


def test_data_reaches_hooks_from_a_file_and_from_a_snapshot(scxml, toggle):
    seen = []
    machine = Machine(
        scxml("""<state id="A"><transition event="hit" target="B"/><onentry>
          <send event="hit"><param name="n" expr="4"/></send><log expr="'sent'"/>
        </onentry></state><state id="B"/>""")
    )
    machine.on_log(seen.append)
    machine.on_enter("B", lambda change: seen.append(change.data["n"]))
    machine.start()

    toggle.send("go", 1, n=5)
    copy = Machine(toggle.chart())
    copy.on_enter("B", lambda change: seen.append(change.data.get("n")))
    copy.fire("go")
    copy.restore(toggle.save())
    copy.update(1)
    assert seen == ["sent", 4, None, 5]


def test_chart_errors_name_every_place(scxml, tmp_path):
    with pytest.raises(libfsm.ChartError, match="test.scxml:2") as caught:
        scxml('<state id="A">\n<transition target="X"/>\n<transition target="Y"/></state>')
    assert [each.line for each in caught.value.diagnostics] == [2, 3]
    with pytest.raises(libfsm.FileError, match="missing"):
        libfsm.Chart.load(tmp_path / "missing.scxml")


def test_text_is_parsed_whatever_encoding_it_declares():
    text = """<?xml version="1.0" encoding="ISO-8859-1"?>
      <scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0"><state id="Café"/></scxml>"""
    assert libfsm.Chart.parse(text).states == ("Café",)
    assert libfsm.Chart.parse(text.encode("latin-1")).states == ("Café",)


def test_life_cycle(toggle):
    changes = []
    toggle.on_exit("B", changes.append)
    toggle.fire("go")
    toggle.update(timedelta(milliseconds=250))
    assert (toggle.clock, toggle.state("B").time_in_state, toggle.is_in("B")) == (
        0.25,
        0.25,
        True,
    )
    toggle.stop()
    assert (changes[0][:3], repr(toggle)) == (("B", None, None), "<Machine, not started>")
    assert Machine(seed=toggle.seed).random() == toggle.random()


def test_a_state_adds_its_own_bytes_to_a_snapshot(toggle):
    class Counter(State):
        entries = 0

        def on_enter(self, change):
            self.entries += 1

        def save(self):
            return bytes([self.entries]) * 1000

        def restore(self, data):
            self.entries = data[-1]

    counter = toggle.attach("B", Counter())
    toggle.fire("go")
    snapshot, hash = toggle.save(), toggle.hash()
    toggle.fire("go")
    toggle.fire("go")
    assert toggle.restore(snapshot) == ()
    assert (counter.entries, toggle.hash()) == (1, hash)
    with pytest.raises(libfsm.SnapshotError):
        toggle.restore(snapshot[:-1])


def test_restoring_into_an_edited_chart(toggle):
    toggle.fire("go")
    edited = Machine(states=["A", "C"])
    with pytest.raises(libfsm.MismatchError, match="B"):
        edited.restore(toggle.save())
    (line,) = edited.restore(toggle.save(), renames={"B": "C"})
    assert (edited.current, "B" in line) == ("C", True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"transitions": [["go", "A", "B"]]}, "state in second place"),
        ({"transitions": [{"trigger": "go", "source": "A", "dest": "B"}]}, "source, event, target"),
        ({"transitions": [("A", "B")]}, "source, event, target"),
        ({"transitions": ("A_B", "go", "B")}, "source, event, target"),
        ({"states": {"A", "B"}}, "in order, not a set"),
        ({"states": {"A": State()}}, "not a dict"),
    ],
)
def test_tables_of_another_shape_are_refused(arguments, message):
    with pytest.raises((TypeError, libfsm.InvalidArgumentError), match=message):
        Machine(**{"states": ["A", "B"]} | arguments)


def test_a_hook_that_would_never_run_is_refused(toggle):
    class Waiting(State):
        async def on_enter(self, change):
            pass

        async def __call__(self):
            pass

    for add in toggle.attach, toggle.on_enter:
        with pytest.raises(TypeError, match="never run"):
            add("A", Waiting())


def test_a_function_that_cannot_be_a_hook_is_refused(toggle):
    async def waits(change):
        pass

    def yields(change):
        yield

    for hook in waits, yields, lambda a, b: None, lambda change, *, more: None:
        with pytest.raises(TypeError, match="a hook"):
            toggle.on_change(hook)


def test_a_hook_gets_the_change_only_if_it_needs_one(toggle):
    heard = []

    class Listener:
        def bare(self):
            heard.append("bare")

        def told(self, change):
            heard.append(change.to)

    @functools.wraps(lambda: None)
    def decorated(change=None):
        heard.append(change)

    for hook in (
        Listener().bare,
        Listener().told,
        lambda change: heard.append(change.to),
        lambda kept="default": heard.append(kept),
        lambda *given: heard.append(len(given)),
        decorated,
    ):
        toggle.on_enter("B", hook)
    toggle.fire("go")
    assert heard == ["bare", "B", "B", "default", 1, None]


def test_a_transition_of_another_machine_is_not_taken_for_one_of_this(toggle):
    other = Machine(states=["A"]).add_transition("A", "wait", "A")
    with pytest.raises(libfsm.InvalidArgumentError):
        toggle.remove_transition(other)
    assert len(toggle.transitions) == 2


@pytest.mark.parametrize("how", ["fire", "post"])
def test_an_enum_member_needs_no_edit_of_a_shared_chart(toggle, how):
    machine, heard = Machine(toggle.chart()), []
    machine.on_ignored(lambda change: heard.append((change.event, change.data["n"])))
    getattr(machine, how)(Enum("Key", "unheard").unheard, n=3)
    machine.update(0)
    assert heard == [("unheard", 3)]
    assert machine.chart().events == ("go",)
