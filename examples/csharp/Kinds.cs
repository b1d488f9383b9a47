// Enemy kinds are tuned from tables, and a reload retunes them in mid-run.
#nullable enable
using System;
using System.IO;
using LibFsm;

static class Kinds
{
    enum Kind { grunt, archer }

    public static void Main()
    {
        string text = File.ReadAllText("examples/charts/kinds.scxml");

        using var chart = Chart.Parse(text);
        using var crowd = new Crowd(chart, size: 2);
        AgentId second = crowd.AgentAt(1);
        crowd.Set(second, "kind", Kind.archer);
        Play(crowd, 12);
        crowd.Set("night", true);

        // A designer edits the file: a new kind comes first, and the others reach farther.
        text = text.Replace("{grunt: 2, archer: 20}", "{mage: 9, grunt: 6, archer: 50}");

        using var edited = Chart.Parse(text);
        using var retuned = new Crowd(edited, new CrowdOptions { Capacity = 2 });
        retuned.Restore(crowd.Save());
        Console.WriteLine($"reloaded; agent 1 is still an {retuned.GetSymbol(second, "kind")}");
        Play(retuned, 7);
    }

    static void Play(Crowd crowd, int frames)
    {
        for (int frame = 0; frame < frames; frame++)
        {
            crowd.Update(0.5);
            foreach ((AgentId _, string text) in crowd.Logs)
            {
                Console.WriteLine(FormattableString.Invariant($"{crowd.Clock} s: {text}"));
            }
        }
    }
}
