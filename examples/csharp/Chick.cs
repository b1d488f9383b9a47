// A virtual pet from a chart file: first one, then a crowd of 100,000.
#nullable enable
using System;
using LibFsm;

static class Chick
{
    enum Activity { Idle, Eat, Sleep, Play, Clean, Dead }

    static string Describe(StateName state) => state.As<Activity>() switch
    {
        Activity.Idle => "looks around",
        Activity.Eat => "pecks at seeds",
        Activity.Sleep => "dozes",
        Activity.Play => "chases a feather",
        Activity.Clean => "takes a dust bath",
        _ => "has starved",
    };

    public static void Main()
    {
        using var chart = Chart.Load("examples/charts/chick.scxml");
        RaiseOne(chart);
        RaiseMany(chart);
    }

    static void RaiseOne(Chart chart)
    {
        using var chick = new FSMSystem(chart, seed: 7);
        static void Show(Change change) => Console.WriteLine($"The chick {Describe(change.To)}");
        chick.OnChange += Show;

        chick.ChangeState(Activity.Sleep);
        Console.WriteLine(chick.ChangeState(Activity.Play)); // A sleep lasts a whole tick.
        chick.ClearWaiting();
        chick.ChangeState(Activity.Play, force: true);
        chick.Revert();

        chick.Pause();
        chick.Update(1);
        Console.WriteLine($"Paused at age {chick.Get("age")}");
        chick.Resume();

        chick.OnChange -= Show;
        byte[] checkpoint = chick.Save();
        while (!chick.IsFinished) chick.Update(1);
        Console.WriteLine($"It lived {chick.Get("age"):F0} hours");
        chick.Restore(checkpoint);
        Console.WriteLine($"Back in {chick.Current}");
    }

    static void RaiseMany(Chart chart)
    {
        using var chicks = new Crowd(chart, 100_000, seed: 7);
        while (chicks.CountIn(Activity.Dead) < chicks.Size) chicks.Update(1);

        var deaths = new int[15];
        foreach (double age in chicks.Column<double>("age")) deaths[Math.Min((int)age / 24, 14)]++;
        for (int day = 0; day < deaths.Length; day++)
        {
            string bar = new('#', 1 + deaths[day] / 500);
            Console.WriteLine($"day {day + 1,2}{(day < 14 ? ' ' : '+')}{deaths[day],6} {bar}");
        }
    }
}
