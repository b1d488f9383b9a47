#nullable enable
using System;

namespace LibFsm.Unity
{
    /// <summary>
    /// Runs one machine, from a chart asset, from <see cref="Build"/>, or both. It starts at the
    /// first update, and by default disabling the component runs its exit hooks.
    /// </summary>
    public class FSMBehaviour : ChartBehaviour
    {
        [NonSerialized] private FSMSystem? _released;
        [NonSerialized] private FSMSystem? _built; // The last one whose Build returned.
        [NonSerialized] private long _builtVersion;
        [NonSerialized] private bool _isKept;
        [NonSerialized] private FSMSystem? _announced; // Its restores are no longer our own.

        /// <summary>Raised for every leaf entered. Subscriptions outlast the machine.</summary>
        public event Action<Change>? OnChange;

        /// <summary>Raised when it is disabled and keeps its state.</summary>
        internal event Action? FallingAsleep;

        /// <summary>Whether <see cref="Machine"/> exists.</summary>
        public bool HasMachine => Running != null;

        /// <summary>
        /// It exists while the component is enabled or keeps its state, and a reload replaces it.
        /// If a hook disables the component, it lasts until the remaining hooks have run.
        /// </summary>
        public FSMSystem Machine => (FSMSystem?)Running ?? StillStepping()
            ?? throw new InvalidOperationException(
                $"{GetType().Name} has a machine only while it is enabled. "
                + "Use it from Start onward.");

        /// <summary>Fires an event, as from a button's UnityEvent.</summary>
        public void Fire(string @event) => Machine.Fire(@event);

        internal sealed override void DropKept()
        {
            if (_isKept) Release(_built!);
            _isKept = false;
            base.DropKept();
        }

        /// <summary>
        /// Gives each new machine its states and listeners. Its owner is this component.
        /// <see cref="ChartBehaviour.WhenDisabled"/> says whether each enabling needs one.
        /// </summary>
        protected virtual void Build(FSMSystem machine) { }

        /// <inheritdoc/>
        protected override void Advance(float dt) => Machine.Update(dt);

        private protected sealed override void Create(Chart? chart)
        {
            var machine = new FSMSystem(chart) { Owner = this };
            Running = machine;
            machine.OnChange += change => OnChange?.Invoke(change);
            machine.OnRestore += () =>
            {
                if (_announced == machine) TellRestored();
            };
            long version = ChartVersion;
            Build(machine);
            machine.MarkAsBuilt();
            (_built, _builtVersion) = (machine, version);
        }

        private protected sealed override bool TryKeep(Catalog old)
        {
            _isKept = WhenDisabled == WhenDisabled.Restart && old == _built && _built.IsAsBuilt;
            if (_isKept) _released = _built;
            return _isKept;
        }

        private protected sealed override bool TryReuse()
        {
            // A machine whose hook has come here has yet to stop.
            if (_isKept && WhenDisabled != WhenDisabled.Rebuild && _builtVersion == ChartVersion
                && _built is { IsDisposed: false, IsAsBuilt: true, IsStepping: false })
            {
                _built.Stop(); // Whoever held on to it may have used it meanwhile.
                (Running, _released, _isKept) = (_built, null, false);
                return true;
            }
            DropKept();
            return false;
        }

        private protected sealed override void ListenForRestores() => _announced = Machine;

        private protected sealed override void Sleep() => FallingAsleep?.Invoke();

        private protected sealed override void Release(Catalog old)
        {
            _released = (FSMSystem)old;
            old.Dispose();
        }

        private protected sealed override void Finish() => Machine.Stop();

        private protected sealed override byte[]? Save() =>
            Machine.States.Length == 0 ? null : Machine.Save();

        private protected sealed override void Restore(byte[] snapshot, RestoreOptions options) =>
            Machine.Restore(snapshot, options);

        private FSMSystem? StillStepping()
        {
            try
            {
                return _released is { IsStepping: true } ? _released : null;
            }
            catch (ObjectDisposedException)
            {
                return _released = null;
            }
        }
    }
}
