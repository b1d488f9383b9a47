using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;
using LibFsm;
using NUnit.Framework;
using static Support;

public class AsyncStateTests
{
    readonly List<CancellationToken> _tokens = new();
    TaskCompletionSource<bool> _work;

    /// <summary>A machine that is in Load, and whose work the test ends.</summary>
    FSMSystem Loading(bool mustFinish = false)
    {
        _tokens.Clear();
        FSMSystem machine = WithStates("Load", "Play", "Menu");
        machine.Attach("Load", new AsyncState(Work, "loaded", mustFinish));
        machine.AddTransition("Load", "loaded", "Play");
        for (int i = 0; i < 3; i++) machine.Update(1);
        return machine;
    }

    Task Work(CancellationToken token)
    {
        _tokens.Add(token);
        return (_work = new TaskCompletionSource<bool>()).Task;
    }

    [Test]
    public void TheEventComesInTheUpdateAfterTheEnd()
    {
        using FSMSystem machine = Loading();
        OnAnotherThread(() => _work.SetResult(true));
        Equal(machine.Current.Text, "Load");
        machine.Update(1);
        Equal((machine.Current.Text, _tokens.Count), ("Play", 1));
    }

    [Test]
    public void TransitionsCanWaitForIt()
    {
        using FSMSystem machine = Loading();
        machine.Attach("Load", new AsyncState(Work, mustFinish: true));
        Equal(machine.ChangeState("Menu"), Outcome.Waiting);
        machine.Update(1);
        Equal(machine.Current.Text, "Load");
        _work.SetResult(true);
        machine.Update(1);
        Equal(machine.Current.Text, "Menu");
    }

    [Test]
    public void ATransitionThatHasWaitedComesBeforeTheEvent()
    {
        using FSMSystem machine = Loading(mustFinish: true);
        machine.AddTransition("Load", "back", "Menu");
        Equal(machine.Fire("back"), Outcome.Waiting);
        _work.SetResult(true);
        machine.Update(1);
        Equal(machine.Current.Text, "Menu");
    }

    [Test]
    public void TheEventReachesNoStateThatTheSameUpdateEnters()
    {
        using FSMSystem machine = WithStates("Load", "Play", "Menu");
        machine.AddTransition("Menu", "loaded", "Play");
        machine.AddState("Outer");
        machine.AddState(
            "Inner", new AsyncState(Work, "loaded"), new StateOptions { Parent = "Outer" });
        machine.OnUpdate("Outer", _ => machine.ChangeState("Menu"));
        machine.ChangeState("Inner");
        _work.SetResult(true);
        for (int i = 0; i < 2; i++) machine.Update(1);
        Equal(machine.Current.Text, "Menu");
    }

    [Test]
    public void AFailureThatNoUpdateHadThrownIsTriedAgainAfterARestore()
    {
        using FSMSystem saved = Loading();
        _work.SetException(new TimeoutException());
        byte[] snapshot = saved.Save();
        using FSMSystem machine = Loading();
        machine.Restore(snapshot);
        machine.Update(1);
        Equal(_tokens.Count, 2);
    }

    [Test]
    public void TheTokenIsCancelled(
        [Values("exit", "stop", "restore", "dispose", "attach")] string cause)
    {
        using FSMSystem machine = Loading();
        Equal(_tokens[0].IsCancellationRequested, false);
        if (cause == "exit") machine.ChangeState("Menu");
        if (cause == "stop") machine.Stop();
        if (cause == "restore") machine.Restore(machine.Save());
        if (cause == "dispose") machine.Dispose();
        if (cause == "attach") machine.Attach("Load", new AsyncState(Work));
        Equal(_tokens[0].IsCancellationRequested, true);
    }

    [Test]
    public void SuspendedWorkGoesOnUntilItsStateIsExited([Values] bool resumes)
    {
        using FSMSystem machine = Loading();
        machine.Push("Menu");
        _work.SetResult(true);
        machine.Update(1);
        Equal((machine.Current.Text, _tokens[0].IsCancellationRequested), ("Menu", false));
        foreach (AsyncState state in machine.EachActive<AsyncState>()) Assert.Fail(state.Name);
        if (resumes) machine.Pop();
        else machine.Stop();
        Equal(_tokens[0].IsCancellationRequested, !resumes);
        machine.Update(1);
        Equal(machine.Current.Text, resumes ? "Play" : "Load");
    }

    [Test]
    public void TheEndOfAnEarlierVisitFiresNothing()
    {
        using FSMSystem machine = Loading();
        TaskCompletionSource<bool> earlier = _work;
        machine.ChangeState("Menu");
        machine.ChangeState("Load");
        earlier.SetResult(true);
        machine.Update(1);
        Equal(machine.Current.Text, "Load");
    }

    [Test]
    public void ARestoreStartsOnlyWorkThatHadNotEnded([Values] bool hadEnded)
    {
        using FSMSystem machine = Loading();
        if (hadEnded) _work.SetResult(true);
        byte[] snapshot = machine.Save();
        machine.ChangeState("Menu");
        machine.Restore(snapshot);
        machine.Update(1);
        Equal((machine.Current.Text, _tokens.Count), hadEnded ? ("Play", 1) : ("Load", 2));
    }

    [Test]
    public void ARefusedSnapshotCancelsNothing()
    {
        using FSMSystem machine = Loading();
        Fails(ErrorCode.BadSnapshot, () => machine.Restore(new byte[3]));
        Equal(_tokens[0].IsCancellationRequested, false);
    }

    [Test]
    public void ItsExceptionComesOutOfOneUpdate(
        [Values("while active", "before the exit", "after the exit")] string when)
    {
        using FSMSystem machine = Loading(mustFinish: true);
        if (when == "after the exit")
        {
            machine.ChangeState("Menu", force: true);
            for (int i = 0; i < 3; i++) machine.Update(1);
        }
        _work.SetException(new TimeoutException());
        if (when == "before the exit") Equal(machine.ChangeState("Menu"), Outcome.Handled);
        Assert.Throws<TimeoutException>(() => machine.Update(1));
        machine.Update(1);
        Equal(machine.Current.Text, when == "while active" ? "Load" : "Menu");
    }

    [Test]
    public void OnlyOurOwnCancellingIsSilent([Values] bool isOurs)
    {
        using FSMSystem machine = Loading();
        if (isOurs) machine.ChangeState("Menu");
        _work.SetCanceled();
        if (isOurs) Assert.DoesNotThrow(() => machine.Update(1));
        else Assert.Throws<TaskCanceledException>(() => machine.Update(1));
    }
}
