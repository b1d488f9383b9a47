using System;
using System.Collections;
using System.Collections.Generic;
using System.IO;
using LibFsm;
using LibFsm.Samples;
using LibFsm.Unity;
using LibFsm.Unity.Editor;
using NUnit.Framework;
using UnityEditor;
using UnityEngine;
using static Support;
using static UnityEditorModel;

public class UnityTests
{
    static readonly string s_sentry = File.ReadAllText(SentryPath);

    sealed class Scripted : FSMBehaviour
    {
        public Action<FSMSystem> OnBuild;

        protected override void Build(FSMSystem machine) => OnBuild?.Invoke(machine);
    }

    [SetUp]
    public void OpenEditor()
    {
        LoadScripts();
        Debug.Lines.Clear();
    }

    /// <summary>A sentry that is in Attack, at a distance of 1.</summary>
    static Scripted Attacker(Action<FSMSystem> build = null)
    {
        var sentry = new Scripted { Chart = Import(s_sentry), OnBuild = build };
        Send(sentry, "OnEnable");
        sentry.Machine.Set("distance", 1);
        Send(sentry, "Update", "Update");
        Equal(sentry.Machine.Current.Text, "Attack");
        return sentry;
    }

    [Test]
    public void AGuardIsAnimatedAndStartsAfreshInEveryPlay()
    {
        var (guard, animator) = (new Guard { SeesPlayer = true }, new Animator());
        Send(new AnimatorDriver { Siblings = new Component[] { guard, animator } }, "OnEnable");
        for (int play = 1; play <= 2; play++)
        {
            Send(guard, "OnEnable", "Update", "Update", "Update");
            FSMSystem machine = guard.Machine;
            Equal((machine.Current.Text, animator.Fades.Count), ("Chase", 2 * play));
            Send(guard, "OnDisable");
            Equal((machine.IsDisposed, guard.HasMachine), (true, false));
        }
        Equal(animator.Fades[^1], Animator.StringToHash("Base Layer.Chase"));
    }

    [Test]
    public void ACrowdRunsAgainAfterItsAssetIsUnloaded()
    {
        var sentries = new Sentries { Chart = Import(s_sentry) };
        for (int play = 1; play <= 2; play++)
        {
            Send(sentries, "OnEnable", "Update", "Update", "OnDisable");
            Send(sentries.Chart, "OnDisable");
            Equal(sentries.Attacks, 2 * play);
        }
    }

    [Test]
    public void AHookCanDisableItsOwnComponent()
    {
        Scripted sentry = Attacker();
        List<string> log = Record(sentry.Machine);
        sentry.Machine.OnEnter("Dead", _ => Send(sentry, "OnDisable"));
        sentry.Machine.Set("health", 0);
        Send(sentry, "Update");
        Equal((Join(log), sentry.HasMachine), ("-Attack -Combat -Alive +Dead -Dead", false));
    }

    [Test]
    public void AComponentAddedInCodeGetsItsChartLater()
    {
        var (one, many) = (new FSMBehaviour(), new CrowdBehaviour { Size = 3 });
        foreach (ChartBehaviour component in new ChartBehaviour[] { one, many })
        {
            Send(component, "OnEnable");
            component.Chart = Import(s_sentry);
            Send(component, "Update");
        }
        Equal((one.Machine.Current.Text, many.Crowd.CountIn("Idle")), ("Idle", 3));
        Assert.That(Debug.Lines, Is.Empty);
    }

    [Test]
    public void AMachineSurvivesADomainReloadWithoutAHook()
    {
        Scripted sentry = Attacker();
        List<string> log = Record(sentry.Machine);
        ulong hash = sentry.Machine.Hash();
        sentry = ReloadScripts(sentry);
        Send(sentry, "OnEnable");
        Equal((sentry.Machine.Hash(), log.Count, Debug.Lines.Count), (hash, 0, 0));

        Send(sentry, "OnDisable", "OnEnable", "Update");
        Equal(sentry.Machine.Current.Text, "Idle");
    }

    [Test]
    public void AMachineBuiltInCodeSurvivesADomainReload()
    {
        var guard = new Guard { SeesPlayer = true };
        Send(guard, "OnEnable", "Update", "Update", "Update");
        guard = ReloadScripts(guard);
        guard.SeesPlayer = false;
        Send(guard, "OnEnable", "Update");
        Equal((guard.Machine.Previous.Text, guard.Machine.Current.Text), ("Chase", "Patrol"));
        Equal(Join(Debug.Lines), "Halt!");
    }

    [Test]
    public void WhatCannotBeSavedForADomainReloadIsReported()
    {
        Scripted sentry = Attacker(machine => machine.AddEvent("gift"));
        sentry.Machine.Post("gift", new EventData { Object = this });
        sentry = ReloadScripts(sentry);
        Send(sentry, "OnEnable", "Update");
        Equal(sentry.Machine.Current.Text, "Idle");
        Assert.That(Debug.Lines, Has.One.Match("^Error: .*start afresh"));
    }

    [Test]
    public void ACrowdSurvivesBothKindsOfReload()
    {
        var sentries = new Sentries { Chart = Import(s_sentry) };
        Send(sentries, "OnEnable", "Update", "Update");
        ulong hash = sentries.Crowd.Hash();
        sentries = ReloadScripts(sentries);
        Send(sentries, "OnEnable");
        Equal(sentries.Crowd.Hash(), hash);

        Reimport(sentries.Chart, s_sentry.Replace("Chase", "Hunt"));
        Send(sentries, "Update");
        Equal((sentries.Crowd.CountIn("Hunt"), sentries.Attacks), (8, 2));
        Assert.That(Debug.Lines, Has.One.Contains("\"Chase\" is gone"));
    }

    [Test]
    public void AnEditedChartTakesOverByName()
    {
        int builds = 0;
        Scripted sentry = Attacker(_ => builds++);
        FSMSystem old = sentry.Machine;
        Reimport(sentry.Chart, s_sentry.Replace("distance > 3", "distance > 9"));
        sentry.Machine.Set("distance", 5);
        Send(sentry, "Update", "Update");
        Equal((sentry.Machine.Current.Text, sentry.Machine.TimeInState()), ("Attack", 2));
        Equal((builds, old.IsDisposed, Debug.Lines.Count), (2, true, 0));
    }

    [Test]
    public void AStateThatIsGoneFallsBackWithAReport()
    {
        Scripted sentry = Attacker();
        var animator = new Animator();
        Send(new AnimatorDriver { Siblings = new Component[] { sentry, animator } }, "OnEnable");
        sentry.Machine.Set("distance", 2.5);
        Reimport(sentry.Chart, s_sentry.Replace("Attack", "Strike"));
        Send(sentry, "Update");
        Equal(sentry.Machine.Current.Text, "Chase");
        Equal(animator.Fades[^1], Animator.StringToHash("Base Layer.Chase"));
        Assert.That(Debug.Lines, Has.One.Match("(?s)^Warning: .*\"Attack\" is gone"));
    }

    [TestCase("</scxml>", "")]
    [TestCase("Flee", "Run")]
    public void ABadEditIsReportedOnceAndChangesNothing(string before, string after)
    {
        Scripted sentry = Attacker(machine => machine.OnEnter("Flee", _ => { }));
        FSMSystem old = sentry.Machine;
        Reimport(sentry.Chart, s_sentry.Replace(before, after));
        Send(sentry, "Update", "Update");
        Equal((sentry.Machine, old.TimeInState()), (old, 2));
        Assert.That(Debug.Lines, Has.One.Contains("goes on as it was"));

        Reimport(sentry.Chart, s_sentry);
        Send(sentry, "Update");
        Equal((sentry.Machine.TimeInState(), old.IsDisposed), (3, true));
    }

    [TestCase("", "^Error: .*:1: ")]
    [TestCase("<scxml xmlns='http://www.w3.org/2005/07/scxml'>\n<stat/></scxml>", "^Error: .*:2: ")]
    public void AnImportErrorHasItsLine(string text, string expected)
    {
        Assert.That(Import(text), Is.Not.Null);
        Assert.That(Debug.Lines, Has.Some.Match(expected));
    }

    [Test]
    public void AnImportWarnsOfLikelyMistakes()
    {
        Import(s_sentry.Replace("</datamodel>", "<data id='ammo' expr='1'/></datamodel>"));
        Assert.That(Debug.Lines, Has.One.Match("^Warning: .*:6: .*ammo"));
    }

    [Test]
    public void TheInspectorExplainsAMachine()
    {
        new FSMInspector { target = Attacker() }.OnInspectorGUI();
        Assert.That(Debug.Lines, Does.Contain("Active: Attack").And.Contain("distance: 1"));
        Assert.That(Debug.Lines[^1], Does.Contain("distance > 3 is false (distance = 1)"));
    }

    [Test]
    public void TheInspectorCountsACrowdAndExplainsAnAgent()
    {
        var sentries = new Sentries { Chart = Import(s_sentry) };
        var inspector = new CrowdInspector { target = sentries };
        Send(sentries, "OnEnable", "Update", "Update");
        EditorGUILayout.TypedNumber = 4;
        inspector.OnInspectorGUI();
        Assert.That(Debug.Lines, Does.Contain("Attack: 2").And.Contain("Active: Chase"));
        Assert.That(Debug.Lines[^1], Does.Contain("distance < 2 is false (distance = 4)"));

        EditorGUILayout.TypedNumber = 5000;
        inspector.OnInspectorGUI();
        Assert.That(Debug.Lines[^1], Does.StartWith("Info: ").And.Contain("5000"));
    }

    [Test]
    public void ACoroutineIsWaitedForOrStopped([Values] bool force)
    {
        var host = new MonoBehaviour();
        using var machine = new FSMSystem();
        machine.AddState("Swing", new CoroutineState(host, new int[1].GetEnumerator, true));
        machine.AddState("Idle");
        Equal(machine.ChangeState("Idle", force), force ? Outcome.Handled : Outcome.Waiting);
        Equal(host.Coroutines.Count, force ? 0 : 1);
        host.ResumeCoroutines();
        machine.Update(1);
        Equal(machine.Current.Text, "Idle");
    }

    [Test]
    public void ACoroutineStartsAgainAfterAReload()
    {
        var steps = new List<int>();
        IEnumerator Swing()
        {
            for (int step = 0; ; step++)
            {
                steps.Add(step);
                yield return null;
            }
        }
        Scripted sentry = Attacker(machine =>
            machine.Attach("Attack", new CoroutineState((MonoBehaviour)machine.Owner, Swing)));
        sentry.ResumeCoroutines();
        Reimport(sentry.Chart, s_sentry + "\n");
        Send(sentry, "Update");
        sentry.ResumeCoroutines();
        Equal((Join(steps), sentry.Coroutines.Count), ("0 1 0 1", 1));
    }
}
