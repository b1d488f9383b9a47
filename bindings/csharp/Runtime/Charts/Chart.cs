#nullable enable
using System;
using System.Runtime.ExceptionServices;
using System.Text;
using LibFsm.Interop;

namespace LibFsm
{
    /// <summary>
    /// States and transitions, checked and read-only. Any number of machines, crowds and threads
    /// can share one, and those made from it go on working after it is disposed.
    /// </summary>
    public sealed unsafe class Chart : Catalog
    {
        private Chart(Source source, Func<string, byte[]?>? resolver = null) : base(null)
        {
            Library.CheckAbi();
            using var collector = new Collector { Resolver = resolver };
            fsm_chart_options options = collector.ChartOptions;
            ulong handle;
            int status = source(&options, &handle);
            if (collector.Failure != null) ExceptionDispatchInfo.Throw(collector.Failure);
            if (collector.Errors.Count > 0) throw new ChartException(collector.Errors);
            Check(status);
            Handle = handle;
            ShareNames();
        }

        private delegate int Source(fsm_chart_options* options, ulong* chart);

        /// <summary>The <c>name</c> attribute of the file, or "".</summary>
        public string Name => Copy(Native.fsm_chart_name(Handle));

        /// <summary>What loading noticed. <see cref="Check()"/> looks for more.</summary>
        public Diagnostic[] Warnings
        {
            get
            {
                Diagnostic[] warnings = Array.ConvertAll(
                    ReadList<fsm_diagnostic>(
                        (items, room) => Native.fsm_chart_warnings(Handle, items, room)),
                    warning => new Diagnostic(warning));
                GC.KeepAlive(this);
                return warnings;
            }
        }

        /// <summary>Reads an SCXML file and its parts.</summary>
        /// <exception cref="ChartException">It does not compile.</exception>
        public static Chart Load(string path) => new((options, chart) =>
        {
            using Scratch scratch = Scratch.Open();
            return Native.fsm_chart_load(scratch.Text(path), options, chart);
        });

        /// <summary>
        /// Reads SCXML text, and no file. <paramref name="file"/> stands for it in messages.
        /// <paramref name="resolver"/> gives the bytes of a part's file, or null if there is none,
        /// for a path that begins with the folder of <paramref name="file"/>.
        /// </summary>
        /// <exception cref="ChartException">It does not compile.</exception>
        public static Chart Parse(
            string scxml, string? file = null, Func<string, byte[]?>? resolver = null) =>
            // The byte-order mark overrules whatever encoding the text declares.
            Parse(Encoding.UTF8.GetBytes('\uFEFF' + scxml.TrimStart('\uFEFF')), file, resolver);

        /// <summary>Reads the bytes of an SCXML file.</summary>
        /// <exception cref="ChartException">It does not compile.</exception>
        public static Chart Parse(
            byte[] scxml, string? file = null, Func<string, byte[]?>? resolver = null)
        {
            return new(Read, resolver);

            int Read(fsm_chart_options* options, ulong* chart)
            {
                using Scratch scratch = Scratch.Open();
                // An empty array would give a null pointer, where an empty file is meant.
                fixed (byte* bytes = scxml.Length > 0 ? scxml : new byte[1])
                {
                    return Native.fsm_chart_parse(
                        bytes, scxml.Length, scratch.Text(file), options, chart);
                }
            }
        }

        /// <summary>
        /// The <see cref="Warnings"/> and what a deeper look finds, such as unreachable states. In
        /// a file, each begins with <c>file:line: </c>.
        /// </summary>
        public string[] Check() =>
            ReadText((text, room) => Native.fsm_chart_check(Handle, text, room))
                .Split('\n', StringSplitOptions.RemoveEmptyEntries);

        /// <summary>A file that loads back to the same names and behaviour.</summary>
        public string ToScxml() =>
            ReadText((text, room) => Native.fsm_chart_to_scxml(Handle, text, room));

        internal static Chart Of(Catalog owner) => new((options, chart) =>
        {
            int status = Native.fsm_get_chart(owner.Handle, options, chart);
            GC.KeepAlive(owner);
            return status;
        });

        private protected override int Destroy() => Native.fsm_chart_destroy(Handle);
    }
}
