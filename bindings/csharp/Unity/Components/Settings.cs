#nullable enable

namespace LibFsm.Unity
{
    /// <summary>When a component is stepped, and by how much.</summary>
    public enum UpdateMode
    {
        /// <summary>In each frame, by <c>Time.deltaTime</c>.</summary>
        Scaled,
        /// <summary>In each frame, by <c>Time.unscaledDeltaTime</c>: for a pause menu.</summary>
        Unscaled,
        /// <summary>In each physics step, by <c>Time.fixedDeltaTime</c>.</summary>
        Fixed,
        /// <summary>Only by <see cref="ChartBehaviour.Step"/>.</summary>
        Manual,
    }

    /// <summary>What disabling a component does to its machine or crowd.</summary>
    public enum WhenDisabled
    {
        /// <summary>
        /// It stops, and the next enabling begins afresh. A machine is used again without another
        /// <c>Build</c>, if that only built it and nothing has edited it or listened to it since.
        /// </summary>
        Restart,
        /// <summary>The same, but each enabling makes a new machine.</summary>
        Rebuild,
        /// <summary>It is not stepped, and then goes on where it was. No hook runs.</summary>
        KeepState,
    }
}
