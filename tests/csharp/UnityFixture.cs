using System;
using System.IO;
using LibFsm;
using LibFsm.Unity;
using NUnit.Framework;
using UnityEditor;
using UnityEngine;
using static Support;
using static UnityModel;

public abstract class UnityFixture
{
    protected static readonly string Sentry = File.ReadAllText(SentryPath);

    protected sealed class Scripted : FSMBehaviour
    {
        public Action<FSMSystem> OnBuild;

        protected override void Build(FSMSystem machine) => OnBuild?.Invoke(machine);
    }

    [SetUp]
    public void OpenEditor()
    {
        TypeCache.Scripts.Clear();
        SetClock(frame: 1, physicsStep: 0.5f);
        LoadScripts();
        Debug.Lines.Clear();
    }

    /// <summary>A sentry that is in Attack, at a distance of 1.</summary>
    protected static Scripted Attacker(Action<FSMSystem> build = null)
    {
        var sentry = new Scripted { Chart = Import(Sentry), OnBuild = build };
        Play(sentry);
        sentry.Machine.Set("distance", 1);
        Frames(sentry, 2);
        Equal(sentry.Machine.Current.Text, "Attack");
        return sentry;
    }

    protected static RuntimeAnimatorController Controller(params string[] states) =>
        new() { name = "Knight", States = states };

    /// <summary>Adds an Animator with these states, and a driver.</summary>
    protected static Animator Animate(FSMBehaviour source, params string[] states)
    {
        var animator = new Animator { runtimeAnimatorController = Controller(states) };
        source.gameObject.Add(animator);
        source.gameObject.AddComponent<AnimatorDriver>();
        return animator;
    }
}
