using System.Collections.Generic;
using LibFsm;
using NUnit.Framework;

public class BuildingTests
{
    enum State { Idle, Jump, Death }

    sealed class Grounded : FSMState<List<string>>
    {
        public Grounded() => AddTransition("space", State.Jump);
        public override void Reason() => Fire("space");
        public override void OnExit(Change change) => Owner.Add($"exit {change}");
    }

    [Test]
    public void AClassPerStateRunsInOrderAndMistakesChangeNothing()
    {
        var log = new List<string>();
        using var body = new FSMSystem { Owner = log };
        Grounded idle = body.AddState(State.Idle, new Grounded());
        body.AddState(State.Jump, onEnter: change => log.Add($"enter {change.To}"));
        body.AddState(State.Death);
        body.AddVariable("health", 1);
        body.FromAny().When("health <= 0").Do(() => log.Add("fall")).Do("health = -1").To(State.Death);
        Assert.Throws<FSMException>(() => body.AddState(State.Idle, new Grounded()));
        Assert.Throws<FSMException>(() => idle.AddTransition("space", State.Death));
        Assert.That(body.Transitions, Has.Length.EqualTo(2));

        body.Update(1);
        Assert.That(body.Fire("space"), Is.EqualTo(Outcome.Ignored));
        body["health"] = 0;
        body.Update(1);
        Assert.That(log, Is.EqualTo(new[] { "exit Idle -> Jump", "enter Jump", "fall" }));
        Assert.That(body.Current.As<State>(), Is.EqualTo(State.Death));
        body.RemoveState(State.Jump);
        Assert.That(idle.TargetOf("space").IsNone);
    }

    [Test]
    public void DirectChangesObeyAllowListsAndListenersCanLeave()
    {
        int entries = 0;
        void Count(Change change) => entries++;
        using var rider = new FSMSystem();
        rider.AddState("Idle").Entered += Count;
        rider.AddState("Attack", new StateOptions { Allow = new Name[] { "Idle" } });
        rider.AddState("Ride");
        rider.ChangeState("Attack");
        Assert.That(rider.ChangeState("Ride"), Is.EqualTo(Outcome.Refused));
        rider.State("Idle").Entered -= Count;
        rider.Revert();
        Assert.That((rider.Current.Text, entries), Is.EqualTo(("Idle", 1)));
    }
}
