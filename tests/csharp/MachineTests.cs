using System;
using System.Collections.Generic;
using System.Linq;
using LibFsm;
using NUnit.Framework;
using static Support;

public class MachineTests
{
    enum Sparse : long { Low = -5, High = 1L << 40 }

    enum Small : byte { First = 1, Second = 200 }

    sealed class Grounded : FSMState
    {
        public Grounded() => AddTransition("space", "B");
    }

    [Test]
    public void StartingInAStateRunsNoHook()
    {
        using var machine = new FSMSystem();
        machine.AddState("A");
        machine.AddState("B");
        int changes = 0;
        machine.OnChange += _ => changes++;
        machine.StartIn("B");
        Equal((machine.IsIn("B"), changes), (true, 0));
        Fails(ErrorCode.WrongMoment, () => machine.StartIn("A"));
    }

    [Test]
    public void ARefusedEditChangesNothing()
    {
        using FSMSystem machine = Toggle();
        var state = new Grounded();
        Fails(ErrorCode.EditRefused, () => machine.AddState("A", state));
        Fails(ErrorCode.BadChart, () => machine.From("A").When("1 +").Do(() => { }).To("B"));
        Fails(ErrorCode.EditRefused, () => machine.From("A").On("go").ToAndBack("B"));
        Equal(machine.Transitions().Length, 2);

        machine.AddState("C", state);
        Fails(ErrorCode.EditRefused, () => machine.AddState("D", state));
        Equal((Join(machine.States), state.TargetOf("space").Text), ("A B C", "B"));
    }

    [Test]
    public void EnumsOfAnySizeAndSpacingAreNames()
    {
        using FSMSystem machine = WithStates("A", "B");
        machine.From("A").On(Sparse.Low).On(Small.First).To("B");
        machine.From("B").On(Sparse.High).On(Small.Second).To("A");
        for (int round = 0; round < 2; round++)
        {
            var outcomes = new[]
            {
                machine.Fire(Small.First), machine.Fire(Sparse.High), machine.Fire(Sparse.Low),
                machine.Fire(machine.EventId("Second")),
            };
            Assert.That(outcomes, Is.All.EqualTo(Outcome.Handled));
        }
        Assert.Throws<ArgumentException>(() => machine.Fire((Small)2));
        Assert.That(Fails(ErrorCode.UnknownName, () => machine.Fire("Lo")), Does.Contain("Lo"));
    }

    [Test]
    public void MachinesOfOneChartKeepTheirOwnNames()
    {
        using Chart chart = Toggle().Chart();
        using FSMSystem one = new(chart), other = new(chart);
        one.AddTransition("A", Small.First, "B");
        other.AddEvent("noise");
        Equal(one.Fire(Small.First), Outcome.Handled);
        Equal((other.Fire(Small.First), other.Fire("noise")), (Outcome.Ignored, Outcome.Ignored));
        Equal(Join(chart.Events), "go");
    }

    [Test]
    public void AStateIsRemovedFromItsOwnExitHook()
    {
        using FSMSystem machine = WithStates("A", "B");
        FSMState first = machine.State("A").AddTransition("go", "B");
        machine.OnExit("A", _ => machine.RemoveState("A"));
        machine.Fire("go");
        Equal((Join(machine.States), first.Name.IsNone), ("B", true));
    }

    [Test]
    public void DelayedEventsCarryDataAndCanBeWithdrawn()
    {
        using FSMSystem machine = Toggle();
        var heard = new List<string>();
        machine.OnEnter("B", change => heard.Add($"{Join(change.Fields)} {change.Object}"));
        machine.Send("go", 1, "early", 5);
        machine.Send("go", 2, data: new EventData(("x", 1), ("y", 2)) { Object = "gift" });
        machine.Cancel("early");
        machine.Update(1.5);
        Collect();
        Equal((machine.Clock, machine.TimeInState(), machine.CanFire("go")), (1.5, 1.5, true));
        machine.Update(1);
        Equal(Join(heard), "(x, 1) (y, 2) gift");
    }

    [Test]
    public void PostsCarryDataFromOtherThreads()
    {
        using FSMSystem machine = Toggle();
        string heard = null;
        machine.OnIgnored += change => heard = $"{change.Event} {change["watts"]} {change.Object}";
        var data = new EventData("watts", 40) { Object = "bulb" };
        OnAnotherThread(() => machine.Post(Small.First, data));
        machine.Update(0);
        Equal(heard, "First 40 bulb");
    }

    [Test]
    public void AChartCallsWhatIsBoundAndLogs()
    {
        using var machine = new FSMSystem(Chart.Parse(Scxml(@"
            <state id='守卫'><transition event='go' cond='open()' target='B'>
              <script>ring()</script><log expr='1 + 1'/></transition></state><final id='B'/>")));
        var heard = new List<string>();
        machine.BindGuard("open", () => false);
        machine.BindGuard("open", change => change.Value == 7);
        machine.BindAction("ring", change => heard.Add($"{change} {machine.IsStepping}"));
        machine.OnLog += heard.Add;
        Equal((machine.Fire("go", 6), machine.Fire("go", 7)), (Outcome.Ignored, Outcome.Handled));
        Equal((Join(heard), machine.IsFinished), ("守卫 -> B True 2", true));
    }

    [Test]
    public void AChartDescribesItself()
    {
        using var chart = Chart.Load(SentryPath);
        StateInfo combat = chart.StateInfo("Combat");
        Equal((combat.Parent.Text, Join(combat.Children)), ("Alive", "Chase Attack"));
        Equal((chart.Name, chart.VariableType("health")), ("Sentry", VariableType.Float));
        Equal(
            Join(chart.Transitions("Idle").Select(way => $"{way.When}{way.After}:{way.To[0]}")),
            "distance < 10:Combat 2:Patrol");
        Assert.That(chart.Warnings, Is.Empty);
    }

    [Test]
    public void ABadChartListsItsErrors()
    {
        string text = Scxml("<state id='A'>\n<transition event='go' target='Bee'/></state>");
        ChartException failure = Assert.Throws<ChartException>(() => Chart.Parse(text, "a"));
        Diagnostic error = failure.Diagnostics[0];
        Equal((error.File, error.Line), ("a", 2));
        Assert.Throws<ChartException>(() => Chart.Parse(Array.Empty<byte>()));
        Fails(ErrorCode.Io, () => Chart.Load("no such file.scxml"));
    }

    [Test]
    public void ItStartsWhereItIsToldAndListsItsLeaves()
    {
        using FSMSystem machine = WithStates("A");
        machine.AddState("Both", new StateOptions { Kind = StateKind.Parallel });
        machine.AddState("Left", new StateOptions { Parent = "Both" });
        machine.AddState("Right", new StateOptions { Parent = "Both" });
        machine.SetInitial("Both");
        machine.Start();
        var leaves = new StateId[1];
        Equal((machine.GetActive(leaves), leaves[0]), (2, machine.StateId("Left")));
    }

    [Test]
    public void RandomDrawsTheNumbersOfTheChart()
    {
        using FSMSystem asked = WithStates("A"), drawing = WithStates("A");
        drawing.AddVariable("drawn");
        drawing.FromMachine().On("draw").Do("drawn = Math.random()").Stay();
        asked.Start();
        for (int round = 0; round < 2; round++)
        {
            drawing.Fire("draw");
            Equal(asked.Random(), drawing.Get("drawn"));
        }
    }

    [Test]
    public void TheWayBackHasTheSameDelayAndAction()
    {
        using FSMSystem machine = WithStates("A", "B");
        var times = new List<double>();
        machine.From("A").After(2).Do(() => times.Add(machine.Clock)).ToAndBack("B");
        for (int second = 0; second < 5; second++) machine.Update(1);
        Equal((Join(times), machine.Current.Text), ("2 4", "A"));
    }
}
