#nullable enable
using System;

namespace LibFsm
{
    /// <summary>
    /// What an event carries: numbers for the chart and for hooks, an object for hooks.
    /// </summary>
    public struct EventData
    {
        private readonly (string? Name, double Value)? _only;
        private readonly (string Name, double Value)[]? _fields;

        /// <summary>The number <c>_event.data</c>.</summary>
        public EventData(double value) : this() => _only = (null, value);

        /// <summary>The number <c>_event.data.name</c>.</summary>
        public EventData(string name, double value) : this() => _only = (name, value);

        /// <summary>Several named numbers. Reuse the array to make no garbage.</summary>
        public EventData(params (string Name, double Value)[] fields) : this() => _fields = fields;

        /// <summary>
        /// Kept alive for as long as the machine keeps the event. Not for crowds.
        /// </summary>
        public object? Object { readonly get; set; }

        /// <summary>A plain struct, in the scratch memory of the call.</summary>
        internal IntPtr Bytes { readonly get; set; }

        internal int ByteCount { readonly get; set; }

        internal readonly bool IsOnlyValue => _only is (null, _) && Object == null;

        internal readonly int NumberCount => _only.HasValue ? 1 : _fields?.Length ?? 0;

        /// <summary>The number <c>_event.data</c>.</summary>
        public static implicit operator EventData(double value) => new(value);

        internal readonly (string? Name, double Value) NumberAt(int index) =>
            _only ?? _fields![index];
    }
}
