#nullable enable
using System;
using System.Collections;
using UnityEngine;

namespace LibFsm.Unity
{
    /// <summary>A state that starts a coroutine on entry and stops it on exit.</summary>
    public class CoroutineState : FSMState
    {
        private readonly MonoBehaviour _host;
        private readonly Func<IEnumerator> _routine;
        private readonly bool _mustFinish;
        private Coroutine? _coroutine;
        private int _visit; // Changes on exit, which the coroutine itself may cause.

        /// <summary>With <c>mustFinish</c>, unforced transitions wait for the coroutine.</summary>
        public CoroutineState(MonoBehaviour host, Func<IEnumerator> routine, bool mustFinish = false)
            => (_host, _routine, _mustFinish) = (host, routine, mustFinish);

        /// <summary>Whether the coroutine has yet to end.</summary>
        public bool IsRunning { get; private set; }

        public override void OnEnter(Change change) => _coroutine = _host.StartCoroutine(Run(_visit));

        public override bool CanExit() => !_mustFinish || !IsRunning;

        public override void OnExit(Change change)
        {
            _visit++;
            if (_coroutine != null && _host != null) _host.StopCoroutine(_coroutine);
            (_coroutine, IsRunning) = (null, false);
        }

        private IEnumerator Run(int visit)
        {
            IsRunning = true;
            try
            {
                IEnumerator steps = _routine();
                while (visit == _visit && steps.MoveNext()) yield return steps.Current;
            }
            finally
            {
                if (visit == _visit) IsRunning = false;
            }
        }
    }
}
