#nullable enable
using System;
using LibFsm.Interop;

namespace LibFsm
{
    /// <summary>Many agents on one chart, stepped in one call.</summary>
    /// <remarks>
    /// Each agent behaves as a machine would, but there are no hooks: write variables into columns,
    /// and read what happened from the changes. It belongs to one thread at a time; only
    /// <c>Post</c> is safe from any. The spans that it gives are over managed memory, so a stale
    /// one may show old values, but cannot crash. They are not ReadOnlySpans, which Debian's Mono
    /// cannot index.
    /// </remarks>
    public sealed unsafe partial class Crowd : Catalog
    {
        private readonly Column?[] _columns = Array.Empty<Column?>(); // By variable.
        private readonly CrowdThreads? _threads;

        /// <summary>A crowd of <paramref name="size"/> agents, with room for no more.</summary>
        public Crowd(Chart chart, int size, ulong? seed = null)
            : this(chart, new CrowdOptions { Size = size, Seed = seed })
        {
        }

        /// <summary>Refuses a chart whose guards call the host.</summary>
        public Crowd(Chart chart, CrowdOptions options)
            : base(chart ?? throw new ArgumentNullException(nameof(chart)))
        {
            using Scratch scratch = Scratch.Open();
            ulong seed = options.Seed ?? 0;
            var native = new fsm_crowd_options
            {
                size = (uint)sizeof(fsm_crowd_options),
                count = options.Size,
                capacity = options.Capacity,
                first_agent = options.FirstAgent,
                seed = options.Seed.HasValue ? &seed : null,
                instruction_set = scratch.Text(options.InstructionSet),
                keep_times = options.KeepTimes ? 1 : 0,
                threads = options.Threads,
            };
            _columns = new Column?[chart.Variables.Length];
            try
            {
                if (options.Threads > 1)
                {
                    _threads = new CrowdThreads(options.Threads);
                    native.parallel_for = CrowdThreads.ParallelFor;
                    native.user = _threads.User;
                }
                fsm_checked_column* columns = scratch.Allocate<fsm_checked_column>(_columns.Length);
                int count = AddColumns(chart, options, columns);
                ulong handle;
                chart.Check(Native.fsm_crowd_create_with_columns(
                    chart.Handle, &native, columns, count, &handle));
                Handle = handle;
            }
            finally
            {
                if (Handle == 0) LetGo();
            }
        }

        /// <summary>The number of living agents.</summary>
        public int Size => Check(Native.fsm_crowd_size(Handle));

        /// <summary>The most that can live at one time, and the length of each column.</summary>
        public int Capacity => Check(Native.fsm_crowd_capacity(Handle));

        /// <summary>
        /// The crowd as a plain struct, for Burst jobs. Keep the crowd until they end.
        /// </summary>
        public CrowdHandle AsHandle() => new(Handle);

        /// <summary>The chart that it runs.</summary>
        public Chart Chart() => LibFsm.Chart.Of(this);

        /// <summary>
        /// Spawns an agent at the lowest free index. It starts at its first step.
        /// </summary>
        public AgentId Spawn()
        {
            ulong agent;
            Check(Native.fsm_crowd_spawn(Handle, &agent, 1));
            return (AgentId)agent;
        }

        /// <summary>Spawns an agent for each element, or none if they do not all fit.</summary>
        public void Spawn(Span<AgentId> spawned)
        {
            fixed (AgentId* agents = spawned)
            {
                Check(Native.fsm_crowd_spawn(Handle, (ulong*)agents, spawned.Length));
            }
        }

        /// <summary>Removes agents, running no action. They must be listed.</summary>
        public void Despawn(Agents agents)
        {
            using Scratch scratch = Scratch.Open();
            Check(Native.fsm_crowd_despawn(Handle, scratch.Agents(agents), agents.Count));
        }

        /// <summary>Whether the agent lives.</summary>
        public bool Contains(AgentId agent) =>
            Check(Native.fsm_crowd_contains(Handle, (ulong)agent)) != 0;

        /// <summary>The agent's place in the columns.</summary>
        public int IndexOf(AgentId agent) => Check(Native.fsm_crowd_index_of(Handle, (ulong)agent));

        /// <summary>The agent that lives at this place in the columns.</summary>
        public AgentId AgentAt(int index)
        {
            ulong agent;
            Check(Native.fsm_crowd_agent_at(Handle, index, &agent));
            return (AgentId)agent;
        }

        /// <summary>A variable of every agent, by index, to read and write in place.</summary>
        /// <typeparam name="T">The variable's type: double, float, int or bool.</typeparam>
        public Span<T> Column<T>(string variable) where T : unmanaged =>
            Column<T>((VariableId)VariableOf(variable));

        /// <inheritdoc cref="Column{T}(string)"/>
        public Span<T> Column<T>(VariableId variable) where T : unmanaged
        {
            void* data;
            int type = (int)LibFsm.Column.TypeOf<T>();
            int length = Check(Native.fsm_crowd_column(Handle, (int)variable, type, &data));
            return _columns[(int)variable]!.AsSpan<T>(length);
        }

        /// <summary>One agent's variable.</summary>
        public double Get(AgentId agent, string variable) =>
            Get(agent, (VariableId)VariableOf(variable));

        /// <inheritdoc cref="Get(AgentId, string)"/>
        public double Get<T>(AgentId agent, T variable) where T : unmanaged, Enum
        {
            double value;
            Check(Native.fsm_crowd_get(Handle, (ulong)agent, VariableOf(variable), &value));
            return value;
        }

        /// <summary>Sets one agent's variable.</summary>
        public void Set(AgentId agent, string variable, double value) =>
            Set(agent, (VariableId)VariableOf(variable), value);

        /// <inheritdoc cref="Set(AgentId, string, double)"/>
        public void Set(AgentId agent, string variable, bool value) =>
            Set(agent, variable, value ? 1 : 0);

        /// <inheritdoc cref="Set(AgentId, string, double)"/>
        public void Set<T>(AgentId agent, T variable, double value) where T : unmanaged, Enum =>
            Check(Native.fsm_crowd_set(Handle, (ulong)agent, VariableOf(variable), value));

        /// <inheritdoc cref="Set(AgentId, string, double)"/>
        public void Set<T>(AgentId agent, T variable, bool value) where T : unmanaged, Enum =>
            Set(agent, variable, value ? 1 : 0);

        private protected override int Destroy()
        {
            int status = Native.fsm_crowd_destroy(Handle);
            if (!Native.IsError(status)) LetGo();
            return status;
        }

        /// <summary>Returns the number of columns that it described.</summary>
        private int AddColumns(Chart chart, CrowdOptions options, fsm_checked_column* described)
        {
            int capacity = options.Capacity != 0 ? options.Capacity : options.Size;
            foreach ((string name, IntPtr address) in options.Columns)
            {
                VariableId id = chart.VariableId(name);
                _columns[(int)id] = new Column(chart.VariableType(id), address, capacity);
            }
            foreach ((string name, Func<Column> make) in options.CheckedColumns)
            {
                int id = (int)chart.VariableId(name);
                _columns[id] = _columns[id] == null
                    ? make()
                    : throw new ArgumentException($"Variable \"{name}\" is given two columns.");
            }
            // The library refuses such a capacity, and must be the one to say why.
            if (capacity < 0 || capacity > Native.MaxAgents) return 0;

            int count = 0;
            for (int id = 0; id < _columns.Length; id++)
            {
                if (_columns[id] == null && chart.IsShared((VariableId)id)) continue;
                Column column = _columns[id] ??=
                    new Column(chart.VariableType((VariableId)id), capacity);
                described[count++] = new fsm_checked_column
                {
                    variable = id,
                    type = (int)column.Type,
                    data = column.Address,
                    length = column.Length,
                };
            }
            return count;
        }

        private void LetGo()
        {
            Array.ForEach(_columns, column => column?.Unpin());
            _threads?.Stop();
        }
    }
}
