"""State machines for games: one at a time with hooks, or a hundred thousand in one call.

`Machine` is one state machine, built in code or from a `Chart`. `Crowd` runs many agents on one
chart, with their variables in NumPy arrays.
"""

from typing import TYPE_CHECKING

from ._chart import Chart
from ._condition import Condition
from ._errors import (
    ChartError,
    ClosedError,
    Diagnostic,
    EditRefusedError,
    Error,
    FileError,
    GraphvizError,
    InvalidArgumentError,
    LimitError,
    MismatchError,
    OutOfMemoryError,
    RunawayError,
    SnapshotError,
    StaleAgentError,
    StepError,
    UnknownNameError,
    WrongMomentError,
)
from ._events import Change, EventData, Outcome
from ._info import StateInfo, StateKind, TransitionInfo, VariableType, WaitingChange
from ._library import instruction_sets, version
from ._live import LiveView
from ._machine import Machine
from ._names import Name, NameLike
from ._part import Part
from ._state import State
from ._stats import CrowdStats, PlainSteps
from ._trace import Trace

__version__ = version()

__all__ = [
    "Change",
    "Chart",
    "ChartError",
    "ClosedError",
    "Condition",
    "Crowd",
    "CrowdStats",
    "Diagnostic",
    "EditRefusedError",
    "Error",
    "EventData",
    "FileError",
    "GraphvizError",
    "InvalidArgumentError",
    "LimitError",
    "LiveView",
    "Machine",
    "MismatchError",
    "Name",
    "NameLike",
    "OutOfMemoryError",
    "Outcome",
    "Part",
    "PlainSteps",
    "RunawayError",
    "SnapshotError",
    "StaleAgentError",
    "State",
    "StateInfo",
    "StateKind",
    "StepError",
    "Trace",
    "TransitionInfo",
    "UnknownNameError",
    "VariableType",
    "WaitingChange",
    "WrongMomentError",
    "instruction_sets",
]

if TYPE_CHECKING:
    from ._crowd import Crowd
else:

    def __getattr__(name: str) -> type:
        # Only crowds need NumPy, which is slow to import.
        if name == "Crowd":
            from ._crowd import Crowd

            return Crowd
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
