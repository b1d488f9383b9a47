using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using LibFsm;

/// <summary>
/// The contender that does without libfsm. The build generates a subclass for each chart, whose
/// methods return the number of leaves entered and host actions run.
/// </summary>
abstract unsafe class Switch : Contender
{
    protected readonly int Count;
    protected readonly ushort* States; // For each agent, its state in each group.
    protected readonly byte*[] Columns;

    readonly int _groups;
    readonly int _width;
    readonly int[] _lengths; // In bytes, of the columns, which follow the states in one block.
    readonly byte[] _snapshot;
    readonly AgentId[] _found;
    // A script has at most one event for each frame.
    readonly (int Event, List<ulong> Agents)[] _wheel = new (int, List<ulong>)[Script.DelayFrames];
    int _frame;

    protected Switch(Chart chart, int count, int groups, int width) : base(chart)
    {
        (Count, _groups, _width, _found) = (count, groups, width, new AgentId[count]);
        _lengths = Array.ConvertAll(Types, type =>
            count * type switch { VariableType.Number => 8, VariableType.Bool => 1, _ => 4 });
        int Padded(int bytes) => (bytes + 7) & ~7;
        int start = Padded(count * groups * sizeof(ushort));
        _snapshot = new byte[start + _lengths.Sum(Padded)];
        States = (ushort*)NativeMemory.AllocZeroed((nuint)_snapshot.Length);
        Columns = new byte*[Types.Length];
        for (int i = 0; i < Types.Length; start += Padded(_lengths[i++]))
        {
            Columns[i] = (byte*)States + start;
        }
        for (int i = 0; i < count * groups; i++) States[i] = (ushort)(i % groups * width);
        for (int i = 0; i < _wheel.Length; i++) _wheel[i].Agents = new();
    }

    Span<byte> Block => new(States, _snapshot.Length);

    public override void Play(Step[] lap)
    {
        foreach (ref Step step in lap.AsSpan())
        {
            switch (step.Call)
            {
                case Call.Write or Call.Sum:
                    UseColumn(step, new Span<byte>(Columns[step.Number], _lengths[step.Number]));
                    break;
                case Call.ChangeState: ChangeState(step.Number, step.As<ulong>()); break;
                case Call.AgentsIn or Call.SumAgentsIn: AddAgents(step, Find(step.Number)); break;
                case Call.Fire: Tally += FireAll(step.Number); break;
                case Call.Post: Queue(step, 1); break;
                case Call.Send: Queue(step, Script.DelayFrames); break;
                case Call.FireEach:
                    fixed (int* events = step.As<int>()) Tally += FireEach(events);
                    break;
                case Call.Update: Tally += Update(Script.FrameSeconds); break;
                case Call.Respawn:
                    foreach (ulong agent in step.As<ulong>()) States[(uint)agent] = 0;
                    Tally += step.As<ulong>().Length;
                    break;
                case Call.Save: Block.CopyTo(_snapshot); break;
                case Call.Restore: _snapshot.CopyTo(Block); break;
            }
        }
    }

    public override void Dispose() => NativeMemory.Free(States);

    /// <summary>A polled chart overrides this, and one with events the three after it.</summary>
    protected virtual int Update(double dt)
    {
        (int @event, List<ulong> agents) = _wheel[++_frame % Script.DelayFrames];
        int entered = FireAt(@event, CollectionsMarshal.AsSpan(agents));
        agents.Clear();
        return entered;
    }

    protected virtual int FireAll(int @event) => throw new NotSupportedException();

    protected virtual int FireEach(int* events) => throw new NotSupportedException();

    protected virtual int FireAt(int @event, ReadOnlySpan<ulong> list) =>
        throw new NotSupportedException();

    void Queue(in Step step, int frames)
    {
        int due = (_frame + frames) % Script.DelayFrames;
        _wheel[due].Event = step.Number;
        _wheel[due].Agents.AddRange((ReadOnlySpan<ulong>)step.As<ulong>());
    }

    void ChangeState(int state, Span<ulong> agents)
    {
        ushort* slots = States + state / _width;
        int entered = 0;
        foreach (long agent in agents)
        {
            entered += slots[agent * _groups] != state ? 1 : 0;
            slots[agent * _groups] = (ushort)state;
        }
        Tally += entered;
    }

    Span<AgentId> Find(int state)
    {
        ushort* slot = States + state / _width;
        Span<AgentId> found = _found;
        int count = 0;
        for (int agent = 0, stride = _groups; agent < found.Length; agent++, slot += stride)
        {
            found[count] = (AgentId)agent;
            count += *slot == state ? 1 : 0;
        }
        return found.Slice(0, count);
    }
}
