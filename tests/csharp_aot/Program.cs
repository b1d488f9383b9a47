// Runs the example that the argument names. Reflection would keep code that a game's build trims.
#nullable enable
using System;

static class Program
{
    static void Main(string[] args)
    {
        Action example = args[0] switch
        {
            nameof(Boss) => Boss.Main,
            nameof(Chick) => Chick.Main,
            nameof(Garrison) => Garrison.Main,
            nameof(Jumper) => Jumper.Main,
            nameof(Kinds) => Kinds.Main,
            nameof(Menus) => Menus.Main,
            nameof(Patrol) => Patrol.Main,
            nameof(Quickstart) => Quickstart.Main,
            nameof(Recipes) => Recipes.Main,
            nameof(Rider) => Rider.Main,
            nameof(Turret) => Turret.Main,
            nameof(Tutorial) => Tutorial.Main,
            _ => throw new ArgumentException($"Add {args[0]} to this list."),
        };
        example();
    }
}
