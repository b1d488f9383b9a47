#nullable enable
// Ids count from 0. They hold for every machine and crowd of one chart, and survive edits. A call
// that takes a member of the user's enum also takes an id.
namespace LibFsm
{
    /// <summary>From <see cref="Catalog.StateId"/>.</summary>
    public enum StateId
    {
        /// <summary>No state.</summary>
        None = -1,
    }

    /// <summary>From <see cref="Catalog.EventId"/>.</summary>
    public enum EventId
    {
        /// <summary>No event.</summary>
        None = -1,
    }

    /// <summary>From <see cref="Catalog.VariableId"/>.</summary>
    public enum VariableId
    {
        /// <summary>No variable.</summary>
        None = -1,
    }

    /// <summary>From <see cref="Catalog.ActionId"/>: what a chart calls as <c>name()</c>.</summary>
    public enum ActionId
    {
        /// <summary>No action.</summary>
        None = -1,
    }

    /// <summary>From <see cref="Catalog.SymbolId"/>: what a column of symbols holds.</summary>
    public enum SymbolId
    {
        /// <summary>No symbol.</summary>
        None = -1,
    }

    /// <summary>For <see cref="FSMSystem.RemoveTransition"/>.</summary>
    public enum TransitionId
    {
        /// <summary>No transition.</summary>
        None = -1,
    }

    /// <summary>For <see cref="FSMSystem.RemoveListener"/>.</summary>
    public enum ListenerId
    {
        /// <summary>No listener.</summary>
        None = -1,
    }

    /// <summary>An agent of a crowd. Unlike its index, it is never given to another.</summary>
    public enum AgentId : ulong
    {
    }
}
