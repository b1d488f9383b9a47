#nullable enable
#if LIBFSM_ANIMATION
using System;
using System.Collections.Generic;
using UnityEngine;

namespace LibFsm.Unity
{
    /// <summary>
    /// Cross-fades the Animator beside it to the state named like each leaf that the
    /// <see cref="FSMBehaviour"/> beside it enters. A leaf without one leaves the animation alone.
    /// </summary>
    public sealed class AnimatorDriver : MonoBehaviour
    {
        [SerializeField] private int _layer;
        [SerializeField] private float _fadeSeconds = 0.15f;
        [NonSerialized] private readonly Dictionary<string, int> _hashes = new();
        [NonSerialized] private FSMBehaviour? _source;
        [NonSerialized] private Animator? _animator;

        private void OnEnable()
        {
            if (!TryGetComponent(out _source) || !TryGetComponent(out _animator))
            {
                throw new InvalidOperationException($"{name} needs an FSMBehaviour and an Animator.");
            }
            _source!.Changed += OnChanged;
            if (_source.HasMachine && _source.Machine.IsStarted) Play(_source.Machine.Current);
        }

        private void OnDisable()
        {
            if (_source is not null) _source.Changed -= OnChanged;
        }

        private void OnChanged(Change change) => Play(change.To);

        private void Play(string state)
        {
            if (!_hashes.TryGetValue(state, out int hash))
            {
                hash = _hashes[state] = Animator.StringToHash($"{_animator!.GetLayerName(_layer)}.{state}");
            }
            if (_animator!.HasState(_layer, hash)) _animator.CrossFadeInFixedTime(hash, _fadeSeconds, _layer);
        }
    }
}
#endif
