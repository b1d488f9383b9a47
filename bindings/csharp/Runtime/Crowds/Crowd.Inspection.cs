#nullable enable
using LibFsm.Interop;

namespace LibFsm
{
    public sealed unsafe partial class Crowd
    {
        /// <inheritdoc cref="FSMSystem.Explain"/>
        public string Explain(AgentId agent) =>
            ReadText((text, room) => Native.fsm_crowd_explain(Handle, (ulong)agent, text, room));

        /// <summary>
        /// Gives each of the agents a trace of its own, which outlasts it. See
        /// <see cref="FSMSystem.StartTrace"/>.
        /// </summary>
        public void StartTrace(Agents agents, int records = 0)
        {
            using Scratch scratch = Scratch.Open();
            ulong* chosen = scratch.Agents(agents);
            Check(Native.fsm_crowd_start_trace(Handle, chosen, agents.Count, records));
        }

        /// <summary>See <see cref="FSMSystem.StreamTrace"/>.</summary>
        public void StreamTrace(AgentId agent, string path, int records = 0)
        {
            using Scratch scratch = Scratch.Open();
            Check(Native.fsm_crowd_stream_trace(Handle, (ulong)agent, scratch.Text(path), records));
        }

        /// <summary>Discards the agents' traces.</summary>
        public void StopTrace(Agents agents = default)
        {
            using Scratch scratch = Scratch.Open();
            Check(Native.fsm_crowd_stop_trace(Handle, scratch.Agents(agents), agents.Count));
        }

        /// <summary>The agent's trace so far. Tracing goes on.</summary>
        public MachineTrace Trace(AgentId agent) => new(ReadText(
            (text, room) => Native.fsm_crowd_trace_text(Handle, (ulong)agent, text, room)));
    }
}
