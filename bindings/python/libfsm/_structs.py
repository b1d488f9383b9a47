"""The constants, callbacks and structs of <fsm/fsm.h>, without its prefix.

Written by `./dev generate`. Do not edit.
"""

from ctypes import (
    CFUNCTYPE,
    POINTER,
    Structure,
    c_char_p,
    c_double,
    c_int32,
    c_int64,
    c_uint8,
    c_uint16,
    c_uint32,
    c_uint64,
    c_void_p,
    py_object,
    sizeof,
)

ABI_VERSION = 1
OK = 0
NONE = -1
ERROR_INVALID_ARGUMENT = -2
ERROR_UNKNOWN_NAME = -3
ERROR_BAD_CHART = -4
ERROR_EDIT_REFUSED = -5
ERROR_WRONG_MOMENT = -6
ERROR_STEP_FAILED = -7
ERROR_RUNAWAY = -8
ERROR_STALE_AGENT = -9
ERROR_LIMIT = -10
ERROR_IO = -11
ERROR_BAD_HANDLE = -12
ERROR_HOOK_FAILED = -13
ERROR_BUSY = -14
ERROR_OUT_OF_MEMORY = -15
ERROR_INTERNAL = -16
ERROR_BAD_SNAPSHOT = -17
ERROR_MISMATCH = -18
STATE_NORMAL = 0
STATE_PARALLEL = 1
STATE_FINAL = 2
STATE_SHALLOW_HISTORY = 3
STATE_DEEP_HISTORY = 4
CHOOSE_INITIAL = 0
CHOOSE_BEST = 1
CHOOSE_WEIGHTED = 2
TYPE_NUMBER = 0
TYPE_BOOL = 1
TYPE_FLOAT = 2
TYPE_INT = 3
TYPE_SYMBOL = 4
TRANSITION_ALWAYS = 1
TRANSITION_ANY = 2
TRANSITION_REENTER = 4
TRANSITION_FORCE = 8
TRANSITION_INTERNAL = 16
TRANSITION_AFTER = 32
TRANSITION_POLLED = 64
TRANSITION_PUSH = 128
TRANSITION_POP = 256
CONSTANT_SINGLE = 0
CONSTANT_TABLE = 1
CONSTANT_LIST = 2
MACHINE_PLAIN_STEP = 1
HANDLED = 0
IGNORED = 1
QUEUED = 2
WAITING = 3
REFUSED = 4
DEFERRED = 5
CALM_ON_UPDATE = 0
CALM_LISTENER = 1
CALM_REASON = 2
CALM_GUARD = 3
CALM_HAND_OVER = 255
CALM_STALE = 0
CALM_NONE = 1
CALM_READY = 2
CALM_WALKING = 3
CALM_JOINED = 4
VISIT_EXIT = 0
VISIT_ENTRY = 1
VISIT_CHANGE = 2
VISIT_ACTION = 3
CALM_MOST_TAKEN = 24
ALL_AGENTS = -1
DIAGRAM_MERMAID = 0
DIAGRAM_DOT = 1


class Sized(Structure):
    """A struct that begins with its own size."""

    def __init__(self, **fields: object) -> None:
        super().__init__(sizeof(self), **fields)


AllocateHook = CFUNCTYPE(c_void_p, py_object, c_uint64)


ReleaseHook = CFUNCTYPE(None, py_object, c_void_p)


class TableEntry(Structure):
    _fields_ = (("value", c_double), ("key", c_int32))


class Diagnostic(Structure):
    _fields_ = (("file", c_char_p), ("message", c_char_p), ("line", c_int32))


ErrorHook = CFUNCTYPE(c_int32, py_object, POINTER(Diagnostic))


class File(Structure):
    _fields_ = (("bytes", c_void_p), ("length", c_uint64))


Resolver = CFUNCTYPE(c_int32, py_object, c_char_p, POINTER(File))


class ChartOptions(Sized):
    _fields_ = (
        ("size", c_uint32),
        ("on_error", ErrorHook),
        ("user", py_object),
        ("resolver", Resolver),
    )


ChangeHook = CFUNCTYPE(c_int32, py_object, c_int32, c_int32, c_int32)


UpdateHook = CFUNCTYPE(c_int32, py_object, c_double)


PlainHook = CFUNCTYPE(c_int32, py_object)


LogHook = CFUNCTYPE(c_int32, py_object, c_char_p)


BytesHook = CFUNCTYPE(c_int32, py_object, c_void_p, c_uint64)


class Hooks(Sized):
    _fields_ = (
        ("size", c_uint32),
        ("user", py_object),
        ("on_enter", ChangeHook),
        ("on_update", UpdateHook),
        ("reason", PlainHook),
        ("can_exit", PlainHook),
        ("on_exit", ChangeHook),
        ("save", PlainHook),
        ("restore", BytesHook),
        ("on_suspend", ChangeHook),
        ("on_resume", ChangeHook),
    )


class MachineOptions(Sized):
    _fields_ = (
        ("size", c_uint32),
        ("seed", POINTER(c_uint64)),
        ("chart", c_uint64),
        ("agent", c_uint64),
        ("flags", c_uint64),
    )


class StateOptions(Sized):
    _fields_ = (
        ("size", c_uint32),
        ("kind", c_int32),
        ("parent", c_char_p),
        ("initial", POINTER(c_char_p)),
        ("enter_action", c_char_p),
        ("update_action", c_char_p),
        ("exit_action", c_char_p),
        ("exit_when", c_char_p),
        ("allow", POINTER(c_char_p)),
        ("hooks", POINTER(Hooks)),
        ("score", c_char_p),
        ("defer", c_char_p),
        ("tags", c_char_p),
        ("choose", c_int32),
    )


class TransitionOptions(Sized):
    _fields_ = (
        ("size", c_uint32),
        ("flags", c_uint32),
        ("after", c_double),
        ("after_expr", c_char_p),
        ("when", c_char_p),
        ("action", c_char_p),
        ("more_targets", POINTER(c_char_p)),
        ("every", c_double),
        ("rate", c_char_p),
    )


class Param(Structure):
    _fields_ = (
        ("name", c_char_p),
        ("value", c_double),
        ("symbol", c_char_p),
        ("expr", c_char_p),
        ("location", c_char_p),
    )


class Field(Structure):
    _fields_ = (("name", c_char_p), ("value", c_double))


class EventData(Sized):
    _fields_ = (
        ("size", c_uint32),
        ("field_count", c_int32),
        ("fields", POINTER(Field)),
        ("object", c_void_p),
        ("bytes", c_void_p),
        ("byte_count", c_uint64),
    )


class CalmStep(Structure):
    _fields_ = (
        ("user", py_object),
        ("from_", c_uint16),
        ("to", c_uint16),
        ("kind", c_uint8),
        ("if_false", c_uint8),
        ("if_true", c_uint8),
        ("reserved_call", c_uint8),
        ("reserved_place", c_uint64),
    )


class Calm(Structure):
    _fields_ = (
        ("status", c_int32),
        ("has_posts", c_int32),
        ("ticks_left", c_int64),
        ("dt", c_double),
        ("steps", POINTER(CalmStep)),
        ("count", c_int32),
    )


class CalmVisit(Structure):
    _fields_ = (("kind", c_int32), ("subject", c_int32))


class CalmRoute(Structure):
    _fields_ = (
        ("next_row", c_void_p),
        ("visits", POINTER(CalmVisit)),
        ("visit_count", c_int32),
        ("involves", c_uint32),
        ("from_", c_int32),
        ("to", c_int32),
    )


class CalmEvents(Structure):
    _fields_ = (
        ("status", c_int32),
        ("event_count", c_int32),
        ("row", POINTER(CalmRoute)),
        ("bars", c_uint32),
        ("at", c_int32),
        ("taken_count", c_int32),
        ("taken", POINTER(c_uint8)),
    )


class WaitingChange(Structure):
    _fields_ = (("transition", c_int32), ("from_", c_int32), ("to", c_int32), ("event", c_int32))


class CheckedColumn(Structure):
    _fields_ = (("variable", c_int32), ("type", c_int32), ("data", c_void_p), ("length", c_int32))


class HostColumn(Structure):
    _fields_ = (("variable", c_int32), ("data", c_void_p))


Task = CFUNCTYPE(None, c_void_p, c_int32)


ParallelFor = CFUNCTYPE(None, py_object, c_int32, Task, c_void_p)


class CrowdOptions(Sized):
    _fields_ = (
        ("size", c_uint32),
        ("count", c_int32),
        ("capacity", c_int32),
        ("first_agent", c_uint32),
        ("seed", POINTER(c_uint64)),
        ("instruction_set", c_char_p),
        ("columns", POINTER(HostColumn)),
        ("column_count", c_int32),
        ("reserved", c_int32),
        ("keep_times", c_int32),
        ("threads", c_int32),
        ("parallel_for", ParallelFor),
        ("user", py_object),
    )


class AgentChange(Structure):
    _fields_ = (
        ("agent", c_uint64),
        ("index", c_int32),
        ("from_", c_int32),
        ("to", c_int32),
        ("event", c_int32),
    )


class AgentAction(Structure):
    _fields_ = (("agent", c_uint64), ("index", c_int32), ("action", c_int32))


class AgentEvent(Structure):
    _fields_ = (("agent", c_uint64), ("index", c_int32), ("event", c_int32))


class AgentMessage(Structure):
    _fields_ = (("agent", c_uint64), ("text", c_char_p))


class Report(Sized):
    _fields_ = (
        ("size", c_uint32),
        ("change_count", c_int32),
        ("action_count", c_int32),
        ("failure_count", c_int32),
        ("log_count", c_int32),
        ("reserved", c_int32),
        ("changes", POINTER(AgentChange)),
        ("actions", POINTER(AgentAction)),
    )


class FieldValues(Structure):
    _fields_ = (
        ("name", c_char_p),
        ("values", POINTER(c_double)),
        ("count", c_int32),
        ("reserved", c_int32),
    )


class PlainSteps(Structure):
    _fields_ = (("agents", c_int32), ("line", c_int32), ("reason", c_char_p))


class Rename(Structure):
    _fields_ = (("from_", c_char_p), ("to", c_char_p))


class RestoreOptions(Sized):
    _fields_ = (
        ("size", c_uint32),
        ("fall_back", c_int32),
        ("renames", POINTER(Rename)),
        ("rename_count", c_int32),
        ("reserved", c_int32),
        ("on_report", LogHook),
        ("user", py_object),
    )
