"""A state's `async def` work, which is a task for as long as the state is active."""

from __future__ import annotations

import asyncio
import weakref
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ._async import AsyncPart
    from ._hooks import WorkPlan


def running_loop() -> asyncio.AbstractEventLoop | None:
    try:
        return asyncio.get_running_loop()
    except RuntimeError:
        return None


def call_on(loop: asyncio.AbstractEventLoop, call: Callable[[], object]) -> None:
    """At once from the loop's own thread, soon from any other, and never if it is closed."""
    if loop is running_loop():
        call()
    else:
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(call)


_unfinished: set[asyncio.Task[None]] = set()
"""A loop refers to its tasks weakly, and a cancelled one may still have to clean up."""


class Visit:
    """One stay in a state."""

    __slots__ = ("change", "loop", "task")

    def __init__(self, change: object) -> None:
        self.change = change
        self.loop: asyncio.AbstractEventLoop | None = None
        self.task: asyncio.Task[None] | None = None

    def cancel(self) -> None:
        if self.task is not None:
            self.task.cancel()


class Work:
    """All but `_run` is called with the machine's lock held."""

    __slots__ = ("_on_resume", "_part", "_visit", "plan")

    def __init__(self, plan: WorkPlan, part: AsyncPart) -> None:
        self.plan = plan
        self._part = weakref.proxy(part)
        self._visit: Visit | None = None
        # None if it has not run in this stay, as for a state that was restored while suspended.
        self._on_resume: list[Callable[[], object]] | None = None

    def enter(self, change: object) -> None:
        self.put_off(change)
        self.begin()

    def put_off(self, change: object) -> None:
        """Makes it due, for `begin`."""
        self.leave()
        self._visit = Visit(change)
        self._on_resume = []

    def resume(self, change: object) -> None:
        if self._on_resume is None:
            self.enter(change)
        while self._on_resume:
            self._on_resume.pop()()

    def leave(self, _: object = None) -> None:
        self._on_resume = None
        visit, self._visit = self._visit, None
        if visit is not None and visit.loop is not None:
            call_on(visit.loop, visit.cancel)

    def begin(self) -> None:
        """Starts it if it is due and the machine has an event loop."""
        visit = self._visit
        if visit is None or (loop := self._part.loop()) is None:
            return
        # `asyncio.run` cancels what is left at its end, and the next loop takes that up again.
        if visit.loop is None or visit.loop.is_closed():
            machine = self._part.machine()

            def create_task() -> None:
                visit.task = loop.create_task(self._run(visit, machine), name=self.plan.state)
                _unfinished.add(visit.task)
                visit.task.add_done_callback(_unfinished.discard)

            visit.loop = loop
            call_on(loop, create_task)

    async def _run(self, visit: Visit, machine: Any) -> None:
        plan = self.plan
        if self._visit is not visit:
            return
        try:
            call: Callable[..., Awaitable[object]] = plan.call
            try:
                result = await (call(visit.change) if plan.takes_argument else call())
                event = plan.done
            except Exception as error:
                if plan.error is None or self._visit is not visit:
                    raise
                event, result = plan.error, error
            with machine._lock:
                if self._visit is visit:
                    self._visit = None
                    if event is not None and machine.is_in(plan.state):
                        machine.fire(event, result)
                    elif event is not None:
                        self._on_resume = [partial(machine.fire, event, result)]
        except Exception as error:
            if self._visit is visit:
                self._visit = None
            machine._async.fail(error, plan.state)
