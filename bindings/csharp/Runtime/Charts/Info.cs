#nullable enable
using System;

namespace LibFsm
{
    /// <summary>What a state is.</summary>
    public enum StateKind
    {
        /// <summary>A leaf, or a parent with one active child.</summary>
        Normal,
        /// <summary>All of its children, the regions, are active at once.</summary>
        Parallel,
        /// <summary>Completes its parent, or at the top level the machine.</summary>
        Final,
        /// <summary>A target that resumes the child that its parent was in.</summary>
        ShallowHistory,
        /// <summary>A target that resumes the leaves that its parent was in.</summary>
        DeepHistory,
    }

    /// <summary>How a parent picks its child, whenever it is entered without a named one.</summary>
    public enum Choose
    {
        /// <summary>It starts in its initial state.</summary>
        Initial,
        /// <summary>The child with the highest score; of equals, the first.</summary>
        Best,
        /// <summary>A child drawn in proportion to the scores.</summary>
        Weighted,
    }

    /// <summary>What a variable holds.</summary>
    public enum VariableType
    {
        /// <summary>A <c>double</c>.</summary>
        Number,
        /// <summary>A <c>bool</c>.</summary>
        Bool,
        /// <summary>A <c>float</c>.</summary>
        Float,
        /// <summary>
        /// An <c>int</c>. Storing a fraction or a value out of range is an error.
        /// </summary>
        Int,
        /// <summary>A name such as <c>'grunt'</c>. A column has its id, as an int.</summary>
        Symbol,
    }

    /// <summary>How a transition is taken.</summary>
    [Flags]
    public enum TransitionFlags
    {
        /// <summary>As soon as it is enabled.</summary>
        Always = 1,
        /// <summary>From whatever is active beneath its source.</summary>
        Any = 2,
        /// <summary>With <see cref="Any"/>: restarting an active target.</summary>
        Reenter = 4,
        /// <summary>Without waiting for states that must finish.</summary>
        Force = 8,
        /// <summary>Without exiting its source on the way to a descendant.</summary>
        Internal = 16,
        /// <summary>After its source has been active for some time.</summary>
        After = 32,
        /// <summary>At most once per update.</summary>
        Polled = 64,
        /// <summary>Suspending the states that it would exit.</summary>
        Push = 128,
        /// <summary>Exiting the pushed state, and resuming those.</summary>
        Pop = 256,
    }

    /// <summary>The language of a diagram.</summary>
    public enum DiagramFormat
    {
        /// <summary>For Markdown pages.</summary>
        Mermaid,
        /// <summary>For Graphviz, which makes pictures of it.</summary>
        Dot,
    }

    /// <summary>A state's place in its chart.</summary>
    public sealed class StateInfo
    {
        internal StateInfo() { }

        /// <summary>Its name.</summary>
        public StateName Name { get; internal set; }

        /// <summary>Its kind.</summary>
        public StateKind Kind { get; internal set; }

        /// <summary>None at the top level.</summary>
        public StateName Parent { get; internal set; }

        /// <summary>In document order, histories included.</summary>
        public StateName[] Children { get; internal set; } = Array.Empty<StateName>();

        /// <summary>Empty unless it was named.</summary>
        public StateName[] Initial { get; internal set; } = Array.Empty<StateName>();

        /// <summary>How it picks its child.</summary>
        public Choose Choose { get; internal set; }

        /// <summary>For its parent's choice, as an expression.</summary>
        public string Score { get; internal set; } = "";

        /// <summary>The events that it defers, separated by spaces.</summary>
        public string Defer { get; internal set; } = "";

        /// <summary>Separated by spaces.</summary>
        public string Tags { get; internal set; } = "";
    }

    /// <summary>A transition as it was declared.</summary>
    public sealed class TransitionInfo
    {
        internal TransitionInfo() { }

        /// <summary>Its id.</summary>
        public TransitionId Id { get; internal set; }

        /// <summary>None for the machine's own.</summary>
        public StateName From { get; internal set; }

        /// <summary>Empty if it only runs its action.</summary>
        public StateName[] To { get; internal set; } = Array.Empty<StateName>();

        /// <summary>Its events, separated by spaces.</summary>
        public string On { get; internal set; } = "";

        /// <summary>Its guard as an expression.</summary>
        public string When { get; internal set; } = "";

        /// <summary>In seconds.</summary>
        public double? After { get; internal set; }

        /// <summary>The same as an expression.</summary>
        public string AfterExpr { get; internal set; } = "";

        /// <summary>Its period in seconds, as an expression.</summary>
        public string Every { get; internal set; } = "";

        /// <summary>Its chance per second, as an expression.</summary>
        public string Rate { get; internal set; } = "";

        /// <summary>How it is taken.</summary>
        public TransitionFlags Flags { get; internal set; }
    }

    /// <summary>A transition or a direct change that waits for a state to finish.</summary>
    public readonly struct WaitingChange
    {
        internal WaitingChange(Catalog catalog, in Interop.fsm_waiting_change native)
        {
            Transition = (TransitionId)native.transition;
            From = catalog.StateName((StateId)native.from);
            To = catalog.StateName((StateId)native.to);
            Event = catalog.EventName((EventId)native.@event);
        }

        /// <summary>None for a direct change.</summary>
        public TransitionId Transition { get; }

        /// <summary>None for the machine's own transitions.</summary>
        public StateName From { get; }

        /// <summary>The target.</summary>
        public StateName To { get; }

        /// <summary>The event that was fired.</summary>
        public EventName Event { get; }
    }
}
