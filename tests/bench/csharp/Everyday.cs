// The calls of a game's everyday work, each on one machine.
using System;
using System.Threading.Tasks;
using LibFsm;

static class Everyday
{
    public const int Calls = 100_000;

    public static int Sum;

    public enum State { Alive, Air, Fall, Hurt, Load }

    public enum Cue { Hit, Poke }

    public interface ICollides
    {
        void Collide(in Damage damage);
    }

    public struct Damage
    {
        public float Amount, Angle;
        public int Kind;
    }

    public struct Blow
    {
        public object Source;
        public int Kind;
    }

    /// <summary>Each makes a machine, and gives a loop that adds so much for each call.</summary>
    public static readonly (string Name, Func<Action> Prepare, int Each, double Target)[] Rows =
    {
        ("data/action", DataInAction, 1, 30),
        ("data/entry", () => DataOnEntry(isGuarded: false), 1, 30),
        ("data/reference", DataWithReference, 1, 30),
        ("data/guard", () => DataOnEntry(isGuarded: true), 1, 0),
        ("each_active", EachActive, 3, 0),
        ("fixed_update", FixedUpdate, 3, 0),
        ("late_update", LateUpdate, 3, 0),
        ("delay", Delay, 1, 0),
        ("async/update", AsyncUpdate, 1, 0),
        ("async/entry", AsyncEntry, 1, 0),
    };

    public static void Report()
    {
        foreach (var (name, prepare, each, target) in Rows)
        {
            var timing = new Timing($"everyday/{name}");
            Action run = prepare();
            for (int round = 0; round < 41; round++) Round(timing, run, each);
            timing.PrintEach(target);
        }
    }

    public static void Round(Timing timing, Action run, int each)
    {
        timing.Add(() =>
        {
            Sum = 0;
            run();
            return Sum;
        });
        timing.EndRound(Calls, each * Calls);
    }

    /// <summary>Three states, each inside the one before.</summary>
    static FSMSystem Nested()
    {
        var machine = new FSMSystem();
        machine.AddState(State.Alive, new Body());
        machine.AddState(State.Air, new Body(), new StateOptions { Parent = State.Alive });
        machine.AddState(State.Fall, new Body(), new StateOptions { Parent = State.Air });
        machine.Start();
        return machine;
    }

    static Action DataInAction()
    {
        FSMSystem machine = Nested();
        machine.From(State.Fall).On(Cue.Hit).Do(change => Sum += change.Data<Damage>().Kind).Stay();
        return Hits(machine);
    }

    static Action DataOnEntry(bool isGuarded)
    {
        var machine = new FSMSystem();
        TransitionBuilder hit = machine
            .AddState(State.Hurt, change => Sum += change.TryGetData(out Damage own) ? own.Kind : 0)
            .On(Cue.Hit);
        (isGuarded ? hit.When(change => change.Data<Damage>().Kind > 0) : hit).To(State.Hurt);
        return Hits(machine);
    }

    static Action Hits(FSMSystem machine) => () =>
    {
        for (int i = 0; i < Calls; i++) machine.Fire(Cue.Hit, new Damage { Amount = i, Kind = 1 });
    };

    static Action DataWithReference()
    {
        FSMSystem machine = Nested();
        machine.From(State.Fall).On(Cue.Hit).Do(change => Sum += change.Data<Blow>().Kind).Stay();
        var blow = new Blow { Source = machine, Kind = 1 };
        return () =>
        {
            for (int i = 0; i < Calls; i++) machine.Fire(Cue.Hit, blow);
        };
    }

    static Action EachActive()
    {
        FSMSystem machine = Nested();
        return () =>
        {
            for (int i = 0; i < Calls; i++)
            {
                var damage = new Damage { Amount = i, Angle = 0, Kind = 1 };
                foreach (ICollides state in machine.EachActive<ICollides>()) state.Collide(damage);
            }
        };
    }

    static Action FixedUpdate()
    {
        FSMSystem machine = Nested();
        return () =>
        {
            for (int i = 0; i < Calls; i++) machine.FixedUpdate(0.02f);
        };
    }

    static Action LateUpdate()
    {
        FSMSystem machine = Nested();
        return () =>
        {
            for (int i = 0; i < Calls; i++) machine.LateUpdate(0.02f);
        };
    }

    /// <summary>Each event enters a state, which asks for its delay.</summary>
    static Action Delay()
    {
        var machine = new FSMSystem();
        machine.AddState(State.Hurt).AddTransition(Cue.Poke, State.Hurt);
        machine.From(State.Hurt).After(() => (double)++Sum).To(State.Hurt);
        machine.Start();
        return Pokes(machine);
    }

    static Action AsyncUpdate()
    {
        var machine = new FSMSystem();
        machine.AddState(State.Load, new AsyncState(_ => new TaskCompletionSource<int>().Task));
        return () =>
        {
            for (int i = 0; i < Calls; i++, Sum++) machine.Update(1f / 64);
        };
    }

    /// <summary>Each event cancels the work and starts it again.</summary>
    static Action AsyncEntry()
    {
        var machine = new FSMSystem();
        var state = new AsyncState(_ =>
        {
            Sum++;
            return Task.CompletedTask;
        });
        machine.AddState(State.Load, state).AddTransition(Cue.Poke, State.Load);
        machine.Start();
        return Pokes(machine);
    }

    static Action Pokes(FSMSystem machine) => () =>
    {
        for (int i = 0; i < Calls; i++) machine.Fire(Cue.Poke);
    };

    sealed class Body : FSMState, ICollides
    {
        public void Collide(in Damage damage) => Sum += damage.Kind;

        public override void OnFixedUpdate(float dt) => Sum++;

        public override void OnLateUpdate(float dt) => Sum++;
    }
}
