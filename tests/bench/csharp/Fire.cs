// The fire workload with hooks: one machine of three states takes a million random events.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using LibFsm;

static class Fire
{
    enum State { Idle, Patrol, Chase }
    enum Key { Start, See, Lose, Rest }

    static readonly (State From, Key On, State To)[] Edges =
    {
        (State.Idle, Key.Start, State.Patrol), (State.Patrol, Key.See, State.Chase),
        (State.Patrol, Key.Rest, State.Idle), (State.Chase, Key.Lose, State.Patrol),
        (State.Chase, Key.Rest, State.Idle),
    };
    static readonly State[] States = { State.Idle, State.Patrol, State.Chase };
    static readonly Key[] Events = new Key[1 << 20];
    static int s_calls;

    class Counting : FSMState
    {
        public override void OnEnter(Change change) => s_calls++;
        public override void OnExit(Change change) => s_calls++;
    }

    class Managed
    {
        public readonly Dictionary<Key, State> Targets = new();
        public virtual void Enter() => s_calls++;
        public virtual void Exit() => s_calls++;
    }

    static void Main()
    {
        uint x = 12345;
        for (int i = 0; i < Events.Length; i++)
        {
            x ^= x << 13;
            x ^= x >> 17;
            x ^= x << 5;
            Events[i] = (Key)((x >> 8) & 3);
        }
        var rows = new Func<(double Nanoseconds, long Garbage)>[] { Libfsm, ClassPerState, WithStateless };
        var rounds = Enumerable.Range(0, 11).Select(_ => rows.Select(row => row()).ToArray()).ToArray();
        double Median(int row) => rounds.Select(round => round[row].Nanoseconds).OrderBy(t => t).ElementAt(5);
        Console.WriteLine(
            $"{System.Runtime.InteropServices.RuntimeInformation.FrameworkDescription} "
            + $"{Environment.GetEnvironmentVariable("MONO_THREADS_SUSPEND")}\n"
            + $"fire/hooks {Median(0):F1} ns, {rounds[^1][0].Garbage} bytes of garbage (target 0); "
            + $"{Median(1) / Median(0):F2}x a class per state at {Median(1):F1} ns (target 1); "
            + $"{Median(2) / Median(0):F1}x Stateless at {Median(2):F0} ns (target 15)");
        Sentry.Report();
    }

    static (double, long) Time(Action run)
    {
        s_calls = 0;
        var watch = Stopwatch.StartNew();
        long before = GC.GetAllocatedBytesForCurrentThread();
        run();
        long garbage = GC.GetAllocatedBytesForCurrentThread() - before;
        watch.Stop();
        if (s_calls != 786_414) throw new InvalidOperationException($"Wrong checksum {s_calls}");
        return (watch.Elapsed.TotalMilliseconds * 1e6 / Events.Length, garbage);
    }

    static (double, long) Libfsm()
    {
        using var machine = new FSMSystem();
        foreach (State state in States) machine.AddState(state, new Counting());
        foreach (var (from, on, to) in Edges) machine.AddTransition(from, on, to);
        machine.Start();
        foreach (var edge in Edges) machine.CanFire(edge.On);
        return Time(() => { foreach (Key key in Events) machine.Fire(key); });
    }

    static (double, long) ClassPerState()
    {
        Dictionary<State, Managed> states = States.ToDictionary(state => state, _ => new Managed());
        foreach (var (from, on, to) in Edges) states[from].Targets[on] = to;
        return Time(() =>
        {
            Managed current = states[State.Idle];
            foreach (Key key in Events)
            {
                if (!current.Targets.TryGetValue(key, out State next)) continue;
                current.Exit();
                (current = states[next]).Enter();
            }
        });
    }

    static (double, long) WithStateless()
    {
        var machine = new Stateless.StateMachine<State, Key>(State.Idle);
        machine.OnUnhandledTrigger((_, _) => { });
        foreach (State state in States) machine.Configure(state).OnEntry(() => s_calls++).OnExit(() => s_calls++);
        foreach (var (from, on, to) in Edges) machine.Configure(from).Permit(on, to);
        return Time(() => { foreach (Key key in Events) machine.Fire(key); });
    }
}
