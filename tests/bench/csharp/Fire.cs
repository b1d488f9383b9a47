// The fire workload with hooks: one machine of three states takes a million random events.
using System;
using System.Collections.Generic;
using System.Linq;
using LibFsm;

static class Fire
{
    public enum State { Idle, Patrol, Chase }

    public enum Key { Start, See, Lose, Rest }

    public const int Checksum = 786_414;

    public static readonly Key[] Events = DrawEvents();
    public static readonly State[] States = { State.Idle, State.Patrol, State.Chase };
    public static readonly (State From, Key On, State To)[] Edges =
    {
        (State.Idle, Key.Start, State.Patrol),
        (State.Patrol, Key.See, State.Chase),
        (State.Patrol, Key.Rest, State.Idle),
        (State.Chase, Key.Lose, State.Patrol),
        (State.Chase, Key.Rest, State.Idle),
    };

    public static int Calls;

    sealed class Counting : FSMState
    {
        public override void OnEnter(Change change) => Calls++;

        public override void OnExit(Change change) => Calls++;
    }

    class Managed
    {
        public readonly Dictionary<Key, State> Targets = new();

        public virtual void Enter() => Calls++;

        public virtual void Exit() => Calls++;
    }

    public static void Report()
    {
        var contenders = new (Timing Timing, Func<Action> Prepare, double Target)[]
        {
            (new("fire/hooks"), Libfsm, 0),
            (new("Stateless"), WithStateless, 15),
            (new("a class per state"), ClassPerState, 1),
            (new("switch"), () => Switch, 0),
            (new("the C calls alone"), BareCalls.Prepare, 0),
        };
        for (int round = 0; round < 11; round++)
        {
            foreach (var (timing, prepare, _) in contenders) Round(timing, prepare());
        }
        contenders[0].Timing.Print();
        foreach (var (timing, _, target) in contenders.Skip(1))
        {
            contenders[0].Timing.Compare(timing, target);
        }
    }

    public static void Round(Timing timing, Action run)
    {
        Calls = 0;
        timing.Add(() =>
        {
            run();
            return Calls;
        });
        timing.EndRound(Events.Length, Checksum);
    }

    public static FSMSystem Machine()
    {
        var machine = new FSMSystem();
        foreach (State state in States) machine.AddState(state, new Counting());
        foreach (var (from, on, to) in Edges) machine.AddTransition(from, on, to);
        machine.Start();
        foreach (var (_, on, _) in Edges) machine.CanFire(on);
        return machine;
    }

    public static Action Libfsm()
    {
        FSMSystem machine = Machine();
        return () =>
        {
            foreach (Key key in Events) machine.Fire(key);
        };
    }

    static Key[] DrawEvents()
    {
        var random = new Xorshift32(12345);
        return Enumerable.Range(0, 1 << 20).Select(_ => (Key)((random.Next() >> 8) & 3)).ToArray();
    }

    static Action ClassPerState()
    {
        Dictionary<State, Managed> states = States.ToDictionary(state => state, _ => new Managed());
        foreach (var (from, on, to) in Edges) states[from].Targets[on] = to;
        return () =>
        {
            Managed current = states[State.Idle];
            foreach (Key key in Events)
            {
                if (!current.Targets.TryGetValue(key, out State next)) continue;
                current.Exit();
                (current = states[next]).Enter();
            }
        };
    }

    static Action WithStateless()
    {
        var machine = new Stateless.StateMachine<State, Key>(State.Idle);
        machine.OnUnhandledTrigger((_, _) => { });
        foreach (State state in States)
        {
            machine.Configure(state).OnEntry(() => Calls++).OnExit(() => Calls++);
        }
        foreach (var (from, on, to) in Edges) machine.Configure(from).Permit(on, to);
        return () =>
        {
            foreach (Key key in Events) machine.Fire(key);
        };
    }

    static void Switch()
    {
        State state = State.Idle;
        foreach (Key key in Events)
        {
            State next = (state, key) switch
            {
                (State.Idle, Key.Start) or (State.Chase, Key.Lose) => State.Patrol,
                (State.Patrol, Key.See) => State.Chase,
                (State.Patrol or State.Chase, Key.Rest) => State.Idle,
                _ => state,
            };
            if (next == state) continue;
            Calls++;
            state = next;
            Calls++;
        }
    }
}
