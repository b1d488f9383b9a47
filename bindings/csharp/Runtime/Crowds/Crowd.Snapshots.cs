#nullable enable
using System;
using System.Runtime.InteropServices;
using LibFsm.Interop;

namespace LibFsm
{
    public sealed unsafe partial class Crowd
    {
        /// <summary>
        /// All that decides the future, in bytes that are the same on every platform.
        /// </summary>
        public byte[] Save() => Snapshots.ToArray(TrySave);

        /// <summary>One agent, for another agent or a machine to restore.</summary>
        public byte[] Save(AgentId agent) =>
            Snapshots.ToArray(
                (Span<byte> buffer, out int size) => TrySave(agent, buffer, out size));

        /// <summary>
        /// Says whether the snapshot fitted the buffer, and gives its size either way.
        /// </summary>
        public bool TrySave(Span<byte> buffer, out int size) => TrySave(null, buffer, out size);

        /// <summary>The same for one agent, or for the whole crowd if it is null.</summary>
        public bool TrySave(AgentId? agent, Span<byte> buffer, out int size)
        {
            ulong needed, room = (ulong)buffer.Length;
            fixed (byte* bytes = buffer)
            {
                int fits = Check(agent == null
                    ? Native.fsm_save(Handle, bytes, room, &needed)
                    : Native.fsm_crowd_save_agent(
                        Handle, (ulong)agent.Value, bytes, room, &needed));
                size = checked((int)needed);
                return fits != 0;
            }
        }

        /// <summary>Takes the snapshot of a crowd. The columns stay where they are.</summary>
        public void Restore(ReadOnlySpan<byte> snapshot, RestoreOptions? options = null)
        {
            using Scratch scratch = Scratch.Open();
            using var call = new RestoreCall(options, scratch);
            fixed (byte* bytes = &MemoryMarshal.GetReference(snapshot))
            {
                Check(Native.fsm_restore(Handle, bytes, (ulong)snapshot.Length, call.Options));
            }
        }

        /// <summary>
        /// Gives an agent the snapshot of an agent or a machine. It keeps its id.
        /// </summary>
        public void Restore(
            AgentId agent, ReadOnlySpan<byte> snapshot, RestoreOptions? options = null)
        {
            using Scratch scratch = Scratch.Open();
            using var call = new RestoreCall(options, scratch);
            fixed (byte* bytes = &MemoryMarshal.GetReference(snapshot))
            {
                Check(Native.fsm_crowd_restore_agent(
                    Handle, (ulong)agent, bytes, (ulong)snapshot.Length, call.Options));
            }
        }

        /// <summary>Equal for two crowds whose snapshots would be.</summary>
        public ulong Hash()
        {
            ulong hash;
            Check(Native.fsm_hash(Handle, &hash));
            return hash;
        }
    }
}
