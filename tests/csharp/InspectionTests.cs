using System.IO;
using LibFsm;
using NUnit.Framework;
using static Support;

public class InspectionTests
{
    static readonly Chart s_sentry = Chart.Load(SentryPath);

    [Test]
    public void CheckFindsAnUnreachableState()
    {
        string text = Scxml(@"<state id='A'><transition event='go' target='B'/></state>
            <state id='B'><transition event='go' target='A'/></state><state id='Lost'/>");
        Assert.That(Chart.Parse(text, "a.scxml").Check(), Has.One.Match("^a.scxml:2: .*Lost"));
        Assert.That(s_sentry.Check(), Is.Empty);
    }

    [Test]
    public void AChartBuiltInCodeLoadsBackFromScxml()
    {
        using FSMSystem machine = WithStates("守卫", "B");
        machine.From("守卫").After(2).To("B");
        using var copy = new FSMSystem(Chart.Parse(machine.Chart().ToScxml()));
        copy.Update(2);
        Equal((copy.Previous.Text, copy.Current.Text), ("守卫", "B"));
    }

    [Test]
    public void DiagramsShowWhereAMachineAndACrowdStand()
    {
        using var machine = new FSMSystem(s_sentry);
        using var crowd = new Crowd(s_sentry, 731);
        machine.Start();
        crowd.Start();
        Assert.That(s_sentry.Draw(), Does.Contain("stateDiagram").And.Contain("Patrol"));
        Assert.That(machine.Draw(), Is.Not.EqualTo(s_sentry.Draw()));
        Assert.That(crowd.Draw(DiagramFormat.Dot), Does.StartWith("digraph").And.Contain("731"));
        Fails(ErrorCode.InvalidArgument, () => s_sentry.Draw((DiagramFormat)9));
    }

    [Test]
    public void ExplainSaysWhyAndCallsNoDelegate()
    {
        using var machine = new FSMSystem(s_sentry);
        using var crowd = new Crowd(s_sentry, 2);
        int calls = 0;
        machine.From("Idle").When(() => ++calls < 0).To("Flee");
        machine.Start();
        crowd.Start();
        machine.Set("distance", 12.5);
        crowd.Column<float>("distance")[1] = 12.5f;
        const string Reason = "Idle -> Combat: distance < 10 is false (distance = 12.5)";
        Assert.That(machine.Explain(), Does.Contain(Reason).And.Contain("Idle -> Flee"));
        Assert.That(crowd.Explain(crowd.AgentAt(1)), Does.Contain(Reason));
        Equal(calls, 0);
    }

    [Test]
    public void ADiagramShowsAPart()
    {
        Assert.That(s_sentry.Draw(DiagramFormat.Dot, "Combat"), Does.Contain("Chase"));
        Assert.That(s_sentry.Draw(DiagramFormat.Dot, null, depth: 2), Does.Not.Contain("Chase"));
    }

    [Test]
    public void AMachinesTraceBecomesAPage()
    {
        using var machine = new FSMSystem(s_sentry);
        machine.StartTrace();
        machine.Set("distance", 7.25);
        machine.Update(1);
        MachineTrace trace = machine.Trace();
        string path = Path.GetTempFileName();
        trace.Save(path);
        Equal(MachineTrace.Load(path).Text, trace.Text);
        File.Delete(path);
        Assert.That(trace.Dot(), Does.StartWith("digraph"));
        Assert.That(new MachineTrace(trace.Text).Page(), Does.Contain("7.25"));
        machine.StopTrace();
        Assert.Catch<FSMException>(() => machine.Trace());
        Assert.Catch<FSMException>(() => new MachineTrace("no trace").Page());
    }

    [Test]
    public void TracesAreStreamedToFiles()
    {
        string[] paths = { Path.GetTempFileName(), Path.GetTempFileName() };
        using (var machine = new FSMSystem(s_sentry))
        using (var crowd = new Crowd(s_sentry, 2))
        {
            machine.StreamTrace(paths[0]);
            crowd.StreamTrace(crowd.AgentAt(1), paths[1]);
            machine.Update(7.25);
            crowd.Update(7.25);
            Assert.Catch<FSMException>(() => crowd.StreamTrace(crowd.AgentAt(0), "."));
        }
        foreach (string path in paths)
        {
            Assert.That(MachineTrace.Load(path).Page(), Does.Contain("\"end\":7.25"));
            File.Delete(path);
        }
    }

    [Test]
    public void OnlyChosenAgentsAreTraced()
    {
        using var crowd = new Crowd(s_sentry, 2);
        AgentId watched = crowd.AgentAt(1);
        crowd.StartTrace(watched, records: 100);
        crowd.Set(watched, "distance", 7.25);
        crowd.Update(1);
        Assert.That(crowd.Trace(watched).Text, Does.Contain("7.25"));
        Assert.Catch<FSMException>(() => crowd.Trace(crowd.AgentAt(0)));
        crowd.StopTrace();
        Assert.Catch<FSMException>(() => crowd.Trace(watched));
    }
}
