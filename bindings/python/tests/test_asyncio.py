"""Work that runs while a state is active, waiting for a state, and the event loop's clock."""

import asyncio
import copy
import functools
import pickle
import weakref

import pytest

import libfsm
from libfsm import Machine, State


def in_loop(test):
    @functools.wraps(test)
    def run(*args, **kwargs):
        asyncio.run(asyncio.wait_for(test(*args, **kwargs), 60))

    return run


async def turns():
    for _ in range(5):
        await asyncio.sleep(0)


class Endless(State):
    def __init__(self):
        self.log = []

    async def while_active(self):
        self.log.append("began")
        try:
            await asyncio.Event().wait()
        finally:
            self.log.append("ended")


@pytest.mark.parametrize(
    "end",
    [
        lambda m: m.fire("go"),
        lambda m: m.stop(),
        lambda m: m.close(),
        lambda m: m.attach("A", State()),
        lambda m: m.restore(snapshot_in_b()),
    ],
)
@in_loop
async def test_work_is_cancelled(toggle, end):
    log = toggle.attach("A", Endless()).log
    toggle.start()
    await turns()
    assert log == ["began"]
    end(toggle)
    await turns()
    assert log == ["began", "ended"]


def snapshot_in_b():
    machine = Machine(states=["A", "B"], transitions=[("A", "go", "B"), ("B", "go", "A")])
    machine.start_in("B")
    return machine.save()


@in_loop
async def test_work_begins_afresh_after_a_jump_but_no_hook_runs(toggle):
    log = toggle.attach("B", Endless()).log
    toggle.on_enter("B", lambda: log.append("entered"))
    toggle.start_in("B")
    await turns()
    with pytest.raises(libfsm.SnapshotError):
        toggle.restore(b"junk")
    await turns()
    assert log == ["began"]
    toggle.restore(toggle.save())
    await turns()
    assert log == ["began", "ended", "began"]


@in_loop
async def test_a_state_that_is_left_at_once_begins_nothing(toggle):
    log = toggle.attach("B", Endless()).log
    toggle.fire("go")
    toggle.fire("go")
    await turns()
    assert log == []


@pytest.mark.parametrize("outcome", ["receipt", ValueError("declined")])
@in_loop
async def test_the_end_of_work_is_an_event(toggle, outcome):
    heard = []
    toggle.add_transition("B", ["ok", "bad"], "A", action=heard.append)

    @toggle.while_active("B", done="ok", error="bad")
    async def work(change):
        if isinstance(change.data["outcome"], Exception):
            raise outcome
        return outcome

    toggle.fire("go", outcome=outcome)
    await toggle.wait_for("A")
    assert [(c.event, c.data.object) for c in heard] == [
        ("ok" if outcome == "receipt" else "bad", outcome)
    ]


@in_loop
async def test_work_that_ignores_its_cancellation_fires_nothing(toggle):
    @toggle.while_active("A", done="go")
    async def stubborn():
        try:
            await asyncio.Event().wait()
        except asyncio.CancelledError:
            return

    toggle.start()
    await turns()
    assert toggle.remove_listener(stubborn)
    await turns()
    assert toggle.current == "A"


@in_loop
async def test_an_exception_reaches_those_who_wait_or_else_the_loop(toggle):
    @toggle.while_active("A")
    async def work():
        raise KeyError("lost")

    errors = await asyncio.gather(toggle.wait_for("B"), toggle.run(), return_exceptions=True)
    assert [type(error) for error in errors] == [KeyError, KeyError]

    reported = []
    asyncio.get_running_loop().set_exception_handler(lambda _, context: reported.append(context))
    toggle.restore(toggle.save())
    await turns()
    assert [type(context["exception"]) for context in reported] == [KeyError]


@in_loop
async def test_waiting_sees_a_parent_that_is_only_passed_through(toggle):
    toggle.add_state("Gate")
    toggle.add_state("Inside", parent="Gate")
    toggle.add_transition("A", "pass", "Gate")
    toggle.add_transition("Gate", to="A", always=True)
    waiter = asyncio.create_task(toggle.wait_for("B", "Gate"))
    await turns()
    toggle.fire("pass")
    assert (await waiter, await toggle.wait_for("A")) == ("Gate", "A")


@in_loop
async def test_waiting_in_vain_is_an_error(toggle):
    with pytest.raises(libfsm.UnknownNameError):
        await toggle.wait_for("C")
    toggle.add_state("End", kind="final")
    waiter = asyncio.create_task(toggle.wait_for("B"))
    await turns()
    toggle.change_state("End")
    with pytest.raises(libfsm.WrongMomentError, match="finished in 'End'"):
        await waiter

    toggle.start()
    waiter = asyncio.create_task(toggle.wait_for("B"))
    await turns()
    toggle.stop()
    with pytest.raises(libfsm.WrongMomentError, match="stopped before it entered 'B'"):
        await waiter

    toggle.start()
    waiter, clock = asyncio.create_task(toggle.wait_for("B")), asyncio.create_task(toggle.run())
    await turns()
    toggle.close()
    with pytest.raises(libfsm.ClosedError):
        await waiter
    assert await clock is None


@in_loop
async def test_run_gives_the_machine_the_time_that_passed(toggle):
    toggle.add_state("End", kind="final")
    toggle.add_transition("A", to="End", after=0.02)
    now = asyncio.get_running_loop().time
    start = now()
    assert await toggle.run(0.001) == "End"
    assert 0.02 <= toggle.clock <= now() - start


@in_loop
async def test_run_ends_with_a_stop_or_an_exception_and_is_alone(toggle):
    with pytest.raises(libfsm.InvalidArgumentError):
        await toggle.run(0)
    clock = asyncio.create_task(toggle.run(0.001))
    await turns()
    with pytest.raises(libfsm.WrongMomentError):
        await toggle.run()
    toggle.stop()
    assert (await clock, toggle.is_started) == (None, False)
    toggle.on_update("A", lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        await toggle.run(0.001)


@in_loop
async def test_another_thread_may_fire(toggle):
    log = toggle.attach("B", Endless()).log
    for state in "B", "A":
        await asyncio.gather(toggle.wait_for(state), asyncio.to_thread(toggle.fire, "go"))
        await turns()
    assert log == ["began", "ended"]


def test_another_thread_may_start_the_work_of_a_machine_that_was_built_outside_the_loop(toggle):
    toggle.add_transition("B", "done", "A")
    toggle.while_active("B", done="done")(turns)
    toggle.start()

    async def play():
        await toggle.wait_for("A")
        await asyncio.to_thread(toggle.fire, "go")
        while toggle.current != "A":
            await asyncio.sleep(0)

    in_loop(play)()


def test_work_waits_for_an_event_loop(toggle):
    toggle.while_active("A", done="go")(turns)
    toggle.start()
    assert asyncio.run(toggle.wait_for("B")) == "B"


@pytest.mark.parametrize("clone", [copy.copy, lambda m: pickle.loads(pickle.dumps(m))])
@in_loop
async def test_a_copy_has_work_of_its_own_which_begins_when_it_is_awaited(toggle, clone):
    toggle.attach("B", Endless())
    toggle.while_active("A", done="go")(turns)
    toggle.start()
    waiter = asyncio.create_task(toggle.wait_for("B"))
    await asyncio.sleep(0)
    twin = clone(toggle)
    await waiter
    await turns()
    assert twin.current == "A"
    twin.state("B").log = []
    await twin.wait_for("B")
    await turns()
    assert (toggle.state("B").log, twin.state("B").log) == (["began"], ["began"])


@in_loop
async def test_a_machine_whose_work_is_over_is_freed_at_once():
    machine = Machine(states=["A", "B"], transitions=[("A", "go", "B")])
    machine.while_active("A", done="go")(turns)
    machine.start()
    await machine.wait_for("B")
    await turns()
    watch = weakref.ref(machine)
    del machine
    assert watch() is None


@pytest.mark.parametrize("is_restored", [False, True])
@in_loop
async def test_work_under_a_push_is_done_after_the_pop(is_restored):
    machine = Machine(states=["Charging", "Paid", "Menu"])
    machine.add_transition("Charging", "charged", "Paid")
    runs = []

    @machine.while_active("Charging", done="charged")
    async def charge():
        runs.append("began")

    machine.start()
    machine.push("Menu")
    if is_restored:
        machine.restore(machine.save())
    await turns()
    assert machine.current == "Menu"
    machine.pop()
    await turns()
    assert machine.current == "Paid"
    assert runs == ["began"]
