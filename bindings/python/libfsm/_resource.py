"""The life of a native object."""

from ctypes import c_double
from threading import RLock
from typing import Any, ClassVar, Self

from ._library import Function, checked, read_text


class Resource:
    """Owns a handle. The library checks it on every call, so use after closing is only an error.

    Threads take turns through `_lock`, which a hook's own calls enter again.
    """

    _destroy: ClassVar[Function]
    _is_closed = True  # Also when a constructor fails before it has a handle.

    def __init__(self, handle: int) -> None:
        self._handle = handle
        self._lock = RLock()
        self._is_closed = False

    def close(self) -> None:
        """Free the native object now, as `with` and the garbage collector do. No hook runs."""
        with self._lock:
            self._free()

    @property
    def is_closed(self) -> bool:
        """Whether `close` has been called."""
        return self._is_closed

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __del__(self) -> None:
        self._free()

    def _free(self) -> None:
        # This uses no global, since those may be gone when the interpreter exits.
        if not self._is_closed:
            self._is_closed = True
            self.__class__._destroy(self._handle)

    def _call(self, function: Function, *arguments: object) -> int:
        with self._lock:
            return checked(function(self._handle, *arguments))

    def _read(self, ctype: Any, function: Function, *arguments: object) -> int:
        """Calls a function whose last parameter receives an integer."""
        result = ctype()
        self._call(function, *arguments, result)
        return int(result.value)

    def _read_text(self, function: Function, *arguments: object) -> str:
        with self._lock:
            return read_text(function, self._handle, *arguments)

    def _read_number(self, function: Function, *arguments: object) -> float:
        result = c_double()
        self._call(function, *arguments, result)
        return result.value
