#nullable enable
using System;
using System.Threading;
using System.Threading.Tasks;

namespace LibFsm
{
    /// <summary>
    /// A state that starts async work on entry. The work's token is cancelled when the state is
    /// exited or given another object, and when its machine is restored or disposed.
    /// </summary>
    /// <remarks>
    /// The machine learns of the work's end in an update, so on its own thread, and the work's
    /// exception comes out of that. A snapshot says only whether the work had succeeded or its
    /// exception come out; if not, the update after a restore starts it from its beginning.
    /// Overrides must call the base.
    /// </remarks>
    public class AsyncState : FSMState
    {
        private static readonly byte[] s_phases = { 0, 1, 2 };

        private readonly Func<CancellationToken, Task>? _work;
        private readonly Name _done;
        private readonly bool _mustFinish;
        private FSMSystem? _host; // Of the task, which may outlast this object's place in it.
        private CancellationTokenSource? _source;
        private Task? _task; // Until an update has seen its end.
        private Phase _phase;
        private Phase _restored;

        /// <param name="work">It runs inside the enter hook until it first awaits.</param>
        /// <param name="done">An event to fire once it has ended without an exception.</param>
        /// <param name="mustFinish">Unforced transitions wait until it has ended.</param>
        public AsyncState(
            Func<CancellationToken, Task> work, Name done = default, bool mustFinish = false)
            : this(done, mustFinish) =>
            _work = work ?? throw new ArgumentNullException(nameof(work));

        /// <summary>For a subclass that overrides <see cref="Run"/>.</summary>
        protected AsyncState(Name done = default, bool mustFinish = false) =>
            (_done, _mustFinish) = (done, mustFinish);

        private enum Phase : byte { Due, Succeeded, Over }

        /// <summary>Whether the work has begun, and has neither ended nor been cancelled.</summary>
        public bool IsRunning => _task is { IsCompleted: false };

        /// <inheritdoc/>
        public override void OnEnter(Change change) => Begin();

        /// <inheritdoc/>
        public override void OnUpdate(float dt)
        {
            if (_phase == Phase.Due && _task == null) Begin();
            if (_task is { IsCompleted: true } ended)
            {
                (_task, _phase) = (null, Phase.Over);
                ended.GetAwaiter().GetResult();
                _phase = Phase.Succeeded;
            }
            if (_phase == Phase.Succeeded) Machine.NoteSuccess();
        }

        /// <inheritdoc/>
        public override bool CanExit() =>
            !_mustFinish || _phase != Phase.Due || _task is { IsCompleted: true };

        /// <inheritdoc/>
        public override void OnExit(Change change) => Cancel();

        /// <inheritdoc/>
        public override ReadOnlySpan<byte> Save() =>
            BytesOf(_task is { IsCompletedSuccessfully: true } ? Phase.Succeeded : _phase);

        /// <inheritdoc/>
        public override void Restore(ReadOnlySpan<byte> bytes) =>
            _restored = bytes.SequenceEqual(BytesOf(Phase.Over)) ? Phase.Over
                : bytes.SequenceEqual(BytesOf(Phase.Succeeded)) ? Phase.Succeeded
                : Phase.Due;

        /// <summary>Only now is it sure that the machine has taken the snapshot.</summary>
        internal void FollowRestore()
        {
            Phase restored = _restored;
            _restored = Phase.Due;
            Cancel(restored);
        }

        internal void Cancel() => Cancel(Phase.Due);

        internal void FireDone()
        {
            if (_phase != Phase.Succeeded || !Machine.IsIn(Name.Id)) return;
            _phase = Phase.Over;
            if (_done.Value != null) Machine.Fire(Machine.EventId(_done));
        }

        /// <summary>The work.</summary>
        protected virtual Task Run(CancellationToken token) =>
            _work?.Invoke(token) ?? Task.CompletedTask;

        private static ReadOnlySpan<byte> BytesOf(Phase phase) => s_phases.AsSpan((int)phase, 1);

        private void Cancel(Phase next)
        {
            CancellationTokenSource? source = _source;
            if (_task != null) _host!.Abandon(_task);
            (_source, _task, _host, _phase) = (null, null, null, next);
            source?.Cancel();
        }

        private void Begin()
        {
            Cancel();
            FSMSystem machine = Machine;
            if (machine.IsDisposed) return; // An earlier hook did that.
            var source = new CancellationTokenSource();
            _source = source;
            Task task;
            try { task = Run(source.Token); }
            catch (Exception exception) { task = Task.FromException(exception); }
            // The work itself may have had it cancelled.
            if (_source == source) (_task, _host) = (task, machine);
            else machine.Abandon(task);
        }
    }
}
