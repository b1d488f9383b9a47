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
        private bool _watchesWork; // Some has succeeded or been abandoned.
        private bool _hasSuccess;
        private List<Task>? _abandoned; // Null if there is none.

        internal void NoteSuccess() => _watchesWork = _hasSuccess = true;

        /// <summary>Watches cancelled work, which may still throw.</summary>
        internal void Abandon(Task work)
        {
            if (work.IsCompleted && !work.IsFaulted) return;
            (_abandoned ??= new List<Task>()).Add(work);
            _watchesWork = true;
        }

        /// <summary>
        /// After an update. An event fired from a hook would be queued: it could reach another
        /// state, and would overtake the transitions that have waited for the work.
        /// </summary>
        private void FollowWork()
        {
            bool hasSuccess = _hasSuccess;
            (_watchesWork, _hasSuccess) = (_abandoned != null, false);
            if (hasSuccess) EachAsyncState(state => state.FireDone());
            if (_abandoned != null) ReportAbandoned();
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

        /// <summary>The call runs the user's code, which may throw.</summary>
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
