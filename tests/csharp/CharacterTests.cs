// Choices, pushes, deferred events, ticks, rates and tags, through the binding.
using System.Collections.Generic;
using LibFsm;
using NUnit.Framework;
using static Support;

public class CharacterTests
{
    sealed class Dash : FSMState
    {
        public readonly List<string> Heard = new();

        public override void OnSuspend(Change change) => Heard.Add($"for {change.To}");

        public override void OnResume(Change change) => Heard.Add($"after {change.From}");
    }

    [Test]
    public void ScoresAreExpressionsOrDelegates()
    {
        double hunger = 0.25;
        using var machine = new FSMSystem();
        machine.AddState("Live", new StateOptions { Choose = Choose.Best });
        machine.AddState("Sleep", new StateOptions { Parent = "Live", Score = "0.5" });
        machine.AddState("Eat", new StateOptions { Parent = "Live", ScoreBy = () => hunger });
        machine.Start();
        Equal(machine.Current.Text, "Sleep");
        hunger = 0.75;
        machine.ChangeState("Live", reenter: true);
        Equal(machine.Current.Text, "Eat");
        Equal(machine.StateInfo("Live").Choose, Choose.Best);
        Equal(machine.StateInfo("Sleep").Score, "0.5");
    }

    [Test]
    public void PushesAndPopsReachObjectsAndListeners()
    {
        using var machine = new FSMSystem();
        Dash dash = machine.AddState("Dash", new Dash(), new StateOptions { Tags = "airborne" });
        machine.AddState("Stun");
        machine.OnSuspend("Dash", _ => dash.Heard.Add("suspended"));
        machine.OnResume("Dash", _ => dash.Heard.Add("resumed"));
        TransitionId ends = machine.From("Dash").After(0.5).To("Dash");
        machine.FromAny().On("stun").Push("Stun");
        machine.From("Stun").After(1).Pop();
        machine.Update(0.125f);
        machine.Fire("stun");
        Equal((Join(machine.Suspended), machine.HasTag("airborne")), ("Dash", false));
        machine.Update(1);
        Equal(Join(dash.Heard), "for Stun suspended after Stun resumed");
        Equal(machine.TimeLeft(ends), 0.375);
        Equal((machine.Push("Stun"), machine.Pop()), (Outcome.Handled, Outcome.Handled));
        Assert.That(Fails(ErrorCode.StepFailed, () => machine.Pop()), Does.Contain("to pop"));
    }

    [Test]
    public void ADeferredEventComesLater()
    {
        using var machine = new FSMSystem();
        machine.AddState("Loading", new StateOptions { Defer = new Name[] { "invite" } });
        machine.AddState("Menu");
        machine.AddState("Lobby");
        machine.AddTransition("Loading", "loaded", "Menu");
        machine.AddTransition("Menu", "invite", "Lobby");
        Equal(machine.Fire("invite"), Outcome.Deferred);
        Equal(Join(machine.AvailableEvents()), "loaded");
        machine.Fire("loaded");
        Equal(machine.Current.Text, "Lobby");
    }

    [Test]
    public void TicksAndRates()
    {
        int ticks = 0;
        using FSMSystem machine = WithStates("Burning", "Out");
        TransitionId tick = machine.From("Burning").Every(0.25).Do(() => ticks++).Stay();
        machine.From("Burning").Rate(() => ticks > 3 ? 1e9 : 0).To("Out");
        machine.Update(0.75f);
        Equal((ticks, machine.TransitionInfo(tick).Every), (3, "0.25"));
        Equal(machine.Current.Text, "Burning");
        machine.Update(0.25f);
        Equal(machine.Current.Text, "Out");
    }

    [Test]
    public void InACrowd()
    {
        using var machine = new FSMSystem();
        machine.AddState("Walk", new StateOptions { Tags = "moving" });
        machine.AddState("Stun");
        TransitionId rests = machine.From("Walk").On("rest").After(2).To("Walk");
        using Chart chart = machine.Chart();
        using var crowd = new Crowd(chart, 3);
        (AgentId first, AgentId second) = (crowd.AgentAt(0), crowd.AgentAt(1));
        crowd.Update(0.5f);
        crowd.Push("Stun", second);
        Equal(crowd.AgentsTagged("moving").Length, 2);
        Equal((Join(crowd.Suspended(second)), crowd.HasTag(second, "moving")), ("Walk", false));
        crowd.Update(2);
        crowd.Pop(second);
        Equal(Join(crowd.AvailableEvents(first)), "rest");
        crowd.ChangeState("Walk", first, reenter: true);
        Equal((crowd.TimeLeft(first, rests), crowd.TimeLeft(second, rests)), (2.0, 1.5));
    }
}
