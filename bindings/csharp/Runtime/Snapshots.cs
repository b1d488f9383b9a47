#nullable enable
using System;
using System.Collections.Generic;
using LibFsm.Interop;

namespace LibFsm
{
    /// <summary>
    /// For restoring into a chart that was edited since. All else is matched by name.
    /// </summary>
    public sealed class RestoreOptions
    {
        /// <summary>
        /// Rather than refuse the snapshot, put a state that is gone in its nearest surviving
        /// parent, and drop whatever else has no place.
        /// </summary>
        public bool FallBack { get; set; }

        /// <summary>The new names of states, variables and events, by their old ones.</summary>
        public Dictionary<string, string> Renames { get; } = new();

        /// <summary>Restoring adds a line for whatever was not carried over as it was.</summary>
        public List<string> Report { get; } = new();
    }

    /// <summary>The native form of <see cref="RestoreOptions"/>, for one call.</summary>
    internal readonly unsafe ref struct RestoreCall
    {
        private readonly RestoreOptions? _given;
        private readonly Collector? _collector;

        public RestoreCall(RestoreOptions? options, Scratch scratch) : this()
        {
            if (options == null) return;
            fsm_rename* renames = scratch.Allocate<fsm_rename>(options.Renames.Count);
            int count = 0;
            foreach ((string from, string to) in options.Renames)
            {
                renames[count++] =
                    new fsm_rename { from = scratch.Text(from), to = scratch.Text(to) };
            }
            Options = scratch.Allocate<fsm_restore_options>(1);
            (_given, _collector) = (options, new Collector());
            *Options = new fsm_restore_options
            {
                size = (uint)sizeof(fsm_restore_options),
                fall_back = options.FallBack ? 1 : 0,
                renames = renames,
                rename_count = count,
                on_report = Collector.LineHook,
                user = _collector.User,
            };
        }

        public fsm_restore_options* Options { get; }

        public void Dispose()
        {
            _given?.Report.AddRange(_collector!.Lines);
            _collector?.Dispose();
        }
    }

    internal static class Snapshots
    {
        public delegate int Saver(Span<byte> buffer);

        public static byte[] ToArray(Saver save)
        {
            byte[] bytes = Array.Empty<byte>();
            int size;
            while ((size = save(bytes)) > bytes.Length) bytes = new byte[size];
            Array.Resize(ref bytes, size);
            return bytes;
        }
    }
}
