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
        [SerializeField] private int _layer = 0;
        [SerializeField] private float _fadeSeconds = 0.15f;
        [NonSerialized] private readonly Dictionary<string, int> _hashes = new();
        [NonSerialized] private FSMBehaviour? _source;
        [NonSerialized] private Animator? _animator;
        [NonSerialized] private string? _shown;

        private void OnEnable()
        {
            if (!TryGetComponent(out _source) || !TryGetComponent(out _animator))
            {
                throw new InvalidOperationException(
                    $"{name} needs an FSMBehaviour and an Animator.");
            }
            _source!.OnChange += PlayEntered;
            _source.Reloaded += CatchUp;
            CatchUp();
        }

        private void OnDisable()
        {
            _shown = null;
            if (_source is null) return;
            _source.OnChange -= PlayEntered;
            _source.Reloaded -= CatchUp;
        }

        private void PlayEntered(Change change) => Play(change.To);

        private void CatchUp()
        {
            StateName current = _source!.HasMachine ? _source.Machine.Current : default;
            if (!current.IsNone && current.Text != _shown) Play(current);
        }

        private void Play(string state)
        {
            _shown = state;
            if (!_hashes.TryGetValue(state, out int hash))
            {
                hash = Animator.StringToHash($"{_animator!.GetLayerName(_layer)}.{state}");
                _hashes[state] = hash;
            }
            if (!_animator!.HasState(_layer, hash)) return;
            _animator.CrossFadeInFixedTime(hash, _fadeSeconds, _layer);
        }
    }
}
#endif
