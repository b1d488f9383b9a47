"""Charts: checked, read-only and shared."""

import os
import re
from collections.abc import Callable
from ctypes import c_uint64
from itertools import count
from typing import Any, Self

from . import _structs
from ._callbacks import Loading, collect_error, collected, resolve, to_diagnostic
from ._catalog import Catalog, ShownIds
from ._convert import encode, encode_path, unsigned
from ._errors import ChartError, Diagnostic
from ._handle import Handle
from ._library import Function, checked_text, last_error, native, read_list
from ._names import NameLike, NameTable, text_of

# Text has been decoded already, whatever encoding it declares.
_DECLARED_ENCODING = re.compile(r"""^(\ufeff?\s*<\?xml[^>]*encoding\s*=\s*["'])[\w.-]+""")

Resolver = Callable[[str], str | bytes | None]
"""From the path of a part to its file's text or bytes, or None if there is no such file."""


def _bytes_of(scxml: str | bytes) -> bytes:
    if isinstance(scxml, str):
        return _DECLARED_ENCODING.sub(r"\1UTF-8", scxml).encode()
    return bytes(memoryview(scxml))


class Chart(Catalog):
    """States and transitions, compiled once for any number of machines, crowds and threads.

    Make one with `Chart.load`, `Chart.parse` or `Machine.chart`. Machines and crowds go on working
    after their chart is closed.
    """

    def __init__(self) -> None:
        raise TypeError("a Chart comes from Chart.load, Chart.parse or Machine.chart")

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read an SCXML file and its parts. A `ChartError` lists all that is wrong with them."""
        return cls._make(native.fsm_chart_load, encode_path(path))

    @classmethod
    def parse(
        cls, scxml: str | bytes, file: str = "<string>", resolver: Resolver | None = None
    ) -> Self:
        """Read SCXML from text or from a file's bytes. `file` stands for it in messages.

        It reads no file. `resolver`, such as the `get` of a dictionary, is asked for those of its
        parts, by paths that begin with the folder of `file`.
        """

        def read(path: str) -> bytes | None:
            found = None if resolver is None else resolver(path)
            return None if found is None else _bytes_of(found)

        data = _bytes_of(scxml)
        length = unsigned(len(data), 31, "the length of a chart")
        return cls._make(
            native.fsm_chart_parse,
            data,
            length,
            encode(file),
            read=None if resolver is None else read,
        )

    @property
    def name(self) -> str:
        """The `name` attribute of the file, or ""."""
        with self._handle.lock:
            return checked_text(native.fsm_chart_name(self._handle.value))

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        """What loading noticed. `check` looks for more."""
        with self._handle.lock:
            found = read_list(_structs.Diagnostic, native.fsm_chart_warnings, self._handle.value)
            return tuple(map(to_diagnostic, found))

    def check(self) -> tuple[str, ...]:
        """A line for each warning, unreachable state, shadowed transition and the like."""
        return tuple(self._handle.read_text(native.fsm_chart_check).split("\n")[:-1])

    def to_scxml(self) -> str:
        """A chart file with the same names and behaviour. A callable is a `name()` to be bound."""
        return self._handle.read_text(native.fsm_chart_to_scxml)

    def state_id(self, state: NameLike) -> int:
        """The id that every crowd of this chart shows for the state."""
        return self._shown_id(0, self._handle.states, state)

    def event_id(self, event: NameLike) -> int:
        """The id that every crowd of this chart shows for the event."""
        return self._shown_id(1, self._handle.events, event)

    def action_id(self, action: NameLike) -> int:
        """The id that every crowd of this chart shows for the action."""
        return self._shown_id(2, self._handle.actions(), action)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self)._unpickle, (self.to_scxml(), self._shown_ids or self._own_ids())

    def __copy__(self) -> Self:
        return self._of(self)

    def __deepcopy__(self, memo: object) -> Self:
        return self._of(self)

    def __repr__(self) -> str:
        if self._handle.is_closed:
            return "<Chart, closed>"
        name = f" {self.name!r}" if self.name else ""
        transitions = len(self._handle.ids(native.fsm_transitions))
        return f"<Chart{name}: {len(self.states)} states, {transitions} transitions>"

    def _shown_id(self, kind: int, table: NameTable, name: NameLike) -> int:
        own = self._handle.id(table, text_of(name))
        return own if self._shown_ids is None else self._shown_ids[kind][table.name(own)]

    def _show(self, ids: ShownIds) -> None:
        """Keeps these ids, and gives the next ones to names that they lack."""
        self._shown_ids = dict(ids[0]), dict(ids[1]), dict(ids[2])
        for shown, own in zip(self._shown_ids, self._own_ids(), strict=True):
            new_names = [name for name in own if name not in shown]
            shown.update(zip(new_names, count(max(shown.values(), default=-1) + 1)))

    @classmethod
    def _of(cls, source: Catalog) -> Self:
        with source._handle.lock:
            chart = cls._make(native.fsm_get_chart, source._handle.value)
        if source._shown_ids is not None:
            chart._show(source._shown_ids)
        return chart

    @classmethod
    def _unpickle(cls, scxml: str, shown_ids: ShownIds) -> Self:
        chart = cls.parse(scxml, "<to_scxml()>")
        chart._show(shown_ids)
        return chart

    @classmethod
    def _make(
        cls,
        function: Function,
        *arguments: object,
        read: Callable[[str], bytes | None] | None = None,
    ) -> Self:
        errors = Loading(read)
        handle = c_uint64()
        options = _structs.ChartOptions(on_error=collect_error, user=errors)
        if read is not None:
            options.resolver = resolve
        if function(*arguments, options, handle) < 0:
            error = last_error()
            diagnostics = collected(errors)
            if isinstance(error, ChartError):
                error.diagnostics = diagnostics
            raise error
        chart = cls.__new__(cls)
        Catalog.__init__(chart, Handle(handle.value, native.fsm_chart_destroy), shown_ids=None)
        return chart


def handle_of(chart: Chart) -> int:
    if not isinstance(chart, Chart):
        raise TypeError(
            f"expected a Chart, as from Chart.load or Machine.chart, not {type(chart).__name__}"
        )
    return chart._handle.value
