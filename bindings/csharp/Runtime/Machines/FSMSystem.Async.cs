#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Threading.Tasks;

namespace LibFsm
{
    // What an AsyncState needs of its machine.
    public sealed partial class FSMSystem
    {
        private bool _hasAsyncStates;
        private List<Task>? _abandoned; // Null if there is none.

        /// <summary>Watches cancelled work, which may still throw.</summary>
        internal void Abandon(Task work)
        {
            if (work.IsCompleted && !work.IsFaulted) return;
            (_abandoned ??= new List<Task>()).Add(work);
            _route.IsCurrent = false;
        }

        /// <summary>Throws one exception at most, and leaves any others to later updates.</summary>
        private void ReportAbandoned()
        {
            _abandoned!.RemoveAll(work => work.IsCompleted && !work.IsFaulted);
            Task? failed = _abandoned.Find(work => work.IsFaulted);
            if (failed != null) _abandoned.Remove(failed);
            if (_abandoned.Count == 0) _abandoned = null;
            if (failed?.Exception?.InnerException is { } thrown and not OperationCanceledException)
            {
                ExceptionDispatchInfo.Throw(thrown);
            }
        }

        /// <summary>Cancelling runs the user's code, which may throw.</summary>
        private void EachAsyncState(Action<AsyncState> call)
        {
            if (!_hasAsyncStates) return;
            Exception? failure = null;
            foreach (FSMState? state in _states)
            {
                try { if (state is AsyncState working) call(working); }
                catch (Exception exception) { failure ??= exception; }
            }
            if (failure != null) ExceptionDispatchInfo.Throw(failure);
        }
    }
}
