#nullable enable
using System;
using UnityEngine;

namespace LibFsm.Unity
{
    /// <summary>Runs a crowd on a chart asset. Each enabling makes a new one.</summary>
    public class CrowdBehaviour : MonoBehaviour
    {
        [SerializeField] private ChartAsset? _chart;
        [SerializeField] private int _size = 1000;
        [SerializeField] private int _capacity;
        [NonSerialized] private Crowd? _crowd;

        /// <summary>Takes effect at the next enabling.</summary>
        public ChartAsset? Chart { get => _chart; set => _chart = value; }

        /// <summary>Whether <see cref="Crowd"/> exists.</summary>
        public bool HasCrowd => _crowd != null;

        /// <summary>It exists while the component is enabled.</summary>
        public Crowd Crowd => _crowd ?? throw new InvalidOperationException(
            $"{GetType().Name} has a crowd only while it is enabled. Use it from Start onward.");

        /// <summary>Called before each update, to fill the columns.</summary>
        protected virtual void WriteInputs(Crowd crowd) { }

        /// <summary>Called after each update with the leaves that agents entered.</summary>
        protected virtual void OnChanges(Span<AgentChange> changes) { }

        protected virtual void OnEnable()
        {
            if (_chart == null) throw new InvalidOperationException($"{name} needs a chart asset.");
            _crowd = new Crowd(_chart.Chart, new CrowdOptions { Size = _size, Capacity = _capacity });
        }

        protected virtual void Update()
        {
            if (_crowd == null) return;
            WriteInputs(_crowd);
            Span<AgentChange> changes;
            try
            {
                changes = _crowd.Update(Time.deltaTime);
            }
            catch (FSMException failure) when (failure.Code == ErrorCode.StepFailed)
            {
                Debug.LogException(failure, this);
                changes = _crowd.Changes;
            }
            OnChanges(changes);
        }

        protected virtual void OnDisable()
        {
            _crowd?.Dispose();
            _crowd = null;
        }
    }
}
