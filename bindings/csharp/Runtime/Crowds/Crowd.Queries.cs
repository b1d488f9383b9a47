#nullable enable
using System;
using LibFsm.Interop;

namespace LibFsm
{
    public sealed unsafe partial class Crowd
    {
        private readonly ReportPool<AgentId> _lists = new();
        private readonly ReportPool<int> _counts = new();

        /// <summary>The living agents by ascending index.</summary>
        public Report<AgentId> Agents
        {
            get
            {
                ulong* agents;
                int count = Check(Native.fsm_crowd_agents(Handle, &agents));
                return Copy(_lists, agents, count);
            }
        }

        /// <summary><see cref="CountIn(string)"/> for every state, indexed by its id.</summary>
        public Report<int> Counts
        {
            get
            {
                int* counts;
                int count = Check(Native.fsm_crowd_counts(Handle, &counts));
                return Copy(_counts, counts, count);
            }
        }

        /// <summary>The number of the agent at index 0.</summary>
        public uint FirstAgent
        {
            get
            {
                uint number;
                Check(Native.fsm_crowd_first_agent(Handle, &number));
                return number;
            }
        }

        /// <summary>The seed of <c>Math.random()</c>.</summary>
        public ulong Seed
        {
            get
            {
                ulong seed;
                Check(Native.fsm_crowd_seed(Handle, &seed));
                return seed;
            }
        }

        /// <summary>The seconds of all updates, except those for listed agents.</summary>
        public double Clock
        {
            get
            {
                double seconds;
                Check(Native.fsm_crowd_clock(Handle, &seconds));
                return seconds;
            }
        }

        /// <summary>Whether it is paused.</summary>
        public bool IsPaused => Check(Native.fsm_crowd_is_paused(Handle)) != 0;

        /// <summary>The vector instruction set in use.</summary>
        public string InstructionSet => Copy(Native.fsm_crowd_instruction_set(Handle));

        /// <summary>The agents in which the state is active.</summary>
        public Report<AgentId> AgentsIn(string state) => AgentsIn((StateId)StateOf(state));

        /// <inheritdoc cref="AgentsIn(string)"/>
        public Report<AgentId> AgentsIn<T>(T state) where T : unmanaged, Enum
        {
            ulong* agents;
            int count = Check(Native.fsm_crowd_agents_in(Handle, StateOf(state), &agents));
            return Copy(_lists, agents, count);
        }

        /// <summary>The agents in which an active state has the tag.</summary>
        public Report<AgentId> AgentsTagged(string tag)
        {
            using Scratch scratch = Scratch.Open();
            ulong* agents;
            int count = Check(Native.fsm_crowd_agents_tagged(Handle, scratch.Text(tag), &agents));
            return Copy(_lists, agents, count);
        }

        /// <summary>
        /// The number of agents in which the state, a leaf or a parent, is active.
        /// </summary>
        public int CountIn(string state) => CountIn((StateId)StateOf(state));

        /// <inheritdoc cref="CountIn(string)"/>
        public int CountIn<T>(T state) where T : unmanaged, Enum =>
            Check(Native.fsm_crowd_count_in(Handle, StateOf(state)));

        /// <summary>
        /// Writes the id of <see cref="Current"/> for every index, and None where no agent has
        /// started. The span is as long as a column.
        /// </summary>
        public void Leaves(Span<StateId> leaves)
        {
            fixed (StateId* first = leaves)
            {
                Check(Native.fsm_crowd_leaves(Handle, (int*)first, leaves.Length));
            }
        }

        /// <summary>
        /// Likewise the seconds in each of those. It needs <see cref="CrowdOptions.KeepTimes"/>.
        /// </summary>
        public void LeafTimes(Span<double> seconds)
        {
            fixed (double* first = seconds)
            {
                Check(Native.fsm_crowd_leaf_times(Handle, first, seconds.Length));
            }
        }

        /// <summary>The agent's first active leaf; none before it starts.</summary>
        public StateName Current(AgentId agent) =>
            StateName((StateId)Check(Native.fsm_crowd_current(Handle, (ulong)agent)));

        /// <summary>The leaf that was active before the agent's last change, or none.</summary>
        public StateName Previous(AgentId agent) =>
            StateName((StateId)Check(Native.fsm_crowd_previous(Handle, (ulong)agent)));

        /// <summary>The agent's active leaves in document order, in a new array.</summary>
        public StateName[] Active(AgentId agent) =>
            ReadStates((ids, room) => Native.fsm_crowd_active(Handle, (ulong)agent, ids, room));

        /// <summary>What the last call that stepped had to do. It allocates.</summary>
        public CrowdStats Stats()
        {
            ulong woken, moved;
            int count = Check(Native.fsm_crowd_stats(Handle, &woken, &moved, null, 0));
            var rows = new fsm_plain_steps[count];
            fixed (fsm_plain_steps* first = rows)
            {
                Check(Native.fsm_crowd_stats(Handle, &woken, &moved, first, count));
            }
            PlainSteps[] steps = Array.ConvertAll(
                rows, row => new PlainSteps(row.agents, row.line, Native.Text(row.reason)));
            return new CrowdStats((long)woken, (long)moved, steps);
        }

        /// <summary>The agent's changes that wait for a state to finish, in a new array.</summary>
        public WaitingChange[] Waiting(AgentId agent) =>
            ReadWaiting(
                (items, room) => Native.fsm_crowd_waiting(Handle, (ulong)agent, items, room));

        /// <summary>Whether the state, a leaf or a parent, is active in the agent.</summary>
        public bool IsIn(AgentId agent, string state) => IsIn(agent, (StateId)StateOf(state));

        /// <inheritdoc cref="IsIn(AgentId, string)"/>
        public bool IsIn<T>(AgentId agent, T state) where T : unmanaged, Enum =>
            Check(Native.fsm_crowd_is_in(Handle, (ulong)agent, StateOf(state))) != 0;

        /// <summary>
        /// Seconds in a state. Without <see cref="CrowdOptions.KeepTimes"/>, a crowd keeps only the
        /// times that its chart reads.
        /// </summary>
        public double TimeInState(AgentId agent, string state) =>
            TimeInState(agent, (StateId)StateOf(state));

        /// <inheritdoc cref="TimeInState(AgentId, string)"/>
        public double TimeInState<T>(AgentId agent, T state) where T : unmanaged, Enum
        {
            double seconds;
            Check(Native.fsm_crowd_time_in_state(Handle, (ulong)agent, StateOf(state), &seconds));
            return seconds;
        }

        /// <summary>Whether an active state of the agent has the tag.</summary>
        public bool HasTag(AgentId agent, string tag)
        {
            using Scratch scratch = Scratch.Open();
            return Check(Native.fsm_crowd_has_tag(Handle, (ulong)agent, scratch.Text(tag))) != 0;
        }

        /// <summary>The agent's leaves that pushes have suspended, newest first.</summary>
        public StateName[] Suspended(AgentId agent) =>
            ReadStates((ids, room) => Native.fsm_crowd_suspended(Handle, (ulong)agent, ids, room));

        /// <summary>
        /// Seconds until the transition's delay runs out; 0 if there is nothing to wait for.
        /// </summary>
        public double TimeLeft(AgentId agent, TransitionId transition)
        {
            double seconds;
            Check(Native.fsm_crowd_time_left(Handle, (ulong)agent, (int)transition, &seconds));
            return seconds;
        }

        /// <summary>The known events that a transition of the agent would take now.</summary>
        public EventName[] AvailableEvents(AgentId agent) => Array.ConvertAll(
            ReadList<int>(
                (ids, room) => Native.fsm_crowd_available_events(Handle, (ulong)agent, ids, room)),
            id => EventName((EventId)id));

        /// <summary>Whether the agent has entered its initial states.</summary>
        public bool IsStarted(AgentId agent) =>
            Check(Native.fsm_crowd_is_started(Handle, (ulong)agent)) != 0;

        /// <summary>Whether the agent has reached a final state at the top level.</summary>
        public bool IsFinished(AgentId agent) =>
            Check(Native.fsm_crowd_is_finished(Handle, (ulong)agent)) != 0;

        /// <summary>Whether a transition of the agent would take the event now.</summary>
        public bool CanFire(AgentId agent, string @event, in EventData data = default) =>
            CanFire(agent, (EventId)EventOf(@event), data);

        /// <inheritdoc cref="CanFire(AgentId, string, in EventData)"/>
        public bool CanFire<T>(AgentId agent, T @event, in EventData data = default)
            where T : unmanaged, Enum
        {
            using Scratch scratch = Scratch.Open();
            return Check(Native.fsm_crowd_can_fire(
                Handle, (ulong)agent, EventOf(@event), Pack(data, scratch))) != 0;
        }
    }
}
