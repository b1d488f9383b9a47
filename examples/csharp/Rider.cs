// Delegates instead of subclasses, and buttons that change state directly.
#nullable enable
using System;
using LibFsm;

static class Rider
{
    enum Mode { Idle, Move, Attack, Ride }

    public static void Main()
    {
        var neverToTheOther = new StateOptions { Allow = new Name[] { Mode.Idle, Mode.Move } };
        using var rider = new FSMSystem();
        rider.AddState(Mode.Idle, onEnter: change => Console.WriteLine(
            change.From.IsNone ? "ready" : $"resting after {change.From}"));
        rider.AddState(Mode.Move, onUpdate: dt => Console.WriteLine($"moving for {dt} s"));
        rider.AddState(Mode.Attack, neverToTheOther);
        rider.AddState(Mode.Ride, neverToTheOther);

        static void Announce(Change change) => Console.WriteLine($"{change.From} -> {change.To}");
        rider.OnEnter(Mode.Attack, _ => Console.WriteLine("sword drawn"));
        ListenerId announcer = rider.OnEnter(Mode.Attack, Announce);
        rider.OnExit(Mode.Attack, Announce);

        rider.ChangeState(Mode.Move);
        rider.Update(2);
        rider.ChangeState(Mode.Attack);
        Console.WriteLine($"again: {rider.ChangeState(Mode.Attack)}");
        Console.WriteLine($"mount: {rider.ChangeState(Mode.Ride)}");
        rider.ChangeState(Mode.Idle);

        rider.RemoveListener(announcer);
        rider.ChangeState(Mode.Attack);
        Console.WriteLine($"before that: {rider.Previous}");
    }
}
