#nullable enable
using LibFsm.Interop;

namespace LibFsm
{
    public sealed unsafe partial class FSMSystem
    {
        /// <summary>
        /// A line for each transition of the active states, which says why it is not being taken.
        /// It changes nothing and calls no delegate.
        /// </summary>
        public string Explain() => ReadText((text, room) => Native.fsm_explain(Handle, text, room));

        /// <summary>
        /// Begins a new trace of the last so many events, transitions and changes of variables; 0
        /// stands for 100,000. Tracing never changes behaviour.
        /// </summary>
        public void StartTrace(int records = 0) => Check(Native.fsm_start_trace(Handle, records));

        /// <summary>
        /// Begins a new trace that also goes to a file as it grows, for <c>fsm view --live</c>.
        /// </summary>
        public void StreamTrace(string path, int records = 0)
        {
            using Scratch scratch = Scratch.Open();
            Check(Native.fsm_stream_trace(Handle, scratch.Text(path), records));
        }

        /// <summary>Discards the trace, if there is one.</summary>
        public void StopTrace() => Check(Native.fsm_stop_trace(Handle));

        /// <summary>The trace so far. Tracing goes on.</summary>
        public MachineTrace Trace() =>
            new(ReadText((text, room) => Native.fsm_trace_text(Handle, text, room)));
    }
}
