#nullable enable
using System;
using System.Runtime.CompilerServices;
using LibFsm.Interop;

namespace LibFsm
{
    /// <summary>What became of an event or a direct change.</summary>
    public enum Outcome
    {
        /// <summary>A transition took it.</summary>
        Handled,
        /// <summary>No transition takes it in the active states.</summary>
        Ignored,
        /// <summary>It came from a hook, and is handled after the current step.</summary>
        Queued,
        /// <summary>Its transition waits for a state that must finish.</summary>
        Waiting,
        /// <summary>A direct change to a state that is active or not allowed.</summary>
        Refused,
        /// <summary>Nothing took it, and an active state keeps it for later.</summary>
        Deferred,
    }

    /// <summary>
    /// The transition that a hook is called for. What the event carries can only be read from that
    /// hook, until it returns or awaits; elsewhere, reading it throws.
    /// </summary>
    public readonly unsafe struct Change
    {
        private readonly FSMSystem _machine;

        // Mono copies a struct in 64-bit words, which stalls on narrower fields just written.
        private readonly long _fromAndTo;
        private readonly long _serialAndEvent;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal Change(FSMSystem machine, int serial, int from, int to, int @event)
        {
            _machine = machine;
            _fromAndTo = (long)from << 32 | (uint)to;
            _serialAndEvent = (long)serial << 32 | (uint)@event;
        }

        /// <summary>The first leaf that is left; none on starting.</summary>
        public StateName From => _machine.StateName((StateId)(_fromAndTo >> 32));

        /// <summary>The first leaf that is entered; none on stopping.</summary>
        public StateName To => _machine.StateName((StateId)_fromAndTo);

        /// <summary>None for polled and immediate transitions and for direct changes.</summary>
        public EventName Event => _machine.EventName((EventId)_serialAndEvent);

        /// <summary>The event's number, or NaN.</summary>
        public double Value => MachineInHook.WalkedNumber()?.Value ?? Number(null);

        /// <summary>The event's object, or null.</summary>
        public object? Object => Unwrap(MachineInHook.EventObject());

        /// <summary>All of the event's named numbers, in a new array.</summary>
        public (string Name, double Value)[] Fields
        {
            get
            {
                FSMSystem machine = MachineInHook;
                return Array.ConvertAll(
                    machine.ReadList<fsm_field>(
                        (fields, room) => Native.fsm_event_fields(machine.Handle, fields, room)),
                    number => (machine.Copy(number.name), number.value));
            }
        }

        /// <summary>In an action: how many arguments the chart's call has.</summary>
        public int ArgCount
        {
            get
            {
                FSMSystem machine = MachineInHook;
                return machine.Check(Native.fsm_args(machine.Handle, null, 0));
            }
        }

        private FSMSystem MachineInHook
        {
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            get => _machine.RunningChange == (int)(_serialAndEvent >> 32)
                ? _machine
                : throw OutsideHook();
        }

        /// <summary>One of the event's named numbers, or NaN.</summary>
        public double this[string name] => Number(name);

        /// <summary>In an action: an argument of <c>shoot(range, 3)</c>, or NaN.</summary>
        public double Arg(int index)
        {
            const int MostArgs = 16;
            FSMSystem machine = MachineInHook;
            double* args = stackalloc double[MostArgs];
            int count = machine.Check(Native.fsm_args(machine.Handle, args, MostArgs));
            return (uint)index < count ? args[index] : double.NaN;
        }

        /// <summary>The struct, object or number that the event was fired with.</summary>
        /// <exception cref="FSMException">It carries no <typeparamref name="T"/>.</exception>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public T Data<T>()
        {
            EventValue? own = _machine.RouteData((int)(_serialAndEvent >> 32));
            return own is EventValue<T> { IsStruct: true } exact ? exact.Value : Read<T>();
        }

        /// <summary>The same for a hook that several kinds of event come to.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public bool TryGetData<T>(out T data)
        {
            EventValue? own = _machine.RouteData((int)(_serialAndEvent >> 32));
            if (own is not EventValue<T> { IsStruct: true } exact) return TryRead(out data);
            data = exact.Value;
            return true;
        }

        /// <inheritdoc/>
        public override string ToString() => $"{From} -> {To}".Trim();

        private static object? Unwrap(object? carried) =>
            carried is EventValue value ? value.Object : carried;

        private static FSMException OutsideHook() => new(
            ErrorCode.WrongMoment,
            "an event's data can only be read from inside the hook that was given the Change; "
            + "copy what you need before the hook returns or awaits");

        private FSMException Lacks(Type type) => new(
            ErrorCode.InvalidArgument,
            Event.IsNone
                ? $"the change {this} has no event, and so no {type.Name}"
                : $"the event \"{Event}\" carries no {type.Name}");

        [MethodImpl(MethodImplOptions.NoInlining)]
        private T Read<T>() => TryRead(out T data) ? data : throw Lacks(typeof(T));

        [MethodImpl(MethodImplOptions.NoInlining)]
        private bool TryRead<T>(out T data)
        {
            if (MachineInHook.TryReadBytes(out data)) return true;
            object? carried = _machine.EventObject();
            if (carried is EventValue<T> { IsStruct: true } exact) data = exact.Value;
            else if (Unwrap(carried) is T found) data = found;
            else if (DataType<T>.FromNumber == null || double.IsNaN(Value)) return false;
            else data = DataType<T>.FromNumber(Value);
            return true;
        }

        private double Number(string? name)
        {
            using Scratch scratch = Scratch.Open();
            FSMSystem machine = MachineInHook;
            double value;
            machine.Check(Native.fsm_event_number(machine.Handle, scratch.Text(name), &value));
            return value;
        }
    }
}
