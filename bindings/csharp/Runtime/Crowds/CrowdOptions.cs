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
        /// Your own memory for variables, such as a NativeArray's, by name. Each must have room for
        /// the capacity, and outlive the crowd.
        /// </summary>
        public Dictionary<string, IntPtr> Columns { get; } = new();
    }
}
