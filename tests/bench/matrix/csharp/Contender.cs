using System;
using System.Runtime.InteropServices;
using LibFsm;

abstract class Contender : IDisposable
{
    public long Tally;

    protected readonly VariableType[] Types;

    protected Contender(Chart chart) =>
        Types = Array.ConvertAll(chart.Variables, name => chart.VariableType(name));

    public abstract void Play(Step[] lap);

    public abstract void Dispose();

    protected void AddValue(double value) => Tally += (long)(value * 1024);

    /// <summary>For the calls Write and Sum.</summary>
    protected void UseColumn(in Step step, Span<byte> column)
    {
        if (step.Call == Call.Write)
        {
            step.Data.CopyTo(column);
            return;
        }
        switch (Types[step.Id])
        {
            case VariableType.Number:
                foreach (double value in MemoryMarshal.Cast<byte, double>(column)) AddValue(value);
                break;
            case VariableType.Float:
                foreach (float value in MemoryMarshal.Cast<byte, float>(column)) AddValue(value);
                break;
            case VariableType.Int:
                foreach (int value in MemoryMarshal.Cast<byte, int>(column)) AddValue(value);
                break;
            default:
                foreach (byte value in column) AddValue(value);
                break;
        }
    }

    /// <summary>For the calls AgentsIn and SumAgentsIn.</summary>
    protected void AddAgents(in Step step, Span<AgentId> agents)
    {
        Tally += agents.Length;
        if (step.Call == Call.AgentsIn) return;
        foreach (AgentId agent in agents) Tally += (uint)agent;
    }
}
