"""Saving and restoring, for machines and crowds."""

from abc import abstractmethod
from collections.abc import Mapping
from ctypes import CDLL, c_char, c_uint64
from typing import Any, ClassVar, overload

from . import _structs
from ._callbacks import collect_line, collected
from ._convert import array_of
from ._drawing import Drawing
from ._library import Function
from ._names import encode_name

Bytes = bytes | bytearray | memoryview
Buffer = bytearray | memoryview

_NoBytes = c_char * 0


class Snapshots(Drawing):
    """A snapshot has all that decides the future, in bytes that are the same on every platform."""

    _library: ClassVar[CDLL]
    _room = 256  # The size of the last snapshot, so that the next is made in one call.

    @overload
    def save(self) -> bytes: ...
    @overload
    def save(self, buffer: Buffer) -> int: ...
    def save(self, buffer: Buffer | None = None) -> bytes | int:
        """Make a snapshot. That is an error inside a hook, or while a kept event has an object.

        Given a buffer, write the snapshot there if it fits, and return its size either way.
        """
        return self._save(buffer, self._library.fsm_save)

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

    def __getstate__(self) -> tuple[Any, ...]:
        # What a subclass or the user has added is whatever a new object lacks.
        state: Any = super().__getstate__()
        attributes, slots = state if isinstance(state, tuple) else (state, {})
        with self._lock:
            parts, ours = self._take_apart(), {"_room", *vars(self._blank())} - {"owner"}
            return parts, {k: v for k, v in attributes.items() if k not in ours}, slots

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        parts, attributes, slots = state
        self._put_together(parts)
        vars(self).update(attributes)
        for name, value in slots.items():
            setattr(self, name, value)

    @abstractmethod
    def _blank(self) -> object:
        """A new object of the library's own class."""

    @abstractmethod
    def _take_apart(self) -> Any:
        """All that `_put_together` needs."""

    @abstractmethod
    def _put_together(self, parts: Any) -> None:
        """Stands for `__init__`."""

    def _run(self, function: Function, *arguments: object) -> int:
        """Makes a call that, for a machine, may run hooks."""
        return self._call(function, *arguments)

    def _save(self, buffer: Buffer | None, function: Function, *subject: int) -> bytes | int:
        if buffer is not None:
            return self._save_into(buffer, function, *subject)
        with self._lock:
            while True:
                buffer = bytearray(self._room)
                self._room = self._save_into(buffer, function, *subject)
                if self._room <= len(buffer):
                    return bytes(memoryview(buffer)[: self._room])

    def _save_into(self, buffer: Buffer, function: Function, *subject: int) -> int:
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
        lines: list[object] = []
        options = _structs.RestoreOptions(
            fall_back=bool(fall_back), on_report=collect_line, user=lines
        )
        if renames:
            pairs = [(encode_name(old), encode_name(new)) for old, new in renames.items()]
            options.renames, options.rename_count = array_of(_structs.Rename, pairs), len(pairs)
        view = memoryview(snapshot)
        start = bytes(snapshot) if view.readonly else _start_of(view)
        self._run(function, *subject, start, view.nbytes, options)
        return collected(lines)


def _start_of(buffer: Buffer) -> object:
    """A pointer that keeps the buffer from being resized."""
    return _NoBytes.from_buffer(buffer)
