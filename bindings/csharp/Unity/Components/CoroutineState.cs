#nullable enable
using System;
using System.Collections;
using UnityEngine;

namespace LibFsm.Unity
{
    /// <summary>A state that starts a coroutine on entry and stops it on exit.</summary>
    /// <remarks>
    /// A snapshot says only whether the coroutine was running. If it was and now is not, as after a
    /// reload, the next update starts it from its beginning. Overrides must call the base.
    /// </remarks>
    public class CoroutineState : FSMState
    {
        private static readonly byte[] s_running = { 1 };
        private static readonly byte[] s_ended = { 0 };

        private readonly MonoBehaviour _host;
        private readonly Func<IEnumerator> _routine;
        private readonly bool _mustFinish;
        private Coroutine? _coroutine;
        private int _visit; // Changes on exit, which the coroutine itself may cause.
        private bool _hasCoroutine;

        /// <summary>With <c>mustFinish</c>, unforced transitions wait for the coroutine.</summary>
        public CoroutineState(
            MonoBehaviour host, Func<IEnumerator> routine, bool mustFinish = false) =>
            (_host, _routine, _mustFinish) = (host, routine, mustFinish);

        /// <summary>Whether the coroutine has yet to end.</summary>
        public bool IsRunning { get; private set; }

        public override void OnEnter(Change change) => Begin();

        public override void OnUpdate(float dt)
        {
            if (IsRunning && !_hasCoroutine) Begin();
        }

        public override bool CanExit() => !_mustFinish || !IsRunning;

        public override void OnExit(Change change) => End();

        public override ReadOnlySpan<byte> Save() => IsRunning ? s_running : s_ended;

        public override void Restore(ReadOnlySpan<byte> bytes) =>
            IsRunning = bytes.SequenceEqual(s_running);

        private void Begin()
        {
            End();
            _coroutine = _host.StartCoroutine(Run(Machine, _visit));
        }

        private void End()
        {
            _visit++;
            if (_coroutine != null && _host != null) _host.StopCoroutine(_coroutine);
            (_coroutine, IsRunning, _hasCoroutine) = (null, false, false);
        }

        private IEnumerator Run(FSMSystem machine, int visit)
        {
            IsRunning = _hasCoroutine = true;
            try
            {
                IEnumerator steps = _routine();
                while (visit == _visit && IsRunning && !machine.IsDisposed && steps.MoveNext())
                {
                    yield return steps.Current;
                }
            }
            finally
            {
                if (visit == _visit) IsRunning = _hasCoroutine = false;
            }
        }
    }
}
