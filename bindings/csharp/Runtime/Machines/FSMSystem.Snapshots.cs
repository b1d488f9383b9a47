#nullable enable
using System;
using System.Runtime.InteropServices;
using LibFsm.Interop;

namespace LibFsm
{
    public sealed unsafe partial class FSMSystem
    {
        private Action? _onRestore;

        /// <summary>
        /// Raised after the machine has taken a snapshot, which changes states without hooks.
        /// </summary>
        public event Action? OnRestore
        {
            add => (_onRestore, IsAsBuilt) = (_onRestore + value, false);
            remove => (_onRestore, IsAsBuilt) = (_onRestore - value, false);
        }

        /// <summary>
        /// All that decides the future, in bytes that are the same on every platform.
        /// </summary>
        public byte[] Save() => Snapshots.ToArray(Save);

        /// <summary>Writes the snapshot if it fits, and returns its size either way.</summary>
        public int Save(Span<byte> buffer)
        {
            ulong size, room = (ulong)buffer.Length;
            fixed (byte* bytes = buffer) End(Begin(), Native.fsm_save(Handle, bytes, room, &size));
            return checked((int)size);
        }

        /// <summary>
        /// Takes the snapshot of a machine or of one agent. Runs no hook but
        /// <see cref="StateHooks.Restore"/>.
        /// </summary>
        public void Restore(ReadOnlySpan<byte> snapshot, RestoreOptions? options = null)
        {
            using Scratch scratch = Scratch.Open();
            using (var call = new RestoreCall(options, scratch))
            {
                fixed (byte* bytes = &MemoryMarshal.GetReference(snapshot))
                {
                    ulong size = (ulong)snapshot.Length;
                    End(Begin(), Native.fsm_restore(Handle, bytes, size, call.Options));
                }
            }
            EachAsyncState(state => state.FollowRestore());
            _onRestore?.Invoke();
        }

        /// <summary>Equal for two machines whose snapshots would be.</summary>
        public ulong Hash()
        {
            ulong hash;
            End(Begin(), Native.fsm_hash(Handle, &hash));
            return hash;
        }

        private void SaveBytes(ReadOnlySpan<byte> own)
        {
            fixed (byte* bytes = &MemoryMarshal.GetReference(own))
            {
                Check(Native.fsm_save_bytes(Handle, bytes, (ulong)own.Length));
            }
        }
    }
}
