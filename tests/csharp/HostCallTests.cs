using System;
using System.Collections.Generic;
using LibFsm;
using NUnit.Framework;
using static Support;

public class HostCallTests
{
    static readonly Chart s_archer = Chart.Load("examples/charts/archer.scxml");

    [Test]
    public void AnActionReadsItsArguments()
    {
        var heard = new List<double>();
        using var machine = new FSMSystem(s_archer);
        machine.BindAction("shoot", call => heard.Add(call.Arg(0) * call.Arg(1)));
        machine.OnHostEvent += sent => heard.Add(sent["left"]);

        Change kept = default;
        machine.BindAction("twang", call => heard.Add((kept = call).ArgCount + call.Arg(0)));
        machine.Fire("attack");
        Equal((Join(heard), machine.PassesArgs), ("36 NaN 2", true));
        Fails(ErrorCode.WrongMoment, () => kept.Arg(0));
    }

    [Test]
    public void ACrowdHasThemInRowsWithoutGarbage()
    {
        using var crowd = new Crowd(s_archer, new CrowdOptions { Size = 3 });
        crowd.Column<float>("range")[2] = 40;
        for (int i = 0; i < 3; i++) crowd.Column<int>("arrows")[i] = 1000;
        double Sum()
        {
            double total = 0;
            crowd.Fire("attack");
            Report<AgentAction> actions = crowd.HostActions;
            RowValues args = crowd.HostActionArgs;
            for (int row = 0; row < actions.Length; row++)
            {
                if (actions[row].Action == crowd.ActionId("shoot")) total += args[row, 0];
            }
            int left = crowd.HostField("left");
            return total + crowd.HostEvents.Length + crowd.HostEventData[2, left];
        }

        Equal(Sum(), 64 + 3 + 999);
        Equal(crowd.HostEvents[1].Event, crowd.EventId("shot"));
        Equal((Join(crowd.HostFields), crowd.HostActionArgs[1, 0]), ("left", double.NaN));
        for (int i = 0; i < 10; i++) Sum();
        long before = GC.GetAllocatedBytesForCurrentThread();
        Sum();
        Equal(GC.GetAllocatedBytesForCurrentThread(), before);
    }
}
