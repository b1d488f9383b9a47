#nullable enable
using System.Collections.Generic;

namespace LibFsm
{
    /// <summary>Whether a constant is one value or several.</summary>
    public enum ConstantKind
    {
        /// <summary>A number, a bool or a symbol.</summary>
        Single,
        /// <summary>As <c>{grunt: 2, archer: 20}</c>.</summary>
        Table,
        /// <summary>As <c>[2, 20]</c>.</summary>
        List,
    }

    /// <summary>A constant. Where its type is a symbol, a value is the id of one.</summary>
    public sealed class ConstantInfo
    {
        internal ConstantInfo(
            string name, VariableType type, ConstantKind kind, double value,
            (int Key, double Value)[] entries, string text) =>
            (Name, Type, Kind, Value, Entries, Text) = (name, type, kind, value, entries, text);

        /// <summary>Its name.</summary>
        public string Name { get; }

        /// <summary>Of its value, or of its entries.</summary>
        public VariableType Type { get; }

        /// <summary>Whether it is a table.</summary>
        public ConstantKind Kind { get; }

        /// <summary>Of a single one.</summary>
        public double Value { get; }

        /// <summary>As written. A key is the id of a symbol or, in a list, a position.</summary>
        public IReadOnlyList<(int Key, double Value)> Entries { get; }

        /// <summary>What it comes to, as a chart would write it.</summary>
        public string Text { get; }

        /// <inheritdoc/>
        public override string ToString() => $"{Name} = {Text}";
    }
}
