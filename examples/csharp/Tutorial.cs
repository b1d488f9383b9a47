// One guard, grown from two states to a crowd. docs/tutorial.md explains each step.
#nullable enable
using System;
using System.IO;
using LibFsm;

static class Tutorial
{
    public static void Main()
    {
        using (FSMSystem first = TwoStates()) Senses(first);
        Nested();
        using FSMSystem guard = Parallel();
        Fight(guard);
        Save(guard);
        Debug(guard, Path.GetTempPath());
        using Chart chart = guard.Chart();
        Crowd(chart);
    }

    static FSMSystem TwoStates()
    {
        var guard = new FSMSystem();
        guard.AddState("Patrol");
        guard.AddState("Chase", onEnter: _ => Console.WriteLine("Halt!"));
        guard.AddTransition("Patrol", "noise", "Chase");
        guard.From("Chase").After(3).To("Patrol");

        guard.Fire("noise");
        Console.WriteLine($"after a noise: {guard.Current}");
        guard.Update(3);
        Console.WriteLine($"3 s later: {guard.Current}");
        return guard;
    }

    static void Senses(FSMSystem guard)
    {
        guard.AddVariable("distance", 50);
        guard.AddState("Attack");
        guard.From("Patrol").When("distance < 10").To("Chase");
        guard.From("Chase").When("distance < 2").To("Attack");
        guard.From("Attack").When("distance > 3").To("Chase");

        foreach (int distance in new[] { 20, 8, 1 })
        {
            guard.Set("distance", distance);
            guard.Update(0.1);
            Console.WriteLine($"at {distance} m: {guard.Current}");
        }
    }

    static void AddMind(FSMSystem guard)
    {
        guard.AddVariable("distance", 50);

        guard.AddState("Calm", new StateOptions { Parent = "Mind" });
        guard.AddState("Patrol", new StateOptions { Parent = "Calm" });
        guard.AddState("Rest", new StateOptions { Parent = "Calm" });
        guard.AddState(
            "Resume", new StateOptions { Parent = "Calm", Kind = StateKind.ShallowHistory });
        guard.From("Patrol").After(5).To("Rest");
        guard.From("Rest").After(2).To("Patrol");

        guard.AddState("Combat", new StateOptions { Parent = "Mind" });
        guard.AddState("Chase", new StateOptions { Parent = "Combat" });
        guard.AddState("Attack", new StateOptions { Parent = "Combat" });
        guard.From("Chase").When("distance < 2").To("Attack");
        guard.From("Attack").When("distance > 3").To("Chase");

        guard.AddTransition("Calm", "noise", "Combat");
        guard.From("Calm").When("distance < 10").To("Combat");
        guard.From("Combat").When("distance > 20").After(3).To("Resume");
    }

    static void Nested()
    {
        using var guard = new FSMSystem();
        guard.AddState("Mind");
        AddMind(guard);

        guard.Update(5);
        Console.WriteLine($"tired: {guard.Current}");
        guard.Fire("noise");
        Console.WriteLine($"disturbed: {guard.Current}");
        guard.Update(3);
        Console.WriteLine($"nobody there: {guard.Current}");
    }

    static FSMSystem Parallel()
    {
        var guard = new FSMSystem();
        guard.AddState("Alive", new StateOptions { Kind = StateKind.Parallel });
        guard.AddState("Mind", new StateOptions { Parent = "Alive" });
        AddMind(guard);

        guard.AddShared("night", false);
        guard.AddState("Torch", new StateOptions { Parent = "Alive" });
        guard.AddState("Unlit", new StateOptions { Parent = "Torch" });
        guard.AddState("Lit", new StateOptions { Parent = "Torch" });
        guard.From("Unlit").When("night && In('Calm')").To("Lit");
        guard.From("Lit").When("!night || In('Combat')").To("Unlit");

        guard.Set("night", true);
        guard.Update(0.1);
        Console.WriteLine($"at night: {string.Join(" ", guard.Active)}");
        return guard;
    }

    static void Fight(FSMSystem guard)
    {
        guard.AddVariable("health", 100);
        guard.AddState("Dead", new StateOptions { Kind = StateKind.Final });
        guard.From("Alive").On("hit").Do("health -= _event.data.amount").Stay();
        guard.From("Alive").Always().When("health <= 0").To("Dead");
        guard.From("Attack").Every(0.5).Do("strike(health / 10)").Stay();
        guard.BindAction("strike", call => Console.WriteLine($"strikes for {call.Arg(0)}"));

        guard.Set("distance", 1);
        for (int i = 0; i < 3; i++) guard.Update(0.5);
        guard.Fire("hit", new EventData("amount", 40));
        guard.Update(0.5);
    }

    static void Save(FSMSystem guard)
    {
        byte[] saved = guard.Save();
        guard.Fire("hit", new EventData("amount", 75));
        Console.WriteLine($"hit again: {guard.Current}");

        guard.Restore(saved);
        Console.WriteLine($"restored: {guard.Current} with health {guard.Get("health")}");
    }

    static void Debug(FSMSystem guard, string folder)
    {
        guard.StartTrace();
        guard.Set("distance", 15);
        for (int i = 0; i < 50; i++) guard.Update(0.1);
        Console.Write(guard.Explain());
        File.WriteAllText(Path.Combine(folder, "guard.html"), guard.Trace().Page());
    }

    static void Crowd(Chart chart)
    {
        using var guards = new Crowd(chart, size: 10_000);
        Span<double> distance = guards.Column<double>("distance");
        for (int i = 0; i < distance.Length; i++) distance[i] = i % 100;
        guards.Set("night", true);

        StateId attack = guards.StateId("Attack");
        ActionId strike = guards.ActionId("strike");
        int attackers = 0;
        double damage = 0;
        for (int frame = 0; frame < 60; frame++)
        {
            foreach (AgentChange change in guards.Update(1.0 / 60))
            {
                if (change.To == attack) attackers++;
            }
            var actions = guards.HostActions;
            var args = guards.HostActionArgs;
            for (int row = 0; row < actions.Length; row++)
            {
                if (actions[row].Action == strike) damage += args[row, 0];
            }
        }
        Console.WriteLine($"{attackers} attacked, for {damage} in all");
        Console.WriteLine($"{guards.CountIn("Lit")} torches burn");
    }
}
