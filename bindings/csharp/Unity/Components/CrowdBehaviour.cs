#nullable enable
using System;
using UnityEngine;
using UnityEngine.Serialization;

namespace LibFsm.Unity
{
    /// <summary>Runs a crowd on a chart asset.</summary>
    public class CrowdBehaviour : ChartBehaviour
    {
        // Changes gather in one array while OnChanges reads the other.
        [NonSerialized] private AgentChange[] _pending = Array.Empty<AgentChange>();
        [NonSerialized] private AgentChange[] _told = Array.Empty<AgentChange>();
        [NonSerialized] private int _pendingCount;
        [NonSerialized] private bool _isTelling;
        [NonSerialized] private Crowd? _held; // In use by a callback, so not yet to be disposed.

        /// <summary>The agents that a new crowd has.</summary>
        [field: SerializeField, FormerlySerializedAs("_size")]
        public int Size { get; set; } = 1000;

        /// <summary>The most that a new crowd can hold; <see cref="Size"/> if 0.</summary>
        [field: SerializeField, FormerlySerializedAs("_capacity")]
        public int Capacity { get; set; }

        /// <summary>Whether <see cref="Crowd"/> exists.</summary>
        public bool HasCrowd => Running != null;

        /// <summary>
        /// It exists while the component is enabled, and a reload replaces it. If a callback
        /// disables the component, it lasts until that returns.
        /// </summary>
        public Crowd Crowd => (Crowd?)Running ?? _held ?? throw new InvalidOperationException(
            $"{GetType().Name} has a crowd only while it is enabled and has a chart asset.");

        /// <summary>Called before each update, to fill the columns.</summary>
        protected virtual void WriteInputs(Crowd crowd) { }

        /// <summary>
        /// Called after each update with all the leaves that agents have entered since the last
        /// call, in order: also by <c>Fire</c> and its kin. Before a restore is announced, and
        /// before the crowd is replaced or freed, it is called for any that remain.
        /// </summary>
        protected virtual void OnChanges(Span<AgentChange> changes) { }

        /// <inheritdoc/>
        protected override void Advance(float dt)
        {
            Crowd crowd = Crowd;
            WriteInputs(crowd);
            if (Running != crowd) return; // That disabled the component.
            try
            {
                crowd.Update(dt);
            }
            catch (FSMException failure) when (failure.Code == ErrorCode.StepFailed)
            {
                Debug.LogException(failure, this);
            }
        }

        private protected sealed override void Create(Chart? chart)
        {
            if (chart == null) return;
            var crowd = new Crowd(chart, new CrowdOptions { Size = Size, Capacity = Capacity });
            crowd.OnChanges += changes =>
            {
                if (Running == crowd) Gather(changes);
            };
            Running = crowd;
        }

        private protected sealed override void StepRunning(float dt)
        {
            Crowd? outer = Hold();
            try
            {
                Advance(dt);
                if (Running == _held) Tell();
            }
            finally
            {
                LetGo(outer);
            }
        }

        private protected sealed override void TellPending()
        {
            if (_pendingCount > 0 && !_isTelling) Tell();
        }

        private protected sealed override void ListenForRestores() =>
            Crowd.OnRestore += TellRestored;

        private protected sealed override void Release(Catalog old)
        {
            _pendingCount = 0;
            if (old != _held) old.Dispose();
        }

        private protected sealed override byte[] Save() => Crowd.Save();

        private protected sealed override void Restore(byte[] snapshot, RestoreOptions options) =>
            Crowd.Restore(snapshot, options);

        private void Gather(Span<AgentChange> changes)
        {
            int count = _pendingCount + changes.Length;
            if (count > _pending.Length) Array.Resize(ref _pending, 2 * count);
            changes.CopyTo(_pending.AsSpan(_pendingCount));
            _pendingCount = count;
        }

        private void Tell()
        {
            Span<AgentChange> changes = _pending.AsSpan(0, _pendingCount);
            (_pending, _told, _pendingCount, _isTelling) = (_told, _pending, 0, true);
            Crowd? outer = Hold();
            try
            {
                OnChanges(changes);
            }
            finally
            {
                _isTelling = false;
                LetGo(outer);
            }
        }

        /// <summary>Returns what to give to <see cref="LetGo"/>.</summary>
        private Crowd? Hold()
        {
            Crowd? outer = _held;
            _held = Crowd;
            return outer;
        }

        private void LetGo(Crowd? outer)
        {
            if (_held != Running && _held != outer) _held!.Dispose();
            _held = outer;
        }
    }
}
