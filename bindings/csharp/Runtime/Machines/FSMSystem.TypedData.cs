#nullable enable
using System;
using System.Runtime.CompilerServices;
using LibFsm.Interop;

namespace LibFsm
{
    // Events that carry a value of the user's type, which hooks read with Change.Data.
    public sealed unsafe partial class FSMSystem
    {
        /// <summary>
        /// Handles an event that carries a struct or an object, without boxing. A struct of plain
        /// values can be saved with its event, and a number is also the chart's
        /// <c>_event.data</c>.
        /// </summary>
        public Outcome Fire<TData>(string @event, in TData data) => FireById(EventOf(@event), data);

        /// <inheritdoc cref="Fire{TData}(string, in TData)"/>
        public Outcome Fire<T, TData>(T @event, in TData data) where T : unmanaged, Enum =>
            FireById(EventOf(@event), data);

        /// <inheritdoc cref="Post(string, in EventData)"/>
        public void Post<TData>(string @event, in TData data)
        {
            using Scratch scratch = Scratch.Open();
            Post(@event, Wrap(data, scratch));
        }

        /// <inheritdoc cref="Post(string, in EventData)"/>
        public void Post<T, TData>(T @event, in TData data) where T : unmanaged, Enum
        {
            using Scratch scratch = Scratch.Open();
            Post(@event, Wrap(data, scratch));
        }

        /// <inheritdoc cref="Send(string, double, string, in EventData)"/>
        public void Send<TData>(
            string @event, double delay, string? id = null, in TData data = default!) =>
            Send((EventId)EventOf(@event), delay, id, data);

        /// <inheritdoc cref="Send(string, double, string, in EventData)"/>
        public void Send<T, TData>(
            T @event, double delay, string? id = null, in TData data = default!)
            where T : unmanaged, Enum
        {
            using Scratch scratch = Scratch.Open();
            Send(@event, delay, id, Wrap(data, scratch));
        }

        /// <inheritdoc cref="CanFire(string, in EventData)"/>
        public bool CanFire<TData>(string @event, in TData data) =>
            CanFire((EventId)EventOf(@event), data);

        /// <inheritdoc cref="CanFire(string, in EventData)"/>
        public bool CanFire<T, TData>(T @event, in TData data) where T : unmanaged, Enum
        {
            using Scratch scratch = Scratch.Open();
            return CanFire(@event, Wrap(data, scratch));
        }

        /// <summary>The data of the hook with this serial, if that is running on a route.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal EventValue? RouteData(int serial) =>
            serial == RunningChange && (serial & WithData) != 0 ? _holders : null;

        /// <summary>The object of the running hook's event, which may be an EventValue.</summary>
        internal object? EventObject() =>
            (RunningChange & OnRoute) != 0 ? RouteData(RunningChange) : AskEventObject();

        /// <summary>Null unless the running hook's event has a number that only C# knows.</summary>
        internal EventValue<double>? WalkedNumber() =>
            _holders is EventValue<double> number && EventObject() == number ? number : null;

        internal bool TryReadBytes<T>(out T value)
        {
            value = default!;
            if (!DataType<T>.IsPlain || (RunningChange & OnRoute) != 0) return false;
            void* bytes;
            int count = Check(Native.fsm_event_bytes(Handle, &bytes));
            return DataType<T>.TryRead((byte*)bytes, count, out value);
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        private object? AskEventObject()
        {
            void* token;
            Check(Native.fsm_event_object(Handle, &token));
            if (token == null) return null;
            if (EventObjects.IsToken((IntPtr)token)) return _objects!.Get((IntPtr)token);
            return _finishesWithData ? _holders : null;
        }

        private EventData Wrap<TData>(in TData data, Scratch scratch)
        {
            if (DataType<TData>.IsEventData(data)) return DataType<TData>.ToEventData(data);
            if (DataType<TData>.IsPlain) return DataType<TData>.ToBytes(data, scratch);
            return new EventData
            {
                Object = typeof(TData).IsValueType ? Objects().Hold(data) : (object?)data,
            };
        }
    }
}
