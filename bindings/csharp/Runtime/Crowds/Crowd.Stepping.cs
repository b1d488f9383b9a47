#nullable enable
using System;
using System.Runtime.InteropServices;
using LibFsm.Interop;

namespace LibFsm
{
    /// <summary>Hears of the leaves that agents entered in one call.</summary>
    public delegate void ChangesListener(Span<AgentChange> changes);

    // Each of these is the FSMSystem call of the same name, made for many agents. If agents fail,
    // the call finishes for all and then throws; Changes and Failures say what happened.
    public sealed unsafe partial class Crowd
    {
        private readonly ReportPool<AgentChange> _changes = new();
        private readonly ReportPool<AgentAction> _actions = new();
        private bool _lastStepWasUpdate;

        /// <summary>
        /// Raised by each call of this class in which agents entered leaves, even one that throws.
        /// </summary>
        public event ChangesListener? OnChanges;

        /// <summary>The leaves entered in the last step, by ascending index.</summary>
        public Report<AgentChange> Changes => CopyChanges(wereAskedFor: true);

        /// <summary>The <c>name()</c> statements run in the last step.</summary>
        public Report<AgentAction> HostActions
        {
            get
            {
                fsm_report report = LastReport();
                var rows = (AgentAction*)report.actions;
                return Copy(_actions, rows, report.action_count, areOfUpdate: _lastStepWasUpdate);
            }
        }

        /// <summary>The first failure of each agent that had one in the last step.</summary>
        public (AgentId Agent, string Text)[] Failures => ReadMessages(
            LastReport().failure_count,
            (Crowd crowd, fsm_agent_message* items, int room) =>
                Native.fsm_crowd_failures(crowd.Handle, items, room));

        /// <summary>What the chart logged in the last step.</summary>
        public (AgentId Agent, string Text)[] Logs => ReadMessages(
            LastReport().log_count,
            (Crowd crowd, fsm_agent_message* items, int room) =>
                Native.fsm_crowd_logs(crowd.Handle, items, room));

        private delegate int MessageCall(Crowd crowd, fsm_agent_message* items, int room);

        /// <summary>Advances every agent by <paramref name="dt"/> seconds.</summary>
        public Report<AgentChange> Update(double dt) =>
            Stepped(Native.fsm_crowd_update(Handle, dt, null), isUpdate: true);

        /// <summary>Advances these agents. For the others, time stands still.</summary>
        public Report<AgentChange> Update(double dt, Agents agents)
        {
            using Scratch scratch = Scratch.Open();
            ulong* list = scratch.Agents(agents);
            int result = Native.fsm_crowd_update_agents(Handle, dt, list, agents.Count, null);
            return Stepped(result, isUpdate: true);
        }

        /// <summary>
        /// Advances the agent with index <c>i</c> by <c>dts[i]</c>, which is as long as a column.
        /// </summary>
        public Report<AgentChange> UpdateEach(ReadOnlySpan<double> dts)
        {
            fixed (double* first = &MemoryMarshal.GetReference(dts))
            {
                int result = Native.fsm_crowd_update_each(Handle, first, dts.Length, null);
                return Stepped(result, isUpdate: true);
            }
        }

        /// <summary>Handles the event at once.</summary>
        public Report<AgentChange> Fire(
            string @event, Agents agents = default, EventData data = default) =>
            Fire((EventId)EventOf(@event), agents, data);

        /// <inheritdoc cref="Fire(string, Agents, EventData)"/>
        public Report<AgentChange> Fire<T>(
            T @event, Agents agents = default, EventData data = default) where T : unmanaged, Enum
        {
            using Scratch scratch = Scratch.Open();
            return Stepped(Native.fsm_crowd_fire(
                Handle, EventOf(@event), scratch.Agents(agents), agents.Count,
                Pack(data, scratch), null));
        }

        /// <summary>
        /// Handles the event at once, with a number for each listed agent, or else for each index.
        /// </summary>
        public Report<AgentChange> Fire(
            string @event, Agents agents, AgentValues each, EventData data = default) =>
            Fire((EventId)EventOf(@event), agents, each, data);

        /// <inheritdoc cref="Fire(string, Agents, AgentValues, EventData)"/>
        public Report<AgentChange> Fire<T>(
            T @event, Agents agents, AgentValues each, EventData data = default)
            where T : unmanaged, Enum => Send(@event, 0, agents, each, null, data);

        /// <summary>
        /// Fires <c>events[i]</c> at the agent with index <c>i</c>, unless it is None.
        /// </summary>
        public Report<AgentChange> FireEach(ReadOnlySpan<EventId> events)
        {
            fixed (EventId* ids = &MemoryMarshal.GetReference(events))
            {
                return Stepped(Native.fsm_crowd_fire_each(Handle, (int*)ids, events.Length, null));
            }
        }

        /// <summary>Goes to a state without a declared transition.</summary>
        /// <remarks>With <paramref name="reenter"/>, a state that is active is restarted.</remarks>
        public Report<AgentChange> ChangeState(
            string state, Agents agents = default, bool force = false, bool reenter = false) =>
            ChangeState((StateId)StateOf(state), agents, force, reenter);

        /// <inheritdoc cref="ChangeState(string, Agents, bool, bool)"/>
        public Report<AgentChange> ChangeState<T>(
            T state, Agents agents = default, bool force = false, bool reenter = false)
            where T : unmanaged, Enum
        {
            using Scratch scratch = Scratch.Open();
            (int id, int forced) = (StateOf(state), force ? 1 : 0);
            ulong* listed = scratch.Agents(agents);
            return Stepped(reenter
                ? Native.fsm_crowd_reenter(Handle, id, listed, agents.Count, forced, null)
                : Native.fsm_crowd_change_state(Handle, id, listed, agents.Count, forced, null));
        }

        /// <summary>As <c>ChangeState</c>, but it suspends the states that it would exit.</summary>
        public Report<AgentChange> Push(
            string state, Agents agents = default, bool force = false) =>
            Push((StateId)StateOf(state), agents, force);

        /// <inheritdoc cref="Push(string, Agents, bool)"/>
        public Report<AgentChange> Push<T>(
            T state, Agents agents = default, bool force = false) where T : unmanaged, Enum
        {
            using Scratch scratch = Scratch.Open();
            return Stepped(Native.fsm_crowd_push(
                Handle, StateOf(state), scratch.Agents(agents), agents.Count, force ? 1 : 0, null));
        }

        /// <summary>Exits the state that each pushed last, and resumes what it suspended.</summary>
        public Report<AgentChange> Pop(Agents agents = default, bool force = false)
        {
            using Scratch scratch = Scratch.Open();
            return Stepped(Native.fsm_crowd_pop(
                Handle, scratch.Agents(agents), agents.Count, force ? 1 : 0, null));
        }

        /// <summary>Changes each back to its previous state.</summary>
        public Report<AgentChange> Revert(Agents agents = default, bool force = false)
        {
            using Scratch scratch = Scratch.Open();
            return Stepped(Native.fsm_crowd_revert(
                Handle, scratch.Agents(agents), agents.Count, force ? 1 : 0, null));
        }

        /// <summary>Enters the initial states.</summary>
        public Report<AgentChange> Start(Agents agents = default)
        {
            using Scratch scratch = Scratch.Open();
            return Stepped(
                Native.fsm_crowd_start(Handle, scratch.Agents(agents), agents.Count, null));
        }

        /// <summary>Runs the exit actions. The agents begin afresh at their next step.</summary>
        public Report<AgentChange> Stop(Agents agents = default)
        {
            using Scratch scratch = Scratch.Open();
            return Stepped(
                Native.fsm_crowd_stop(Handle, scratch.Agents(agents), agents.Count, null));
        }

        /// <summary>
        /// Fires the event after a delay in seconds. The id is for <see cref="Cancel"/>.
        /// </summary>
        public Report<AgentChange> Send(
            string @event, double delay, Agents agents = default, string? id = null,
            EventData data = default) => Send((EventId)EventOf(@event), delay, agents, id, data);

        /// <inheritdoc cref="Send(string, double, Agents, string, EventData)"/>
        public Report<AgentChange> Send<T>(
            T @event, double delay, Agents agents = default, string? id = null,
            EventData data = default) where T : unmanaged, Enum
        {
            using Scratch scratch = Scratch.Open();
            return Stepped(Native.fsm_crowd_send(
                Handle, EventOf(@event), delay, scratch.Agents(agents), agents.Count,
                scratch.Text(id), Pack(data, scratch), null));
        }

        /// <summary>The same, with a number for each listed agent or each index.</summary>
        public Report<AgentChange> Send(
            string @event, double delay, Agents agents, AgentValues each, string? id = null,
            EventData data = default) =>
            Send((EventId)EventOf(@event), delay, agents, each, id, data);

        /// <inheritdoc cref="Send(string, double, Agents, AgentValues, string, EventData)"/>
        public Report<AgentChange> Send<T>(
            T @event, double delay, Agents agents, AgentValues each, string? id = null,
            EventData data = default) where T : unmanaged, Enum
        {
            using Scratch scratch = Scratch.Open();
            return Stepped(Native.fsm_crowd_send_values(
                Handle, EventOf(@event), delay, scratch.Agents(agents), agents.Count,
                scratch.Text(id), Pack(data, scratch), each.CopyTo(scratch), each.Count, null));
        }

        /// <summary>
        /// Queues the event for the agents' next update, for those that live now and are not
        /// stopped before then. Safe from any thread.
        /// </summary>
        public void Post(string @event, Agents agents = default, EventData data = default) =>
            PostNamed(@event, false, agents, data);

        /// <inheritdoc cref="Post(string, Agents, EventData)"/>
        public void Post<T>(T @event, Agents agents = default, EventData data = default)
            where T : unmanaged, Enum
        {
            if (typeof(T) != typeof(EventId))
            {
                PostNamed(EnumNames<T>.NameOf(@event), true, agents, data);
                return;
            }
            using Scratch scratch = Scratch.Open();
            Check(Native.fsm_crowd_post(
                Handle, (int)EnumNames.ValueOf(@event), scratch.Agents(agents), agents.Count,
                Pack(data, scratch)));
        }

        /// <summary>The same, with a number for each listed agent or each index.</summary>
        public void Post(
            string @event, Agents agents, AgentValues each, EventData data = default) =>
            PostValues(Native.None, @event ?? throw new ArgumentNullException(nameof(@event)),
                false, agents, each, data);

        /// <inheritdoc cref="Post(string, Agents, AgentValues, EventData)"/>
        public void Post<T>(T @event, Agents agents, AgentValues each, EventData data = default)
            where T : unmanaged, Enum
        {
            string? name = typeof(T) != typeof(EventId) ? EnumNames<T>.NameOf(@event) : null;
            PostValues((int)EnumNames.ValueOf(@event), name, true, agents, each, data);
        }

        /// <summary>Withdraws the delayed events that were sent with this id.</summary>
        public void Cancel(string id, Agents agents = default)
        {
            using Scratch scratch = Scratch.Open();
            Check(Native.fsm_crowd_cancel(
                Handle, scratch.Text(id), scratch.Agents(agents), agents.Count));
        }

        /// <summary>Forgets the changes that wait for a state to finish.</summary>
        public void ClearWaiting(Agents agents = default)
        {
            using Scratch scratch = Scratch.Open();
            Check(Native.fsm_crowd_clear_waiting(Handle, scratch.Agents(agents), agents.Count));
        }

        /// <summary>Makes <c>Update</c> do nothing. <c>Fire</c> still works.</summary>
        public void Pause() => Check(Native.fsm_crowd_pause(Handle));

        /// <summary>Ends a pause.</summary>
        public void Resume() => Check(Native.fsm_crowd_resume(Handle));

        /// <summary><see cref="FSMSystem.Reseed"/>, for every agent and those to come.</summary>
        public void Reseed(ulong seed) => Check(Native.fsm_crowd_reseed(Handle, seed));

        private static fsm_event_data* Pack(in EventData data, Scratch scratch) =>
            data.Object == null
                ? scratch.Data(data, IntPtr.Zero)
                : throw new ArgumentException("A crowd's events carry no object.", nameof(data));

        private void PostNamed(string name, bool isMember, in Agents agents, in EventData data)
        {
            using Scratch scratch = Scratch.Open();
            Check(Native.fsm_crowd_post_named(
                Handle, scratch.Text(name), isMember ? 1 : 0, scratch.Agents(agents), agents.Count,
                Pack(data, scratch)));
        }

        private void PostValues(
            int id, string? name, bool isMember, in Agents agents, in AgentValues each,
            in EventData data)
        {
            using Scratch scratch = Scratch.Open();
            Check(Native.fsm_crowd_post_values(
                Handle, id, scratch.Text(name), isMember ? 1 : 0, scratch.Agents(agents),
                agents.Count, Pack(data, scratch), each.CopyTo(scratch), each.Count));
        }

        private Report<AgentChange> Stepped(int result, bool isUpdate = false)
        {
            Exception? failure =
                result == (int)ErrorCode.StepFailed ? Library.LastError(result) : null;
            if (failure == null) Check(result);
            _lastStepWasUpdate = isUpdate;
            if (isUpdate)
            {
                _changes.BeginUpdate();
                _actions.BeginUpdate();
                _args.BeginUpdate();
                _hostEvents.BeginUpdate();
                _hostEventData.BeginUpdate();
            }
            if (result == 0) return default;

            Report<AgentChange> changes = CopyChanges(wereAskedFor: false);
            if (!changes.IsEmpty && OnChanges != null)
            {
                // A listener may step the crowd.
                using Report<AgentChange>.Enumerator hold = changes.GetEnumerator();
                OnChanges(changes.Peek());
            }
            return failure == null ? changes : throw failure;
        }

        private Report<AgentChange> CopyChanges(bool wereAskedFor)
        {
            fsm_report report = LastReport();
            var rows = (AgentChange*)report.changes;
            return Copy(_changes, rows, report.change_count, wereAskedFor, _lastStepWasUpdate);
        }

        private fsm_report LastReport()
        {
            var report = new fsm_report { size = (uint)sizeof(fsm_report) };
            Check(Native.fsm_crowd_report(Handle, &report));
            return report;
        }

        private Report<T> Copy<T>(
            ReportPool<T> pool, void* rows, int count, bool wereAskedFor = true,
            bool areOfUpdate = false) where T : unmanaged
        {
            Report<T> report = pool.Copy(new Span<T>(rows, count), wereAskedFor, areOfUpdate);
            GC.KeepAlive(this);
            return report;
        }

        private (AgentId, string)[] ReadMessages(int count, MessageCall call)
        {
            if (count == 0) return Array.Empty<(AgentId, string)>();
            var messages = new fsm_agent_message[count];
            fixed (fsm_agent_message* items = messages) Check(call(this, items, count));
            return Array.ConvertAll(
                messages, message => ((AgentId)message.agent, Copy(message.text)));
        }
    }
}
