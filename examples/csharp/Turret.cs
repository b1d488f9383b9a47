// Posted events, conditions that combine, and the four kinds of action.
#nullable enable
using System;
using LibFsm;

static class Turret
{
    sealed class HasTarget : Condition
    {
        public string? Target;

        protected override bool Test(Change change) => Target != null;
    }

    public static void Main()
    {
        using var turret = new FSMSystem();
        turret.AddVariable("distance", 50);
        turret.AddVariable("heat");
        turret.AddState("Scan", onExit: _ => Console.WriteLine("scan ends"));
        turret.AddState("Fire", new StateOptions { UpdateAction = "heat += 40 * _dt" });
        turret.OnEnter("Fire", _ => Console.WriteLine("firing"));

        var radar = new HasTarget();
        Condition inSight = radar & "distance < 20";
        Condition tooHot = "heat >= 100";
        turret.From("Scan").When(inSight & !tooHot).Do(() => Console.WriteLine("lock")).To("Fire");
        turret.From("Fire").When(tooHot | !inSight).To("Scan");
        turret.FromMachine().On("hit")
            .Do(hit => Console.WriteLine($"hit by {hit.Object} for {hit["damage"]}"))
            .Stay();

        turret.Post("hit", new EventData("damage", 3) { Object = "a drone" });
        Console.WriteLine("posted");
        turret.Update(1);

        radar.Target = "a drone";
        turret.Set("distance", 10);
        for (int frame = 0; frame < 5; frame++)
        {
            turret.Update(1);
            Console.WriteLine($"{turret.Current} at {turret.Get("heat")}");
        }

        foreach (StateName state in turret.States)
        {
            foreach (TransitionInfo way in turret.Transitions(state))
            {
                Console.WriteLine($"{state} -> {way.To[0]}");
            }
        }
    }
}
