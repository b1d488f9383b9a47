#nullable enable
using System;
using System.Security.Cryptography;
using UnityEngine;

namespace LibFsm.Unity
{
    /// <summary>An imported <c>.scxml</c> file. All that use it share one compiled chart.</summary>
    public sealed class ChartAsset : ScriptableObject
    {
        [SerializeField, HideInInspector] private byte[] _source = Array.Empty<byte>();
        [SerializeField, HideInInspector] private string _file = "";
        [SerializeField, HideInInspector] private long _version;
        [NonSerialized] private Chart? _chart;
        [NonSerialized] private long _compiledVersion;

        /// <summary>
        /// Compiled on first use, and again after an edit. The asset disposes it.
        /// </summary>
        public Chart Chart
        {
            get
            {
                // An import may overwrite the serialized fields of an asset that is loaded.
                if (_compiledVersion != _version) Release();
                _compiledVersion = _version;
                return _chart ??= Chart.Parse(_source, _file);
            }
        }

        /// <summary>A hash of the file.</summary>
        internal long Version => _version;

        /// <summary>
        /// An asset with the bytes of a file, which <c>file</c> names in messages.
        /// </summary>
        public static ChartAsset Create(byte[] source, string file)
        {
            using var hash = SHA256.Create();
            ChartAsset asset = CreateInstance<ChartAsset>();
            (asset._source, asset._file) = (source, file);
            asset._version = BitConverter.ToInt64(hash.ComputeHash(source), 0);
            return asset;
        }

        private void OnDisable() => Release();

        private void Release()
        {
            _chart?.Dispose();
            _chart = null;
        }
    }
}
