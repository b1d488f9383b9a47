// The contenders that call libfsm.
using System;
using System.Runtime.InteropServices;
using LibFsm;
using static Script;

sealed class OneMachine : Contender
{
    readonly Chart _chart;
    readonly string[] _actions;
    FSMSystem _machine;
    byte[] _snapshot = Array.Empty<byte>();

    public OneMachine(Chart chart) : base(chart)
    {
        (_chart, _actions) = (chart, chart.Actions);
        Create();
        _machine.Start();
    }

    public override void Play(Step[] lap)
    {
        foreach (ref Step step in lap.AsSpan())
        {
            switch (step.Call)
            {
                case Call.Write: _machine.Set((VariableId)step.Id, step.Value); break;
                case Call.Sum: AddValue(_machine.Get((VariableId)step.Id)); break;
                case Call.ChangeState: _machine.ChangeState((StateId)step.Id); break;
                case Call.AgentsIn or Call.SumAgentsIn:
                    Tally += _machine.IsIn((StateId)step.Id) ? 1 : 0;
                    break;
                case Call.Fire: _machine.Fire((EventId)step.Id); break;
                case Call.Post: _machine.Post((EventId)step.Id); break;
                case Call.Send: _machine.Send((EventId)step.Id, DelayFrames * FrameSeconds); break;
                case Call.Update: _machine.Update(FrameSeconds); break;
                case Call.Respawn:
                    _machine.Dispose();
                    Create();
                    break;
                case Call.Save:
                    int size = _machine.Save(_snapshot);
                    if (size != _snapshot.Length) _snapshot = _machine.Save();
                    break;
                case Call.Restore: _machine.Restore(_snapshot); break;
            }
        }
    }

    public override void Dispose() => _machine.Dispose();

    void Create()
    {
        _machine = new FSMSystem(_chart, seed: 1);
        _machine.OnChange += _ => Tally++;
        foreach (string action in _actions) _machine.BindAction(action, () => Tally++);
    }
}

sealed class ManyAgents : Contender
{
    readonly Crowd _crowd;
    readonly AgentId[] _spawned;
    byte[] _snapshot = Array.Empty<byte>();

    public ManyAgents(Chart chart, int size) : base(chart)
    {
        _crowd = new Crowd(chart, size, seed: 1);
        _crowd.Start();
        _spawned = new AgentId[size];
    }

    public override void Play(Step[] lap)
    {
        foreach (ref Step step in lap.AsSpan())
        {
            Span<AgentId> agents = step.As<AgentId>();
            switch (step.Call)
            {
                case Call.Write or Call.Sum: UseColumn(step, Column((VariableId)step.Id)); break;
                case Call.ChangeState:
                    Tally += _crowd.ChangeState((StateId)step.Id, agents).Length;
                    break;
                case Call.AgentsIn or Call.SumAgentsIn:
                    AddAgents(step, _crowd.AgentsIn((StateId)step.Id));
                    break;
                case Call.Fire: Tally += _crowd.Fire((EventId)step.Id).Length; break;
                case Call.Post: _crowd.Post((EventId)step.Id, agents); break;
                case Call.Send:
                    _crowd.Send((EventId)step.Id, DelayFrames * FrameSeconds, agents);
                    break;
                case Call.FireEach: Tally += _crowd.FireEach(step.EventIds).Length; break;
                case Call.Update: Tally += _crowd.Update(FrameSeconds).Length; break;
                case Call.HostActions: Tally += _crowd.HostActions.Length; break;
                case Call.Respawn:
                    _crowd.Despawn(agents);
                    _crowd.Spawn(_spawned.AsSpan(0, agents.Length));
                    break;
                case Call.Save:
                    int size = _crowd.Save(_snapshot);
                    if (size != _snapshot.Length) _snapshot = _crowd.Save();
                    break;
                case Call.Restore: _crowd.Restore(_snapshot); break;
            }
        }
    }

    public override void Dispose() => _crowd.Dispose();

    Span<byte> Column(VariableId variable) => Types[(int)variable] switch
    {
        VariableType.Number => MemoryMarshal.AsBytes(_crowd.Column<double>(variable)),
        VariableType.Float => MemoryMarshal.AsBytes(_crowd.Column<float>(variable)),
        VariableType.Int => MemoryMarshal.AsBytes(_crowd.Column<int>(variable)),
        _ => MemoryMarshal.AsBytes(_crowd.Column<bool>(variable)),
    };
}
