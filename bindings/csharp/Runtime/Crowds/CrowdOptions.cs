#nullable enable
using System;
using System.Collections.Generic;

namespace LibFsm
{
    /// <summary>How a crowd is made.</summary>
    public sealed class CrowdOptions
    {
        /// <summary>Agents to spawn at once, with the indices from 0.</summary>
        public int Size { get; set; }

        /// <summary>The most that can live at one time; <see cref="Size"/> if 0.</summary>
        public int Capacity { get; set; }

        /// <summary>For <c>Math.random()</c>; by default a fresh one.</summary>
        public ulong? Seed { get; set; }

        /// <summary>
        /// The number of the agent at index 0. Crowds with one seed and adjoining ranges of numbers
        /// give together the result of one large crowd.
        /// </summary>
        public uint FirstAgent { get; set; }

        /// <summary>One of <see cref="Library.InstructionSets"/>; by default the best.</summary>
        public string? InstructionSet { get; set; }

        /// <summary>
        /// Keeps the time in every state, for <see cref="Crowd.LeafTimes"/> and <c>TimeInState</c>,
        /// and not only where the chart reads it. Moves then cost more.
        /// </summary>
        public bool KeepTimes { get; set; }

        /// <summary>
        /// The most that a step divides its agents among, the caller's included. The crowd starts
        /// the others when it first needs them. The results do not depend on it.
        /// </summary>
        public int Threads { get; set; } = 1;

        /// <summary>
        /// Your own memory for variables, by name, with its type and length taken on trust. Prefer
        /// <see cref="UseColumn{T}(string, T*, int)"/>, which has them checked.
        /// </summary>
        public Dictionary<string, IntPtr> Columns { get; } = new();

        internal Dictionary<string, Func<Column>> CheckedColumns { get; } = new();

        /// <summary>
        /// Has the crowd keep a variable in your array, which is refused unless it has the
        /// variable's type and room for the capacity. Returns these options.
        /// </summary>
        public CrowdOptions UseColumn<T>(string variable, T[] values) where T : unmanaged
        {
            if (values == null) throw new ArgumentNullException(nameof(values));
            VariableType type = Column.TypeOf<T>();
            CheckedColumns[variable] = () => new Column(type, values);
            return this;
        }

        /// <summary>
        /// The same for native memory, such as a NativeArray's, which must outlive the crowd.
        /// </summary>
        public unsafe CrowdOptions UseColumn<T>(string variable, T* values, int length)
            where T : unmanaged
        {
            var column = new Column(Column.TypeOf<T>(), (IntPtr)values, length);
            CheckedColumns[variable] = () => column;
            return this;
        }
    }
}
