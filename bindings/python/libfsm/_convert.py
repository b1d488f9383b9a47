"""Checks Python's values on their way to C, where ctypes would wrap or cut them silently."""

import operator
import os
from collections.abc import Sequence
from ctypes import Array, c_char_p, c_uint64, pointer
from datetime import timedelta
from typing import Any, SupportsFloat, SupportsIndex

from ._errors import InvalidArgumentError

Duration = float | timedelta
"""A number counts seconds."""


def unsigned(value: SupportsIndex, bits: int, what: str) -> int:
    try:
        whole = operator.index(value)
    except TypeError:
        raise TypeError(f"{what} must be a whole number, not {type(value).__name__}") from None
    if not 0 <= whole < 1 << bits:
        raise InvalidArgumentError(f"{what} must be from 0 to 2**{bits} - 1, not {whole}")
    return whole


def number(value: object, what: str) -> float:
    if type(value) is float:
        return value
    if not hasattr(value, "__float__") or isinstance(value, str):
        raise TypeError(f"{what} must be a number, not {type(value).__name__}")
    convertible: SupportsFloat = value
    try:
        return float(convertible)
    except TypeError:
        raise TypeError(f"{what} must be one number, not {type(value).__name__}") from None
    except OverflowError:
        raise InvalidArgumentError(f"{what} is too large for a 64-bit float") from None


def seconds(duration: Duration, what: str) -> float:
    return duration.total_seconds() if isinstance(duration, timedelta) else number(duration, what)


def seed_pointer(seed: int | None) -> Any:
    return None if seed is None else pointer(c_uint64(unsigned(seed, 64, "seed")))


def choice(value: str, choices: Sequence[str], what: str) -> int:
    if value not in choices:
        raise InvalidArgumentError(f"{what} must be one of {tuple(choices)}, not {value!r}")
    return choices.index(value)


def encode(text: str) -> bytes:
    if not isinstance(text, str):
        raise TypeError(f"expected a string, not {type(text).__name__}")
    if "\0" in text:
        raise InvalidArgumentError(f"{text!r} contains a null character")
    return text.encode()


def encode_optional(text: str | None) -> bytes | None:
    return None if text is None else encode(text)


def encode_path(path: str | os.PathLike[str]) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise InvalidArgumentError(f"{path!r} contains a null character")
    return encoded


def array_of(element: Any, values: Sequence[object]) -> Any:
    """A C array. A struct is given as a tuple of its fields."""
    return (element * len(values))(*values)


def encode_list(texts: Sequence[str]) -> Array[c_char_p]:
    """With a null pointer at the end."""
    return (c_char_p * (len(texts) + 1))(*map(encode, texts))
