// A boss in three phases, which picks its moves and attacks, and goes on after a stun.
#nullable enable
using System;
using LibFsm;

static class Boss
{
    public static void Main()
    {
        using Chart chart = Chart.Load("examples/charts/boss.scxml");
        using var boss = new FSMSystem(chart, seed: 7);
        int frame = 0;
        boss.OnChange += change =>
        {
            if (change.To.Text.EndsWith("Done", StringComparison.Ordinal)) return;
            Console.WriteLine($"{frame}: {change.To}");
        };
        boss.BindAction("strike", call => Console.WriteLine($"  for {call.Arg(0)}"));

        for (; !boss.IsFinished; frame++)
        {
            boss.Set("distance", frame % 11);
            boss.Set("hp", boss.Get("hp") - (boss.HasTag("open") ? 25 : 5));
            if (frame % 40 == 9) boss.Fire("stun");
            boss.Update(0.25f);
        }
    }
}
