// As much of Unity's Test Framework as the package's own tests use.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Text.RegularExpressions;
using NUnit.Framework;
using NUnit.Framework.Interfaces;
using NUnit.Framework.Internal;
using NUnit.Framework.Internal.Commands;

namespace UnityEngine.TestTools
{
    /// <summary>Runs a frame at each yield. An unexpected error in the log fails it.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    public sealed class UnityTestAttribute
        : NUnitAttribute, ISimpleTestBuilder, IImplyFixture, IWrapTestMethod
    {
        public TestMethod BuildFrom(IMethodInfo method, Test suite) => new(method, suite);

        public TestCommand Wrap(TestCommand command) => new Playing(command.Test);

        sealed class Playing : TestCommand
        {
            public Playing(Test test) : base(test) { }

            public override TestResult Execute(TestExecutionContext context)
            {
                UnityModel.LoadScripts();
                UnityModel.SetClock(frame: 1f / 60, physicsStep: 0.02f);
                LogAssert.During(() => Play((IEnumerator)Test.Method.Invoke(context.TestObject)));
                context.CurrentResult.SetResult(ResultState.Success);
                return context.CurrentResult;
            }

            static void Play(IEnumerator steps)
            {
                while (steps.MoveNext())
                {
                    if (steps.Current is IEnumerator nested) Play(nested);
                    else UnityModel.SceneFrame();
                }
            }
        }
    }

    public static class LogAssert
    {
        static readonly Queue<(LogType Type, Regex Message)> s_expected = new();

        public static void Expect(LogType type, Regex message) =>
            s_expected.Enqueue((type, message));

        internal static void During(Action test)
        {
            var unexpected = new List<string>();
            void Hear(string message, string stackTrace, LogType type)
            {
                bool isExpected = s_expected.TryPeek(out var next) && next.Type == type
                    && next.Message.IsMatch(message);
                if (isExpected) s_expected.Dequeue();
                else unexpected.Add($"{message}\n{stackTrace}");
            }
            s_expected.Clear();
            Application.logMessageReceived += Hear;
            try { test(); }
            finally { Application.logMessageReceived -= Hear; }
            Assert.That(unexpected, Is.Empty);
            Assert.That(s_expected, Is.Empty, "These were never logged");
        }
    }
}
