#nullable enable
using System;

namespace LibFsm
{
    /// <summary>A state's place in the chart, and what the chart itself does in it.</summary>
    public sealed class StateOptions
    {
        /// <summary>A state added before; by default the top level.</summary>
        public Name Parent { get; set; }

        /// <summary>Normal, parallel, final or a history.</summary>
        public StateKind Kind { get; set; }

        /// <summary>
        /// The descendants to start in, by default the first child. For a history: where to go
        /// while it has no record.
        /// </summary>
        public Name[]? Initial { get; set; }

        /// <summary>Statements, such as <c>"ammo -= 1; shoot()"</c>.</summary>
        public string? EnterAction { get; set; }

        /// <summary>Statements to run once per update.</summary>
        public string? UpdateAction { get; set; }

        /// <summary>Statements to run on leaving.</summary>
        public string? ExitAction { get; set; }

        /// <summary>While this is false, transitions out of the state wait unless forced.</summary>
        public Condition? ExitWhen { get; set; }

        /// <summary>
        /// The only targets of a direct change out of this state. Null allows all.
        /// </summary>
        public Name[]? Allow { get; set; }

        /// <summary>How it picks its child, whenever it is entered without a named one.</summary>
        public Choose Choose { get; set; }

        /// <summary>
        /// An expression, for its parent's choice. A child without one above 0 is never picked.
        /// </summary>
        public string? Score { get; set; }

        /// <summary>A delegate in place of <see cref="Score"/>.</summary>
        public Func<double>? ScoreBy { get; set; }

        /// <summary>Events to keep while it is active, if nothing takes them.</summary>
        public Name[]? Defer { get; set; }

        /// <summary>For <c>HasTag</c>, separated by spaces.</summary>
        public string? Tags { get; set; }
    }
}
