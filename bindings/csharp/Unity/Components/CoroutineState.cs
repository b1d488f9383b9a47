#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;
using UnityEngine;

namespace LibFsm.Unity
{
    /// <summary>A state that starts a coroutine on entry and stops it on exit.</summary>
    /// <remarks>
    /// While a push has suspended the state, the coroutine is held at its next yield.
    /// A snapshot says only whether the coroutine was running. If it was and now is not, as after a
    /// reload, the next update starts it from its beginning. Overrides must call the base.
    /// </remarks>
    public class CoroutineState : FSMState
    {
        // A beat comes after each frame's updates, and one begun in Awake may miss the first frame.
        private const int MostFramesBetweenBeats = 2;

        private static readonly byte[] s_running = { 1 };
        private static readonly byte[] s_ended = { 0 };

        private readonly MonoBehaviour _host;
        private readonly Func<IEnumerator> _routine;
        private readonly bool _mustFinish;
        private Coroutine? _coroutine;
        private Coroutine? _heartbeat;
        private FSMBehaviour? _owner; // While it has a coroutine.
        private int _visit; // Changes on exit, which the coroutine itself may cause.
        private int _lastBeat;
        private int? _failuresAtWait; // Set while it waits for a coroutine started apart from it.
        private bool _shouldRun;
        private bool _hasCoroutine;

        /// <summary>With <c>mustFinish</c>, unforced transitions wait for the coroutine.</summary>
        public CoroutineState(
            MonoBehaviour host, Func<IEnumerator> routine, bool mustFinish = false) =>
            (_host, _routine, _mustFinish) = (host, routine, mustFinish);

        /// <summary>Whether the coroutine has yet to end, throw or be stopped.</summary>
        public bool IsRunning => _shouldRun && !IsCutOff;

        /// <summary>Unity drops coroutines silently, and skips their finally blocks.</summary>
        private bool IsCutOff => _hasCoroutine
            && (Time.frameCount - _lastBeat > MostFramesBetweenBeats
                || CoroutineFailures.Count > _failuresAtWait);

        public override void OnEnter(Change change) => Begin();

        public override void OnUpdate(float dt)
        {
            if (_shouldRun && !_hasCoroutine) Begin();
        }

        public override bool CanExit() => !_mustFinish || !IsRunning;

        public override void OnExit(Change change) => End();

        public override ReadOnlySpan<byte> Save() => IsRunning ? s_running : s_ended;

        public override void Restore(ReadOnlySpan<byte> bytes)
        {
            if (IsCutOff) End();
            _shouldRun = bytes.SequenceEqual(s_running);
        }

        /// <summary>Stops the coroutine, for the next update to start it again.</summary>
        private void PutOff()
        {
            bool wasRunning = IsRunning;
            End();
            _shouldRun = wasRunning;
        }

        private void Begin()
        {
            End();
            // An earlier hook may have disabled its component.
            if (Machine.IsDisposed) return;
            if (Machine.Owner is FSMBehaviour { HasMachine: false }) return;
            _heartbeat = _host.StartCoroutine(Beat(Machine));
            if (_heartbeat == null) return; // The host is inactive, which Unity has logged.
            _owner = Machine.Owner as FSMBehaviour;
            if (_owner is not null) _owner.FallingAsleep += PutOff;
            _coroutine = _host.StartCoroutine(Run(Machine, _visit));
        }

        private void End()
        {
            _visit++;
            if (_owner is not null) _owner.FallingAsleep -= PutOff;
            _owner = null;
            if (_coroutine != null && _host != null) _host.StopCoroutine(_coroutine);
            if (_heartbeat != null && _host != null) _host.StopCoroutine(_heartbeat);
            (_coroutine, _heartbeat, _failuresAtWait) = (null, null, null);
            _shouldRun = _hasCoroutine = false;
        }

        /// <summary>Whatever stops all of the host's coroutines stops this one too.</summary>
        private IEnumerator Beat(FSMSystem machine)
        {
            do
            {
                _lastBeat = Time.frameCount;
                yield return null;
            }
            while (_hasCoroutine && !machine.IsDisposed);
        }

        /// <summary>Steps nested routines itself, so that their exceptions pass through.</summary>
        private IEnumerator Run(FSMSystem machine, int visit)
        {
            _shouldRun = _hasCoroutine = true;
            try
            {
                var routines = new Stack<IEnumerator>();
                routines.Push(_routine());
                while (routines.Count > 0 && visit == _visit && _shouldRun && !machine.IsDisposed)
                {
                    _failuresAtWait = null;
                    if (!machine.IsIn(Name.Id))
                    {
                        yield return null;
                        continue;
                    }
                    IEnumerator steps = routines.Peek();
                    if (!steps.MoveNext())
                    {
                        routines.Pop();
                    }
                    else if (steps.Current is IEnumerator nested)
                    {
                        routines.Push(nested);
                    }
                    else if (visit == _visit)
                    {
                        if (steps.Current is Coroutine) _failuresAtWait = CoroutineFailures.Count;
                        yield return steps.Current;
                    }
                }
            }
            finally
            {
                if (visit == _visit) _shouldRun = _hasCoroutine = false;
            }
        }
    }
}
