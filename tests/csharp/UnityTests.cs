using System.Collections.Generic;
using LibFsm;
using LibFsm.Samples;
using LibFsm.Unity;
using LibFsm.Unity.Editor;
using NUnit.Framework;
using UnityEditor;
using UnityEngine;
using static Support;
using static UnityModel;

public class UnityTests : UnityFixture
{
    [Test]
    public void AGuardIsAnimatedAndStartsAfreshInEveryPlay()
    {
        var guard = new Guard { SeesPlayer = true, WhenDisabled = WhenDisabled.Rebuild };
        Animator animator = Animate(guard, "Base.Patrol", "Base.Chase");
        for (int play = 1; play <= 2; play++)
        {
            Play(guard, 3);
            FSMSystem machine = guard.Machine;
            Equal((machine.Current.Text, animator.Fades.Count), ("Chase", 2 * play));
            guard.enabled = false;
            Equal((machine.IsDisposed, guard.HasMachine), (true, false));
        }
        Equal(animator.Fades[^1], "Base.Chase");
    }

    [Test]
    public void ACrowdRunsAgainAfterItsAssetIsUnloaded()
    {
        var sentries = new Sentries { Chart = Import(Sentry) };
        for (int play = 1; play <= 2; play++)
        {
            Play(sentries, 2);
            sentries.enabled = false;
            Send(sentries.Chart, "OnDisable");
            Equal(sentries.Attacks, 2 * play);
        }
    }

    [Test]
    public void AComponentAddedInCodeGetsItsChartLater()
    {
        var (one, many) = (new FSMBehaviour(), new CrowdBehaviour { Size = 3 });
        foreach (ChartBehaviour component in new ChartBehaviour[] { one, many })
        {
            Play(component);
            component.Chart = Import(Sentry);
            Frames(component);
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
        Play(sentry);
        Equal((sentry.Machine.Hash(), log.Count, Debug.Lines.Count), (hash, 0, 0));

        sentry.enabled = false;
        Play(sentry, 1);
        Equal(sentry.Machine.Current.Text, "Idle");
    }

    [Test]
    public void AMachineBuiltInCodeSurvivesADomainReload()
    {
        var guard = new Guard { SeesPlayer = true };
        Play(guard, 3);
        guard = ReloadScripts(guard);
        guard.SeesPlayer = false;
        Play(guard, 1);
        Equal((guard.Machine.Previous.Text, guard.Machine.Current.Text), ("Chase", "Patrol"));
        Equal(Join(Debug.Lines), "Halt!");
    }

    [Test]
    public void WhatCannotBeSavedForADomainReloadIsReported()
    {
        Scripted sentry = Attacker(machine => machine.AddEvent("gift"));
        sentry.Machine.Post("gift", new EventData { Object = this });
        sentry = ReloadScripts(sentry);
        Play(sentry, 1);
        Equal(sentry.Machine.Current.Text, "Idle");
        Assert.That(Debug.Lines, Has.One.Match("^Error: .*start afresh"));
    }

    [Test]
    public void ACrowdSurvivesBothKindsOfReload()
    {
        var sentries = new Sentries { Chart = Import(Sentry) };
        Play(sentries, 2);
        ulong hash = sentries.Crowd.Hash();
        sentries = ReloadScripts(sentries);
        Play(sentries);
        Equal(sentries.Crowd.Hash(), hash);

        Reimport(sentries.Chart, Sentry.Replace("Chase", "Hunt"));
        Frames(sentries);
        Equal((sentries.Crowd.CountIn("Hunt"), sentries.Attacks), (8, 2));
        Assert.That(Debug.Lines, Has.One.Contains("\"Chase\" is gone"));
    }

    [Test]
    public void AnEditedChartTakesOverByName()
    {
        int builds = 0;
        Scripted sentry = Attacker(_ => builds++);
        FSMSystem old = sentry.Machine;
        Reimport(sentry.Chart, Sentry.Replace("distance > 3", "distance > 9"));
        sentry.Machine.Set("distance", 5);
        Frames(sentry, 2);
        Equal((sentry.Machine.Current.Text, sentry.Machine.TimeInState()), ("Attack", 2));
        Equal((builds, old.IsDisposed, Debug.Lines.Count), (2, true, 0));
    }

    [Test]
    public void AStateThatIsGoneFallsBackWithAReport()
    {
        Scripted sentry = Attacker();
        Animator animator = Animate(sentry, "Base.Attack", "Base.Chase");
        sentry.Machine.Set("distance", 2.5);
        Reimport(sentry.Chart, Sentry.Replace("Attack", "Strike"));
        Frames(sentry);
        Equal(sentry.Machine.Current.Text, "Chase");
        Equal(animator.Fades[^1], "Base.Chase");
        Assert.That(Debug.Lines, Has.One.Match("(?s)^Warning: .*\"Attack\" is gone"));
    }

    [TestCase("</scxml>", "")]
    [TestCase("Flee", "Run")]
    public void ABadEditIsReportedOnceAndChangesNothing(string before, string after)
    {
        Scripted sentry = Attacker(machine => machine.OnEnter("Flee", _ => { }));
        FSMSystem old = sentry.Machine;
        Reimport(sentry.Chart, Sentry.Replace(before, after));
        Frames(sentry, 2);
        Equal((sentry.Machine, old.TimeInState()), (old, 2));
        Assert.That(Debug.Lines, Has.One.Contains("goes on as it was"));

        Reimport(sentry.Chart, Sentry);
        Frames(sentry);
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
        Import(Sentry.Replace("</datamodel>", "<data id='ammo' expr='1'/></datamodel>"));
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
    public void TheInspectorsShowConstantsSharedValuesAndSymbols([Values] bool isCrowd)
    {
        ChartBehaviour component = isCrowd ? new CrowdBehaviour() : new FSMBehaviour();
        component.Chart = Import(Scxml(@"
            <datamodel><data id='SIGHT' expr='12' fsm:scope='const'/>
              <data id='hour' expr='22' fsm:scope='shared'/>
              <data id='kind' expr=""'grunt'""/></datamodel><state id='Idle'/>"));
        Editor inspector = isCrowd ? new CrowdInspector() : new FSMInspector();
        inspector.target = component;
        EditorGUILayout.TypedNumber = 0;
        inspector.OnInspectorGUI();
        Assert.That(Debug.Lines, Does.Contain("SIGHT (constant): 12"));

        Play(component, 1);
        Debug.Lines.Clear();
        inspector.OnInspectorGUI();
        foreach (string row in new[] { "SIGHT (constant): 12", "hour (shared): 22", "kind: grunt" })
        {
            Assert.That(Debug.Lines, Has.One.EqualTo(row));
        }
    }

    [Test]
    public void TheInspectorCountsACrowdAndExplainsAnAgent()
    {
        var sentries = new Sentries { Chart = Import(Sentry) };
        var inspector = new CrowdInspector { target = sentries };
        Play(sentries, 2);
        EditorGUILayout.TypedNumber = 4;
        inspector.OnInspectorGUI();
        Assert.That(Debug.Lines, Does.Contain("Attack: 2").And.Contain("Active: Chase"));
        Assert.That(Debug.Lines[^1], Does.Contain("distance < 2 is false (distance = 4)"));

        EditorGUILayout.TypedNumber = 5000;
        inspector.OnInspectorGUI();
        Assert.That(Debug.Lines[^1], Does.StartWith("Info: ").And.Contain("5000"));
    }
}
