// The components in a playing scene.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Text.RegularExpressions;
using System.Threading;
using System.Threading.Tasks;
using NUnit.Framework;
using UnityEngine;
using UnityEngine.TestTools;

namespace LibFsm.Unity.Tests
{
    public sealed class ComponentTests
    {
        private readonly List<string> _log = new();
        private GameObject _object;

        [SetUp]
        public void MakeObject()
        {
            _log.Clear();
            _object = new GameObject("libfsm test");
        }

        [TearDown]
        public void DestroyObject()
        {
            Time.timeScale = 1;
            _object.SetActive(false);
            UnityEngine.Object.Destroy(_object);
        }

        [UnityTest]
        public IEnumerator ASubclassWithItsOwnUpdateGetsEveryKindOfTick()
        {
            int updates = 0, fixedUpdates = 0, lateUpdates = 0;
            Scripted hero = Spawn(machine => machine.AddState(
                "Run",
                onUpdate: _ => updates++,
                onFixedUpdate: _ => fixedUpdates++,
                onLateUpdate: _ => lateUpdates++));
            yield return Until(() => fixedUpdates > 2 && lateUpdates > 2);
            Assert.Greater(updates, 0);
            Assert.AreEqual(hero.OwnUpdates, updates, 1);
        }

        [UnityTest]
        public IEnumerator UnscaledTimeRunsWhileTheGameStandsStill()
        {
            Time.timeScale = 0;
            yield return null;
            Scripted game = Spawn(Timer), menu = Spawn(Timer, UpdateMode.Unscaled);
            yield return Until(() => menu.Machine.IsIn("Over"));
            Assert.IsTrue(game.Machine.IsIn("Wait"));
        }

        [UnityTest]
        public IEnumerator FixedTimeComesInPhysicsSteps()
        {
            float last = 0;
            Spawn(machine => machine.AddState("Run", onUpdate: dt => last = dt), UpdateMode.Fixed);
            yield return Until(() => last > 0);
            Assert.AreEqual(Time.fixedDeltaTime, last);
        }

        [UnityTest]
        public IEnumerator AManualComponentWaitsForItsStep()
        {
            Scripted turn = Spawn(Timer, UpdateMode.Manual);
            yield return Frames(3);
            Assert.IsFalse(turn.Machine.IsStarted);
            turn.Step(1);
            Assert.IsTrue(turn.Machine.IsIn("Over"));
        }

        [UnityTest]
        public IEnumerator APooledObjectBeginsAfreshWithoutAnotherBuild()
        {
            Scripted enemy = Spawn(Logged);
            yield return Until(() => _log.Contains("+Run"));
            yield return Recycle();
            Assert.AreEqual("build +Run -Run +Run", string.Join(" ", _log));
            Assert.IsTrue(enemy.Machine.IsIn("Run"));
        }

        [UnityTest]
        public IEnumerator AComponentCanKeepItsStateWhileDisabled()
        {
            Scripted enemy = Spawn(Logged);
            enemy.WhenDisabled = WhenDisabled.KeepState;
            yield return Until(() => _log.Contains("+Run"));
            yield return Recycle();
            Assert.AreEqual("build +Run", string.Join(" ", _log));
            Assert.IsTrue(enemy.Machine.IsIn("Run"));
        }

        [UnityTest]
        public IEnumerator AHookCanDeactivateItsObject()
        {
            Scripted enemy = Spawn(machine => machine.AddState(
                "Dead", onEnter: _ => _object.SetActive(false), onExit: _ => _log.Add("-Dead")));
            yield return Until(() => _log.Contains("-Dead"));
            Assert.IsFalse(enemy.HasMachine);
        }

        [UnityTest]
        public IEnumerator AStateCanBeLeftOnceUnityHasStoppedItsCoroutine()
        {
            static IEnumerator Forever()
            {
                while (true) yield return null;
            }

            Scripted hero = Spawn(machine =>
            {
                var host = (MonoBehaviour)machine.Owner;
                machine.AddState("Swing", new CoroutineState(host, Forever, mustFinish: true));
                machine.AddState("Idle");
            });
            Assert.AreEqual(Outcome.Waiting, hero.Machine.ChangeState("Idle"));
            yield return Frames(5);
            Assert.IsTrue(hero.Machine.IsIn("Swing"));
            hero.StopAllCoroutines();
            yield return Until(() => hero.Machine.IsIn("Idle"));
        }

        [UnityTest]
        public IEnumerator AsyncWorkEndsItsStateOrIsCancelled()
        {
            var loaded = new TaskCompletionSource<bool>();
            CancellationToken playing = default;
            Spawn(machine =>
            {
                machine.AddState("Load", new AsyncState(async _ => await loaded.Task, "loaded"))
                    .AddTransition("loaded", "Play");
                machine.AddState("Play", new AsyncState(token => Task.Delay(-1, playing = token)));
            });
            yield return Frames(3);
            Assert.IsFalse(playing.CanBeCanceled);
            loaded.SetResult(true);
            yield return Until(() => playing.CanBeCanceled);
            _object.SetActive(false);
            Assert.IsTrue(playing.IsCancellationRequested);
        }

        [UnityTest]
        public IEnumerator TheExceptionOfAsyncWorkReachesTheConsole()
        {
            LogAssert.Expect(LogType.Exception, new Regex("no network"));
            Spawn(machine => machine.AddState(
                "Load", new AsyncState(_ => throw new TimeoutException("no network"))));
            yield return Frames(3);
        }

        private static void Timer(FSMSystem machine)
        {
            machine.AddState("Wait").After(0.05).To("Over");
            machine.AddState("Over");
        }

        private static IEnumerator Frames(int count)
        {
            for (int frame = 0; frame < count; frame++) yield return null;
        }

        private static IEnumerator Until(Func<bool> holds)
        {
            for (DateTime end = DateTime.UtcNow.AddSeconds(10); !holds();)
            {
                Assert.Less(DateTime.UtcNow, end, "It did not happen.");
                yield return null;
            }
        }

        private void Logged(FSMSystem machine)
        {
            _log.Add("build");
            machine.AddState("Run", onEnter: _ => _log.Add("+Run"), onExit: _ => _log.Add("-Run"));
        }

        private IEnumerator Recycle()
        {
            _object.SetActive(false);
            yield return Frames(2);
            _object.SetActive(true);
            yield return Frames(2);
        }

        /// <summary>Unity would enable it at once on an active object.</summary>
        private Scripted Spawn(Action<FSMSystem> build, UpdateMode mode = UpdateMode.Scaled)
        {
            _object.SetActive(false);
            Scripted added = _object.AddComponent<Scripted>();
            (added.OnBuild, added.UpdateMode) = (build, mode);
            _object.SetActive(true);
            return added;
        }

        private sealed class Scripted : FSMBehaviour
        {
            public Action<FSMSystem> OnBuild;
            public int OwnUpdates;

            protected override void Build(FSMSystem machine) => OnBuild(machine);

            private void Update() => OwnUpdates++;
        }
    }
}
