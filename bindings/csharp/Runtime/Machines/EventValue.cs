#nullable enable
using System;

namespace LibFsm
{
    /// <summary>Holds an event's typed data. Unlike a box, it is used again.</summary>
    internal abstract class EventValue
    {
        /// <summary>Null if the data is a struct.</summary>
        public abstract object? Object { get; }

        public abstract void GiveBack();
    }

    internal sealed class EventValue<T> : EventValue
    {
        [ThreadStatic]
        private static EventValue<T>? s_first;

        public readonly bool IsStruct = typeof(T).IsValueType;
        public T Value = default!;

        private EventValue<T>? _next;
        private bool _isBorrowed;

        public override object? Object => IsStruct ? null : (object?)Value;

        /// <summary>For the length of one call.</summary>
        public static EventValue<T> Borrow()
        {
            EventValue<T> value = s_first ??= new EventValue<T>();
            while (value._isBorrowed) value = value._next ??= new EventValue<T>();
            value._isBorrowed = true;
            return value;
        }

        public override void GiveBack()
        {
            Value = default!;
            _isBorrowed = false;
        }
    }
}
