#nullable enable
using System;
using UnityEngine;
using UnityEngine.Serialization;

namespace LibFsm.Unity
{
    /// <summary>
    /// The life cycle of <see cref="FSMBehaviour"/> and <see cref="CrowdBehaviour"/>. When the
    /// chart changes or scripts are reloaded, a snapshot carries the old machine or crowd over by
    /// name, and what had no place is logged.
    /// </summary>
    public abstract class ChartBehaviour : MonoBehaviour
    {
        // Unity refuses a serialized field whose name a subclass also uses, even if both are
        // private. So these classes serialize only the backing fields of properties.
        [NonSerialized] private long _triedVersion;
        [NonSerialized] private ChartRunner? _runner;
        [NonSerialized] private FixedRunner? _fixedRunner;
        [NonSerialized] private LateRunner? _lateRunner;

        private protected ChartBehaviour() { }

        /// <summary>
        /// Raised when a new machine or crowd has taken over, after a change of chart or scripts.
        /// </summary>
        public event Action? Reloaded;

        /// <summary>
        /// Raised after each <c>Restore</c> of the machine, the crowd or one of its agents, which
        /// changes states without reporting changes. Subscriptions outlast the machine or crowd.
        /// </summary>
        public event Action? Restored;

        /// <summary>
        /// Another asset, or an edit of its file, takes effect at the next update.
        /// </summary>
        [field: SerializeField, FormerlySerializedAs("_chart")]
        public ChartAsset? Chart { get; set; }

        /// <summary>Which time it runs on.</summary>
        [field: SerializeField]
        public UpdateMode UpdateMode { get; set; }

        /// <summary>Whether it begins afresh or goes on when it is enabled again.</summary>
        [field: SerializeField]
        public WhenDisabled WhenDisabled { get; set; }

        [field: NonSerialized]
        private protected Catalog? Running { get; set; }

        // Unity keeps a plain private field across a domain reload, but never in a scene.
        private byte[]? SnapshotForDomainReload { get; set; }

        private protected long ChartVersion => Chart != null ? Chart.Version : 0;

        /// <summary>The machine whose states get the fixed and late updates.</summary>
        private FSMSystem? Ticked => UpdateMode == UpdateMode.Manual ? null : Running as FSMSystem;

        private float FrameTime =>
            UpdateMode == UpdateMode.Unscaled ? Time.unscaledDeltaTime : Time.deltaTime;

        /// <summary>
        /// Does what a frame does: takes up a changed chart, and updates by <paramref name="dt"/>
        /// seconds. It is for <see cref="UpdateMode.Manual"/>.
        /// </summary>
        public void Step(float dt)
        {
            if (Chart != null && Chart.Version != _triedVersion) Reload();
            if (Running != null) StepRunning(dt);
        }

        internal void RunUpdate()
        {
            AddRunners();
            if (UpdateMode <= UpdateMode.Unscaled) Step(FrameTime);
        }

        internal void RunFixedUpdate()
        {
            if (UpdateMode == UpdateMode.Fixed) Step(Time.fixedDeltaTime);
            if (isActiveAndEnabled) Ticked?.FixedUpdate(Time.fixedDeltaTime);
        }

        internal void RunLateUpdate() => Ticked?.LateUpdate(FrameTime);

        /// <summary>Disposes what was kept for the next enabling, and runs no hook.</summary>
        internal virtual void DropKept()
        {
            Catalog? old = Running;
            if (old == null || (this != null && isActiveAndEnabled)) return;
            DomainReload.Watch(this!, isSleeping: false);
            Running = null;
            Release(old);
        }

        /// <summary>Ends this life of the machine or crowd.</summary>
        internal void Close()
        {
            DomainReload.Watch(this, isSleeping: false);
            try
            {
                TellPending();
                if (Running != null && !(DomainReload.IsUnderWay && TryKeepSnapshot())) Finish();
            }
            finally
            {
                Catalog? old = Running;
                Running = null;
                if (old != null && (DomainReload.IsUnderWay || !TryKeep(old))) Release(old);
            }
        }

        /// <summary>Makes the machine or crowd. An override must call the base.</summary>
        protected virtual void OnEnable()
        {
            byte[]? snapshot = SnapshotForDomainReload;
            SnapshotForDomainReload = null;
            if (_runner == null) _runner = Runner.Serve<ChartRunner>(this);
            if (Running != null) DomainReload.Watch(this, isSleeping: false);
            else if (!TryReuse()) Open(snapshot);
            AddRunners();
        }

        /// <summary>Stops or keeps what is running. An override must call the base.</summary>
        protected virtual void OnDisable()
        {
            if (WhenDisabled != WhenDisabled.KeepState || DomainReload.IsUnderWay)
            {
                Close();
                return;
            }
            DomainReload.Watch(this, isSleeping: Running != null);
            TellPending();
            Sleep();
        }

        /// <summary>
        /// Updates the machine or crowd. It is called as <see cref="UpdateMode"/> says, after the
        /// scripts in the default order. Override it to give this object a time scale of its own.
        /// </summary>
        protected abstract void Advance(float dt);

        /// <summary>Sets <see cref="Running"/>, if there is anything to run.</summary>
        private protected abstract void Create(Chart? chart);

        /// <summary>Says whether it keeps one that has finished, for the next enabling.</summary>
        private protected virtual bool TryKeep(Catalog old) => false;

        /// <summary>Says whether <see cref="Running"/> is now the one that it kept.</summary>
        private protected virtual bool TryReuse() => false;

        private protected virtual void StepRunning(float dt) => Advance(dt);

        /// <summary>Called when it is disabled and keeps its state.</summary>
        private protected virtual void Sleep() { }

        /// <summary>Reports now what was being kept for the end of the frame.</summary>
        private protected virtual void TellPending() { }

        /// <summary>Disposes one that is no longer running, which a hook may be using.</summary>
        private protected abstract void Release(Catalog old);

        /// <summary>Has <see cref="Running"/> call <see cref="TellRestored"/>.</summary>
        private protected abstract void ListenForRestores();

        private protected void TellRestored()
        {
            TellPending();
            Restored?.Invoke();
        }

        /// <summary>Called when it is disabled for good.</summary>
        private protected virtual void Finish() { }

        /// <summary>Null if there is nothing to carry over.</summary>
        private protected abstract byte[]? Save();

        private protected abstract void Restore(byte[] snapshot, RestoreOptions options);

        private void Open(byte[]? snapshot)
        {
            Replace(null);
            if (Running == null) return;
            bool hasTakenOver = snapshot?.Length > 0 && TryCarryOver(snapshot);
            ListenForRestores();
            if (hasTakenOver) Reloaded?.Invoke();
        }

        private void AddRunners()
        {
            FSMSystem? machine = Ticked;
            if (_fixedRunner is null
                && (UpdateMode == UpdateMode.Fixed || machine is { UsesFixedUpdate: true }))
            {
                _fixedRunner = Runner.Serve<FixedRunner>(this);
            }
            if (_lateRunner is null && machine is { UsesLateUpdate: true })
            {
                _lateRunner = Runner.Serve<LateRunner>(this);
            }
        }

        private void Reload()
        {
            TellPending();
            if (!isActiveAndEnabled || Chart == null) return; // A listener did that.
            _triedVersion = Chart.Version;
            try
            {
                Replace(Running == null ? null : Save());
            }
            catch (Exception failure)
            {
                Report("goes on as it was, since the changed chart could not be loaded", failure);
                return;
            }
            if (Running == null) return;
            ListenForRestores();
            Reloaded?.Invoke();
        }

        /// <summary>If this throws, what was running stays.</summary>
        private void Replace(byte[]? snapshot)
        {
            Catalog? old = Running;
            _triedVersion = ChartVersion;
            try
            {
                Create(Chart != null ? Chart.Chart : null);
                if (snapshot != null && Running != null) CarryOver(snapshot);
            }
            catch
            {
                if (Running != old) Running?.Dispose();
                Running = old;
                throw;
            }
            if (old != null) Release(old);
        }

        private void CarryOver(byte[] snapshot)
        {
            var options = new RestoreOptions { FallBack = true };
            Restore(snapshot, options);
            if (options.Report.Count == 0) return;
            Debug.LogWarning($"{name} was reloaded:\n{string.Join("\n", options.Report)}", this);
        }

        private bool TryCarryOver(byte[] snapshot)
        {
            try
            {
                CarryOver(snapshot);
                return true;
            }
            catch (Exception failure)
            {
                Report("starts afresh, since its state could not be restored", failure);
                return false;
            }
        }

        private bool TryKeepSnapshot()
        {
            try
            {
                SnapshotForDomainReload = Save();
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
