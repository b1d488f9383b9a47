// Things that games ask of a state machine. docs/recipes.md explains them.
#nullable enable
using System;
using LibFsm;

static class Recipes
{
    public static void Main()
    {
        Cooldown();
        InputBuffer();
        CoyoteTime();
        Combo();
        FrameWindows();
        PhysicsTick();
        Damage();
        WorldValues();
        Pooling();
        LevelOfDetail();
        Episodes();
    }

    // Plays a frame for each character, firing the event first where there is an `x`.
    // Prints the first letter of the state that each frame is spent in.
    static void Play(FSMSystem machine, string @event, string presses, double dt = 0.1)
    {
        Console.WriteLine($"  {@event,-7}{presses}");
        Console.Write("  state  ");
        machine.Start();
        foreach (char press in presses)
        {
            if (press == 'x') machine.Fire(@event);
            Console.Write(machine.Current.Text[0]);
            machine.Update(dt);
        }
        Console.WriteLine();
    }

    static void Cooldown()
    {
        using var hero = new FSMSystem();
        hero.AddVariable("ready_at");
        hero.AddState("Run");
        hero.AddState("Dash", new StateOptions { EnterAction = "ready_at = _clock + 1" });
        hero.From("Run").On("dash").When("_clock >= ready_at").To("Dash");
        hero.From("Dash").After(0.2).To("Run");

        Console.WriteLine("Cooldown: one dash a second");
        Play(hero, "dash", "x...x....xx...");
    }

    static void InputBuffer()
    {
        using var hero = new FSMSystem();
        hero.AddState("Ground").AddTransition("jump", "Air");
        hero.AddState("Air").After(0.5).To("Ground");

        hero.AddVariable("jump_until", -1);
        hero.From("Air").On("jump").Do("jump_until = _clock + 0.15").Stay();
        hero.From("Ground").Always().When("_clock <= jump_until").Do("jump_until = -1").To("Air");

        Console.WriteLine(
            "Input buffer: a press just before landing counts, an early one does not");
        Play(hero, "jump", "x.x....x...x.......");
    }

    static void CoyoteTime()
    {
        using var hero = new FSMSystem();
        hero.AddVariable("grounded", true);
        hero.AddState("Run").AddTransition("jump", "Jump");
        hero.AddState("Jump").After(0.2).To("Fall");
        hero.AddState("Fall");

        hero.AddState("Coyote").AddTransition("jump", "Jump");
        hero.From("Run").When("!grounded").To("Coyote");
        hero.From("Coyote").After(0.15).To("Fall");

        Console.WriteLine(
            "Coyote time: a jump just after the ledge works, a late or a second one does not");
        foreach (string presses in new[] { "..x.x.", "...x.." })
        {
            hero.Stop();
            hero.Set("grounded", false);
            Play(hero, "jump", presses);
        }
    }

    static void Combo()
    {
        using var hero = new FSMSystem();
        var mustSwing = new StateOptions { ExitWhen = "_time >= 0.3" };
        hero.AddState("Idle").AddTransition("attack", "Jab");
        hero.AddState("Jab", mustSwing).AddTransition("attack", "Hook");
        hero.AddState("Hook", mustSwing).AddTransition("attack", "Kick");
        hero.AddState("Kick");
        foreach (string swing in new[] { "Jab", "Hook", "Kick" })
        {
            hero.From(swing).After(0.5).To("Idle");
        }

        Console.WriteLine("Combo: a press during a swing waits for it to end");
        Play(hero, "attack", "xx.....x.......x......");
    }

    static void FrameWindows()
    {
        using var hero = new FSMSystem();
        hero.AddConstant("FRAME", 1.0 / 60);
        hero.AddState("Idle").AddTransition("punch", "Startup");
        hero.AddState("Startup");
        hero.AddState("Active", new StateOptions { Tags = "hitbox" });
        hero.AddState("Recovery");
        hero.From("Startup").Always().After("3 * FRAME").To("Active");
        hero.From("Active").Always().After("2 * FRAME").To("Recovery");
        hero.From("Recovery").Always().After("5 * FRAME").To("Idle");
        hero.From("Recovery").On("punch").When("_time >= 3 * FRAME").To("Startup");

        Console.WriteLine(
            "Frame windows: only the last two frames of the recovery can be cancelled");
        Play(hero, "punch", "x......xx...........", 1.0 / 60);
    }

    sealed class Body
    {
        public float Speed { get; set; }
    }

    sealed class Air : FSMState<Body>
    {
        public override void OnFixedUpdate(float dt) => Owner.Speed += 10 * dt;
    }

    sealed class Glide : FSMState<Body>
    {
        public override void OnFixedUpdate(float dt) => Owner.Speed = Math.Min(Owner.Speed, 2);
    }

    static void PhysicsTick()
    {
        var body = new Body();
        using var hero = new FSMSystem { Owner = body };
        hero.AddState("Air", new Air());
        hero.AddState("Fall", new StateOptions { Parent = "Air" }).AddTransition("open", "Glide");
        hero.AddState("Glide", new Glide(), new StateOptions { Parent = "Air" });
        hero.Start();

        void Fall(int ticks)
        {
            for (int i = 0; i < ticks; i++)
            {
                hero.FixedUpdate(0.02f);
            }
            Console.WriteLine($"  {hero.Current} at {body.Speed:0} m/s");
        }

        Console.WriteLine("Physics tick: gravity from the parent, drag from the child");
        Fall(5);
        hero.Fire("open");
        Fall(50);
    }

    static void Damage()
    {
        using var unit = new FSMSystem();
        unit.AddConstant("ARMOUR", 5);
        unit.AddVariable("health", 100);
        unit.AddState("Alive");
        unit.AddState("Dead");
        unit.From("Alive").On("hit")
            .Do("health -= Math.max(_event.data.amount - ARMOUR, 0)").Stay();
        unit.From("Alive").Always().When("health <= 0").To("Dead");

        unit.Fire("hit", new EventData("amount", 30));

        using Chart chart = unit.Chart();
        using var units = new Crowd(chart, size: 3);
        AgentId[] victims = { units.AgentAt(0), units.AgentAt(2), units.AgentAt(2) };
        double[] amounts = { 15, 60, 60 };
        units.Fire("hit", victims, new AgentValues("amount", amounts));

        Console.WriteLine("Damage: each hit has its own amount");
        Console.WriteLine($"  the machine has {unit.Get("health")}");
        foreach (AgentId agent in new[] { victims[0], victims[1] })
        {
            Console.WriteLine($"  {units.Current(agent)} with {units.Get(agent, "health")}");
        }
    }

    static void WorldValues()
    {
        using var unit = new FSMSystem();
        unit.AddShared("visibility", 1);
        unit.AddConstant("SIGHT", "{grunt: 10, archer: 30}");
        unit.AddVariable("kind", "grunt");
        unit.AddVariable("distance", 8);
        unit.AddState("Watch").When("distance < SIGHT[kind] * visibility").To("Alert");
        unit.AddState("Alert");

        using Chart chart = unit.Chart();
        using var units = new Crowd(chart, size: 2);
        AgentId grunt = units.AgentAt(0), archer = units.AgentAt(1);
        units.Set(archer, "kind", "archer");
        units.Set("visibility", 0.5);
        units.Update(0.1);

        Console.WriteLine("World values: fog halves the sight of all");
        Console.WriteLine($"  {units.Current(grunt)} {units.Current(archer)}");
    }

    static Chart MineChart()
    {
        using var mine = new FSMSystem();
        mine.AddVariable("charge", 100);
        mine.AddState("Arming").After(1).To("Armed");
        mine.AddState("Armed");
        return mine.Chart();
    }

    static void Pooling()
    {
        Console.WriteLine("Pooling: a second life begins like the first");
        using Chart chart = MineChart();
        using var mine = new FSMSystem(chart);
        mine.Update(1);
        mine.Set("charge", 0);
        mine.Stop(); // Into the pool.
        mine.Start(); // Out again.
        Console.WriteLine($"  {mine.Current} with {mine.Get("charge")}");

        using var mines = new Crowd(chart, size: 100);
        AgentId spent = mines.AgentAt(7);
        mines.Despawn(spent);
        AgentId fresh = mines.Spawn();
        mines.Set(fresh, "charge", 50);
        string old = mines.Contains(spent) ? "alive" : "stale";
        Console.WriteLine($"  index {mines.IndexOf(fresh)} is reused, and the old id is {old}");
    }

    static void LevelOfDetail()
    {
        using Chart chart = MineChart();
        using var units = new Crowd(chart, size: 1000);
        AgentId[] close = units.Agents.Slice(0, 100).ToArray();
        AgentId[] distant = units.Agents.Slice(100).ToArray();
        const double dt = 1.0 / 60;
        for (int frame = 0; frame < 60; frame++)
        {
            units.Update(dt, close);
            if (frame % 10 == 9) units.Update(10 * dt, distant);
        }

        Console.WriteLine("Level of detail: far agents keep time with a tenth of the updates");
        Console.WriteLine($"  {units.CountIn("Armed")} are armed after a second");
    }

    static void Episodes()
    {
        using var game = new FSMSystem();
        game.AddVariable("steps");
        game.AddState("Play", new StateOptions { UpdateAction = "steps++" });
        game.AddState("Over", new StateOptions { Kind = StateKind.Final });
        game.From("Play").When("steps >= 4").To("Over");

        using Chart chart = game.Chart();
        using var worlds = new Crowd(chart, size: 64, seed: 7);
        int finished = 0;
        for (int step = 0; step < 10; step++)
        {
            worlds.Update(1);
            finished += worlds.CountIn("Over"); // Read the rewards here.
            worlds.Start();
        }

        double steps = worlds.Get(worlds.AgentAt(0), "steps");
        Console.WriteLine("Episodes: each world begins again when it ends");
        Console.WriteLine($"  {finished} ended, and the first is at step {steps}");
    }
}
