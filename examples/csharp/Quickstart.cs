using System;
using LibFsm;

static class Quickstart
{
    public static void Main()
    {
        using var guard = new FSMSystem();
        guard.AddState("Patrol").AddTransition("see", "Chase");
        guard.AddState("Chase", onEnter: _ => Console.WriteLine("Halt!"));
        guard.From("Chase").After(2).To("Patrol");

        guard.Fire("see");                // Halt!
        guard.Update(2);                  // Seconds.
        Console.WriteLine(guard.Current); // Patrol
    }
}
