using System;
using System.Collections.Generic;
using System.Linq;
using LibFsm;

/// <summary>
/// A random machine, whose hooks and host do whatever can be done to one and write it all down. All
/// choices come from one stream, so a hook that runs out of turn changes all that follows.
/// </summary>
sealed class RandomGame
{
    static readonly string[] s_events = { "a", "b", "c" };

    readonly Random _random;
    readonly FSMSystem _machine;
    readonly double _mischief, _firing;
    readonly List<string> _log = new(), _states = new();
    readonly List<ListenerId> _listeners = new();
    readonly List<TransitionId> _transitions = new();
    readonly List<FSMState> _objects = new();
    int _names;
    bool _hasRunAway; // It would again in each call, which takes long.

    public RandomGame(int seed, bool plainStep)
    {
        _random = new Random(seed);
        _machine = new FSMSystem(seed: (ulong)seed, plainStep: plainStep);
        _mischief = Any(0, 0.02, 0.1);
        _machine.AddVariable("x");
        foreach (string name in s_events) _machine.AddEvent(name);
        Bind();
        for (int i = _random.Next(2, 8); i > 0; i--) AddState();
        for (int i = _random.Next(2, 13); i > 0; i--) Attempt(() => AddTransition());
        for (int i = _random.Next(8); i > 0; i--) Listen();
        _firing = Any(0, 0.1, 0.9);
        for (int i = (int)(10 * _firing); i > 0; i--) Attempt(() => AddTransition(onEvent: true));
    }

    string AnyState => Any(_states.ToArray());

    public List<string> Play()
    {
        double dt = 0.125;
        for (int frame = 0; frame < 120 && !_hasRunAway; frame++)
        {
            if (Chance(0.1)) dt = Any(0, 1f / 60, 0.125, 0.3, 1);
            Attempt(() => _machine.Update(dt));
            while (Chance(_firing) && !_hasRunAway) Attempt(Fire);
            if (Chance(0.1)) Attempt(Meddle);
            if (Chance(0.02)) Attempt(() => _machine.Restore(_machine.Save()));
        }
        Attempt(Look);
        Attempt(() => Note(_machine.Hash()));
        _machine.Dispose();
        return _log;
    }

    bool Chance(double probability) => _random.NextDouble() < probability;

    T Any<T>(params T[] choices) => choices[_random.Next(choices.Length)];

    void Note(object fact) => _log.Add($"{fact}");

    void Attempt(Action call)
    {
        try { call(); }
        catch (ObjectDisposedException) { Note("disposed"); }
        catch (Exception error) when (error is FSMException or HookFailure)
        {
            Note(error.Message);
            _hasRunAway |= error is FSMException { Code: ErrorCode.Runaway };
        }
    }

    /// <summary>It returns true with that probability.</summary>
    Func<object, bool> Hook(double holds = 0)
    {
        int name = ++_names;
        return told =>
        {
            Note($"{name} {told}");
            if (Chance(_mischief)) Attempt(Meddle);
            return Chance(_mischief / 4) ? throw new HookFailure($"{name} threw") : Chance(holds);
        };
    }

    Condition Call(double holds)
    {
        Func<object, bool> run = Hook(holds);
        return Chance(0.8) ? Condition.Of(() => run("")) : Condition.Of(change => run(change));
    }

    Condition Guard() => _random.Next(16) switch
    {
        0 => !Call(0.95),
        1 => Call(0.05) | Call(0.05),
        2 => Call(0.5) & Call(0.05),
        3 => "x > 2" & Call(0.05),
        4 => Call(0.05) | "_time > 1.5",
        5 => "x == 1",
        6 => "named()",
        _ => Call(0.05),
    };

    FSMState StateObject()
    {
        Acting state = Any(new Acting(), new Deciding(), new Deciding(), new Deciding(),
            new Acting(), new Deciding(), new Deciding(), new Refusing());
        (state.Run, state.Allow) = (Hook(), Hook(0.7));
        _objects.Add(state);
        return state;
    }

    void AddState()
    {
        string name = $"S{_states.Count}";
        var options = new StateOptions
        {
            Parent = _states.Count > 0 && Chance(0.5) ? AnyState : null,
            Kind = Chance(0.1) ? StateKind.Parallel : StateKind.Normal,
            Defer = Chance(0.1) ? new Name[] { Any(s_events) } : null,
        };
        if (Chance(0.4)) _machine.AddState(name, StateObject(), options);
        else _machine.AddState(name, options);
        _states.Add(name);
    }

    void AddTransition(bool onEvent = false)
    {
        TransitionBuilder from = _machine.From(AnyState);
        TransitionBuilder begun = (onEvent ? 4 : _random.Next(12)) switch
        {
            0 => _machine.FromAny(AnyState).When(Guard()),
            1 => from.When(Guard()).After(0.5),
            2 => from.After(Any(0.3, 1, 2)),
            3 => from.Always().After(1.25),
            4 or 5 => from.On(Any(s_events)),
            _ => from.When(Guard()),
        };
        Func<object, bool> run = Hook();
        if (Chance(0.3))
        {
            begun = Chance(0.5) ? begun.Do(() => run("")) : begun.Do(change => run(Told(change)));
        }
        _transitions.Add(_random.Next(16) switch
        {
            0 or 1 => begun.Stay(),
            2 when onEvent => begun.Push(AnyState),
            3 when onEvent => begun.Pop(),
            _ => begun.To(AnyState),
        });
    }

    void Fire() => Note(_random.Next(4) switch
    {
        0 => _machine.Fire(Any(s_events), (_random.Next(9), 0.5)),
        1 => _machine.Fire(Any(s_events), _random.Next(9)),
        _ => _machine.Fire(Any(s_events)),
    });

    static object Told(Change change) =>
        (change, change.Event, change.TryGetData(out (int, double) pair), pair, change.Value);

    void Listen()
    {
        Func<object, bool> run = Hook();
        if (Chance(0.1)) _machine.OnChange += change => run(Told(change));
        if (Chance(0.03)) _machine.OnIgnored += change => run(Told(change));
        _listeners.Add(_random.Next(4) switch
        {
            0 => _machine.OnEnter(AnyState, change => run(Told(change))),
            1 => _machine.OnExit(AnyState, change => run(Told(change))),
            _ => _machine.OnUpdate(AnyState, dt => run(dt)),
        });
    }

    void Bind()
    {
        Func<object, bool> run = Hook(0.05);
        _machine.BindGuard("named", () => run(""));
    }

    void Look() => Note((
        Support.Join(_machine.Active), _machine.Previous, _machine.Clock, _machine.IsStepping,
        _machine.Get("x"), Reached(),
        Support.Join(_objects.Select(state => state.TimeInState))));

    string Reached()
    {
        string names = "";
        foreach (Acting state in _machine.EachActive<Acting>()) names += state.Name;
        return names;
    }

    void Meddle()
    {
        var (m, @event, state) = (_machine, Any(s_events), AnyState);
        switch (_random.Next(25))
        {
            case 0 or 1 or 2: Look(); break;
            case 3 or 4 or 5: Note(m.Fire(@event)); break;
            case 6: Note((m.IsIn(state), m.TimeInState(state))); break;
            case 7: Note(m.CanFire(@event)); break;
            case 8: m.Post(@event); break;
            case 9: m.Send(@event, 0.4); break;
            case 10: Note(m.ChangeState(state)); break;
            case 11: m.Set("x", _random.Next(5)); break;
            case 12: m.Update(0.25); break;
            case 13 when Chance(0.3): m.Pause(); break;
            case 14 when Chance(0.3): m.Stop(); break;
            case 15: m.Attach(state, StateObject()); break;
            case 16 when _listeners.Count > 0: m.RemoveListener(Any(_listeners.ToArray())); break;
            case 17 when _transitions.Count > 0:
                m.RemoveTransition(Any(_transitions.ToArray()));
                break;
            case 18 when Chance(0.2): m.RemoveState(state); break;
            case 19 when Chance(0.05): m.Dispose(); break;
            case 20: AddState(); break;
            case 21: AddTransition(); break;
            case 22: Listen(); break;
            case 23: Bind(); break;
            default: m.Resume(); break;
        }
    }

    sealed class HookFailure : Exception
    {
        public HookFailure(string message) : base(message) { }
    }

    class Acting : FSMState
    {
        public Func<object, bool> Run, Allow;

        public override void OnEnter(Change change) => Run($"enter {Told(change)}");

        public override void OnUpdate(float dt) => Run(dt);
    }

    class Deciding : Acting
    {
        public override void Reason() => Run($"reason {TimeInState:R}");

        public override void OnExit(Change change) => Run($"exit {change}");
    }

    sealed class Refusing : Deciding
    {
        public override bool CanExit() => Allow("may it exit");
    }
}
