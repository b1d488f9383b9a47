using System.Collections.Generic;
using LibFsm;
using NUnit.Framework;
using static Support;

public class ListenerTests
{
    [Test]
    public void ABoundCallCanGiveANumber()
    {
        using FSMSystem machine = WithStates("A", "B");
        machine.BindNumber("delay", () => 0.5);
        machine.BindGuard("ready", () => true);
        machine.From("A").After("delay() * ready()").To("B");
        machine.Update(0.25);
        Equal(machine.Current.Text, "A");
        machine.Update(0.25);
        Equal(machine.Current.Text, "B");
    }

    [Test]
    public void AStatesListenerIsRemovedByItsId()
    {
        using FSMSystem machine = Toggle();
        var heard = new List<string>();
        ListenerId first = machine.OnEnter("B", _ => heard.Add("first"));
        machine.OnEnter("B", _ => heard.Add("second"));
        Equal((machine.RemoveListener(first), machine.RemoveListener(first)), (true, false));
        machine.Fire("go");
        Equal(Join(heard), "second");
    }

    [Test]
    public void UnsubscribingLeavesTheOtherEvents()
    {
        using var machine = new FSMSystem(Chart.Parse(Scxml(@"
            <state id='A'>
              <transition event='go' target='A'><log expr='7'/></transition></state>")));
        machine.AddEvent("noise");
        machine.Start();
        var heard = new List<string>();
        void Note(Change change) => heard.Add(change.Event.Text);
        void Play()
        {
            machine.Fire("go");
            machine.Fire("noise");
        }

        machine.OnIgnored += Note;
        machine.OnChange += Note;
        machine.OnLog += heard.Add;
        Play();
        machine.OnIgnored -= Note;
        machine.OnLog -= heard.Add;
        Play();
        Equal(Join(heard), "7 go noise go");
    }

    [TestCase("raise('x', 5)")]
    [TestCase("send('x', 0.5, '', 5)")]
    public void HooksGetTheDataThatTheChartSends(string statement)
    {
        using FSMSystem model = WithStates("A", "B", "C");
        Equal(model.SendsData, false);
        model.From("A").On("go").Do(statement).To("B");
        model.AddTransition("B", "x", "C");
        using var heir = new FSMSystem(model.Chart());
        var values = new List<double>();
        foreach (FSMSystem machine in new[] { model, heir })
        {
            machine.OnEnter("C", change => values.Add(change.Value));
            machine.Fire("go");
            machine.Update(1);
        }
        Equal((Join(values), heir.SendsData), ("5 5", true));
    }

    [Test]
    public void ANewDelegateDoesNotTakeTheNameOfOneInTheChart()
    {
        using FSMSystem model = WithStates("A", "B");
        model.From("A").When(() => false).To("B");
        using var heir = new FSMSystem(model.Chart());
        heir.From("B").When(() => true).To("A");
        Equal(Join(heir.Actions), "_callable1 _callable2");
        Assert.That(Fails(ErrorCode.UnknownName, heir.Start), Does.Contain("_callable1"));
    }
}
