// The sentry workload at a calm pace. Writing the inputs is not timed.
using System;
using System.Linq;
using LibFsm;

/// <summary>Some way of running sentries. Its update returns the leaves entered.</summary>
sealed class Sentries
{
    public Action<float[], float[]> Write;
    public Func<int> Update;
    public Action Dispose;
}

static class Sentry
{
    public const float Dt = 1f / 64;

    public static readonly Chart Chart = Chart.Load("examples/charts/sentry.scxml");

    public static void Report()
    {
        Timing crowd = new("sentry/calm/crowd"), bare = new("the C call alone");
        Timing byHand = new("switch");
        for (int round = 0; round < 3; round++)
        {
            Round(
                100_000, 640, 535_342,
                (crowd, agents => AsCrowd(agents, bare: false)),
                (bare, agents => AsCrowd(agents, bare: true)),
                (byHand, SentryBaselines.Switch));
        }
        crowd.Print();
        crowd.Compare(bare, target: 1 / 1.15);
        crowd.Compare(byHand);

        Timing machines = new("sentry/calm/1,000 machines"), classes = new("a class per state");
        byHand = new("switch");
        for (int round = 0; round < 101; round++)
        {
            Round(1000, 64, 875, (machines, AsMachines));
            Round(1000, 64, 875, (classes, SentryBaselines.ClassPerState));
            Round(1000, 64, 875, (byHand, SentryBaselines.Switch));
        }
        machines.Print();
        machines.Compare(classes);
        machines.Compare(byHand);
    }

    /// <summary>Gives each frame's distances and healths to <paramref name="run"/>.</summary>
    public static void Play(int agents, int frames, float dt, Action<int, float[], float[]> run)
    {
        static float Wrap(float value, double period) =>
            (float)(value - period * (int)(value / period));

        var random = new Xorshift32(777);
        float Draw(float range) => random.Uniform() * range;
        var seeds = Enumerable.Range(0, agents)
            .Select(_ => (Draw(60), 2 + Draw(8), Draw(110), 1 + Draw(4))).ToArray();
        var (distance, health) = (new float[agents], new float[agents]);
        for (int frame = 0; frame < frames; frame++)
        {
            for (int i = 0; i < agents; i++)
            {
                var (phase, speed, healthPhase, drain) = seeds[i];
                distance[i] = Math.Abs(Wrap(phase + speed * (frame * dt), 60) - 30);
                health[i] = 100 - Wrap(healthPhase + drain * (frame * dt), 110);
            }
            run(frame, distance, health);
        }
    }

    public static void Write(Crowd crowd, float[] distance, float[] health)
    {
        distance.CopyTo(crowd.Column<float>("distance"));
        health.CopyTo(crowd.Column<float>("health"));
    }

    /// <summary>The contenders take turns frame by frame, so that noise hits all alike.</summary>
    static void Round(
        int agents, int frames, int checksum,
        params (Timing Timing, Func<int, Sentries> Make)[] contenders)
    {
        Sentries[] sentries = Array.ConvertAll(contenders, contender => contender.Make(agents));
        Play(agents, frames, Dt, (frame, distance, health) =>
        {
            for (int turn = 0; turn < sentries.Length; turn++)
            {
                int next = (frame + turn) % sentries.Length;
                sentries[next].Write(distance, health);
                contenders[next].Timing.Add(sentries[next].Update, isWarm: frame > 0);
            }
        });
        foreach (var (timing, _) in contenders) timing.EndRound((double)agents * frames, checksum);
        foreach (Sentries each in sentries) each.Dispose?.Invoke();
    }

    static Sentries AsCrowd(int agents, bool bare)
    {
        var crowd = new Crowd(Chart, agents);
        CrowdHandle handle = crowd.AsHandle();
        crowd.Start();
        return new Sentries
        {
            Write = (distance, health) => Write(crowd, distance, health),
            Update = () => bare ? handle.Update(Dt) : crowd.Update(Dt).Length,
            Dispose = crowd.Dispose,
        };
    }

    static Sentries AsMachines(int agents)
    {
        int entered = 0;
        var machines = Enumerable.Range(0, agents).Select(_ => new FSMSystem(Chart)).ToArray();
        foreach (FSMSystem machine in machines)
        {
            machine.Start();
            machine.OnChange += _ => entered++;
        }
        return new Sentries
        {
            Write = (distance, health) =>
            {
                for (int i = 0; i < agents; i++)
                {
                    machines[i].Set("distance", distance[i]);
                    machines[i].Set("health", health[i]);
                }
            },
            Update = () =>
            {
                entered = 0;
                foreach (FSMSystem machine in machines) machine.Update(Dt);
                return entered;
            },
            Dispose = () => Array.ForEach(machines, machine => machine.Dispose()),
        };
    }
}
