using System;
using System.Collections.Generic;
using System.Reflection;
using LibFsm;
using NUnit.Framework;

static class Support
{
    public const BindingFlags Any = BindingFlags.Public | BindingFlags.NonPublic
        | BindingFlags.Static | BindingFlags.Instance | BindingFlags.DeclaredOnly;

    public const string SentryPath = "examples/charts/sentry.scxml";

    /// <summary>States by path, such as "Outer/Inner".</summary>
    public static FSMSystem WithStates(params string[] paths)
    {
        var machine = new FSMSystem(seed: 1);
        foreach (string path in paths)
        {
            string[] names = path.Split('/');
            string parent = names.Length > 1 ? names[^2] : null;
            machine.AddState(names[^1], new StateOptions { Parent = parent });
        }
        return machine;
    }

    /// <summary>"go" leads from A to B and back.</summary>
    public static FSMSystem Toggle()
    {
        FSMSystem machine = WithStates("A", "B");
        machine.From("A").On("go").ToAndBack("B");
        return machine;
    }

    public static string Scxml(string body) =>
        $"<scxml xmlns='http://www.w3.org/2005/07/scxml' xmlns:fsm='urn:libfsm'>{body}</scxml>";

    /// <summary>Notes "+State" for each entry and "-State" for each exit.</summary>
    public static List<string> Record(FSMSystem machine)
    {
        var log = new List<string>();
        foreach (StateName state in machine.States)
        {
            machine.OnEnter(state, _ => log.Add($"+{state}"));
            machine.OnExit(state, _ => log.Add($"-{state}"));
        }
        return log;
    }

    public static string Join<T>(IEnumerable<T> items) => string.Join(" ", items);

    public static void Equal<T>(T actual, T expected) => Assert.That(actual, Is.EqualTo(expected));

    /// <summary>Returns the message.</summary>
    public static string Fails(ErrorCode code, TestDelegate call)
    {
        FSMException failure = Assert.Catch<FSMException>(call);
        Assert.That(failure.Code, Is.EqualTo(code), failure.Message);
        return failure.Message;
    }

    /// <summary>The bytes that a call allocates once it has been made before.</summary>
    public static long GarbageOf(Action call)
    {
        for (int i = 0; i < 100; i++) call();
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int i = 0; i < 100; i++) call();
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }

    public static void Collect()
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
    }

    /// <summary>No stack keeps what this thread left behind, even for Mono's cautious GC.</summary>
    public static void OnAnotherThread(Action action)
    {
        var thread = new System.Threading.Thread(() => action());
        thread.Start();
        thread.Join();
    }
}
