#nullable enable
using System;
using UnityEngine;

namespace LibFsm.Unity
{
    /// <summary>Runs a crowd on a chart asset.</summary>
    public class CrowdBehaviour : ChartBehaviour
    {
        [SerializeField] private int _size = 1000;
        [SerializeField] private int _capacity;

        /// <summary>The agents that a new crowd has.</summary>
        public int Size { get => _size; set => _size = value; }

        /// <summary>The most that a new crowd can hold; <see cref="Size"/> if 0.</summary>
        public int Capacity { get => _capacity; set => _capacity = value; }

        /// <summary>Whether <see cref="Crowd"/> exists.</summary>
        public bool HasCrowd => Running != null;

        /// <summary>It exists while the component is enabled, and a reload replaces it.</summary>
        public Crowd Crowd => (Crowd?)Running ?? throw new InvalidOperationException(
            $"{GetType().Name} has a crowd only while it is enabled and has a chart asset.");

        /// <summary>Called before each update, to fill the columns.</summary>
        protected virtual void WriteInputs(Crowd crowd) { }

        /// <summary>Called after each update with the leaves that agents entered.</summary>
        protected virtual void OnChanges(Span<AgentChange> changes) { }

        private protected sealed override void Create(Chart? chart)
        {
            if (chart == null) return;
            Running = new Crowd(chart, new CrowdOptions { Size = _size, Capacity = _capacity });
        }

        private protected sealed override void Step(float dt)
        {
            WriteInputs(Crowd);
            if (!HasCrowd) return; // That disabled the component.
            Span<AgentChange> changes;
            try
            {
                changes = Crowd.Update(dt);
            }
            catch (FSMException failure) when (failure.Code == ErrorCode.StepFailed)
            {
                Debug.LogException(failure, this);
                changes = Crowd.Changes;
            }
            OnChanges(changes);
        }

        private protected sealed override byte[] Save() => Crowd.Save();

        private protected sealed override void Restore(byte[] snapshot, RestoreOptions options) =>
            Crowd.Restore(snapshot, options);
    }
}
