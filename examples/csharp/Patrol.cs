// A class per state, with enums for names.
#nullable enable
using System;
using LibFsm;

static class Patrol
{
    enum Mode { Idle, Patrol, Chase }

    enum Key { A, B, C, D, O }

    class Announced : FSMState
    {
        public override void OnEnter(Change change) => Console.WriteLine($"enter {Name}");

        public override void OnExit(Change change) => Console.WriteLine($"exit {Name}");
    }

    sealed class Walking : Announced
    {
        float _walked;

        public Walking() => AddTransition(Key.B, Mode.Chase).AddTransition(Key.D, Mode.Idle);

        public override void OnUpdate(float dt) => Console.WriteLine($"walked {_walked += dt}");

        public override void Reason()
        {
            if (_walked >= 2) Fire(Key.B);
        }
    }

    public static void Main()
    {
        using var guard = new FSMSystem();
        guard.AddState(Mode.Idle, new Announced()).AddTransition(Key.A, Mode.Patrol);
        Walking patrol = guard.AddState(Mode.Patrol, new Walking());
        guard.AddState(Mode.Chase, new Announced()).AddTransition(Key.C, Mode.Patrol);
        guard.FromAny().On(Key.O).To(Mode.Idle);

        guard.Fire(Key.A);
        guard.Update(1);
        guard.Update(1);
        guard.Fire(Key.O);

        Console.WriteLine($"D leads to {patrol.TargetOf(Key.D)}");
        patrol.RemoveTransitionsOn(Key.D);
        guard.RemoveState(Mode.Chase);
        Console.WriteLine($"states: {string.Join(", ", guard.States)}");
        Console.WriteLine($"ways out of Patrol: {guard.Transitions(Mode.Patrol).Length}");
    }
}
