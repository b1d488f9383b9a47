#nullable enable
using System;
using System.IO;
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

        /// <summary>Reads a file from <see cref="Save"/> or from <c>fsm run --trace</c>.</summary>
        public static MachineTrace Load(string path) => new(File.ReadAllText(path));

        /// <summary>Writes the file that <c>fsm view</c> reads.</summary>
        public void Save(string path) => File.WriteAllText(path, Text);

        /// <summary>The diagram of its chart, for Graphviz.</summary>
        public string Dot()
        {
            using Scratch scratch = Scratch.Open();
            byte* trace = scratch.Text(Text);
            return Library.ReadText((text, room) => Native.fsm_trace_dot(trace, text, room));
        }

        /// <summary>One page that replays it, offline.</summary>
        /// <param name="svg">Ignored: the page draws its own diagram.</param>
        public string Page(string? svg = null)
        {
            using Scratch scratch = Scratch.Open();
            byte* trace = scratch.Text(Text);
            return Library.ReadText((text, room) => Native.fsm_trace_page(trace, null, text, room));
        }
    }
}
