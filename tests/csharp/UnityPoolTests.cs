using System.Collections;
using System.Collections.Generic;
using LibFsm;
using LibFsm.Unity;
using NUnit.Framework;
using UnityEngine;
using static Support;
using static UnityModel;

public class UnityPoolTests : UnityFixture
{
    [Test]
    public void EachLifeBeginsAfreshOnTheSameMachine()
    {
        List<string> log = null;
        Scripted sentry = Attacker(built => log = Record(built));
        FSMSystem machine = sentry.Machine;
        log.Clear();
        int restores = 0;
        sentry.Restored += () => restores++;
        sentry.enabled = false;
        Equal((sentry.HasMachine, Join(log)), (false, "-Attack -Combat -Alive"));

        Play(sentry, 1);
        Equal((sentry.Machine, machine.Current.Text), (machine, "Idle"));
        Equal((machine.Get("distance"), machine.Clock), (30, 1));
        machine.Restore(machine.Save());
        Equal(restores, 1);
    }

    [Test]
    public void WhatIsDoneToItInThePoolIsForgotten()
    {
        Scripted sentry = Attacker(built => built.AddTransition("Idle", "hit", "Flee"));
        FSMSystem machine = sentry.Machine;
        sentry.enabled = false;
        machine.Set("health", 0);
        machine.Post("hit");
        Play(sentry, 1);
        Equal((machine.Current.Text, machine.Previous.IsNone), ("Idle", true));
    }

    [Test]
    public void AHookCanReturnItToThePoolAndEvenTakeItOut([Values] bool takesItOut)
    {
        static IEnumerator Fade() { yield return null; }

        Scripted sentry = Attacker(built =>
        {
            var host = (FSMBehaviour)built.Owner;
            built.Attach("Dead", new CoroutineState(host, Fade));
            built.OnExit("Attack", _ =>
            {
                host.gameObject.SetActive(false);
                if (takesItOut) host.gameObject.SetActive(true);
            });
        });
        FSMSystem machine = sentry.Machine;
        machine.Set("health", 0);
        Frames(sentry);
        sentry.gameObject.SetActive(true);
        Frames(sentry);
        Equal((sentry.Machine.Current.Text, machine.IsDisposed), ("Idle", takesItOut));
        Assert.That(Debug.Lines, Is.Empty);
    }

    [Test]
    public void AMachineThatStoppingWouldNotMakeNewIsBuiltAgain(
        [Values("set", "started", "posted", "heard", "edited", "asked")] string cause)
    {
        int builds = 0;
        Scripted sentry = Attacker(built =>
        {
            builds++;
            built.AddEvent("hit");
            if (cause == "set") built.Set("health", 50);
            if (cause == "started") built.Start();
            if (cause == "posted") built.Post("hit");
        });
        if (cause == "heard") sentry.Machine.OnChange += _ => { };
        if (cause == "edited") sentry.Machine.AddVariable("ammo");
        if (cause == "asked") sentry.WhenDisabled = WhenDisabled.Rebuild;
        FSMSystem old = sentry.Machine;
        sentry.enabled = false;
        Play(sentry, 1);
        Equal((builds, old.IsDisposed), (2, true));
    }

    [Test]
    public void AKeptStateGoesOnAndOutlastsAReload([Values] bool reloads)
    {
        Scripted sentry = Attacker();
        sentry.WhenDisabled = WhenDisabled.KeepState;
        FSMSystem machine = sentry.Machine;
        List<string> log = Record(machine);
        sentry.enabled = false;
        Frames(sentry, 3);
        if (reloads) sentry = ReloadScripts(sentry);
        Play(sentry, 1);
        Equal((sentry.Machine.Current.Text, sentry.Machine.Clock), ("Attack", 3));
        Equal((log.Count, machine.IsDisposed), (0, reloads));

        machine = sentry.Machine;
        Object.Destroy(sentry.gameObject);
        Assert.That(machine.IsDisposed);
    }

    [Test]
    public void AKeptStateStartsItsCoroutineAgain()
    {
        int starts = 0;
        IEnumerator Swing()
        {
            starts++;
            while (true) yield return null;
        }
        Scripted sentry = Attacker(built =>
            built.Attach("Attack", new CoroutineState((MonoBehaviour)built.Owner, Swing)));
        sentry.WhenDisabled = WhenDisabled.KeepState;
        sentry.gameObject.SetActive(false);
        Frames(sentry, 5);
        sentry.gameObject.SetActive(true);
        Frames(sentry, 5);
        Equal(starts, 2);
    }

    [Test]
    public void ACrowdCanKeepItsStateAndRunOnFixedTime()
    {
        var many = new CrowdBehaviour { Chart = Import(Sentry), Size = 2 };
        (many.WhenDisabled, many.UpdateMode) = (WhenDisabled.KeepState, UpdateMode.Fixed);
        Time.fixedDeltaTime = 0.75f;
        Play(many, 1).enabled = false;
        Equal(Play(many, 1).Crowd.Clock, 1.5);
    }

    [Test]
    public void AnEditedChartGetsANewMachine()
    {
        Scripted sentry = Attacker();
        FSMSystem old = sentry.Machine;
        sentry.enabled = false;
        Reimport(sentry.Chart, Sentry.Replace("Idle", "Rest"));
        Play(sentry, 1);
        Equal((sentry.Machine.Current.Text, old.IsDisposed), ("Rest", true));
    }

    [Test]
    public void DestroyingItOrReloadingScriptsFreesTheMachine([Values] bool reloads)
    {
        Scripted sentry = Attacker();
        FSMSystem machine = sentry.Machine;
        if (reloads) ReloadScripts(sentry);
        else Object.Destroy(sentry);
        Frames(sentry);
        Assert.That(machine.IsDisposed);
    }
}
