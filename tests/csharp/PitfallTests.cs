// Situations in which other state machine libraries have gone wrong.
using System;
using System.Collections.Generic;
using System.Linq;
using LibFsm;
using NUnit.Framework;
using static Support;

public class PitfallTests
{
    enum Mode { Off, On }

    enum Key { Press, Hold }

    static FSMSystem Fighter()
    {
        FSMSystem machine = WithStates("Alive", "Dead");
        machine.AddVariable("health", 1);
        machine.AddState("Swing", new StateOptions { Parent = "Alive", ExitWhen = "_time >= 0.4" });
        machine.AddTransition("Swing", "attack", "Swing");
        return machine;
    }

    static FSMSystem Nested()
    {
        FSMSystem machine =
            WithStates("Outer", "Away", "Outer/Middle", "Middle/First", "Middle/Second");
        machine.AddTransition("First", "next", "Second");
        machine.AddTransition("Outer", "leave", "Away");
        return machine;
    }

    /// <summary>Plays events and frames on the machine and on an agent of its chart.</summary>
    static void Ends(string expected, FSMSystem machine, params object[] script)
    {
        using var crowd = new Crowd(machine.Chart(), 1);
        foreach (object step in script)
        {
            if (step is string @event)
            {
                machine.Fire(@event);
                crowd.Fire(@event);
                continue;
            }
            machine.Update((double)step);
            crowd.Update((double)step);
        }
        Equal((Join(machine.Active), Join(crowd.Active(crowd.AgentAt(0)))), (expected, expected));
    }

    [Test]
    public void AnEventFiredInAStepRunsAfterIt([Values] bool fromAction)
    {
        using FSMSystem machine = WithStates("A", "B", "C");
        var outcomes = new List<Outcome>();
        void Fire(Change change) => outcomes.Add(machine.Fire("next"));
        TransitionBuilder go = machine.From("A").On("go");
        (fromAction ? go.Do(Fire) : go).To("B");
        if (!fromAction) machine.OnExit("A", Fire);
        machine.AddTransition("B", "next", "C");
        List<string> log = Record(machine);
        machine.Fire("go");
        Equal((Join(log), Join(outcomes)), ("+A -A +B -B +C", "Queued"));
    }

    [Test]
    public void ALongChainOfEnterHooksDoesNotRecurse()
    {
        using FSMSystem machine = Toggle();
        machine.AddState("Child", new StateOptions { Parent = "B" });
        int entries = 0;
        machine.OnChange += _ =>
        {
            if (++entries < 20_000) machine.Fire("go");
        };
        machine.Start();
        Equal((entries, machine.Current.Text), (20_000, "Child"));
    }

    [Test]
    public void AnExitHookThrows()
    {
        using FSMSystem machine = Toggle();
        machine.OnExit("A", _ => throw new TimeoutException());
        Assert.Throws<TimeoutException>(() => machine.Fire("go"));
        Equal(machine.Current.Text, "B");
        Equal((machine.Fire("go"), machine.Current.Text), (Outcome.Handled, "A"));
    }

    [Test]
    public void AnUnhandledEventDoesNotDropTheQueue()
    {
        using FSMSystem machine = Toggle();
        var ignored = new List<string>();
        machine.AddEvent("noise");
        machine.OnIgnored += change => ignored.Add(change.Event);
        machine.OnEnter("B", _ => machine.Fire("noise"));
        machine.OnEnter("B", _ => machine.Fire("go"));
        machine.Fire("go");
        Equal((machine.Current.Text, Join(ignored)), ("A", "noise"));
    }

    [TestCase("Bee", "shoot()", "Bee")]
    [TestCase("B", "shoto()", "shoto")]
    public void AMisspeltNameIsAnErrorBeforeAnythingRuns(string to, string action, string named)
    {
        using FSMSystem machine = WithStates("A", "B", "B/Inner");
        machine.BindAction("shoot", () => { });
        machine.From("Inner").On("out").Do(action).To(to);
        List<string> log = Record(machine);
        string message = Assert.Catch<FSMException>(machine.Start).Message;
        Assert.That(message, Does.Match($"B/Inner.*{named}"));
        Assert.That(log, Is.Empty);
    }

    [Test]
    public void TheInitialStateHasItsHookAndItsTimeout()
    {
        using FSMSystem machine = Toggle();
        machine.From("A").After(1).To("B");
        List<string> log = Record(machine);
        Ends("B", machine, 1.0);
        Equal(Join(log), "+A -A +B");
    }

    [TestCase(0.9, "A")]
    [TestCase(1.0, "B")]
    public void ATimerStartsAfreshOnEntry(double seconds, string expected)
    {
        using FSMSystem machine = Toggle();
        machine.From("A").After(1).To("B");
        Ends(expected, machine, 0.9, "go", "go", seconds);
    }

    [Test]
    public void AGuardIsCalledOncePerEvent()
    {
        using FSMSystem machine = Toggle();
        int calls = 0;
        machine.From("A").On("try").When(() => ++calls == 2).To("B");
        Equal(
            (machine.Fire("try"), machine.Fire("try"), calls),
            (Outcome.Ignored, Outcome.Handled, 2));
    }

    [Test]
    public void AWaitingTransitionWhoseGuardTurnedFalseIsDropped()
    {
        using FSMSystem machine = Fighter();
        machine.From("Swing").On("quit").When("health > 0").To("Dead");
        machine.From("Swing").On("hurt").Do("health = 0").Stay();
        Ends("Swing", machine, "quit", "hurt", 1.0);
        Assert.That(machine.Waiting, Is.Empty);
    }

    [TestCase(false, 0.1, "Swing")]
    [TestCase(false, 0.5, "Dead")]
    [TestCase(true, 0.1, "Dead")]
    public void AParentsTransitionWaitsUnlessForced(bool force, double seconds, string expected)
    {
        using FSMSystem machine = Fighter();
        TransitionBuilder die = machine.From("Alive").On("die");
        (force ? die.Force() : die).To("Dead");
        Ends(expected, machine, "die", seconds);
        Equal(
            Join(machine.Waiting.Select(change => $"{change.From} {change.Event} {change.To}")),
            expected == "Dead" ? "" : "Alive die Dead");
    }

    [Test]
    public void OneListenerHearsNestedChanges()
    {
        using FSMSystem machine = Nested();
        var heard = new List<string>();
        machine.OnChange += change => heard.Add(change.To);
        Ends("Away", machine, "next", "leave");
        Equal(Join(heard), "First Second Away");
    }

    [TestCase(false, "+A")]
    [TestCase(true, "+A -A +A")]
    public void ReenterRestartsTheTarget(bool reenter, string expected)
    {
        using FSMSystem machine = Toggle();
        TransitionBuilder hit = machine.FromAny().On("hit");
        (reenter ? hit.Reenter() : hit).To("A");
        List<string> log = Record(machine);
        machine.Fire("hit");
        Equal(Join(log), expected);
    }

    [Test]
    public void AParentWithoutHistoryStartsAfresh()
    {
        using FSMSystem machine = Nested();
        machine.AddTransition("Away", "back", "Outer");
        Ends("First", machine, "next", "leave", "back");
    }

    [Test]
    public void TwoRegionsHandleOneEvent()
    {
        using var machine = new FSMSystem();
        machine.AddState("Both", new StateOptions { Kind = StateKind.Parallel });
        foreach (string side in new[] { "L", "R" })
        {
            var inside = new StateOptions { Parent = side };
            machine.AddState(side, new StateOptions { Parent = "Both" });
            machine.AddState(side + 1, inside).AddTransition("go", side + 2);
            machine.AddState(side + 2, inside);
        }
        Ends("L2 R2", machine, "go");
    }

    [Test]
    public void MashingAttackDoesNotOutliveDeath()
    {
        using FSMSystem machine = Fighter();
        machine.From("Alive").When("health <= 0").To("Dead");
        machine.From("Alive").On("hurt").Do("health = 0").Stay();
        Ends("Dead", machine, "hurt", "attack", 0.2, "attack", 0.1, "attack", 0.1);
    }

    [Test]
    public void ARepeatingTimerKeepsTime([Values(24, 45, 144)] int rate)
    {
        using FSMSystem machine = WithStates("Beat");
        machine.AddVariable("beats");
        machine.From("Beat").After(0.1).Do("beats++").To("Beat");
        using var crowd = new Crowd(machine.Chart(), 1);
        for (int frame = 0; frame < 10 * rate; frame++)
        {
            machine.Update(1.0 / rate);
            crowd.Update(1.0 / rate);
        }
        Equal((machine.Get("beats"), crowd.Column<double>("beats")[0]), (100, 100));
    }

    [Test]
    public void TwoTrueAnyStateRulesDoNotFlip()
    {
        using FSMSystem machine = WithStates("Idle", "Dead", "Flee");
        machine.FromAny().When("true").To("Dead");
        machine.FromAny().When("true").To("Flee");
        List<string> log = Record(machine);
        Ends("Dead", machine, 1.0, 1.0, 1.0, 1.0);
        Equal(Join(log), "+Idle -Idle +Dead");
    }

    [Test]
    public void AnEnumsZeroIsANameLikeAnyOther()
    {
        using var machine = new FSMSystem();
        machine.AddEvent(Key.Hold);
        machine.AddState(Mode.On).On(Key.Press).ToAndBack(Mode.Off);
        machine.AddState(Mode.Off);
        Equal((machine.Fire(Key.Press), machine.Current.As<Mode>()), (Outcome.Handled, Mode.Off));
        Equal(machine.Fire(Mode.Off), Outcome.Ignored);
    }

    [Test]
    public void ManyMachinesShareOneChart()
    {
        using FSMSystem model = Toggle();
        using Chart chart = model.Chart();
        var machines = Enumerable.Range(0, 100_000).Select(_ => new FSMSystem(chart)).ToList();
        machines[^1].Fire("go");
        Equal((machines[0].Current.IsNone, machines[^1].Current.Text), (true, "B"));
        machines.ForEach(machine => machine.Dispose());
    }

    [Test]
    public void ASnapshotKeepsHistoryAndRunsNoHook()
    {
        using FSMSystem machine = Nested();
        var history = new StateOptions { Parent = "Outer", Kind = StateKind.DeepHistory };
        machine.AddState("Resume", history);
        machine.AddTransition("Away", "back", "Resume");
        Ends("Away", machine, "next", "leave");
        using var copy = new FSMSystem(machine.Chart());
        var heard = new List<string>();
        copy.OnChange += change => heard.Add(change.To);
        copy.Restore(machine.Save());
        Equal((copy.Current.Text, heard.Count), ("Away", 0));
        copy.Fire("back");
        Equal(Join(heard), "Second");
    }
}
