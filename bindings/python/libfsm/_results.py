"""Checks what hooks and guards return."""

from types import AsyncGeneratorType, CoroutineType, GeneratorType
from typing import Any

_NOT_YET_RUN = {
    CoroutineType: "a coroutine",
    GeneratorType: "a generator",
    AsyncGeneratorType: "an async generator",
}


def check_has_run(result: Any) -> None:
    """`lambda: attack()` hides that `attack` is async or a generator, until it is called."""
    if kind := _NOT_YET_RUN.get(type(result)):
        if isinstance(result, CoroutineType):
            result.close()  # Or Python would warn of it as well.
        raise TypeError(
            f"a hook or a guard returned {kind}, {result.__qualname__}, which would never run"
        )


class Measured(float):
    """What a callable returned that stands for a number, not for true or false."""

    __slots__ = ()


def truth(answer: object) -> int:
    if answer is not None:
        check_has_run(answer)
        if hasattr(answer, "__await__"):
            raise TypeError(f"a guard cannot wait for the {type(answer).__name__} that it returned")
    return 1 if answer else 0
