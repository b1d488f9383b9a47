#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Security.Cryptography;
using UnityEngine;

namespace LibFsm.Unity
{
    /// <summary>An imported <c>.scxml</c> file. All that use it share one compiled chart.</summary>
    public sealed class ChartAsset : ScriptableObject
    {
        [SerializeField, HideInInspector] private byte[] _source = Array.Empty<byte>();
        [SerializeField, HideInInspector] private string _file = "";
        // The path, length and bytes of each file, since Unity keeps no dictionary.
        [SerializeField, HideInInspector] private byte[] _parts = Array.Empty<byte>();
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
                return _chart ??= Chart.Parse(_source, _file, FindPart);
            }
        }

        /// <summary>A hash of the file and its parts.</summary>
        internal long Version => _version;

        /// <summary>
        /// An asset with the bytes of a file, which <c>file</c> names in messages, and with
        /// those of its parts by the paths that a resolver is given.
        /// </summary>
        public static ChartAsset Create(
            byte[] source, string file, IReadOnlyDictionary<string, byte[]>? parts = null)
        {
            using var hash = SHA256.Create();
            ChartAsset asset = CreateInstance<ChartAsset>();
            (asset._source, asset._file) = (source, file);
            if (parts != null) asset._parts = Pack(parts);
            hash.TransformBlock(source, 0, source.Length, null, 0);
            hash.TransformFinalBlock(asset._parts, 0, asset._parts.Length);
            asset._version = BitConverter.ToInt64(hash.Hash!, 0);
            return asset;
        }

        private static byte[] Pack(IReadOnlyDictionary<string, byte[]> parts)
        {
            using var stream = new MemoryStream();
            using var writer = new BinaryWriter(stream);
            foreach (KeyValuePair<string, byte[]> part in parts)
            {
                writer.Write(part.Key);
                writer.Write(part.Value.Length);
                writer.Write(part.Value);
            }
            return stream.ToArray();
        }

        private byte[]? FindPart(string path)
        {
            using var reader = new BinaryReader(new MemoryStream(_parts));
            while (reader.BaseStream.Position < _parts.Length)
            {
                (string name, int length) = (reader.ReadString(), reader.ReadInt32());
                if (name == path) return reader.ReadBytes(length);
                reader.BaseStream.Position += length;
            }
            return null;
        }

        private void OnDisable() => Release();

        private void Release()
        {
            _chart?.Dispose();
            _chart = null;
        }
    }
}
