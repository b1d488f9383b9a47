#nullable enable
using System;

namespace LibFsm
{
    /// <summary>The name of a state, or of none. Using it makes no garbage.</summary>
    public readonly struct StateName : IEquatable<StateName>
    {
        private const string UseIs = "== would box the enum. Write name.Is(State.Idle).";

        private readonly string? _text;
        private readonly int _id;

        internal StateName(int id, string text) => (_id, _text) = (id, id < 0 ? null : text);

        /// <summary>Its id.</summary>
        public StateId Id => IsNone ? StateId.None : (StateId)_id;

        /// <summary>Empty for none.</summary>
        public string Text => _text ?? "";

        /// <summary>Whether there is no such state.</summary>
        public bool IsNone => _text == null;

        /// <summary>Its text.</summary>
        public static implicit operator string(StateName name) => name.Text;

        /// <summary>Compares the texts.</summary>
        public static bool operator ==(StateName a, StateName b) => a.Equals(b);

        /// <summary>Compares the texts.</summary>
        public static bool operator !=(StateName a, StateName b) => !a.Equals(b);

        /// <summary>Compares the texts.</summary>
        public static bool operator ==(StateName a, string b) => a.Text == b;

        /// <summary>Compares the texts.</summary>
        public static bool operator !=(StateName a, string b) => a.Text != b;

        /// <summary>Use <see cref="Is"/>.</summary>
        [Obsolete(UseIs, error: true)]
        public static bool operator ==(StateName a, Enum b) => throw new NotSupportedException();

        /// <summary>Use <see cref="Is"/>.</summary>
        [Obsolete(UseIs, error: true)]
        public static bool operator !=(StateName a, Enum b) => throw new NotSupportedException();

        /// <summary>Whether it is this enum member, or has this id.</summary>
        public bool Is<T>(T member) where T : unmanaged, Enum => typeof(T) == typeof(StateId)
            ? (long)Id == EnumNames.ValueOf(member)
            : _text == EnumNames<T>.NameOf(member);

        /// <summary>The member of this name, to <c>switch</c> on; null if there is none.</summary>
        public T? As<T>() where T : unmanaged, Enum => EnumNames<T>.Find(Text);

        /// <inheritdoc/>
        public bool Equals(StateName other) => _text == other._text;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is StateName other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => Text.GetHashCode();

        /// <inheritdoc/>
        public override string ToString() => Text;
    }
}
