#nullable enable
using System;

namespace LibFsm
{
    /// <summary>
    /// A string, an enum member or an id, as an argument of the calls that build a machine. A
    /// member stands for its name, never its number. The calls of each frame have overloads
    /// instead, since this conversion boxes.
    /// </summary>
    public readonly struct Name
    {
        private Name(object? value) => Value = value;

        /// <summary>A string, a boxed enum, or null for no name.</summary>
        internal object? Value { get; }

        /// <summary>A name as text.</summary>
        public static implicit operator Name(string? text) => new(text);

        /// <summary>A member of the user's enum, or an id.</summary>
        public static implicit operator Name(Enum member) => new(member);

        /// <summary>A name that the library gave.</summary>
        public static implicit operator Name(StateName state) =>
            new(state.IsNone ? null : state.Text);

        /// <summary>A name that the library gave.</summary>
        public static implicit operator Name(EventName @event) =>
            new(@event.IsNone ? null : @event.Text);

        /// <inheritdoc/>
        public override string ToString() => Value?.ToString() ?? "";
    }
}
