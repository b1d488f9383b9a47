#nullable enable
using LibFsm.Interop;

namespace LibFsm
{
    /// <summary>
    /// A <see cref="Crowd"/> as one integer, for Burst jobs. Nothing here allocates, throws or uses
    /// a managed object: a call returns its result, or an <see cref="ErrorCode"/>, which is below
    /// -1.
    /// </summary>
    /// <remarks>
    /// A call that steps returns the number of changes. <c>agents</c> and <c>count</c> say whom it
    /// is for, by default all. Pointers are valid until the crowd is disposed or collected, and
    /// those to changes and actions only until its next step, or, if they are an update's, until
    /// the next update.
    /// </remarks>
    public readonly unsafe struct CrowdHandle
    {
        private const int All = Native.FSM_ALL_AGENTS;

        private readonly ulong _handle;

        internal CrowdHandle(ulong handle) => _handle = handle;

        /// <summary>Whether a result is an <see cref="ErrorCode"/>.</summary>
        public static bool IsError(int result) => Native.IsError(result);

        /// <summary>Advances every agent by <paramref name="dt"/> seconds.</summary>
        public int Update(double dt) => Native.fsm_crowd_update(_handle, dt, null);

        /// <summary>Advances these agents. For the others, time stands still.</summary>
        public int Update(double dt, AgentId* agents, int count) =>
            Native.fsm_crowd_update_agents(_handle, dt, (ulong*)agents, count, null);

        /// <summary>
        /// Advances the agent with index <c>i</c> by <c>dts[i]</c>. The count is the capacity.
        /// </summary>
        public int UpdateEach(double* dts, int count) =>
            Native.fsm_crowd_update_each(_handle, dts, count, null);

        /// <summary>Handles the event at once.</summary>
        public int Fire(EventId @event) => Fire(@event, null, All);

        /// <inheritdoc cref="Fire(EventId)"/>
        public int Fire(EventId @event, AgentId* agents, int count) =>
            Native.fsm_crowd_fire(_handle, (int)@event, (ulong*)agents, count, null, null);

        /// <summary>
        /// The same, with each listed agent's own <c>_event.data</c>, or its field with this
        /// null-terminated UTF-8 name.
        /// </summary>
        public int Fire(
            EventId @event, AgentId* agents, int count, double* values, byte* name = null)
        {
            var each = new fsm_field_values { name = name, values = values, count = count };
            return Native.fsm_crowd_fire_values(
                _handle, (int)@event, (ulong*)agents, count, null, &each, 1, null);
        }

        /// <summary>
        /// Fires <c>events[i]</c> at the agent with index <c>i</c>, unless it is None.
        /// </summary>
        public int FireEach(EventId* events, int count) =>
            Native.fsm_crowd_fire_each(_handle, (int*)events, count, null);

        /// <summary>Goes to a state without a declared transition.</summary>
        public int ChangeState(StateId state, bool force = false) =>
            ChangeState(state, null, All, force);

        /// <inheritdoc cref="ChangeState(StateId, bool)"/>
        public int ChangeState(StateId state, AgentId* agents, int count, bool force = false) =>
            Native.fsm_crowd_change_state(
                _handle, (int)state, (ulong*)agents, count, force ? 1 : 0, null);

        /// <summary>Queues the event for the next update. Safe from parallel jobs.</summary>
        public int Post(EventId @event) => Post(@event, null, All);

        /// <inheritdoc cref="Post(EventId)"/>
        public int Post(EventId @event, AgentId* agents, int count) =>
            Native.fsm_crowd_post(_handle, (int)@event, (ulong*)agents, count, null);

        /// <summary>The same, with values as for <c>Fire</c>.</summary>
        public int Post(
            EventId @event, AgentId* agents, int count, double* values, byte* name = null)
        {
            var each = new fsm_field_values { name = name, values = values, count = count };
            return Native.fsm_crowd_post_values(
                _handle, (int)@event, null, 0, (ulong*)agents, count, null, &each, 1);
        }

        /// <summary>
        /// Spawns agents and writes their ids, or spawns none if they do not all fit.
        /// </summary>
        public int Spawn(AgentId* spawned, int count) =>
            Native.fsm_crowd_spawn(_handle, (ulong*)spawned, count);

        /// <summary>Removes agents, running no action.</summary>
        public int Despawn(AgentId* agents, int count) =>
            Native.fsm_crowd_despawn(_handle, (ulong*)agents, count);

        /// <summary>Returns the <see cref="StateId"/> of the agent's first active leaf.</summary>
        public int Current(AgentId agent) => Native.fsm_crowd_current(_handle, (ulong)agent);

        /// <summary>Writes the current leaf of every index. The count is the capacity.</summary>
        public int Leaves(StateId* leaves, int count) =>
            Native.fsm_crowd_leaves(_handle, (int*)leaves, count);

        /// <summary>Likewise the seconds in each, for a crowd that keeps times.</summary>
        public int LeafTimes(double* seconds, int count) =>
            Native.fsm_crowd_leaf_times(_handle, seconds, count);

        /// <summary>Returns the number of agents in which the state is active.</summary>
        public int CountIn(StateId state) => Native.fsm_crowd_count_in(_handle, (int)state);

        /// <summary>Points at a variable of every agent, and returns the capacity.</summary>
        public int Column(VariableId variable, VariableType type, out void* values)
        {
            void* data = null;
            int length = Native.fsm_crowd_column(_handle, (int)variable, (int)type, &data);
            values = data;
            return length;
        }

        /// <summary>
        /// Points at the leaves entered in the last step, and returns their number.
        /// </summary>
        public int Changes(out AgentChange* changes)
        {
            var report = new fsm_report { size = (uint)sizeof(fsm_report) };
            int count = Native.fsm_crowd_report(_handle, &report);
            changes = (AgentChange*)report.changes;
            return count;
        }

        /// <summary>
        /// Points at the <c>name()</c> statements of the last step, and returns their number.
        /// </summary>
        public int HostActions(out AgentAction* actions)
        {
            var report = new fsm_report { size = (uint)sizeof(fsm_report) };
            int status = Native.fsm_crowd_report(_handle, &report);
            actions = (AgentAction*)report.actions;
            return IsError(status) ? status : report.action_count;
        }
    }
}
