"""Saving and restoring, for machines and crowds."""

from collections.abc import Mapping
from ctypes import CDLL, c_char, c_uint64
from typing import Any, ClassVar

from . import _structs
from ._callbacks import collect_line, collected
from ._catalog import Catalog
from ._convert import array_of
from ._library import Function
from ._names import encode_name

Bytes = bytes | bytearray | memoryview


class Snapshots(Catalog):
    """A snapshot has all that decides the future, in bytes that are the same on every platform."""

    _library: ClassVar[CDLL]
    _room = 256  # The size of the last snapshot, so that the next is made in one call.

    def save(self) -> bytes:
        """Make a snapshot. That is an error inside a hook, or while a kept event has an object."""
        return self._save(self._library.fsm_save)

    def save_into(self, buffer: bytearray | memoryview) -> int:
        """Write a snapshot if it fits, and return its size either way."""
        return self._save_into(buffer, self._library.fsm_save)

    def restore(
        self, snapshot: Bytes, *, renames: Mapping[Any, Any] | None = None, fall_back: bool = False
    ) -> tuple[str, ...]:
        """Go back to a snapshot without running a hook. One that is refused changes nothing.

        Args:
            snapshot: For a machine, that of a machine or an agent; for a crowd, that of a crowd.
            renames: The new name of each state, variable or event that was renamed since.
            fall_back: Rather than raise `MismatchError`, put a state that is gone in its nearest
                surviving parent, and drop whatever else has no place.

        Returns:
            A line for each thing that was not carried over as it was.
        """
        return self._restore(snapshot, renames, fall_back, self._library.fsm_restore)

    def hash(self) -> int:
        """A number that is equal for two whose snapshots would be."""
        result = c_uint64()
        self._run(self._library.fsm_hash, result)
        return result.value

    def _run(self, function: Function, *arguments: object) -> int:
        """Makes a call that, for a machine, may run hooks."""
        return self._call(function, *arguments)

    def _save(self, function: Function, *subject: int) -> bytes:
        with self._lock:
            while True:
                buffer = bytearray(self._room)
                self._room = self._save_into(buffer, function, *subject)
                if self._room <= len(buffer):
                    return bytes(memoryview(buffer)[: self._room])

    def _save_into(self, buffer: bytearray | memoryview, function: Function, *subject: int) -> int:
        size = c_uint64()
        self._run(function, *subject, _start_of(buffer), memoryview(buffer).nbytes, size)
        return size.value

    def _restore(
        self,
        snapshot: Bytes,
        renames: Mapping[Any, Any] | None,
        fall_back: bool,
        function: Function,
        *subject: int,
    ) -> tuple[str, ...]:
        pairs = [(encode_name(old), encode_name(new)) for old, new in (renames or {}).items()]
        lines: list[object] = []
        options = _structs.RestoreOptions(
            fall_back=bool(fall_back),
            renames=array_of(_structs.Rename, pairs),
            rename_count=len(pairs),
            on_report=collect_line,
            user=lines,
        )
        view = memoryview(snapshot)
        start = bytes(snapshot) if view.readonly else _start_of(view)
        self._run(function, *subject, start, view.nbytes, options)
        return collected(lines)


def _start_of(buffer: bytearray | memoryview) -> object:
    """A pointer that keeps the buffer from being resized."""
    return (c_char * 0).from_buffer(buffer)
