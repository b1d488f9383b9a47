// A stack of menus, with events that are deferred while a level loads.
#nullable enable
using System;
using System.Linq;
using LibFsm;

static class Menus
{
    public static void Main()
    {
        using Chart chart = Chart.Load("examples/charts/menus.scxml");
        using var menus = new FSMSystem(chart);
        menus.OnSuspend("Game", _ => Console.WriteLine("  the music fades"));
        menus.OnResume("Game", _ => Console.WriteLine("  the music is back"));
        menus.OnExit("Game", _ => Console.WriteLine("  the level is unloaded"));

        foreach (string pressed in "play invite pause loaded back settings back quit".Split(' '))
        {
            string kept = menus.Fire(pressed) == Outcome.Deferred ? " is kept" : "";
            string stack = string.Join(" over ", menus.Suspended.Prepend(menus.Current));
            string buttons = string.Join(" ", menus.AvailableEvents());
            Console.WriteLine($"{pressed}{kept}: {stack}, with buttons for {buttons}");
        }
    }
}
