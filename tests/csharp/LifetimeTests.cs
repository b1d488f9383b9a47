using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using LibFsm;
using NUnit.Framework;
using static Support;

public class LifetimeTests
{
    enum Key { Flip }

    sealed class Lit : FSMState
    {
        public int Calls;

        public override void OnEnter(Change change) => Calls += change.Event.Is(Key.Flip) ? 1 : 0;

        public override void OnUpdate(float dt) => Calls++;
    }

    /// <summary>Tells each of its hooks to one delegate.</summary>
    sealed class Telling : FSMState
    {
        public Func<string, bool> Tell;

        public override void OnEnter(Change change) => Tell("enter");

        public override void OnUpdate(float dt) => Tell("update");

        public override void Reason() => Tell("reason");

        public override bool CanExit() => Tell("can_exit");

        public override void OnExit(Change change) => Tell("exit");

        public override ReadOnlySpan<byte> Save() => Tell("save") ? new byte[1] : null;

        public override void Restore(ReadOnlySpan<byte> bytes) => Tell("restore");
    }

    static readonly string[] s_callbacks =
        "enter update reason can_exit exit save restore guard action tick log".Split(' ');

    static FSMSystem Lamp()
    {
        var lamp = new FSMSystem();
        lamp.AddState("Off").On(Key.Flip).ToAndBack("On");
        lamp.AddState("On", new Lit());
        return lamp;
    }

    /// <summary>Nothing but the call in progress refers to this machine.</summary>
    static void RunEveryCallback(Func<FSMSystem, string, bool> tell)
    {
        var machine = new FSMSystem(Chart.Parse(Scxml(@"
            <state id='A'><transition event='go' cond='guard()' target='B'>
              <script>action()</script><log expr='1'/></transition></state><state id='B'/>")));
        machine.Attach("A", new Telling { Tell = hook => tell(machine, hook) });
        machine.BindGuard("guard", () => tell(machine, "guard"));
        machine.BindAction("action", () => tell(machine, "action"));
        machine.OnUpdate("A", _ => tell(machine, "tick"));
        machine.OnLog += _ => tell(machine, "log");
        machine.Update(1);
        machine.Restore(machine.Save());
        machine.Fire("go");
    }

    [Test]
    public void EveryCallbackSurvivesACollection()
    {
        var heard = new HashSet<string>();
        RunEveryCallback((machine, hook) =>
        {
            Collect();
            Equal(machine.States.Length, 2);
            heard.Add(hook);
            return true;
        });
        Assert.That(heard, Is.EquivalentTo(s_callbacks));
    }

    [TestCaseSource(nameof(s_callbacks))]
    public void AnExceptionComesOutAsItselfWithItsStack(string failing)
    {
        var thrown = new TimeoutException();
        bool Misbehave(FSMSystem machine, string hook) => hook != failing ? true : throw thrown;
        Assert.That(Assert.Catch(() => RunEveryCallback(Misbehave)), Is.SameAs(thrown));
        Assert.That(thrown.StackTrace, Does.Contain(nameof(Misbehave)));
    }

    [TestCaseSource(nameof(s_callbacks))]
    public void DisposingFromACallbackWaitsForTheCall(string disposing)
    {
        FSMSystem disposed = null;
        Exception failure = Assert.Catch(() =>
        {
            RunEveryCallback((machine, hook) =>
            {
                if (hook == disposing) (disposed = machine).Dispose();
                if (disposed != null) Equal(machine.States.Length, 2);
                return true;
            });
            disposed.Update(1);
        });
        Assert.That(failure, Is.TypeOf<ObjectDisposedException>());
        Assert.DoesNotThrow(disposed.Dispose);
    }

    [Test]
    public void AHookCanDriveAnotherMachine()
    {
        using FSMSystem outer = Toggle(), inner = Toggle();
        inner.OnEnter("B", _ => throw new TimeoutException());
        outer.OnExit("A", _ => Assert.Throws<TimeoutException>(() => inner.Fire("go")));
        List<string> outerLog = Record(outer), innerLog = Record(inner);
        outer.Fire("go");
        Equal((Join(outerLog), Join(innerLog)), ("+A -A +B", "+A -A +B"));
    }

    [Test]
    public void MachinesRunOnManyThreadsAtOnce()
    {
        using Chart chart = Lamp().Chart();
        int Run()
        {
            using var lamp = new FSMSystem(chart);
            Lit lit = lamp.Attach("On", new Lit());
            for (int i = 0; i < 20_000; i++) lamp.Fire(Key.Flip);
            return lit.Calls;
        }
        Task<int>[] runs = Enumerable.Range(0, 4).Select(_ => Task.Run(Run)).ToArray();
        Collect();
        Assert.That(Task.WhenAll(runs).Result, Is.All.EqualTo(10_000));
    }

    [Test]
    public void UseAfterDisposeThrows()
    {
        FSMSystem lamp = Lamp();
        Chart chart = lamp.Chart();
        var crowd = new Crowd(chart, 1);
        foreach (Catalog each in new Catalog[] { lamp, chart, crowd, lamp, chart, crowd })
        {
            each.Dispose();
            Assert.Throws<ObjectDisposedException>(() => _ = each.States);
        }
        Assert.Throws<ObjectDisposedException>(() => lamp.Fire(Key.Flip));
        Assert.Throws<ObjectDisposedException>(() => lamp.Post(Key.Flip));
        Assert.Throws<ObjectDisposedException>(() => lamp.OnChange += _ => { });
        Assert.Throws<ObjectDisposedException>(() => crowd.Update(1));
        Assert.Throws<ObjectDisposedException>(() => new FSMSystem(chart));
    }

    [Test]
    public void WhatIsForgottenIsCollectedAndFreed()
    {
        WeakReference weak = null;
        CrowdHandle handle = default;
        OnAnotherThread(() =>
        {
            FSMSystem lamp = Lamp();
            lamp.OnChange += _ => lamp.Pause();
            lamp.Send(Key.Flip, 9, data: new EventData { Object = lamp });
            weak = new WeakReference(lamp, trackResurrection: true);
            handle = new Crowd(lamp.Chart(), 1).AsHandle();
        });
        Collect();
        Collect();
        Equal((weak.IsAlive, (ErrorCode)handle.Update(1)), (false, ErrorCode.BadHandle));
    }

    [Test]
    public void FramesMakeNoGarbage()
    {
        using FSMSystem lamp = Lamp();
        lamp.AddVariable("watts");
        using var crowd = new Crowd(lamp.Chart(), 100);
        var buffer = new byte[100_000];
        long before = 0;
        for (int frame = 0; frame < 1000; frame++)
        {
            if (frame == 10) before = GC.GetAllocatedBytesForCurrentThread();
            lamp.Fire(Key.Flip);
            lamp.Update(1);
            lamp.Fire("Flip", 3);
            bool isOff = lamp.IsIn("Off") && lamp.Current == "Off";
            lamp.Set("watts", lamp.Get("watts") + (isOff ? 1 : 0));
            int size = lamp.Save(buffer);
            lamp.Restore(buffer.AsSpan(0, size));
            crowd.Column<double>("watts").Fill(frame);
            crowd.Fire(Key.Flip, crowd.AgentsIn("Off"));
            crowd.Post(Key.Flip);
            crowd.Update(1);
            size = crowd.Save(buffer);
            crowd.Restore(buffer.AsSpan(0, size));
        }
        Equal(GC.GetAllocatedBytesForCurrentThread() - before, 0);
        Equal((lamp.State<Lit>("On").Calls, lamp.Get("watts")), (2000, 1000));
    }

    [Test]
    public void OnlyOverriddenHooksAreAttached() => Equal(
        $"{typeof(FSMState).GetProperty("OverriddenHooks", Any).GetValue(new Lit())}",
        "Enter, Update");
}
