"""Loads the shared library, and turns its results into Python's."""

import ctypes
import os
import sys
from collections.abc import Callable
from typing import Any, TypeVar

from . import _structs
from ._errors import ERROR_CLASSES, Error
from ._signatures import SIGNATURES

Function = Callable[..., Any]
_Library = TypeVar("_Library", bound=ctypes.CDLL)

_FILE = {"win32": "libfsm.dll", "darwin": "libfsm.dylib"}.get(sys.platform, "libfsm.so")
LIBRARY_PATH = os.environ.get("LIBFSM_LIBRARY") or os.path.join(os.path.dirname(__file__), _FILE)


def _load(kind: type[_Library]) -> _Library:
    try:
        library = kind(LIBRARY_PATH)
        found = library.fsm_abi_version()
        if found != _structs.ABI_VERSION:
            raise ImportError(
                f"{LIBRARY_PATH} has ABI version {found}, but this package needs"
                f" {_structs.ABI_VERSION}"
            )
        for name, (result, *parameters) in SIGNATURES.items():
            function = getattr(library, name)
            function.restype, function.argtypes = result, parameters
    except (OSError, AttributeError) as error:
        raise ImportError(
            f"cannot load {LIBRARY_PATH}: {error}. Install the package with pip, or set"
            f" LIBFSM_LIBRARY to the path of {_FILE}."
        ) from error
    return library


native = _load(ctypes.PyDLL)
"""Keeps the GIL, which is quicker for short calls."""

native_without_gil = _load(ctypes.CDLL)


def undeclared(name: str, library: ctypes.CDLL = native) -> Function:
    """The function without the conversion of arguments, which is half the cost of a call.

    The caller passes small ints, and for all else what a ctypes type's `from_param` gives.
    """
    return library[name]


as_double = ctypes.c_double.from_param
"""A float, for an undeclared function."""


def decode(text: bytes) -> str:
    """A message may quote a path or a file that is not UTF-8."""
    return text.decode(errors="replace")


def last_error() -> Error:
    """Why this thread's last failing call failed."""
    return ERROR_CLASSES.get(native.fsm_last_status(), Error)(decode(native.fsm_last_error()))


def checked(result: int) -> int:
    if result < _structs.NONE:
        raise last_error()
    return result


def checked_text(result: bytes | None) -> str:
    if result is None:
        raise last_error()
    return decode(result)


def read_list(element: Any, function: Function, *arguments: object) -> list[Any]:
    """Calls a function that ends with a buffer and its capacity."""
    capacity = 16
    while True:
        buffer = (element * capacity)()
        count = checked(function(*arguments, buffer, capacity))
        if count <= capacity:
            return list(buffer[:count])
        capacity = 1 << count.bit_length()


def read_text(function: Function, *arguments: object) -> str:
    """Calls a function that ends with a text buffer and its capacity."""
    buffer = ctypes.create_string_buffer(checked(function(*arguments, None, 0)) + 1)
    checked(function(*arguments, buffer, len(buffer)))
    return decode(buffer.value)


def version() -> str:
    return checked_text(native.fsm_version())


def instruction_sets() -> tuple[str, ...]:
    """The vector instruction sets that crowds can use on this processor, the best first."""
    return tuple(read_text(native.fsm_instruction_sets).split())
