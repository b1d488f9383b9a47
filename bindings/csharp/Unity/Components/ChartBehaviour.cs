#nullable enable
using System;
using UnityEngine;

namespace LibFsm.Unity
{
    /// <summary>
    /// The life cycle of <see cref="FSMBehaviour"/> and <see cref="CrowdBehaviour"/>. Each enabling
    /// makes a new machine or crowd. When the chart changes or scripts are reloaded, a snapshot
    /// carries the old one over by name, and what had no place is logged.
    /// </summary>
    public abstract class ChartBehaviour : MonoBehaviour
    {
        [SerializeField] private ChartAsset? _chart;
        [NonSerialized] private long _triedVersion;

        // Unity keeps a plain private field across a domain reload, but never in a scene.
        private byte[]? _snapshot;

        private protected ChartBehaviour() { }

        /// <summary>Raised when a machine or crowd on a changed chart has taken over.</summary>
        public event Action? Reloaded;

        /// <summary>
        /// Another asset, or an edit of its file, takes effect at the next update.
        /// </summary>
        public ChartAsset? Chart { get => _chart; set => _chart = value; }

        [field: NonSerialized]
        private protected Catalog? Running { get; set; }

        protected virtual void OnEnable()
        {
            byte[]? snapshot = _snapshot;
            _snapshot = null;
            Replace(null);
            try
            {
                if (Running != null && snapshot?.Length > 0) CarryOver(snapshot);
            }
            catch (Exception failure)
            {
                Report("starts afresh, since its state could not be restored", failure);
            }
        }

        protected virtual void Update()
        {
            if (_chart != null && _chart.Version != _triedVersion) Reload();
            if (Running != null) Step(Time.deltaTime);
        }

        protected virtual void OnDisable()
        {
            try
            {
                if (Running != null && !(DomainReload.IsUnderWay && TryKeepSnapshot())) Finish();
            }
            finally
            {
                Running?.Dispose();
                Running = null;
            }
        }

        /// <summary>Sets <see cref="Running"/>, if there is anything to run.</summary>
        private protected abstract void Create(Chart? chart);

        private protected abstract void Step(float dt);

        /// <summary>Called when it is disabled for good.</summary>
        private protected virtual void Finish() { }

        /// <summary>Null if there is nothing to carry over.</summary>
        private protected abstract byte[]? Save();

        private protected abstract void Restore(byte[] snapshot, RestoreOptions options);

        private void Reload()
        {
            _triedVersion = _chart!.Version;
            try
            {
                Replace(Running == null ? null : Save());
            }
            catch (Exception failure)
            {
                Report("goes on as it was, since the changed chart could not be loaded", failure);
                return;
            }
            Reloaded?.Invoke();
        }

        /// <summary>If this throws, what was running stays.</summary>
        private void Replace(byte[]? snapshot)
        {
            Catalog? old = Running;
            _triedVersion = _chart != null ? _chart.Version : 0;
            try
            {
                Create(_chart != null ? _chart.Chart : null);
                if (snapshot != null) CarryOver(snapshot);
            }
            catch
            {
                if (Running != old) Running?.Dispose();
                Running = old;
                throw;
            }
            old?.Dispose();
        }

        private void CarryOver(byte[] snapshot)
        {
            var options = new RestoreOptions { FallBack = true };
            Restore(snapshot, options);
            if (options.Report.Count == 0) return;
            Debug.LogWarning($"{name} was reloaded:\n{string.Join("\n", options.Report)}", this);
        }

        private bool TryKeepSnapshot()
        {
            try
            {
                _snapshot = Save();
                return true;
            }
            catch (Exception failure)
            {
                Report("will start afresh, since its state could not be saved", failure);
                return false;
            }
        }

        private void Report(string outcome, Exception failure) =>
            Debug.LogError($"{name} {outcome}:\n{failure}", this);
    }
}
