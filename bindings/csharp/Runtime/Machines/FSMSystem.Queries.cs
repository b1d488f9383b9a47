#nullable enable
using System;
using System.Runtime.CompilerServices;
using LibFsm.Interop;

namespace LibFsm
{
    // Where the machine stands, and its variables.
    public sealed unsafe partial class FSMSystem
    {
        /// <summary>The first active leaf; none before the start.</summary>
        public StateName Current => StateName((StateId)Check(Native.fsm_current(Handle)));

        /// <summary>The leaf that was active before the last change, or none.</summary>
        public StateName Previous => StateName((StateId)Check(Native.fsm_previous(Handle)));

        /// <summary>The active leaves in document order, in a new array.</summary>
        public StateName[] Active =>
            ReadStates((ids, room) => Native.fsm_active(Handle, ids, room));

        /// <summary>The leaves that pushes have suspended, newest first, in a new array.</summary>
        public StateName[] Suspended =>
            ReadStates((ids, room) => Native.fsm_suspended(Handle, ids, room));

        /// <summary>The changes that wait for a state to finish, in a new array.</summary>
        public WaitingChange[] Waiting =>
            ReadWaiting((items, room) => Native.fsm_waiting(Handle, items, room));

        /// <summary>Seconds since the start.</summary>
        public double Clock
        {
            get
            {
                double seconds;
                Check(Native.fsm_clock(Handle, &seconds));
                return seconds;
            }
        }

        /// <summary>The seed of <c>Math.random()</c>.</summary>
        public ulong Seed
        {
            get
            {
                ulong seed;
                Check(Native.fsm_seed(Handle, &seed));
                return seed;
            }
        }

        /// <summary>Whether it has entered its initial states.</summary>
        public bool IsStarted => Check(Native.fsm_is_started(Handle)) != 0;

        /// <summary>Whether it has reached a final state at the top level.</summary>
        public bool IsFinished => Check(Native.fsm_is_finished(Handle)) != 0;

        /// <summary>Whether it is paused.</summary>
        public bool IsPaused => Check(Native.fsm_is_paused(Handle)) != 0;

        /// <summary>Whether this is being asked from inside one of its hooks.</summary>
        public bool IsStepping => Check(Native.fsm_is_stepping(Handle)) != 0;

        /// <summary>Whether a statement of its chart raises or sends an event with data.</summary>
        public bool SendsData => Check(Native.fsm_sends_data(Handle)) != 0;

        /// <summary>Whether a call of its chart has arguments.</summary>
        public bool PassesArgs => Check(Native.fsm_passes_args(Handle)) != 0;

        /// <summary>A variable's or a constant's value; 1 or 0 for a <c>bool</c>.</summary>
        public double Get(string variable) =>
            VariableOrConstant(variable, out double constant) is var id && id >= 0
                ? Get(id)
                : constant;

        /// <inheritdoc cref="Get(string)"/>
        public double Get<T>(T variable) where T : unmanaged, Enum
        {
            double value;
            Check(Native.fsm_get(Handle, VariableOf(variable), &value));
            return value;
        }

        /// <summary>Sets a variable, which never steps the machine.</summary>
        public void Set(string variable, double value) =>
            Set((VariableId)VariableOf(variable), value);

        /// <inheritdoc cref="Set(string, double)"/>
        public void Set(string variable, bool value) => Set(variable, value ? 1 : 0);

        /// <inheritdoc cref="Set(string, double)"/>
        public void Set<T>(T variable, double value) where T : unmanaged, Enum
        {
            _wasWritten = _wasUsed = true;
            Check(Native.fsm_set(Handle, VariableOf(variable), value));
        }

        /// <inheritdoc cref="Set(string, double)"/>
        public void Set<T>(T variable, bool value) where T : unmanaged, Enum =>
            Set(variable, value ? 1 : 0);

        /// <summary>Writes the active leaves that fit, and returns how many there are.</summary>
        public int GetActive(Span<StateId> leaves)
        {
            fixed (StateId* ids = leaves)
            {
                return Check(Native.fsm_active(Handle, (int*)ids, leaves.Length));
            }
        }

        /// <summary>Whether the state, a leaf or a parent, is active.</summary>
        public bool IsIn(string state) => IsIn((StateId)StateOf(state));

        /// <inheritdoc cref="IsIn(string)"/>
        public bool IsIn<T>(T state) where T : unmanaged, Enum =>
            Check(Native.fsm_is_in(Handle, StateOf(state))) != 0;

        /// <summary>Whether an active state has the tag.</summary>
        public bool HasTag(string tag)
        {
            using Scratch scratch = Scratch.Open();
            return Check(Native.fsm_has_tag(Handle, scratch.Text(tag))) != 0;
        }

        /// <summary>
        /// Seconds until the transition's delay runs out; 0 if there is nothing to wait for.
        /// </summary>
        public double TimeLeft(TransitionId transition)
        {
            double seconds;
            Check(Native.fsm_time_left(Handle, (int)transition, &seconds));
            return seconds;
        }

        /// <summary>The known events that a transition would take now. It calls guards.</summary>
        public EventName[] AvailableEvents()
        {
            var ids = new int[Check(Native.fsm_events(Handle, null, 0))];
            fixed (int* first = ids)
            {
                int count = End(Begin(), Native.fsm_available_events(Handle, first, ids.Length));
                Array.Resize(ref ids, count);
            }
            return Array.ConvertAll(ids, id => EventName((EventId)id));
        }

        /// <summary>Seconds since the current state was entered.</summary>
        public double TimeInState() => TimeIn(Native.None);

        /// <summary>Seconds since the state was entered; 0 if it is not active.</summary>
        public double TimeInState(string state) => TimeIn(StateOf(state));

        /// <inheritdoc cref="TimeInState(string)"/>
        public double TimeInState<T>(T state) where T : unmanaged, Enum => TimeIn(StateOf(state));

        /// <summary>Whether a transition would take the event now. It calls guards.</summary>
        public bool CanFire(string @event, in EventData data = default) =>
            CanFire((EventId)EventOf(@event), data);

        /// <inheritdoc cref="CanFire(string, in EventData)"/>
        public bool CanFire<T>(T @event, in EventData data = default) where T : unmanaged, Enum
        {
            int id = EventOf(@event);
            using Scratch scratch = Scratch.Open();
            fsm_event_data* packed = Pack(data, scratch);
            return End(Begin(), Native.fsm_can_fire(Handle, id, packed)) != 0;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal double TimeIn(int state) =>
            _stateClock.Knows(_calm, state) ? _stateClock.Seconds(_calm) : AskTimeInState(state);
    }
}
