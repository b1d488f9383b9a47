#nullable enable
using System;
using UnityEngine;

namespace LibFsm.Unity
{
    /// <summary>
    /// Runs one machine, from a chart asset, from <see cref="Build"/>, or both. Each enabling makes
    /// a new one, which starts at the first update. Unity also disables before a domain reload.
    /// </summary>
    public class FSMBehaviour : MonoBehaviour
    {
        [SerializeField] private ChartAsset? _chart;
        [NonSerialized] private FSMSystem? _machine;

        /// <summary>Raised for every leaf entered. Subscriptions outlast the machine.</summary>
        public event Action<Change>? Changed;

        /// <summary>Takes effect at the next enabling.</summary>
        public ChartAsset? Chart { get => _chart; set => _chart = value; }

        /// <summary>Whether <see cref="Machine"/> exists.</summary>
        public bool HasMachine => _machine != null;

        /// <summary>It exists while the component is enabled.</summary>
        public FSMSystem Machine => _machine ?? throw new InvalidOperationException(
            $"{GetType().Name} has a machine only while it is enabled. Use it from Start onward.");

        /// <summary>Fires an event, as from a button's UnityEvent.</summary>
        public void Fire(string @event) => Machine.Fire(@event);

        /// <summary>Adds or attaches states. The machine's owner is this component.</summary>
        protected virtual void Build(FSMSystem machine) { }

        protected virtual void OnEnable()
        {
            _machine = new FSMSystem(_chart != null ? _chart.Chart : null) { Owner = this };
            try
            {
                Build(_machine);
                _machine.Changed += change => Changed?.Invoke(change);
            }
            catch
            {
                Release();
                throw;
            }
        }

        protected virtual void Update() => _machine?.Update(Time.deltaTime);

        protected virtual void OnDisable()
        {
            try
            {
                _machine?.Stop();
            }
            finally
            {
                Release();
            }
        }

        private void Release()
        {
            _machine?.Dispose();
            _machine = null;
        }
    }
}
