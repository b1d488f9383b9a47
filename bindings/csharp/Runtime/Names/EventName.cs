#nullable enable
using System;

namespace LibFsm
{
    /// <summary>The name of an event, or of none. Using it makes no garbage.</summary>
    public readonly struct EventName : IEquatable<EventName>
    {
        private const string UseIs = "== would box the enum. Write name.Is(Key.Jump).";

        private readonly string? _text;
        private readonly int _id;

        internal EventName(int id, string text) => (_id, _text) = (id, id < 0 ? null : text);

        /// <summary>Its id.</summary>
        public EventId Id => IsNone ? EventId.None : (EventId)_id;

        /// <summary>Empty for none.</summary>
        public string Text => _text ?? "";

        /// <summary>Whether there is no such event.</summary>
        public bool IsNone => _text == null;

        /// <summary>Its text.</summary>
        public static implicit operator string(EventName name) => name.Text;

        /// <summary>Compares the texts.</summary>
        public static bool operator ==(EventName a, EventName b) => a.Equals(b);

        /// <summary>Compares the texts.</summary>
        public static bool operator !=(EventName a, EventName b) => !a.Equals(b);

        /// <summary>Compares the texts.</summary>
        public static bool operator ==(EventName a, string b) => a.Text == b;

        /// <summary>Compares the texts.</summary>
        public static bool operator !=(EventName a, string b) => a.Text != b;

        /// <summary>Use <see cref="Is"/>.</summary>
        [Obsolete(UseIs, error: true)]
        public static bool operator ==(EventName a, Enum b) => throw new NotSupportedException();

        /// <summary>Use <see cref="Is"/>.</summary>
        [Obsolete(UseIs, error: true)]
        public static bool operator !=(EventName a, Enum b) => throw new NotSupportedException();

        /// <summary>Whether it is this enum member, or has this id.</summary>
        public bool Is<T>(T member) where T : unmanaged, Enum => typeof(T) == typeof(EventId)
            ? (long)Id == EnumNames.ValueOf(member)
            : _text == EnumNames<T>.NameOf(member);

        /// <summary>The member of this name, to <c>switch</c> on; null if there is none.</summary>
        public T? As<T>() where T : unmanaged, Enum => EnumNames<T>.Find(Text);

        /// <inheritdoc/>
        public bool Equals(EventName other) => _text == other._text;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is EventName other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => Text.GetHashCode();

        /// <inheritdoc/>
        public override string ToString() => Text;
    }
}
