#nullable enable
using System;
using System.Linq;
using LibFsm;
using NUnit.Framework;
using static Support;

public class CrowdTimeTests
{
    enum Gift { give }

    static Chart Lamp() => Chart.Parse(Scxml(@"<data id='got'/>
        <state id='On'>
          <transition event='fsm.update' fsm:after='1s' target='Off'/>
          <transition event='give'><script>got = 10 * got + _event.data.n</script></transition>
        </state>
        <state id='Off'>
          <transition event='fsm.update' cond='Math.random() > 0.5' fsm:after='1s' target='On'/>
        </state>"));

    [Test]
    public void AgentsGetTheirOwnTime()
    {
        using Chart chart = Lamp();
        using var crowd =
            new Crowd(chart, new CrowdOptions { Size = 3, Capacity = 4, KeepTimes = true });
        crowd.Update(0.75, new[] { crowd.AgentAt(0), crowd.AgentAt(1) });
        crowd.UpdateEach(new[] { 0.5, 0.125, 0.25, 0 });
        var leaves = new StateId[4];
        var seconds = new double[4];
        crowd.Leaves(leaves);
        crowd.LeafTimes(seconds);
        StateId on = chart.StateId("On");
        Equal(leaves, new[] { chart.StateId("Off"), on, on, StateId.None });
        Equal(seconds, new[] { 0.25, 0.875, 0.25, 0 });

        ulong hash = crowd.Hash();
        Assert.That(
            Fails(ErrorCode.InvalidArgument, () => crowd.UpdateEach(new[] { 1, double.NaN, 1, 1 })),
            Does.Contain("dts[1]"));
        Assert.That(
            Fails(ErrorCode.StaleAgent, () => crowd.Update(1, new[] { (AgentId)0, (AgentId)3 })),
            Does.Contain("agents[1]"));
        Equal(crowd.Hash(), hash);
    }

    [Test]
    public unsafe void PostsHaveAValueForEachAgentAlsoFromJobs()
    {
        using Chart chart = Lamp();
        using var crowd = new Crowd(chart, new CrowdOptions { Size = 2, KeepTimes = true });
        AgentId[] twice = { crowd.AgentAt(1), crowd.AgentAt(1) };
        crowd.Post("give", twice, new AgentValues("n", new[] { 1.0, 2 }));
        crowd.Post(Gift.give, default, new AgentValues("n", new[] { 3.0, 4 }));

        CrowdHandle handle = crowd.AsHandle();
        AgentId first = crowd.AgentAt(0);
        byte* name = stackalloc byte[] { (byte)'n', 0 };
        double* numbers = stackalloc double[] { 5, 1.5 };
        StateId* leaves = stackalloc StateId[2];
        Equal(handle.Post(chart.EventId("give"), &first, 1, numbers, name), 0);
        Equal(handle.Update(0, &first, 1), 1);
        Equal(handle.Fire(chart.EventId("give"), &first, 1, numbers, name), 0);
        Equal(crowd.Column<double>("got").ToArray(), new[] { 355.0, 0 });
        numbers[0] = 0.5;
        Equal(handle.UpdateEach(numbers, 2), 2);
        Equal((handle.Leaves(leaves, 2), handle.LeafTimes(numbers, 2)), (0, 0));
        Equal((leaves[1], numbers[1]), (chart.StateId("Off"), 0.5));
        Equal(crowd.Get(twice[0], "got"), 124);
    }

    [Test]
    public void ThreadsGiveTheSameRowsAndMakeNoGarbage()
    {
        using Chart chart = Lamp();
        using var one = new Crowd(chart, 50_000, seed: 1);
        using var three =
            new Crowd(chart, new CrowdOptions { Size = 50_000, Seed = 1, Threads = 3 });
        for (int frame = 0; frame < 3; frame++)
        {
            AgentChange[] rows = one.Update(1).AsSpan().ToArray();
            Assert.That(rows, Is.Not.Empty);
            Assert.That(three.Update(1).AsSpan().ToArray().SequenceEqual(rows));
        }
        Equal(three.Hash(), one.Hash());

        AgentId[] all = three.Agents.AsSpan().ToArray();
        var dts = new double[all.Length];
        var leaves = new StateId[all.Length];
        long garbage = 0;
        for (int frame = 0; frame < 4; frame++)
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            three.Post("give", all.AsSpan(0, 9), new AgentValues("n", dts.AsSpan(0, 9)));
            three.Update(0, all);
            three.UpdateEach(dts);
            three.Leaves(leaves);
            garbage = GC.GetAllocatedBytesForCurrentThread() - before;
        }
        Equal(garbage, 0);
    }
}
