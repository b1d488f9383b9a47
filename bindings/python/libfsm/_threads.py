"""The threads that a crowd divides its calls among. The library starts none of its own."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from . import _structs

_Task = Callable[[int, int], None]


class Threads:
    """The caller's thread is one of them. The others start when needed, and end with this."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._interruption: BaseException | None = None
        self._begin()

    def run(self, count: int, task: _Task, context: int) -> None:
        """Any call of `task` does what the others have not begun, so those can be cancelled."""
        try:
            if self._process != os.getpid():  # A fork has no other threads.
                self._begin()
            helpers = [self._pool.submit(task, context, number) for number in range(1, count)]
            task(context, 0)
            for helper in helpers:
                if not helper.cancel():
                    helper.result()
        except BaseException as error:
            # A RuntimeError says that no thread can start, and the library then does without.
            if not isinstance(error, RuntimeError):
                self._interruption = error
            self.close()
            self._begin()

    def raise_interruption(self) -> None:
        """Such as Ctrl-C, which could not pass through the library."""
        error, self._interruption = self._interruption, None
        if error is not None:
            raise error

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def _begin(self) -> None:
        self._pool = ThreadPoolExecutor(self.count - 1, "libfsm")
        self._process = os.getpid()


parallel_for = _structs.ParallelFor(Threads.run)
