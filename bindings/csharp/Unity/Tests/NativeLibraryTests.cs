// What a platform or a scripting back end can get wrong: loading the library, calls in both
// directions, exceptions across them, generics compiled ahead of time, and the layout of structs.
using System;
using System.Collections.Generic;
using System.Threading;
using NUnit.Framework;

namespace LibFsm.Unity.Tests
{
    public sealed class NativeLibraryTests
    {
        private const string Chase = @"
            <scxml xmlns='http://www.w3.org/2005/07/scxml' xmlns:fsm='urn:libfsm'>
              <datamodel><data id='distance' expr='30' fsm:type='float'/></datamodel>
              <state id='Idle'>
                <transition event='fsm.update' cond='distance &lt; 10' target='Chase'/></state>
              <state id='Chase'/>
            </scxml>";

        private FSMSystem _door;

        private enum State { Shut, Open }

        private enum Cue { Push }

        [SetUp]
        public void MakeDoor()
        {
            _door = new FSMSystem(seed: 1);
            _door.AddState(State.Shut).AddTransition(Cue.Push, State.Open);
            _door.AddState(State.Open).AddTransition(Cue.Push, State.Shut);
        }

        [TearDown]
        public void DisposeDoor() => _door.Dispose();

        [Test]
        public void HooksRunInOrder()
        {
            var log = new List<string>();
            _door.OnExit(State.Shut, change => log.Add($"exit {change}"));
            _door.OnEnter(State.Open, change => log.Add($"enter {change.Event}"));
            for (int i = 0; i < 3; i++) _door.Fire(Cue.Push);
            Assert.AreEqual(
                "exit Shut -> Open, enter Push, exit Shut -> Open, enter Push",
                string.Join(", ", log));
        }

        [Test]
        public void AHooksExceptionComesOutAsItself()
        {
            _door.OnEnter(State.Open, _ => throw new TimeoutException());
            Assert.Throws<TimeoutException>(() => _door.Fire(Cue.Push));
            Assert.IsTrue(_door.IsIn(State.Open));
        }

        [Test]
        public void TheLibrarysErrorIsAnException()
        {
            Assert.AreEqual(
                ErrorCode.UnknownName, Assert.Throws<FSMException>(() => _door.Fire("pull")).Code);
            Assert.Throws<ChartException>(() => Chart.Parse("<scxml"));
        }

        [Test]
        public void ASecondIsSixtyFrames()
        {
            _door.From(State.Shut).After(() => 1f).To(State.Open);
            for (int i = 0; i < 59; i++) _door.Update(1f / 60);
            Assert.IsTrue(_door.IsIn(State.Shut));
            _door.Update(1f / 60);
            Assert.IsTrue(_door.IsIn(State.Open));
        }

        [Test]
        public void AStructIsSavedWithItsEvent()
        {
            var seen = new List<Shove>();
            var shove = new Shove { Force = 2.5f, Side = 7 };
            _door.OnEnter(State.Open, change => seen.Add(change.Data<Shove>()));
            _door.Send(Cue.Push, 1, data: shove);
            byte[] before = _door.Save();
            _door.Update(1);
            _door.Restore(before);
            _door.Update(1);
            _door.Fire(Cue.Push);
            _door.Fire(Cue.Push, shove);
            CollectionAssert.AreEqual(new[] { shove, shove, shove }, seen);
        }

        [Test]
        public void AnotherThreadCanPost()
        {
            _door.Start();
            var thread = new Thread(() => _door.Post(Cue.Push));
            thread.Start();
            thread.Join();
            _door.Update(0);
            Assert.IsTrue(_door.IsIn(State.Open));
        }

        [Test]
        public void EveryInstructionSetStepsACrowdAlike()
        {
            using Chart chart = Chart.Parse(Chase);
            foreach (string instructions in Library.InstructionSets)
            {
                var options = new CrowdOptions { Size = 1000, InstructionSet = instructions };
                using var crowd = new Crowd(chart, options);
                Span<float> distance = crowd.Column<float>("distance");
                for (int i = 0; i < distance.Length; i++) distance[i] = i % 100;
                crowd.Update(0.02);
                Assert.AreEqual(100, crowd.CountIn("Chase"), instructions);
            }
        }

        private struct Shove
        {
            public float Force;
            public int Side;
        }
    }
}
