"""Ties one machine to asyncio. It is imported, and made, only for a machine that needs it."""

from __future__ import annotations

import asyncio
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, cast

from ._errors import ClosedError, WrongMomentError
from ._events import Change
from ._hooks import WorkPlan
from ._names import Name
from ._work import Work, call_on, running_loop

if TYPE_CHECKING:
    from ._machine import Machine

Waiter = asyncio.Future[Name | None]


class AsyncPart:
    """Its works live in the machine's listeners, and so go with their states."""

    def __init__(self, machine: Machine) -> None:
        self.machine = cast("Callable[[], Machine]", weakref.ref(machine))
        self._hooks, self._handle = machine._hooks, machine._handle
        self._loop = running_loop()
        self._waiters: dict[Waiter, list[Name]] = {}  # With no state, it waits for the end.
        self._is_driven = False

    def loop(self) -> asyncio.AbstractEventLoop | None:
        """The one that the machine first met, for as long as that runs."""
        if self._loop is None or not self._loop.is_running():
            self._loop = running_loop()
        return self._loop

    def works(self) -> list[Work]:
        given = (each.given for each in self._hooks.listeners.values())
        return list(dict.fromkeys(each for each in given if isinstance(each, Work)))

    def add(self, plan: WorkPlan, *, begins: bool = True) -> None:
        machine, work = self.machine(), Work(plan, self)
        with self._handle.lock:
            id = self._handle.states.id(plan.state)
            self._hooks.add_listener(id, "fsm_on_enter", work, work.enter, is_own=True)
            self._hooks.add_listener(id, "fsm_on_exit", work, work.leave, is_own=True)
            self._hooks.add_listener(id, "fsm_on_resume", work, work.resume, is_own=True)
            if machine.is_in(plan.state) and not machine.is_finished:
                work.put_off(Change(None, machine.current, None))
                if begins:
                    work.begin()

    def remove(self, matches: Callable[[WorkPlan], bool]) -> bool:
        with self._handle.lock:
            removed = [work for work in self.works() if matches(work.plan)]
            for work in removed:
                work.leave()
                self._hooks.remove_listener(work, None)
            return bool(removed)

    def follow_jump(self) -> None:
        """Follows a call that set the active states without running a hook."""
        machine = self.machine()
        for work in self.works():
            work.leave()
            if machine.is_in(work.plan.state) and not machine.is_finished:
                work.enter(Change(None, machine.current, None))
        self._wake()

    def close(self) -> None:
        for work in self.works():
            work.leave()
        self._end_waits(ClosedError, "closed")

    def stop(self) -> None:
        self._end_waits(WrongMomentError, "stopped")

    def fail(self, error: Exception, state: str) -> None:
        """Hands a work's exception to those who wait, or else to the loop's handler."""
        with self._handle.lock:
            waiters = [waiter for waiter in self._waiters if not waiter.done()]
            for waiter in waiters:
                self._settle(waiter, error)
        if not waiters:
            context = {"message": f"the work of state {state!r} failed", "exception": error}
            asyncio.get_running_loop().call_exception_handler(context)

    async def wait_for(self, states: list[Name]) -> Name:
        with self._waiting(states) as waiter:
            return cast("Name", await waiter)

    async def run(self, interval: float) -> Name | None:
        if self._is_driven:
            raise WrongMomentError("another task is running this machine already")
        machine, loop = self.machine(), asyncio.get_running_loop()
        timer: asyncio.TimerHandle

        def tick(last: float) -> None:
            nonlocal timer
            now = loop.time()
            timer = loop.call_later(interval, tick, now)
            try:
                with self._handle.lock:
                    if waiter in self._waiters and machine.is_started:
                        machine.update(now - last)
                    else:
                        self._settle(waiter, None)
            except Exception as error:
                self._settle(waiter, error)

        if not machine.is_started:
            machine.start()
        with self._waiting([]) as waiter:
            self._is_driven = True
            timer = loop.call_later(interval, tick, loop.time())
            try:
                return await waiter
            finally:
                self._is_driven = False
                timer.cancel()

    @contextmanager
    def _waiting(self, states: list[Name]) -> Iterator[Waiter]:
        waiter: Waiter = asyncio.get_running_loop().create_future()
        with self._handle.lock:
            self.loop()  # So that work which another thread makes due begins there.
            for work in self.works():
                work.begin()
            self._waiters[waiter] = states
            self._check(waiter, states)
            # A listener to changes slows every transition, so it is there only while one waits.
            listener = None
            if waiter in self._waiters:
                check = partial(self._check, waiter, states)
                listener = self._hooks.add_listener(
                    None, "fsm_on_change", check, check, is_own=True
                )
        try:
            yield waiter
        finally:
            with self._handle.lock:
                self._waiters.pop(waiter, None)
                if listener is not None and not self._handle.is_closed:
                    self._hooks.drop_listener(listener)

    def _end_waits(self, error: type[Exception], cause: str) -> None:
        for waiter, states in list(self._waiters.items()):
            missed = error(f"the machine was {cause} before it entered {_either(states)}")
            self._settle(waiter, missed if states else None)

    def _wake(self) -> None:
        for waiter, states in list(self._waiters.items()):
            self._check(waiter, states)

    def _check(self, waiter: Waiter, states: list[Name], _: object = None) -> None:
        if waiter not in self._waiters:
            return
        machine = self.machine()
        for state in states:
            if machine.has_state(state) and machine.is_in(state):
                self._settle(waiter, state)
                return
        if machine.is_finished:
            end = machine.current
            missed = f"the machine finished in {end!r} without entering {_either(states)}"
            self._settle(waiter, WrongMomentError(missed) if states else end)

    def _settle(self, waiter: Waiter, outcome: Name | Exception | None) -> None:
        def settle() -> None:
            if waiter.done():
                return
            if isinstance(outcome, Exception):
                waiter.set_exception(outcome)
            else:
                waiter.set_result(outcome)

        self._waiters.pop(waiter, None)
        call_on(waiter.get_loop(), settle)


def _either(states: list[Name]) -> str:
    return " or ".join(map(repr, states))
