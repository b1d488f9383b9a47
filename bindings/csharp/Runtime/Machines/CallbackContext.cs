#nullable enable
using System;
using System.Runtime.CompilerServices;
#if NET
using System.Runtime.InteropServices;
#endif

namespace LibFsm
{
    /// <summary>
    /// Leads from the <c>user</c> pointer of a callback to its machine, and to the id of a state or
    /// the slot of a callable. It keeps no machine alive, so a forgotten one is collected. There
    /// are two forms, since a GCHandle is the quicker to read on .NET, and a thread-static field
    /// on Mono.
    /// </summary>
    internal unsafe struct CallbackContext
    {
#if NET
        private GCHandle _machine;
        private Link*[]? _links; // By index.

        public static FSMSystem MachineOf(void* user) =>
            Unsafe.As<FSMSystem>(((Link*)user)->Machine.Target)!;

        public static int IndexOf(void* user) => ((Link*)user)->Index;

        public static FSMSystem? Enter(FSMSystem machine) => null;

        public static void Leave(FSMSystem? outer) { }

        public void* User(FSMSystem machine, int index)
        {
            // Tracking resurrection lets the user's own finalizer still call the machine.
            const GCHandleType Weak = GCHandleType.WeakTrackResurrection;
            if (!_machine.IsAllocated) _machine = GCHandle.Alloc(machine, Weak);
            if (_links == null || index >= _links.Length)
            {
                var more = new Link*[2 * index + 1];
                for (int i = 0; i < _links?.Length; i++) more[i] = _links[i];
                _links = more;
            }
            if (_links[index] == null) _links[index] = (Link*)Marshal.AllocHGlobal(sizeof(Link));
            *_links[index] = new Link { Machine = _machine, Index = index };
            return _links[index];
        }

        /// <summary>Only once no callback can come.</summary>
        public void Free()
        {
            if (_machine.IsAllocated) _machine.Free();
            for (int i = 0; i < _links?.Length; i++) Marshal.FreeHGlobal((IntPtr)_links[i]);
            _links = null;
        }

        private struct Link
        {
            public GCHandle Machine;
            public int Index;
        }
#else
        // Callbacks come only inside a call on the machine, and on the caller's thread.
        [ThreadStatic]
        private static FSMSystem? s_calling;

        public static FSMSystem MachineOf(void* user) => s_calling!;

        public static int IndexOf(void* user) => (int)user;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static FSMSystem? Enter(FSMSystem machine)
        {
            FSMSystem? outer = s_calling;
            s_calling = machine;
            return outer;
        }

        public static void Leave(FSMSystem? outer) => s_calling = outer;

        public readonly void* User(FSMSystem machine, int index) => (void*)index;

        public readonly void Free() { }
#endif
    }
}
