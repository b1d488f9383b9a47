// Plays a script through the binding or on the `switch`. ../script.py has the rules.
using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Text;
using LibFsm;

static class Player
{
    static void Main(string[] args)
    {
        using Chart chart = Chart.Load(args[0]);
        int size = int.Parse(args[1]);
        Step[][] laps = Script.ReadLaps(args[2], chart).ToArray();
        Type generated = Type.GetType(Path.GetFileNameWithoutExtension(args[0]), true);
        while (Console.ReadLine() is string name)
        {
            using Contender contender =
                name == "switch" ? (Contender)Activator.CreateInstance(generated, chart, size)
                : size == 1 ? new OneMachine(chart)
                : new ManyAgents(chart, size);
            GC.Collect();
            var answer = new StringBuilder();
            foreach (Step[] lap in laps)
            {
                contender.Tally = 0;
                long start = Stopwatch.GetTimestamp();
                contender.Play(lap);
                long ticks = Stopwatch.GetTimestamp() - start;
                answer.Append($"{(long)(ticks * 1e9 / Stopwatch.Frequency)} {contender.Tally} ");
            }
            Console.WriteLine(answer);
        }
    }
}
