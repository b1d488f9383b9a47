"""What the library raises."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from . import _structs

if TYPE_CHECKING:
    from ._arrays import Rows


class Diagnostic(NamedTuple):
    """One finding about a chart. One built in code has the file "" and the line 0."""

    file: str
    line: int
    message: str

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part)
        return f"{place}: {self.message}" if place else self.message


class Error(Exception):
    """The base of the library's errors. The call changed nothing, unless it failed in a step."""


class InvalidArgumentError(Error, ValueError):
    """A value that makes no sense here, such as a negative `dt`, or that its C type cannot hold."""


class UnknownNameError(Error, LookupError):
    """No state, event or variable has this name, or a `name()` in the chart is not bound."""


class ChartError(Error):
    """A file, an expression or a set of states does not compile."""

    diagnostics: tuple[Diagnostic, ...] = ()
    """Every error, when the error comes from making a `Chart`."""


class EditRefusedError(Error):
    """A duplicate state or transition, or the removal of an active state."""


class WrongMomentError(Error):
    """The call is not possible now, such as `update` from a hook."""


class StepError(Error):
    """A statement or some agents of a crowd failed. The step ran to its end."""

    failures: tuple[tuple[int, str], ...] = ()
    """For a crowd: each agent that failed, with the cause."""

    changes: Rows | None = None
    """For a crowd: what the call would have returned."""


class RunawayError(Error):
    """Stepping did not settle and was stopped. The machine is still usable."""


class StaleAgentError(Error, LookupError):
    """The agent was despawned, or is not of this crowd."""


class LimitError(Error):
    """A crowd is full, or a chart or a queue is past one of the library's limits."""


class FileError(Error, OSError):
    """A file could not be read or written."""


class SnapshotError(Error):
    """A snapshot is truncated, damaged, foreign, newer, or of the wrong kind."""


class MismatchError(SnapshotError):
    """Part of a snapshot has no place in this chart."""


class GraphvizError(Error):
    """Graphviz, which makes SVG, is not installed or failed."""


class ClosedError(Error):
    """The chart, machine or crowd has been closed."""


class OutOfMemoryError(Error, MemoryError):
    """The library could not allocate."""


ERROR_CLASSES: dict[int, type[Error]] = {
    _structs.ERROR_INVALID_ARGUMENT: InvalidArgumentError,
    _structs.ERROR_UNKNOWN_NAME: UnknownNameError,
    _structs.ERROR_BAD_CHART: ChartError,
    _structs.ERROR_EDIT_REFUSED: EditRefusedError,
    _structs.ERROR_WRONG_MOMENT: WrongMomentError,
    _structs.ERROR_STEP_FAILED: StepError,
    _structs.ERROR_RUNAWAY: RunawayError,
    _structs.ERROR_STALE_AGENT: StaleAgentError,
    _structs.ERROR_LIMIT: LimitError,
    _structs.ERROR_IO: FileError,
    _structs.ERROR_BAD_HANDLE: ClosedError,
    _structs.ERROR_OUT_OF_MEMORY: OutOfMemoryError,
    _structs.ERROR_BAD_SNAPSHOT: SnapshotError,
    _structs.ERROR_MISMATCH: MismatchError,
}
