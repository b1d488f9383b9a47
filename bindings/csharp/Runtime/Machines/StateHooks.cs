#nullable enable
using System;

namespace LibFsm
{
    /// <summary>
    /// The hooks of an <see cref="FSMState"/>. Those that a subclass does not override are never
    /// called, and cost nothing.
    /// </summary>
    /// <remarks>
    /// Hooks run inside the step. What they fire is queued, and what they edit takes effect when
    /// the step is over. If one throws, the step runs to its end, and then the caller gets the
    /// exception.
    /// </remarks>
    public abstract class StateHooks
    {
        private protected StateHooks() { }

        /// <summary>The state was entered.</summary>
        public virtual void OnEnter(Change change) { }

        /// <summary>
        /// Acts, once per update while the state is active. <c>dt</c> is in seconds.
        /// </summary>
        public virtual void OnUpdate(float dt) { }

        /// <summary>
        /// Acts in each <see cref="FSMSystem.FixedUpdate"/>. That is no step, so what this fires is
        /// handled at once.
        /// </summary>
        public virtual void OnFixedUpdate(float dt) { }

        /// <summary>The same for <see cref="FSMSystem.LateUpdate"/>.</summary>
        public virtual void OnLateUpdate(float dt) { }

        /// <summary>Decides whether to leave, after every active state has acted.</summary>
        public virtual void Reason() { }

        /// <summary>While this is false, transitions out of the state wait unless forced.</summary>
        public virtual bool CanExit() => true;

        /// <summary>The state is being left.</summary>
        public virtual void OnExit(Change change) { }

        /// <summary>In place of <see cref="OnExit"/>, when a push interrupts the state.</summary>
        public virtual void OnSuspend(Change change) { }

        /// <summary>In place of <see cref="OnEnter"/>, when a pop ends that.</summary>
        public virtual void OnResume(Change change) { }

        /// <summary>
        /// The state's own part of a snapshot. Override <see cref="Restore"/> too.
        /// </summary>
        public virtual ReadOnlySpan<byte> Save() => default;

        /// <summary>Takes back what <see cref="Save"/> gave.</summary>
        public virtual void Restore(ReadOnlySpan<byte> bytes) { }
    }

    [Flags]
    internal enum Hooks
    {
        Enter = 1,
        Update = 2,
        Reason = 4,
        CanExit = 8,
        Exit = 16,
        Snapshot = 32,
        Suspend = 64,
        Resume = 128,
        FixedUpdate = 1 << 16,
        LateUpdate = 1 << 17,
    }
}
