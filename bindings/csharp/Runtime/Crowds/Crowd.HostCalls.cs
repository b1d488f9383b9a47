#nullable enable
using System;
using System.Runtime.InteropServices;
using LibFsm.Interop;

namespace LibFsm
{
    /// <summary>An event that an agent sent to the game.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct AgentEvent
    {
        /// <summary>It may have been despawned since.</summary>
        public readonly AgentId Agent;

        /// <summary>The agent's place in the columns.</summary>
        public readonly int Index;

        /// <summary>See <see cref="Catalog.EventId"/>.</summary>
        public readonly EventId Event;
    }

    /// <summary>
    /// The numbers that go with each row of a report, as <c>[row, place]</c>. Those that a row does
    /// not have are NaN. They last as a <see cref="Report{T}"/> does outside a <c>foreach</c>.
    /// </summary>
    public readonly struct RowValues
    {
        internal RowValues(Report<double> values, int width) => (Values, Width) = (values, width);

        /// <summary>All of them, row after row.</summary>
        public Report<double> Values { get; }

        /// <summary>How many each row has.</summary>
        public int Width { get; }

        /// <summary>Those of one row.</summary>
        public Span<double> this[int row] => Values.Peek().Slice(row * Width, Width);

        /// <summary>One number.</summary>
        public double this[int row, int place] => place < Width ? this[row][place] : double.NaN;
    }

    // What the last step handed to the game. Only HostFields makes garbage.
    public sealed unsafe partial class Crowd
    {
        private readonly ReportPool<AgentEvent> _hostEvents = new();
        private readonly ReportPool<double> _args = new();
        private readonly ReportPool<double> _hostEventData = new();

        /// <summary>The arguments of each of <see cref="HostActions"/>.</summary>
        public RowValues HostActionArgs
        {
            get
            {
                double* values;
                int rows = LastReport().action_count;
                int width = Check(Native.fsm_crowd_host_action_args(Handle, &values));
                return new(CopyOfStep(_args, values, checked(rows * width)), width);
            }
        }

        /// <summary>The events that agents sent to the game, by ascending index.</summary>
        public Report<AgentEvent> HostEvents
        {
            get
            {
                fsm_agent_event* rows;
                int count = Check(Native.fsm_crowd_host_events(Handle, &rows));
                return CopyOfStep(_hostEvents, rows, count);
            }
        }

        /// <summary>For each of those, a number for each of <see cref="HostFields"/>.</summary>
        public RowValues HostEventData
        {
            get
            {
                fsm_agent_event* events;
                double* values;
                int rows = Check(Native.fsm_crowd_host_events(Handle, &events));
                int width = Check(Native.fsm_crowd_host_event_data(Handle, &values));
                return new(CopyOfStep(_hostEventData, values, checked(rows * width)), width);
            }
        }

        /// <summary>The names of all that those events can carry; "" for an unnamed one.</summary>
        public string[] HostFields => Array.ConvertAll(
            ReadList<IntPtr>(
                (names, room) => Native.fsm_crowd_host_fields(Handle, (byte**)names, room)),
            name => Copy((byte*)name));

        /// <summary>The place of one of them in a row of <see cref="HostEventData"/>.</summary>
        public int HostField(string name = "")
        {
            using Scratch scratch = Scratch.Open();
            return Check(Native.fsm_crowd_host_field(Handle, scratch.Text(name)));
        }

        private Report<T> CopyOfStep<T>(ReportPool<T> pool, void* rows, int count)
            where T : unmanaged => Copy(pool, rows, count, areOfUpdate: _lastStepWasUpdate);
    }
}
