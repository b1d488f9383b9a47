"""One state machine: its public methods, which hand the work to its parts."""

import copy
import math
import os
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence, Set
from ctypes import byref, c_int32, c_uint64
from enum import Enum
from types import EllipsisType
from typing import TYPE_CHECKING, Any, Self, TypeVar, Unpack, cast, overload

from . import _structs
from ._attributes import Attributes, added_attributes
from ._calm import READY, WALKING, CalmList
from ._catalog import Catalog
from ._chart import Chart, handle_of
from ._condition import Callback, Guard, Measuring, Number, needs_argument
from ._convert import (
    Duration,
    choice,
    encode,
    encode_list,
    encode_optional,
    encode_path,
    seconds,
    seed_pointer,
    unsigned,
)
from ._copying import Parts, put_together, take_apart
from ._editor import Editor
from ._errors import InvalidArgumentError, UnknownNameError
from ._events import OUTCOMES, Outcome
from ._handle import Handle
from ._hooks import Hooks, WorkPlan
from ._host import Host
from ._info import (
    CHOICES,
    STATE_KINDS,
    Choose,
    StateKind,
    TransitionInfo,
    VariableType,
    WaitingChange,
    read_waiting,
)
from ._library import Function, as_double, checked, last_error, native, undeclared
from ._live import LiveView
from ._names import Name, NameLike, Names, encode_name, text_of, texts_of
from ._part import Part, pack_params
from ._results import check_has_run
from ._snapshots import Buffer, Bytes, Saver, restore
from ._state import State, TransitionOptions, overridden_hooks, route_of
from ._trace import DEFAULT_RECORDS, Trace, record_count
from ._values import (
    GivenConstant,
    Value,
    as_constant,
    constant_instead,
    declare,
    read_variable,
    to_stored,
)

if TYPE_CHECKING:
    from ._async import AsyncPart

_State = TypeVar("_State", bound=State)
_OnChange = TypeVar("_OnChange", bound=Callback)
_OnUpdate = TypeVar("_OnUpdate", bound=Callable[[float], object] | Callable[[], object])
_Action = TypeVar("_Action", bound=Callable[..., object])
_OnLog = TypeVar("_OnLog", bound=Callable[[str], object])
_Kind = TypeVar("_Kind")
_Work = TypeVar("_Work", bound=Callable[..., Awaitable[object]])

_fire = undeclared("fsm_fire")
_is_in = undeclared("fsm_is_in")
_post_named = undeclared("fsm_post_named")
_set = undeclared("fsm_set")
_update = undeclared("fsm_update")


class Machine(Catalog):
    """One state machine, built in code or from a chart. Its variables are `machine["name"]`.

    A call that steps starts a machine that is not started. An exception from a hook comes out of
    that call once the step has run to its end. Threads take turns.

    Building also works while the machine runs. Each edit is checked at once, except for the names
    that it refers to, which may be added later: the next step checks those.

    Listeners run in the order added, after the state's actions and its object's hook. The methods
    that take a listener, a guard or an action return it, and are also decorators. A function
    without a required parameter is called without the argument.

    `pickle` and `copy.deepcopy` take the owner, the hooks and the `State` objects along.
    `copy.copy` makes a shallow copy of each `State`, and shares the rest.
    """

    def __init__(
        self,
        chart: Chart | None = None,
        *,
        states: Names = (),
        transitions: Iterable[tuple[Names | None, Names | None, Names | None]] = (),
        initial: Names | None = None,
        owner: Any = None,
        seed: int | None = None,
        agent: int = 0,
        plain_step: bool = False,
    ) -> None:
        """Make a machine.

        Args:
            chart: Shared until the machine's first edit.
            states: Names to add, or an enum class.
            transitions: A `(from_, on, to)` for each one to add.
            initial: Where to start, by default in the first state.
            owner: What every `State` can reach as `owner`, such as the character.
            seed: For `Math.random()`; by default a fresh one.
            agent: The machine draws the same numbers as this agent of a crowd with that seed.
            plain_step: Use nothing that was worked out in advance. That is slower and gives the
                same results, so it is for tests.
        """
        options = _structs.MachineOptions(
            seed=seed_pointer(seed),
            chart=0 if chart is None else handle_of(chart),
            agent=unsigned(agent, 64, "agent"),
            flags=_structs.MACHINE_PLAIN_STEP if plain_step else 0,
        )
        handle = c_uint64()
        checked(native.fsm_create(options, handle))
        shown_ids = None if chart is None else chart._shown_ids
        self._calm = CalmList(c_uint64.from_param(handle.value))
        super().__init__(Handle(handle.value, native.fsm_destroy, self._calm), shown_ids=shown_ids)
        self._lock = self._handle.lock
        if chart is not None:
            self._handle.symbol_data = chart._handle.learn_symbols()
        self._host = Host(self._handle)
        self._host.notice_actions()
        self._hooks = Hooks(self._handle, self._host, self._calm)
        self._editor = Editor(self._handle, self._host, self._hooks)
        self._saver = Saver()
        self._async: AsyncPart | None = None
        self._event_ids = self._handle.events.ids
        self.owner = owner
        if isinstance(states, Set | Mapping):
            raise TypeError(f"states must be names in order, not a {type(states).__name__}")
        for state in texts_of(states):
            self._handle.call(native.fsm_add_state, encode(state), None)
        for row in transitions:
            self._add_row(row)
        if initial is not None:
            self.set_initial(initial)

    def chart(self) -> Chart:
        """The machine as it is built now, for other machines and for crowds. Hooks stay here."""
        return Chart._of(self)

    def close(self) -> None:
        """Free the machine without running a hook. From a hook, it goes when the step is over."""
        with self._lock:
            is_stepping = native.fsm_is_stepping(self._handle.value) == 1
            if self._async is not None:
                self._async.close()
            self._handle.free()
            if not is_stepping:
                for kept in self._hooks, self._editor, self._host.objects:
                    kept.clear()

    # Building.

    def add_state(
        self,
        name: NameLike,
        state: State | None = None,
        *,
        parent: NameLike | None = None,
        kind: StateKind = "normal",
        initial: Names | None = None,
        on_enter: Callback | None = None,
        on_update: Callable[[float], object] | Callable[[], object] | None = None,
        on_exit: Callback | None = None,
        on_suspend: Callback | None = None,
        on_resume: Callback | None = None,
        enter_action: str | None = None,
        update_action: str | None = None,
        exit_action: str | None = None,
        exit_when: Guard | None = None,
        allow: Names | None = None,
        choose: Choose = "initial",
        score: Number | None = None,
        defer: Names | None = None,
        tags: Names | None = None,
    ) -> State:
        """Add a state, and return its object. The first one added is the initial one.

        Args:
            name: Unique in the machine.
            state: An instance of your subclass of `State`.
            parent: A state added before.
            kind: The children of a "parallel" state are all active at once. A "final" state
                completes its parent. A history is a target that resumes its parent.
            initial: The descendant to start in, by default the first child.
            on_enter: A listener, as for the method of that name.
            on_update: Likewise.
            on_exit: Likewise.
            on_suspend: Likewise.
            on_resume: Likewise.
            enter_action: Statements, which are part of the chart, so crowds run them too.
            update_action: Likewise.
            exit_action: Likewise.
            exit_when: While this is false the state refuses to be left, unless forced.
            allow: The only targets of `change_state` out of this state.
            choose: Pick the "best" child by score, or draw one "weighted" by the scores.
            score: For its parent's choice. A child without one above 0 is never picked.
            defer: Events to keep while it is active, if nothing takes them.
            tags: For `has_tag`.
        """
        state = State() if state is None else state
        options = _structs.StateOptions(
            kind=choice(kind, STATE_KINDS, "kind"),
            parent=None if parent is None else encode_name(parent),
            initial=encode_list(texts_of(initial)),
            allow=None if allow is None else encode_list(texts_of(allow)),
            enter_action=encode_optional(enter_action),
            update_action=encode_optional(update_action),
            exit_action=encode_optional(exit_action),
            choose=choice(choose, CHOICES, "choose"),
            defer=encode(" ".join(texts_of(defer))) or None,
            tags=encode(" ".join(texts_of(tags))) or None,
        )
        listeners = {"enter": on_enter, "update": on_update, "exit": on_exit}
        listeners |= {"suspend": on_suspend, "resume": on_resume}
        self._editor.add_state(name, state, options, exit_when, score, listeners, self)
        self._take_work_of(name, state)
        return state

    def mount(
        self,
        name: NameLike,
        chart: Chart,
        params: Mapping[Any, GivenConstant] | None = None,
        *,
        locations: Mapping[Any, NameLike] | None = None,
        **options: Any,
    ) -> Part:
        """Add a state with a copy of the chart in it, as `fsm:src` does.

        Args:
            name: That of the state. The part's states and variables become "name/theirs".
            chart: The part.
            params: Values for its constants, and initial ones for its variables. They are what
                `add_constant` takes, so a string is an expression in the machine's names.
            locations: For variables of the part, the machine's that they are.
            **options: Those of `add_state`.
        """
        packed = pack_params(params or {}, locations or {})
        with self._editor.mounting(handle_of(chart), packed, len(packed)):
            Machine.add_state(self, name, **options)
        return self.part(name)

    def part(self, state: NameLike) -> Part:
        """The handle of a state that holds a part, also one from a file."""
        return Part(self, self._existing(state))

    def attach(self, name: NameLike, state: _State) -> _State:
        """Give a state that exists this object, in place of any that it had."""
        self._editor.attach(name, state, overridden_hooks(state), self)
        self._take_work_of(name, state)
        return state

    def state(self, name: NameLike) -> State:
        """The object of a state."""
        with self._lock:
            id = self._handle.states.id(name)
            self._handle.call(native.fsm_state_kind, id)  # It may have been removed.
            hook = self._hooks.objects.get(id)
            return self.attach(name, State()) if hook is None else cast("State", hook.call)

    def each_active(self, kind: type[_Kind]) -> Iterator[_Kind]:
        """The objects of the active states that are a `kind`, the outermost first.

        There are none while the machine is paused. What the loop fires is handled at once, and a
        state that this exits is passed over.
        """
        for turn, id in enumerate(self._running_states()):
            hook = self._hooks.objects.get(id)
            if hook is None or not isinstance(hook.call, kind):
                continue
            if turn == 0 or id in self._running_states():
                yield hook.call

    def call_active(self, method: str, /, *arguments: object, **keywords: object) -> int:
        """Call the method of each state of `each_active` that has it, and say how many did."""
        count = 0
        for state in self.each_active(State):
            if (call := getattr(state, method, None)) is not None:
                check_has_run(call(*arguments, **keywords))
                count += 1
        return count

    def remove_state(self, name: NameLike) -> None:
        """Remove an inactive state, its descendants, and the transitions to and from them."""
        self._editor.remove_state(name)

    def set_initial(self, states: Names) -> None:
        """Say where the machine starts."""
        self._handle.call(native.fsm_set_initial, encode_list(texts_of(states)))

    @overload
    def add_transition(
        self,
        from_: NameLike | None = None,
        on: Names | None = None,
        to: Names | EllipsisType | None = ...,
        **options: Unpack[TransitionOptions],
    ) -> TransitionInfo: ...
    @overload
    def add_transition(
        self,
        from_: list[Any] | tuple[NameLike, ...],
        on: Names | None = None,
        to: Names | EllipsisType | None = ...,
        **options: Unpack[TransitionOptions],
    ) -> list[TransitionInfo]: ...
    def add_transition(
        self,
        from_: Names | None = None,
        on: Names | None = None,
        to: Names | EllipsisType | None = ...,
        **options: Unpack[TransitionOptions],
    ) -> TransitionInfo | list[TransitionInfo]:
        """Add a transition. Without `on` or `always` it is polled, once per update.

        Args:
            from_: The source; a list adds one transition for each. None is the machine itself.
            on: One event or several. "hit" also matches "hit.fire", and "*" matches all.
            to: Several targets must be in different regions. Without one, the action runs and the
                state stays. Say `to=None` if there is no action either, or if the event is named
                like a state: otherwise that is taken for a target in the place of `on`.
            **options: `when` is the guard, and `action` runs on the way. `after` holds once the
                source has been active that long; a string or a callable gives seconds, and is
                evaluated on entry. `always` takes the transition as soon as it is enabled. `any`
                interrupts whatever is active beneath the source, and with `reenter` restarts an
                active target. `force` does not wait for states that must finish. `internal` does
                not exit the source on the way to its descendant. `every` is due at each multiple of
                that time since entry. `rate` is a chance per second. `push` suspends the states
                that it would exit, and `pop`, with no target, resumes them.
        """
        sources = [None] if from_ is None else texts_of(from_)
        transitions = self._editor.add_transitions(sources, route_of(on, to, options))
        return transitions[0] if from_ is None or isinstance(from_, NameLike) else transitions

    def remove_transition(self, transition: TransitionInfo) -> None:
        """Remove one that `add_transition` returned or `transitions` listed."""
        self._editor.remove_transition(transition)

    def add_event(self, event: NameLike) -> None:
        """Declare an event that no transition names, so that firing it is no error."""
        self._handle.call(native.fsm_add_event, encode_name(event))

    def add_variable(
        self, name: NameLike, initial: Value = 0, type: VariableType | None = None
    ) -> None:
        """Declare a variable: by default a "bool", a "symbol" or a 64-bit "number", as given."""
        declare(self._handle, name, initial, type, is_shared=False)

    def add_shared(
        self, name: NameLike, initial: Value = 0, type: VariableType | None = None
    ) -> None:
        """Declare a variable that only you set. A crowd has one for all, and `stop` keeps it."""
        declare(self._handle, name, initial, type, is_shared=True)

    def add_constant(self, name: NameLike, value: GivenConstant) -> None:
        """Name a number, an enum member's symbol, or a table, given as a dictionary or a list.

        A string is an expression, such as "1 / 60" or "'grunt'". In a table it is a symbol.
        """
        self._handle.call(native.fsm_add_constant, encode_name(name), encode(as_constant(value)))
        self._handle.learn_symbols()

    def add_symbol(self, symbol: NameLike) -> None:
        """Declare a symbol that no expression names, so that you can set it."""
        self._handle.call(native.fsm_add_symbol, encode_name(symbol))
        self._handle.learn_symbols()

    # Behaviour. None of this is an edit, so the chart stays shared.

    @overload
    def on_enter(self, state: NameLike) -> Callable[[_OnChange], _OnChange]: ...
    @overload
    def on_enter(self, state: NameLike, listener: _OnChange) -> _OnChange: ...
    def on_enter(self, state: NameLike, listener: Any = ...) -> Any:
        """Call `listener(change)` whenever the state is entered."""
        return self._hooks.listen_to(state, "fsm_on_enter", listener)

    @overload
    def on_exit(self, state: NameLike) -> Callable[[_OnChange], _OnChange]: ...
    @overload
    def on_exit(self, state: NameLike, listener: _OnChange) -> _OnChange: ...
    def on_exit(self, state: NameLike, listener: Any = ...) -> Any:
        """Call `listener(change)` whenever the state is left."""
        return self._hooks.listen_to(state, "fsm_on_exit", listener)

    @overload
    def on_suspend(self, state: NameLike) -> Callable[[_OnChange], _OnChange]: ...
    @overload
    def on_suspend(self, state: NameLike, listener: _OnChange) -> _OnChange: ...
    def on_suspend(self, state: NameLike, listener: Any = ...) -> Any:
        """Call `listener(change)` whenever a push suspends the state."""
        return self._hooks.listen_to(state, "fsm_on_suspend", listener)

    @overload
    def on_resume(self, state: NameLike) -> Callable[[_OnChange], _OnChange]: ...
    @overload
    def on_resume(self, state: NameLike, listener: _OnChange) -> _OnChange: ...
    def on_resume(self, state: NameLike, listener: Any = ...) -> Any:
        """Call `listener(change)` whenever a pop resumes the state."""
        return self._hooks.listen_to(state, "fsm_on_resume", listener)

    @overload
    def on_update(self, state: NameLike) -> Callable[[_OnUpdate], _OnUpdate]: ...
    @overload
    def on_update(self, state: NameLike, listener: _OnUpdate) -> _OnUpdate: ...
    def on_update(self, state: NameLike, listener: Any = ...) -> Any:
        """Call `listener(dt)` in each update while the state is active."""
        return self._hooks.listen_to(state, "fsm_on_update", listener)

    def on_change(self, listener: _OnChange) -> _OnChange:
        """Call `listener(change)` for every leaf entered, at any depth, which is `change.to`."""
        self._hooks.listen(None, "fsm_on_change", listener)
        return listener

    def on_ignored(self, listener: _OnChange) -> _OnChange:
        """Call `listener(change)` for every event that nothing took."""
        self._hooks.listen(None, "fsm_on_ignored", listener)
        return listener

    def on_host_event(self, listener: _OnChange) -> _OnChange:
        """Call `listener(change)` at once for each event that the chart sends to the host."""
        self._hooks.listen(None, "fsm_on_host_event", listener)
        return listener

    def on_log(self, listener: _OnLog) -> _OnLog:
        """Call `listener(text)` with what the chart logs, which is otherwise dropped."""
        self._hooks.listen(None, "fsm_on_log", listener)
        return listener

    def remove_listener(self, listener: object, state: NameLike | None = None) -> bool:
        """Remove the function from all hooks, or from one state's. Say whether it was there."""
        was_there = self._hooks.remove_listener(listener, state)
        if self._async is not None:
            only = None if state is None else text_of(state)
            was_there |= self._async.remove(
                lambda w: w.call == listener and only in (None, w.state)
            )
        return was_there

    @overload
    def bind_guard(self, name: NameLike) -> Callable[[_OnChange], _OnChange]: ...
    @overload
    def bind_guard(self, name: NameLike, guard: _OnChange) -> _OnChange: ...
    def bind_guard(self, name: NameLike, guard: Any = ...) -> Any:
        """Say what `name()` means in the chart's guards. An unbound call is an error at start."""
        return self._hooks.bind(encode_name(name), guard, is_guard=True)

    def bind_number(self, name: NameLike, number: Callback) -> None:
        """Say what `name()` means in the chart's expressions, where it gives a number."""
        self._hooks.bind(encode_name(name), Measuring(number), is_guard=True)

    @overload
    def bind_action(self, name: NameLike) -> Callable[[_Action], _Action]: ...
    @overload
    def bind_action(self, name: NameLike, action: _Action) -> _Action: ...
    def bind_action(self, name: NameLike, action: Any = ...) -> Any:
        """Say what `name()` means in the chart's statements.

        The arguments of a call such as `shoot(range, 3)` are passed in place of the `Change`.
        """
        return self._hooks.bind(encode_name(name), action, is_guard=False)

    # With asyncio.

    def while_active(
        self, state: NameLike, *, done: NameLike | None = None, error: NameLike | None = None
    ) -> Callable[[_Work], _Work]:
        """Decorate an `async def`, to run as a task whenever the state becomes active.

        The task is cancelled when the state is left, and by `restore` and `close`.

        Args:
            state: Its entry's `Change` is the function's argument, if that has a parameter.
            done: An event to fire when the function returns, with the result as its data.
            error: An event to fire if it raises, with the exception as its data. Without one, the
                exception comes out of `run` and `wait_for`.
        """
        name = self._existing(state)

        def add(work: _Work) -> _Work:
            self._async_part().add(WorkPlan(name, work, needs_argument(work), done, error))
            return work

        return add

    async def wait_for(self, state: NameLike, *others: NameLike) -> Name:
        """Wait until one of the states is active, if only for a moment, and return that one.

        It is an error if the machine finishes, is stopped or is closed first.
        """
        return await self._async_part().wait_for([self._existing(s) for s in (state, *others)])

    async def run(self, interval: Duration = 1 / 60) -> Name | None:
        """Start the machine, and call `update` with the event loop's time, every `interval`.

        Returns:
            The final state, once there is one; None if the machine is stopped or closed first.
        """
        if not 0 < (length := seconds(interval, "interval")) < math.inf:
            raise InvalidArgumentError(f"interval must be a positive time, not {interval}")
        return await self._async_part().run(length)

    # Running.

    def start(self) -> None:
        """Enter the initial states. A finished machine begins afresh; a running one stays."""
        self._run(native.fsm_start)

    def start_in(self, states: Names) -> None:
        """Start a new or stopped machine where `current` or `active` said that another one was.

        No action or hook runs, but the states' timers and `while_active` work begin.
        """
        with self._lock:
            self._run(native.fsm_start_in, encode_list(texts_of(states)))
            if self._async is not None:
                self._async.follow_jump()

    def stop(self) -> None:
        """Run the exit hooks, then reset variables, history, timers and events."""
        with self._lock:
            if self._async is not None and self.is_started:
                self._async.stop()
            self._run(native.fsm_stop)

    def pause(self) -> None:
        """Make `update` do nothing until `resume`. `fire` still works."""
        self._handle.call(native.fsm_pause)

    def resume(self) -> None:
        """Undo `pause`."""
        self._handle.call(native.fsm_resume)

    def reseed(self, seed: int) -> None:
        """Begin the random numbers of a new machine with this seed.

        Before the start, that includes the initial values that are random.
        """
        self._handle.call(native.fsm_reseed, unsigned(seed, 64, "seed"))

    def fire(self, event: NameLike, /, data: object = None, **keywords: object) -> Outcome:
        """Handle the event and all that follows from it.

        Args:
            event: An unknown name is an error, since it is a typo.
            data: Any object, which hooks get as `change.data.object`. A number is also the chart's
                `_event.data`, and can be saved.
            **keywords: `card=card` is `change.data["card"]`. A number, as in `amount=3`, is also
                the chart's `_event.data.amount`, and can be saved.
        """
        # This is the hot path, so it calls as little as it can.
        try:
            id = self._event_ids[event if type(event) is str else getattr(event, "_name_", "")]
        except KeyError:
            id = self._event_id(event)
        if keywords or data is not None:
            return OUTCOMES[self._run_with(native.fsm_fire_with, id, data, keywords)]
        result: int
        if self._host.is_bare:
            result = _fire(self._handle.argument, id)
            return OUTCOMES[result if result >= 0 else self._host.finish(result)]
        try:
            self._lock.acquire()  # `with` takes half as long again.
            if self._calm.status:
                self._calm.show()
            result = _fire(self._handle.argument, id)
            if result < 0 or self._host.has_chores:
                self._finish(result)
        finally:
            try:  # noqa: SIM105
                self._lock.release()
            except RuntimeError:  # Ctrl-C ended the wait for the lock.
                pass
        return OUTCOMES[result]

    def post(self, event: NameLike, /, data: object = None, **keywords: object) -> None:
        """Queue the event for the next update. From another thread, this waits for no hook."""
        text, is_member = text_of(event), isinstance(event, Enum)
        name = encode(text)
        if data is None and not keywords:
            checked(_post_named(self._handle.argument, name, is_member, None))
        else:
            with self._host.objects_lock:
                packed = self._host.pack(text, data, keywords)
                pointer = None if packed is None else byref(packed)
                checked(_post_named(self._handle.argument, name, is_member, pointer))
        self._calm.has_posts = True

    def send(
        self,
        event: NameLike,
        /,
        delay: Duration,
        data: object = None,
        *,
        id: str | None = None,
        **keywords: object,
    ) -> None:
        """Fire the event once the machine's clock has advanced by `delay`. `id` is for `cancel`."""
        timing = seconds(delay, "delay"), encode_optional(id)
        self._run_with(native.fsm_send, self._event_id(event), data, keywords, *timing)

    def cancel(self, id: str) -> None:
        """Withdraw the delayed events that were sent with this id, by you or by the chart."""
        self._run(native.fsm_cancel, encode(id))

    def update(self, dt: Duration) -> None:
        """Advance the clock by `dt` seconds, run the active states and take polled transitions."""
        # This is the hot path: a walk of the calm list's shortcut, while each step is as usual.
        calm, lock = self._calm, self._lock
        try:
            lock.acquire()  # `with` takes half as long again.
            if calm.detours:
                calm.detours -= 1.0
                step = as_double(dt if type(dt) is float else seconds(dt, "dt"))
                result = _update(self._handle.argument, step)
            elif (
                calm.status != READY
                or calm.has_posts
                or calm.ticks_left <= (calm.ticks if dt is calm.dt else calm.take_frame(dt))
            ):
                result = calm.update(dt, self._host)
            else:
                place = 0
                try:
                    calm.ticks_left -= calm.ticks
                    calm.status = WALKING
                    while True:  # Only to break out of.
                        if (target := calm.updated) is not None:
                            answer = target.on_update(calm.dt)
                            if answer is not None or calm.status != WALKING:
                                break
                        if (target := calm.listener) is not None:
                            place = 1
                            answer = target(calm.dt)
                            if answer is not None or calm.status != WALKING:
                                break
                        if (target := calm.reasoning) is not None:
                            place = 2
                            answer = target.reason()
                            if answer is not None or calm.status != WALKING:
                                break
                        link = calm.links
                        # On Python 3.14, Ctrl-C slips past `try` where a loop ends in a condition.
                        while True:
                            if link is None:
                                calm.status = READY
                                return
                            place, target, rest = link
                            answer = target()
                            if answer is not False or calm.status != WALKING:
                                break
                            link = rest
                        break
                    result = calm.leave_shortcut(place, answer, self._host)
                except BaseException as error:
                    result = calm.fail(calm.step_at(place), error, self._host)
            if result < 0 or self._host.has_chores:
                self._finish(result)
        finally:
            try:  # noqa: SIM105
                lock.release()
            except RuntimeError:  # Ctrl-C ended the wait for the lock.
                pass

    def change_state(
        self, target: NameLike, *, force: bool = False, reenter: bool = False
    ) -> Outcome:
        """Go to a state without a declared transition. Unless forced, wait for busy states.

        With `reenter`, a state that is active is restarted.
        """
        state = self._handle.id(self._handle.states, target)
        change = native.fsm_reenter if reenter else native.fsm_change_state
        return OUTCOMES[self._run(change, state, bool(force))]

    def push(self, target: NameLike, *, force: bool = False) -> Outcome:
        """As `change_state`, but suspend the states that it would exit."""
        state = self._handle.id(self._handle.states, target)
        return OUTCOMES[self._run(native.fsm_push, state, bool(force))]

    def pop(self, *, force: bool = False) -> Outcome:
        """Exit the state that was pushed last, and resume what that suspended."""
        return OUTCOMES[self._run(native.fsm_pop, bool(force))]

    def revert(self, *, force: bool = False) -> Outcome:
        """Change back to `previous`."""
        return OUTCOMES[self._run(native.fsm_revert, bool(force))]

    def clear_waiting(self) -> None:
        """Drop the changes that wait for states to finish."""
        self._run(native.fsm_clear_waiting)

    def random(self) -> float:
        """Draw the next number of `Math.random()`, in [0, 1)."""
        return self._handle.read_number(native.fsm_random)

    def __getitem__(self, variable: NameLike) -> float | Any:
        """A variable or a constant: a number, a bool, the name of a symbol, or a table."""
        try:
            id = self._handle.id(self._handle.variables, variable)
        except UnknownNameError as error:
            return constant_instead(self._handle, variable, error)
        return read_variable(self._handle, id, native.fsm_get)

    def __setitem__(self, variable: NameLike, value: Value) -> None:
        handle = self._handle
        if type(variable) is not str or (id := handle.variables.ids.get(variable)) is None:
            id = handle.id(handle.variables, variable)
        given = as_double(value if type(value) is float else to_stored(handle, id, value))
        with self._lock:
            if self._calm.status:
                self._calm.show()
            if _set(handle.argument, id, given) < 0:
                raise last_error()

    # Without this, Python would iterate by asking for the variables 0, 1, 2 and so on.
    __iter__ = None

    # Queries.

    @property
    def current(self) -> Name | None:
        """The first active leaf; None before the start. A finished machine is in its final one."""
        return self._handle.state_name(native.fsm_current)

    @property
    def active(self) -> tuple[Name, ...]:
        """The active leaves, in document order."""
        return self._handle.names(self._handle.states, native.fsm_active)

    @property
    def previous(self) -> Name | None:
        """The leaf that was active before the last change."""
        return self._handle.state_name(native.fsm_previous)

    @property
    def suspended(self) -> tuple[Name, ...]:
        """The leaves that pushes have suspended, those of the newest push first."""
        return self._handle.names(self._handle.states, native.fsm_suspended)

    @property
    def waiting(self) -> tuple[WaitingChange, ...]:
        """The changes that wait for states to finish."""
        return read_waiting(self._handle, native.fsm_waiting)

    @property
    def clock(self) -> float:
        """Seconds since the start."""
        return self._handle.read_number(native.fsm_clock)

    @property
    def seed(self) -> int:
        """The seed of `Math.random()`."""
        return self._handle.read(c_uint64, native.fsm_seed)

    @property
    def is_started(self) -> bool:
        """Whether the initial states have been entered."""
        return bool(self._handle.call(native.fsm_is_started))

    @property
    def is_finished(self) -> bool:
        """Whether a final state at the top level has been reached."""
        return bool(self._handle.call(native.fsm_is_finished))

    @property
    def is_paused(self) -> bool:
        """Whether `update` does nothing."""
        return bool(self._handle.call(native.fsm_is_paused))

    @property
    def is_stepping(self) -> bool:
        """Whether this is being asked from inside one of the machine's hooks."""
        return bool(self._handle.call(native.fsm_is_stepping))

    def is_in(self, state: NameLike) -> bool:
        """Whether the state, a leaf or a parent, is active."""
        handle = self._handle
        if type(state) is not str or (id := handle.states.ids.get(state)) is None:
            id = handle.id(handle.states, state)
        with self._lock:
            if self._calm.status:
                self._calm.show()
            result: int = _is_in(handle.argument, id)
            if result < 0:
                raise last_error()
            return result != 0

    def has_tag(self, tag: NameLike) -> bool:
        """Whether an active state has the tag."""
        return bool(self._handle.call(native.fsm_has_tag, encode_name(tag)))

    def time_left(self, transition: TransitionInfo) -> float:
        """Seconds until the transition's delay runs out; 0 if there is nothing to wait for."""
        return self._handle.read_number(native.fsm_time_left, transition.id)

    def available_events(self) -> tuple[Name, ...]:
        """The known events that `can_fire`, apart from those that only the chart raises."""
        with self._lock:
            room = self._handle.call(native.fsm_events, None, 0)
            ids = (c_int32 * room)()
            count = self._run(native.fsm_available_events, ids, room)
            return tuple(map(self._handle.events.name, ids[:count]))

    def time_in_state(self, state: NameLike | None = None) -> float:
        """Seconds since the state, by default the current one, was entered; 0 if it is inactive."""
        id = _structs.NONE if state is None else self._handle.id(self._handle.states, state)
        return self._handle.read_number(native.fsm_time_in_state, id)

    def can_fire(self, event: NameLike, /, data: object = None, **keywords: object) -> bool:
        """Whether a transition would take the event now.

        It calls guards, and changes nothing.
        """
        return bool(self._run_with(native.fsm_can_fire, self._event_id(event), data, keywords))

    # Snapshots and copies.

    @overload
    def save(self) -> bytes: ...
    @overload
    def save(self, buffer: Buffer) -> int: ...
    def save(self, buffer: Buffer | None = None) -> bytes | int:
        """Make a snapshot: all that decides the future, in the same bytes on every platform.

        That is an error inside a hook, or while a kept event has an object.
        Given a buffer, write the snapshot there if it fits, and return its size either way.
        """
        return self._saver.save(buffer, self._run, native.fsm_save)

    def restore(
        self, snapshot: Bytes, *, renames: Mapping[Any, Any] | None = None, fall_back: bool = False
    ) -> tuple[str, ...]:
        """Go back to a snapshot without running a hook. One that is refused changes nothing.

        Args:
            snapshot: That of a machine or of one agent.
            renames: The new name of each state, variable or event that was renamed since.
            fall_back: Rather than raise `MismatchError`, put a state that is gone in its nearest
                surviving parent, and drop whatever else has no place.

        Returns:
            A line for each thing that was not carried over as it was.
        """
        self._host.expect_data_in_any_event()
        with self._lock:
            report = restore(snapshot, renames, fall_back, self._run, native.fsm_restore)
            if self._async is not None:
                self._async.follow_jump()
            return report

    def hash(self) -> int:
        """A number that is equal for two machines whose snapshots would be."""
        result = c_uint64()
        self._run(native.fsm_hash, result)
        return result.value

    def __getstate__(self) -> tuple[Parts, Attributes]:
        with self._lock:
            return take_apart(self), added_attributes(super().__getstate__(), Machine())

    def __setstate__(self, state: tuple[Parts, Attributes]) -> None:
        parts, added = state
        Machine.__init__(self, parts.chart)
        put_together(self, parts)
        added.give_to(self)

    def __copy__(self) -> Self:
        parts, added = self.__getstate__()
        objects = [(name, copy.copy(state), hooks) for name, state, hooks in parts.objects]
        twin = type(self).__new__(type(self))
        twin.__setstate__((parts._replace(objects=objects), added))
        return twin

    # Debugging.

    def explain(self) -> str:
        """A line for each transition of the active states, which says why it is not being taken.

        It changes nothing, and calls none of your code.
        """
        return self._handle.read_text(native.fsm_explain).removesuffix("\n")

    def start_trace(self, records: int = DEFAULT_RECORDS) -> None:
        """Begin a new trace of the last `records` events, transitions and changes of variables."""
        self._handle.call(native.fsm_start_trace, record_count(records))

    def stream_trace(self, path: str | os.PathLike[str], records: int = DEFAULT_RECORDS) -> None:
        """Begin a new trace that also goes to a file as it grows, for `fsm view --live`."""
        self._handle.call(native.fsm_stream_trace, encode_path(path), record_count(records))

    def view_live(
        self, path: str | os.PathLike[str] | None = None, *, open_browser: bool = True
    ) -> LiveView:
        """Stream a new trace, by default to a temporary file, and follow it in the browser."""
        return LiveView(self.stream_trace, path, open_browser)

    def trace(self) -> Trace:
        """What has been recorded so far. Tracing goes on."""
        return Trace(self._handle.read_text(native.fsm_trace_text))

    def stop_trace(self) -> None:
        """Discard the trace, if there is one."""
        self._handle.call(native.fsm_stop_trace)

    def __repr__(self) -> str:
        kind = type(self).__name__
        if self._handle.is_closed:
            return f"<{kind}, closed>"
        if not self.is_started:
            return f"<{kind}, not started>"
        note = ", finished" if self.is_finished else ", paused" if self.is_paused else ""
        return f"<{kind} in {' and '.join(self.active)}{note}>"

    def _add_row(self, row: Sequence[Names | None]) -> None:
        if isinstance(row, str) or not isinstance(row, Sequence) or len(row) != 3:
            raise TypeError(f"a transition is (source, event, target), not {row!r}")
        sources, events = texts_of(row[0]), texts_of(row[1])
        if sources and not any(map(self.has_state, sources)) and any(map(self.has_state, events)):
            raise InvalidArgumentError(
                f"a transition is (source, event, target), but {row!r} has a state in second place"
                " and none in first"
            )
        self.add_transition(None if row[0] is None else sources, events, row[2])

    def _running_states(self) -> list[int]:
        with self._lock:
            return list(self._handle.ids(native.fsm_running_states))

    def _existing(self, state: NameLike) -> Name:
        with self._lock:
            return self._handle.states.name(self._handle.states.id(state))

    def _async_part(self) -> "AsyncPart":
        with self._lock:
            if self._async is None:
                from ._async import AsyncPart  # asyncio is slow to import.

                self._async = AsyncPart(self)
            return self._async

    def _take_work_of(self, name: NameLike, state: State, *, begins: bool = True) -> None:
        if self._async is not None:
            self._async.remove(lambda plan: plan.is_of_object and plan.state == text_of(name))
        if type(state).while_active is not State.while_active:
            plan = WorkPlan(text_of(name), state.while_active, False, is_of_object=True)
            self._async_part().add(plan, begins=begins)

    def _event_id(self, event: NameLike) -> int:
        id = self._event_ids.get(event._name_) if isinstance(event, Enum) else None
        try:
            return self._handle.id(self._handle.events, event) if id is None else id
        except UnknownNameError as error:
            # `fire` asks while it handles the miss in its cache.
            raise error from None

    def _finish(self, result: int) -> int:
        try:
            return self._host.finish(result)
        finally:
            if self._host.has_removals and not self._handle.is_closed:
                self._editor.release_removed()

    def _run(self, function: Function, *arguments: object) -> int:
        with self._lock:
            result: int = function(self._handle.value, *arguments)
            return self._finish(result) if result < 0 or self._host.has_chores else result

    def _run_with(
        self,
        function: Function,
        event: int,
        data: object,
        keywords: Mapping[str, object],
        *arguments: object,
    ) -> int:
        if data is None and not keywords:
            return self._run(function, event, *arguments, None)
        with self._lock:
            packed = self._host.pack(self._handle.events.name(event), data, keywords)
            return self._run(function, event, *arguments, packed)
