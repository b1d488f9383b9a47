// Reads a script, whose format and calls ../script.py describes.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using LibFsm;

enum Call
{
    EndLap, Write, Sum, ChangeState, AgentsIn, SumAgentsIn, Fire, Post, Send, FireEach, Update,
    HostActions, Respawn, Save, Restore,
}

struct Step
{
    public Call Call;
    public int Number;
    public int Id; // libfsm's for the number.
    public double Value;
    public byte[] Data;
    public EventId[] EventIds; // libfsm's for the data of FireEach.

    public readonly Span<T> As<T>() where T : unmanaged =>
        MemoryMarshal.Cast<byte, T>(Data.AsSpan());
}

static class Script
{
    public const double FrameSeconds = 1.0 / 64;
    public const int DelayFrames = 4;

    public static IEnumerable<Step[]> ReadLaps(string path, Chart chart)
    {
        using var reader = new BinaryReader(File.OpenRead(path));
        EventId[] events = chart.Events.Select((_, n) => chart.EventId($"e{n}")).ToArray();
        var lap = new List<Step>();
        for (long end = reader.BaseStream.Length; reader.BaseStream.Position < end;)
        {
            var step = new Step
            {
                Call = (Call)reader.ReadInt32(),
                Number = reader.ReadInt32(),
                Value = reader.ReadDouble(),
                Data = reader.ReadBytes((int)reader.ReadInt64()),
            };
            reader.ReadBytes(-step.Data.Length & 7);
            if (step.Call == Call.EndLap)
            {
                yield return lap.ToArray();
                lap.Clear();
                continue;
            }
            step.Id = step.Call switch
            {
                <= Call.Sum => step.Number,
                <= Call.SumAgentsIn => (int)chart.StateId($"S{step.Number}"),
                <= Call.Send => (int)events[step.Number],
                _ => 0,
            };
            if (step.Call == Call.FireEach)
            {
                step.EventIds = Array.ConvertAll(step.As<int>().ToArray(), n => events[n]);
            }
            lap.Add(step);
        }
    }
}
