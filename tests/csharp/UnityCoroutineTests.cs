using System;
using System.Collections;
using System.Collections.Generic;
using LibFsm;
using LibFsm.Unity;
using NUnit.Framework;
using UnityEngine;
using static Support;
using static UnityModel;

public class UnityCoroutineTests : UnityFixture
{
    /// <summary>A machine that waits to go from Swing, which must finish, to Idle.</summary>
    static FSMSystem Swinging(MonoBehaviour host, Func<IEnumerator> routine)
    {
        var machine = new FSMSystem();
        machine.AddState("Swing", new CoroutineState(host, routine, mustFinish: true));
        machine.AddState("Idle");
        Equal(machine.ChangeState("Idle"), Outcome.Waiting);
        return machine;
    }

    /// <summary>Returns the state after these frames.</summary>
    static string Run(FSMSystem machine, MonoBehaviour host, int frames)
    {
        for (int frame = 0; frame < frames; frame++)
        {
            Frames(host);
            machine.Update(1);
        }
        return machine.Current;
    }

    static IEnumerator Yield(object awaited)
    {
        yield return awaited;
    }

    static IEnumerator Sleep() => Yield(new WaitForSeconds(20));

    static IEnumerator Trip()
    {
        yield return null;
        throw new TimeoutException();
    }

    [Test]
    public void ACoroutineIsWaitedFor([Values("plain", "nested", "started")] string form)
    {
        var host = new MonoBehaviour();
        using FSMSystem machine = Swinging(host, () => form switch
        {
            "plain" => Sleep(),
            "nested" => Yield(Yield(Sleep())),
            _ => Yield(host.StartCoroutine(Sleep())),
        });
        Debug.LogException(new TimeoutException("not from a coroutine"), host);
        Equal((Run(machine, host, 19), Run(machine, host, 1)), ("Swing", "Idle"));
        Assert.That(host.Coroutines, Is.Empty);
    }

    [Test]
    public void ASuspendedStateIsHeldAndGetsNoTicks([Values] bool isDeactivated)
    {
        var log = new List<string>();
        IEnumerator Count()
        {
            for (int step = 0; ; step++)
            {
                log.Add($"{step}");
                yield return null;
            }
        }
        Scripted sentry = Attacker(machine =>
        {
            machine.AddState("Stunned");
            machine.Attach("Attack", new CoroutineState((MonoBehaviour)machine.Owner, Count));
            machine.OnFixedUpdate("Attack", _ => log.Add("fixed"));
            machine.OnLateUpdate("Attack", _ => log.Add("late"));
        });
        sentry.WhenDisabled = WhenDisabled.KeepState;
        sentry.Machine.Push("Stunned");
        log.Clear();
        sentry.gameObject.SetActive(!isDeactivated);
        Frames(sentry, 5);
        sentry.gameObject.SetActive(true);
        Assert.That(log, Is.Empty);
        sentry.Machine.Pop();
        Frames(sentry);
        Equal(Join(log), $"fixed fixed {(isDeactivated ? 0 : 1)} late");
    }

    [Test]
    public void AForcedExitStopsTheCoroutine()
    {
        var host = new MonoBehaviour();
        using FSMSystem machine = Swinging(host, Sleep);
        Equal(machine.ChangeState("Idle", force: true), Outcome.Handled);
        Assert.That(host.Coroutines, Is.Empty);
    }

    [Test]
    public void AStateCanBeLeftOnceUnityHasStoppedItsCoroutine(
        [Values("stopped", "deactivated", "reactivated")] string fate)
    {
        var host = new MonoBehaviour();
        using FSMSystem machine = Swinging(host, Sleep);
        Equal(Run(machine, host, 5), "Swing");
        if (fate == "stopped") host.StopAllCoroutines();
        else host.gameObject.SetActive(false);
        if (fate == "reactivated") host.gameObject.SetActive(true);
        Equal(Run(machine, host, 3), "Idle");
    }

    [Test]
    public void AStateCanBeLeftOnceANestedCoroutineHasThrown([Values] bool isStarted)
    {
        var host = new MonoBehaviour();
        using FSMSystem machine =
            Swinging(host, () => Yield(isStarted ? host.StartCoroutine(Trip()) : Trip()));
        Equal(Run(machine, host, 1), "Idle");
        Assert.That(Debug.Lines, Has.One.Contains(nameof(TimeoutException)));
    }

    [Test]
    public void AnotherCoroutinesExceptionDoesNotEndTheWait()
    {
        var host = new MonoBehaviour();
        using FSMSystem machine = Swinging(host, () => Yield(Sleep()));
        host.StartCoroutine(Trip());
        Equal(Run(machine, host, 19), "Swing");
    }

    [Test]
    public void ARestoreRestartsACoroutineThatWasStopped()
    {
        var host = new MonoBehaviour();
        using FSMSystem machine = Swinging(host, Sleep);
        byte[] swinging = machine.Save();
        host.StopAllCoroutines();
        Frames(host, 3);
        machine.Restore(swinging);
        Equal((Run(machine, host, 20), Run(machine, host, 1)), ("Swing", "Idle"));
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
        Frames(sentry);
        Reimport(sentry.Chart, Sentry + "\n");
        Frames(sentry, 2);
        Equal(Join(steps), "0 1 0 1");
        sentry.enabled = false;
        Assert.That(sentry.Coroutines, Is.Empty);
    }
}
