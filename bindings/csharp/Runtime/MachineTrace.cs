#nullable enable
using System;
using LibFsm.Interop;

namespace LibFsm
{
    /// <summary>What a machine or an agent did, with its chart.</summary>
    // Not called Trace, which System.Diagnostics has.
    public sealed unsafe class MachineTrace
    {
        /// <summary>From the contents of a trace file.</summary>
        public MachineTrace(string text) =>
            Text = text ?? throw new ArgumentNullException(nameof(text));

        /// <summary>The contents of a trace file, for <c>fsm view</c>.</summary>
        public string Text { get; }

        /// <summary>The diagram of its chart, for Graphviz.</summary>
        public string ToDot()
        {
            using Scratch scratch = Scratch.Open();
            byte* trace = scratch.Text(Text);
            return Library.ReadText((text, room) => Native.fsm_trace_dot(trace, text, room));
        }

        /// <summary>One page that replays it, offline.</summary>
        /// <param name="svg">
        /// What Graphviz made of <see cref="ToDot"/>. Without it, states are nested boxes.
        /// </param>
        public string ToHtml(string? svg = null)
        {
            using Scratch scratch = Scratch.Open();
            byte* trace = scratch.Text(Text);
            byte* picture = scratch.Text(svg);
            return Library.ReadText(
                (text, room) => Native.fsm_trace_page(trace, picture, text, room));
        }
    }
}
