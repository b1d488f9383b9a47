// Reaching the active states from outside a step, and delays that are delegates.
using System;
using System.Collections.Generic;
using LibFsm;
using NUnit.Framework;
using static Support;

public class ActiveStateTests
{
    readonly List<string> _log = new();
    FSMSystem _hero;

    interface ICollides
    {
        StateName Collide();
    }

    sealed class Body : FSMState, ICollides
    {
        public Action<string> Note;

        public StateName Collide() => Name;

        public override void OnFixedUpdate(float dt) => Note($"fixed {Name} {dt}");

        public override void OnLateUpdate(float dt) => Note($"late {Name}");
    }

    [SetUp]
    public void Build()
    {
        _log.Clear();
        _hero = WithStates("Air", "Air/Plain", "Plain/Fall", "Ground");
        foreach (string name in new[] { "Fall", "Air", "Ground" })
        {
            _hero.Attach(name, new Body { Note = _log.Add });
        }
        _hero.From("Air").On("land").ToAndBack("Ground");
    }

    [TearDown]
    public void Dispose() => _hero.Dispose();

    string Reached(Action each = null)
    {
        var names = new List<string>();
        foreach (ICollides state in _hero.EachActive<ICollides>())
        {
            names.Add(state.Collide());
            each?.Invoke();
        }
        return Join(names);
    }

    [Test]
    public void TheOutermostComesFirstWhileTheMachineRuns()
    {
        Equal(Reached(), "");
        _hero.Start();
        Equal(Reached(), "Air Fall");
        _hero.Pause();
        _hero.FixedUpdate(1);
        Equal((Reached(), _log.Count), ("", 0));
        _hero.Resume();
        Equal(Reached(), "Air Fall");
    }

    [Test]
    public void ItFollowsEventsAndRestores()
    {
        _hero.Start();
        byte[] falling = _hero.Save();
        for (int i = 0; i < 3; i++)
        {
            _hero.Fire("land");
            Equal(Reached(), i % 2 == 0 ? "Ground" : "Air Fall");
        }
        _hero.Restore(falling);
        Equal(Reached(), "Air Fall");
    }

    [Test]
    public void AStateThatTheLoopExitsIsPassedOver()
    {
        _hero.Start();
        Equal(Reached(() => _log.Add($"{_hero.Fire("land")} {Reached()}")), "Air");
        Equal(Join(_log), "Handled Ground");
        _hero.Fire("land");
        Equal(Reached(_hero.Dispose), "Air");
    }

    [Test]
    public void AHookFindsTheStatesOfItsMoment()
    {
        _hero.OnExit("Plain", _ => _log.Add(Reached()));
        _hero.OnEnter("Ground", _ => _log.Add(Reached()));
        for (int i = 0; i < 4; i++) _hero.Fire("land");
        Equal((Join(_log), Reached()), ("Air Ground Air Ground", "Air Fall"));
    }

    [Test]
    public void TicksReachHooksAndListenersAndLeaveTheClock()
    {
        ListenerId first = _hero.OnFixedUpdate("Air", _ => _log.Add("first"));
        _hero.OnFixedUpdate("Air", _ => _log.Add("second"));
        _hero.OnLateUpdate("Plain", _ => _log.Add("camera"));
        _hero.Start();
        _hero.FixedUpdate(2);
        _hero.LateUpdate(1);
        Equal(Join(_log), "fixed Air 2 first second fixed Fall 2 late Air camera late Fall");
        Equal((_hero.RemoveListener(first), _hero.RemoveListener(first)), (true, false));
        _log.Clear();
        _hero.FixedUpdate(1);
        Equal((Join(_log), _hero.Clock), ("fixed Air 1 second fixed Fall 1", 0));
    }

    [Test]
    public void AnExceptionComesOnceAllHaveActed()
    {
        _hero.OnLateUpdate("Air", _ => throw new TimeoutException());
        _hero.Start();
        Assert.Throws<TimeoutException>(() => _hero.LateUpdate(1));
        Equal(Join(_log), "late Air late Fall");
    }

    [Test]
    public void ItMakesNoGarbage()
    {
        int calls = 0;
        _hero.Start();
        Equal(0, GarbageOf(() =>
        {
            foreach (ICollides state in _hero.EachActive<ICollides>())
            {
                calls++;
                _hero.Fire("land");
            }
        }));
        Equal(calls, 200);
    }

    [Test]
    public void ADelayIsAskedOnEachEntryAfterTheHooks()
    {
        float seconds = 0;
        using FSMSystem machine = WithStates("A");
        machine.OnEnter("A", _ => _log.Add($"{machine.Clock}+{++seconds}"));
        machine.From("A").After(() => seconds).To("A");
        for (int i = 0; i < 6; i++) machine.Update(1);
        Equal(Join(_log), "0+1 1+2 3+3 6+4");
    }

    [Test]
    public void ABadDelayIsAnError()
    {
        using FSMSystem machine = WithStates("A", "B");
        machine.From("A").After(() => double.NaN).To("B");
        Fails(ErrorCode.StepFailed, machine.Start);
    }
}
