#nullable enable

namespace LibFsm
{
    /// <summary>Holds an event's typed data. Unlike a box, it is used again.</summary>
    internal abstract class EventValue
    {
        /// <summary>In a list of those that are not in use.</summary>
        public EventValue? Next;

        /// <summary>Null if the data is a struct.</summary>
        public abstract object? Object { get; }

        /// <summary>Takes one for this type out of the list, or else makes one.</summary>
        public static EventValue<T> Take<T>(ref EventValue? unused)
        {
            for (ref EventValue? link = ref unused; link != null; link = ref link.Next)
            {
                if (link is not EventValue<T> found) continue;
                link = found.Next;
                return found;
            }
            return new EventValue<T>();
        }

        public abstract void Clear();
    }

    internal sealed class EventValue<T> : EventValue
    {
        public readonly bool IsStruct = typeof(T).IsValueType;
        public T Value = default!;

        public override object? Object => IsStruct ? null : (object?)Value;

        public override void Clear() => Value = default!;
    }
}
