#nullable enable
using System;
using UnityEngine;

namespace LibFsm.Unity
{
    /// <summary>An imported <c>.scxml</c> file. All that use it share one compiled chart.</summary>
    public sealed class ChartAsset : ScriptableObject
    {
        [SerializeField, HideInInspector] private byte[] _source = Array.Empty<byte>();
        [SerializeField, HideInInspector] private string _file = "";
        [NonSerialized] private Chart? _chart;

        /// <summary>Compiled on first use. The asset disposes it.</summary>
        public Chart Chart => _chart ??= Chart.Parse(_source, _file);

        /// <summary>An asset with the bytes of a file, which <c>file</c> names in messages.</summary>
        public static ChartAsset Create(byte[] source, string file)
        {
            ChartAsset asset = CreateInstance<ChartAsset>();
            (asset._source, asset._file) = (source, file);
            return asset;
        }

        private void OnDisable()
        {
            _chart?.Dispose();
            _chart = null;
        }
    }
}
