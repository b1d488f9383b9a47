"""The C functions through which the library calls Python. All machines share them.

ctypes would print an exception and hand C a meaningless result. So each function catches all,
leaves it with the machine's `Host`, and reports failure.
"""

import dis
from collections.abc import Callable
from ctypes import string_at
from typing import Any

from . import _structs
from ._host import Host
from ._library import decode


class Hook:
    """The `user` of a callback. It must live for as long as the library can call it."""

    __slots__ = ("call", "host")

    def __init__(self, host: Host, call: Any) -> None:
        self.host = host
        self.call = call
        """A callable of one argument, or a `State`."""


def _callback(prototype: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Makes a C function of one whose body is a `try` statement.

    Python handles signals on entering a function, before its `try`, which is just where a Ctrl-C
    that came during native code would be lost. It does not when RESUME says "after a yield from",
    so the KeyboardInterrupt then arises inside the `try`.
    """

    def decorate(function: Any) -> Any:
        code = function.__code__
        resume = next(each for each in dis.get_instructions(code) if each.opname == "RESUME")
        patched = bytearray(code.co_code)
        patched[resume.offset + 1] = 2
        function.__code__ = code.replace(co_code=bytes(patched))
        return prototype(function)

    return decorate


@_callback(_structs.ChangeHook)
def notify(hook: Hook, from_: int, to: int, event: int) -> int:
    host, call = hook.host, hook.call
    try:
        call(host.changes.get((from_, to, event)) or host.describe(from_, to, event))
    except BaseException as error:
        return host.fail(error)
    return 0


@_callback(_structs.ChangeHook)
def test(hook: Hook, from_: int, to: int, event: int) -> int:
    host = hook.host
    try:
        change = host.changes.get((from_, to, event)) or host.describe(from_, to, event)
        return 1 if hook.call(change) else 0
    except BaseException as error:
        return host.fail(error)


@_callback(_structs.UpdateHook)
def update(hook: Hook, dt: float) -> int:
    try:
        hook.call(dt)
    except BaseException as error:
        return hook.host.fail(error)
    return 0


@_callback(_structs.LogHook)
def log(hook: Hook, text: bytes) -> int:
    try:
        hook.call(decode(text))
    except BaseException as error:
        return hook.host.fail(error)
    return 0


@_callback(_structs.ChangeHook)
def _enter_state(hook: Hook, from_: int, to: int, event: int) -> int:
    host = hook.host
    try:
        hook.call.on_enter(host.changes.get((from_, to, event)) or host.describe(from_, to, event))
    except BaseException as error:
        return host.fail(error)
    return 0


@_callback(_structs.ChangeHook)
def _exit_state(hook: Hook, from_: int, to: int, event: int) -> int:
    host = hook.host
    try:
        hook.call.on_exit(host.changes.get((from_, to, event)) or host.describe(from_, to, event))
    except BaseException as error:
        return host.fail(error)
    return 0


@_callback(_structs.UpdateHook)
def _update_state(hook: Hook, dt: float) -> int:
    try:
        hook.call.on_update(dt)
    except BaseException as error:
        return hook.host.fail(error)
    return 0


@_callback(_structs.PlainHook)
def _reason(hook: Hook) -> int:
    try:
        hook.call.reason()
    except BaseException as error:
        return hook.host.fail(error)
    return 0


@_callback(_structs.PlainHook)
def _can_exit(hook: Hook) -> int:
    try:
        return 1 if hook.call.can_exit() else 0
    except BaseException as error:
        return hook.host.fail(error)


@_callback(_structs.PlainHook)
def _save_state(hook: Hook) -> int:
    try:
        hook.host.add_to_snapshot(hook.call.save())
    except BaseException as error:
        return hook.host.fail(error)
    return 0


@_callback(_structs.BytesHook)
def _restore_state(hook: Hook, start: int | None, size: int) -> int:
    try:
        hook.call.restore(string_at(start, size) if start else b"")
    except BaseException as error:
        return hook.host.fail(error)
    return 0


OF_STATE = {
    "on_enter": _enter_state,
    "on_update": _update_state,
    "reason": _reason,
    "can_exit": _can_exit,
    "on_exit": _exit_state,
    "save": _save_state,
    "restore": _restore_state,
}
