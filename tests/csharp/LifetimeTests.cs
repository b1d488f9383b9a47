using System;
using System.Threading;
using LibFsm;
using NUnit.Framework;

public class LifetimeTests
{
    enum Key { Flip, Unused }

    sealed class Lit : FSMState
    {
        public int Calls;
        public override void OnEnter(Change change) => Calls += change.Event.Is(Key.Flip) ? 1 : 0;
        public override void OnUpdate(float dt) => base.OnUpdate(Calls++);
    }

    static FSMSystem Lamp()
    {
        var lamp = new FSMSystem();
        lamp.AddState("Off").On(Key.Flip).ToAndBack("On");
        lamp.AddState("On", new Lit());
        return lamp;
    }

    public static int RunInDomain() => (int)Lamp().Fire(Key.Flip);

    [Test]
    public void AHooksExceptionComesOutAsItselfAfterTheStep()
    {
        using FSMSystem lamp = Lamp();
        var thrown = new TimeoutException();
        lamp.OnExit("Off", _ => { GC.Collect(); GC.WaitForPendingFinalizers(); throw thrown; });
        Assert.That(Assert.Throws<TimeoutException>(() => lamp.Fire(Key.Flip)), Is.SameAs(thrown));
        Assert.That(thrown.StackTrace, Does.Contain("b__"));
        Assert.That(lamp.State<Lit>("On").Calls, Is.EqualTo(1));
        Assert.That(lamp.Fire(Key.Flip), Is.EqualTo(Outcome.Handled));
    }

    [Test]
    public void DisposingFromAHookWaitsForTheStep()
    {
        FSMSystem lamp = Lamp();
        lamp.OnExit("Off", _ => lamp.Dispose());
        lamp.OnEnter("On", _ => Assert.That(lamp.IsIn("On")));
        lamp.Fire(Key.Flip);
        lamp.Dispose();
        Assert.Throws<ObjectDisposedException>(() => lamp.Update(1));
    }

    [Test]
    public void AForgottenMachineIsCollected()
    {
        WeakReference weak = null;
        var thread = new Thread(() =>
        {
            FSMSystem lamp = Lamp();
            lamp.Changed += _ => lamp.Pause();
            lamp.Send(Key.Flip, 9, data: new EventData { Object = lamp });
            weak = new WeakReference(lamp);
        });
        thread.Start();
        thread.Join();
        GC.Collect();
        GC.WaitForPendingFinalizers();
        Assert.That(weak.IsAlive, Is.False);
    }

    [Test]
    public void PostsCarryDataFromOtherThreads()
    {
        using FSMSystem lamp = Lamp();
        string heard = null;
        lamp.Ignored += change => heard = $"{change.Event} {change["watts"]} {change.Object}";
        var thread = new Thread(() => lamp.Post(Key.Unused, new EventData("watts", 40) { Object = "bulb" }));
        thread.Start();
        thread.Join();
        lamp.Update(0);
        Assert.That(heard, Is.EqualTo("Unused 40 bulb"));
    }

    [Test]
    public void FramesMakeNoGarbage()
    {
        using FSMSystem lamp = Lamp();
        using var crowd = new Crowd(lamp.ToChart(), 100);
        long before = 0;
        for (int frame = 0; frame < 1000; frame++)
        {
            if (frame == 10) before = GC.GetAllocatedBytesForCurrentThread();
            lamp.Fire(Key.Flip);
            lamp.Update(1);
            lamp.Fire("Flip", 3);
            crowd.Fire(Key.Flip);
            crowd.Update(1);
        }
        Assert.That(GC.GetAllocatedBytesForCurrentThread() - before, Is.Zero);
        Assert.That(lamp.State<Lit>("On").Calls, Is.EqualTo(2000));
    }

    [Test]
    public void OnlyOverriddenHooksAreAttached() => Assert.That(
        typeof(FSMState).GetProperty("OverriddenHooks", HeaderTests.All).GetValue(new Lit()).ToString(),
        Is.EqualTo("Enter, Update"));

    [Test]
    public void ASnapshotComesBack()
    {
        using FSMSystem lamp = Lamp(), copy = Lamp();
        lamp.Fire(Key.Flip);
        copy.Restore(lamp.Save(), new RestoreOptions());
        Assert.That((copy.Current.Text, copy.Hash()), Is.EqualTo(("On", lamp.Hash())));
    }

    [Test]
    public void ADomainIsUnloadedAndLoadedAgain()
    {
        if (Type.GetType("Mono.Runtime") == null) Assert.Ignore("Only Mono has domains.");
        for (int load = 0; load < 3; load++)
        {
            var domain = AppDomain.CreateDomain("Play");
            Assert.That(domain.ExecuteAssembly(GetType().Assembly.Location, new[] { "domain" }), Is.Zero);
            AppDomain.Unload(domain);
        }
    }
}
