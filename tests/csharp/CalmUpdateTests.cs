// Updates and events that C# runs by the library's list equal those that the library runs.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using LibFsm;
using NUnit.Framework;
using static Support;

public class CalmUpdateTests
{
    /// <summary>A machine in A that has had four calm updates of a second.</summary>
    static FSMSystem Walked(Action<float> onUpdate)
    {
        FSMSystem machine = Toggle();
        machine.OnUpdate("A", onUpdate);
        for (int i = 0; i < 4; i++) machine.Update(1);
        return machine;
    }

    [Test]
    public void RandomGamesEqualThePlainStep()
    {
        int rounds = int.Parse(Environment.GetEnvironmentVariable("FSM_PROPERTY_ROUNDS") ?? "1");
        for (int seed = 0; seed < 300 * rounds; seed++)
        {
            string Play(bool plainStep) =>
                string.Join("\n", new RandomGame(seed, plainStep).Play());
            Assert.That(Play(plainStep: false), Is.EqualTo(Play(plainStep: true)), $"seed {seed}");
        }
    }

    [Test]
    public void ACalmUpdateDoesNotGoThroughTheLibrary()
    {
        string stack = null;
        using FSMSystem machine = Walked(_ => stack = new StackTrace().ToString());
        Assert.That(stack, Does.Contain("LibFsm.FSMSystem").And.Not.Contain("Callbacks"));
    }

    [Test]
    public void NorDoesACalmEvent()
    {
        using FSMSystem machine = Toggle();
        var stacks = new List<string>();
        machine.From("A").On("poke").Do(() => stacks.Add(new StackTrace().ToString())).Stay();
        machine.OnEnter("B", _ => stacks.Add(new StackTrace().ToString()));
        foreach (string name in new[] { "poke", "poke", "poke", "go" }) machine.Fire(name);
        Assert.That(stacks.GetRange(2, 2), Has.None.Contains("Callbacks"));
    }

    [Test]
    public void ABadDtChangesNothing([Values(-1, double.NaN, 1e30)] double dt)
    {
        using FSMSystem machine = Walked(_ => { });
        for (int i = 0; i < 2; i++) Fails(ErrorCode.InvalidArgument, () => machine.Update(dt));
        Equal(machine.Clock, 4);
    }

    [Test]
    public void APostFromAnotherThreadIsSeenByTheNextUpdate()
    {
        using FSMSystem machine = Walked(_ => { });
        OnAnotherThread(() => machine.Post("go"));
        machine.Update(1);
        Equal(machine.Current.Text, "B");
    }

    [Test]
    public void ADisposedMachineLeavesItsSuccessorAlone()
    {
        FSMSystem machine = Walked(_ => { });
        machine.Dispose();
        using FSMSystem successor = Walked(_ => { });
        Assert.Throws<ObjectDisposedException>(() => machine.Update(1));
        Equal(successor.Clock, 4);
    }

    [Test]
    public void ARemovedListenerIsLetGoAtOnce()
    {
        using FSMSystem machine = Toggle();
        WeakReference reference = null;
        OnAnotherThread(() =>
        {
            int calls = 0;
            Action<float> listener = _ => calls++;
            reference = new WeakReference(listener);
            ListenerId id = machine.OnUpdate("A", listener);
            for (int i = 0; i < 4; i++) machine.Update(1);
            machine.RemoveListener(id);
        });
        Collect();
        Assert.That(reference.IsAlive, Is.False);
    }

    [Test]
    public void AGuardReadsItsChange()
    {
        using FSMSystem machine = Toggle();
        Change kept = default;
        string seen = "";
        machine.From("A").When(change =>
        {
            seen += $"{kept = change}, {change.Value}; ";
            return false;
        }).To("B");
        for (int i = 0; i < 3; i++) machine.Update(1);
        Equal(seen, "A -> B, NaN; A -> B, NaN; A -> B, NaN; ");
        Fails(ErrorCode.WrongMoment, () => _ = kept.Value);
    }
}
