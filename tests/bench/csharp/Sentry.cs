// The sentry workload at a calm pace. Writing the inputs is not timed.
using System;
using System.Diagnostics;
using System.Linq;
using LibFsm;

static class Sentry
{
    const float Dt = 1f / 64;

    public static void Report()
    {
        using var chart = Chart.Load("examples/charts/sentry.scxml");
        var rounds = Enumerable.Range(0, 3).Select(_ => (Bound: AsCrowd(chart, false), Bare: AsCrowd(chart, true))).ToArray();
        double bound = rounds.Select(round => round.Bound).OrderBy(t => t).ElementAt(1);
        double bare = rounds.Select(round => round.Bare).OrderBy(t => t).ElementAt(1);
        Console.WriteLine($"sentry/calm/crowd {bound:F3} ns/agent; {bound / bare:F2}x the time of the bare C call (target 1.15)");
        Console.WriteLine($"sentry/calm/1,000 machines {AsMachines(chart):F1} ns/agent");
    }

    static double AsCrowd(Chart chart, bool bare)
    {
        using var crowd = new Crowd(chart, 100_000);
        crowd.Start();
        return Time(100_000, 640, 535_342, (distance, health) =>
        {
            distance.CopyTo(crowd.Column<float>("distance"));
            health.CopyTo(crowd.Column<float>("health"));
        }, () => bare ? crowd.AsHandle().Update(Dt) : crowd.Update(Dt).Length);
    }

    static double AsMachines(Chart chart)
    {
        int entered = 0;
        var machines = Enumerable.Range(0, 1000).Select(_ => new FSMSystem(chart)).ToList();
        machines.ForEach(machine => { machine.Start(); machine.Changed += _ => entered++; });
        return Time(1000, 64, 875, (distance, health) =>
        {
            for (int i = 0; i < 1000; i++) (machines[i]["distance"], machines[i]["health"]) = (distance[i], health[i]);
        }, () =>
        {
            entered = 0;
            foreach (FSMSystem machine in machines) machine.Update(Dt);
            return entered;
        });
    }

    static double Time(int agents, int frames, int checksum, Action<float[], float[]> write, Func<int> update)
    {
        uint x = 777;
        float Draw()
        {
            x ^= x << 13;
            x ^= x >> 17;
            x ^= x << 5;
            return (x >> 8) / 16777216f;
        }
        static float Wrap(float value, double period) => (float)(value - period * (int)(value / period));
        var seeds = Enumerable.Range(0, agents).Select(_ => (Draw() * 60, 2 + Draw() * 8, Draw() * 110, 1 + Draw() * 4)).ToArray();
        var (distance, health, watch) = (new float[agents], new float[agents], new Stopwatch());
        int entered = 0;
        for (int frame = 0; frame < frames; frame++)
        {
            for (int i = 0; i < agents; i++)
            {
                var (phase, speed, healthPhase, drain) = seeds[i];
                distance[i] = Math.Abs(Wrap(phase + speed * (frame * Dt), 60) - 30);
                health[i] = 100 - Wrap(healthPhase + drain * (frame * Dt), 110);
            }
            write(distance, health);
            watch.Start();
            entered += update();
            watch.Stop();
        }
        if (entered != checksum) throw new InvalidOperationException($"Wrong checksum {entered}");
        return watch.Elapsed.TotalMilliseconds * 1e6 / agents / frames;
    }
}
