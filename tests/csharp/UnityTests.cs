using System.IO;
using System.Reflection;
using LibFsm;
using LibFsm.Samples;
using LibFsm.Unity;
using LibFsm.Unity.Editor;
using NUnit.Framework;
using UnityEditor.AssetImporters;
using UnityEngine;

public class UnityTests
{
    static void Send(object target, params string[] messages)
    {
        const BindingFlags Hidden = BindingFlags.Instance | BindingFlags.NonPublic;
        foreach (string message in messages) target.GetType().GetMethod(message, Hidden).Invoke(target, null);
    }

    static ChartAsset Import(string path)
    {
        var context = new AssetImportContext { assetPath = path };
        new ScxmlImporter().OnImportAsset(context);
        return (ChartAsset)context.mainObject;
    }

    [Test]
    public void AGuardIsAnimatedAndInspectedInEveryPlay()
    {
        var (guard, animator) = (new Guard { SeesPlayer = true }, new Animator());
        Send(new AnimatorDriver { Siblings = new Component[] { guard, animator } }, "OnEnable");
        for (int play = 1; play <= 2; play++)
        {
            Send(guard, "OnEnable", "Update", "Update", "Update");
            new FSMInspector { target = guard }.OnInspectorGUI();
            Assert.That(Debug.Lines[^1], Is.EqualTo("Active: Chase"));
            Assert.That(animator.Fades, Has.Count.EqualTo(2 * play));
            FSMSystem machine = guard.Machine;
            Send(guard, "OnDisable");
            Assert.That(machine.IsDisposed);
        }
    }

    [Test]
    public void ACrowdRunsAgainAfterItsAssetIsReloaded()
    {
        var sentries = new Sentries { Chart = Import("examples/charts/sentry.scxml") };
        for (int play = 1; play <= 2; play++)
        {
            Send(sentries, "OnEnable", "Update", "Update", "OnDisable");
            Send(sentries.Chart, "OnDisable");
            Assert.That(sentries.Attacks, Is.EqualTo(2 * play));
        }
    }

    [Test]
    public void AnImportErrorHasItsLine()
    {
        string path = Path.GetTempFileName();
        File.WriteAllText(path, "<scxml xmlns='http://www.w3.org/2005/07/scxml'>\n<stat id='A'/></scxml>");
        Import(path);
        File.Delete(path);
        Assert.That(Debug.Lines, Has.Some.StartsWith(path + ":2:"));
    }

    [Test]
    public void ACoroutineIsWaitedForOrStopped()
    {
        var host = new MonoBehaviour();
        using var machine = new FSMSystem();
        machine.AddState("Swing", new CoroutineState(host, new int[3].GetEnumerator, mustFinish: true));
        machine.AddState("Idle");
        Assert.That(machine.ChangeState("Idle"), Is.EqualTo(Outcome.Waiting));
        Assert.That(host.Coroutines, Has.Count.EqualTo(1));
        machine.ChangeState("Idle", force: true);
        Assert.That(host.Coroutines, Is.Empty);
    }
}
