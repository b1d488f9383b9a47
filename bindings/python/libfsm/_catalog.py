"""What a chart, a machine and a crowd have in common."""

from typing import Self, get_args

from . import _structs
from ._convert import choice, encode_optional, unsigned
from ._drawing import DiagramFormat, render_svg
from ._errors import Error, GraphvizError
from ._handle import Handle
from ._info import (
    CHOICES,
    STATE_KINDS,
    VARIABLE_TYPES,
    StateInfo,
    TransitionInfo,
    VariableType,
    read_transition,
)
from ._library import Function, native
from ._names import Name, NameLike, NameTable, encode_name
from ._values import Constant, read_constants

ShownIds = tuple[dict[str, int], dict[str, int], dict[str, int]]
"""The ids that crowds show for states, events and actions."""


class Catalog:
    """Owns a native object, and lists what its chart is made of.

    In a notebook it displays as its diagram.
    """

    _handle = Handle(0, native.fsm_destroy)  # Closed, for when a constructor fails early.

    def __init__(self, handle: Handle, *, shown_ids: ShownIds | None) -> None:
        self._handle = handle
        self._shown_ids = shown_ids  # None while they are the library's own.

    def close(self) -> None:
        """Free the native object now, as `with` and the garbage collector do. No hook runs."""
        with self._handle.lock:
            self._handle.free()

    @property
    def is_closed(self) -> bool:
        """Whether `close` has been called."""
        return self._handle.is_closed

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __del__(self) -> None:
        self._handle.free()

    @property
    def states(self) -> tuple[Name, ...]:
        """In document order: each parent before its children."""
        return self._handle.names(self._handle.states, native.fsm_states)

    @property
    def events(self) -> tuple[Name, ...]:
        """The events that are known."""
        return self._handle.names(self._handle.events, native.fsm_events)

    @property
    def variables(self) -> dict[Name, VariableType]:
        """The type of each variable."""
        with self._handle.lock:
            return {
                self._handle.variables.name(id): VARIABLE_TYPES[
                    self._handle.call(native.fsm_variable_type, id)
                ]
                for id in self._handle.ids(native.fsm_variables)
            }

    @property
    def shared(self) -> tuple[Name, ...]:
        """The variables that only you set, and of which a crowd has one for all its agents."""
        with self._handle.lock:
            return tuple(
                self._handle.variables.name(id)
                for id in self._handle.ids(native.fsm_variables)
                if self._handle.call(native.fsm_variable_is_shared, id)
            )

    @property
    def constants(self) -> dict[Name, Constant]:
        """The value of each. A table is a dictionary or a tuple."""
        return read_constants(self._handle)

    @property
    def symbols(self) -> tuple[Name, ...]:
        """By id."""
        return self._handle.names(self._handle.symbols, native.fsm_symbols)

    def symbol_id(self, symbol: NameLike) -> int:
        """What a crowd's column holds for it."""
        return self._handle.id(self._handle.symbols, symbol)

    def symbol_data(self, symbol: NameLike) -> float:
        """What stands for it among the numbers of a crowd's host actions and host events."""
        return self._handle.read_number(native.fsm_symbol_data, self.symbol_id(symbol))

    @property
    def actions(self) -> tuple[Name, ...]:
        """The guards and actions that the chart calls as `name()`."""
        return self._handle.names(self._handle.actions(), native.fsm_actions)

    @property
    def transitions(self) -> tuple[TransitionInfo, ...]:
        """In the order added."""
        return self._transitions(native.fsm_transitions)

    def has_state(self, state: NameLike) -> bool:
        """Whether there is a state of this name."""
        return bool(self._handle.call(native.fsm_has_state, encode_name(state)))

    def part_state(self, part: NameLike, name: NameLike) -> Name:
        """What the part that is in the state `part` calls `name`: "Slam/Windup" for "Windup"."""
        return self._in_part(self._handle.states, native.fsm_part_state, part, name)

    def part_variable(self, part: NameLike, name: NameLike) -> Name:
        """The same for a variable. One that was given a location is that location."""
        return self._in_part(self._handle.variables, native.fsm_part_variable, part, name)

    def state_info(self, state: NameLike) -> StateInfo:
        """The state's kind, its relatives and the transitions that leave it."""
        with self._handle.lock:
            id = self._handle.states.id(state)
            return StateInfo(
                self._handle.states.name(id),
                STATE_KINDS[self._handle.call(native.fsm_state_kind, id)],
                self._handle.state_name(native.fsm_state_parent, id),
                self._handle.names(self._handle.states, native.fsm_state_children, id),
                self._handle.names(self._handle.states, native.fsm_state_initial, id),
                self._transitions(native.fsm_state_transitions, id),
                CHOICES[self._handle.call(native.fsm_state_choose, id)],
                self._handle.read_text(native.fsm_state_score, id) or None,
                tuple(map(Name, self._handle.read_text(native.fsm_state_defer, id).split())),
                tuple(map(Name, self._handle.read_text(native.fsm_state_tags, id).split())),
            )

    def draw(
        self, format: DiagramFormat = "mermaid", *, inside: str | None = None, depth: int = 0
    ) -> str:
        """The diagram as text. A machine's marks its active states; a crowd's counts its agents.

        "svg" needs Graphviz. `inside` shows only that state, and `depth` only so many levels.
        """
        choice(format, get_args(DiagramFormat), "format")
        source = _structs.DIAGRAM_MERMAID if format == "mermaid" else _structs.DIAGRAM_DOT
        text = (
            self._handle.read_text(native.fsm_draw, source)
            if inside is None and depth == 0
            else self._handle.read_text(
                native.fsm_draw_part, source, encode_optional(inside), unsigned(depth, 31, "depth")
            )
        )
        return render_svg(text) if format == "svg" else text

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        try:
            return {"image/svg+xml": self.draw("svg")}
        except GraphvizError:
            return {"text/vnd.mermaid": self.draw("mermaid")}
        except Error:  # It is closed or half built, and the notebook shows its repr.
            return {}

    def _in_part(self, table: NameTable, find: Function, part: NameLike, name: NameLike) -> Name:
        with self._handle.lock:
            holder = self._handle.states.id(part)
            return table.name(self._handle.call(find, holder, encode_name(name)))

    def _own_ids(self) -> ShownIds:
        def ids(table: NameTable, list_ids: Function) -> dict[str, int]:
            return {str(table.name(id)): id for id in self._handle.ids(list_ids)}

        with self._handle.lock:
            return (
                ids(self._handle.states, native.fsm_states),
                self._handle.events.all_ids(),
                ids(self._handle.actions(), native.fsm_actions),
            )

    def _transitions(self, function: Function, *arguments: object) -> tuple[TransitionInfo, ...]:
        with self._handle.lock:
            ids = self._handle.ids(function, *arguments)
            return tuple(read_transition(self._handle, id) for id in ids)
