#nullable enable
using System;
using System.Collections.Generic;
using LibFsm.Interop;

namespace LibFsm
{
    /// <summary>
    /// Keeps the objects of a machine's events alive. The native side sees only tokens, so no
    /// GCHandle roots an object that refers to its machine. Any thread may post, hence the lock.
    /// </summary>
    internal sealed unsafe class EventObjects
    {
        private Dictionary<long, object> _objects = new();
        private Dictionary<long, object> _spare = new();
        private int _lastToken;
        private int _callsUntilSweep;

        /// <summary>
        /// Also held from adding an object until it is posted, so no sweep drops it.
        /// </summary>
        public object Gate => this;

        public IntPtr Add(object value)
        {
            lock (Gate)
            {
                do _lastToken = _lastToken % int.MaxValue + 1;
                while (!_objects.TryAdd(_lastToken, value));
                return (IntPtr)_lastToken;
            }
        }

        public object Get(IntPtr token)
        {
            lock (Gate) return _objects[(long)token];
        }

        /// <summary>
        /// Drops what the machine no longer keeps; the caller holds the gate. A sweep that keeps N
        /// objects is followed by N - 1 calls that do nothing, so that each costs constant time.
        /// </summary>
        /// <returns>Whether any are left.</returns>
        public bool Sweep(ulong machine)
        {
            if (--_callsUntilSweep > 0) return true;
            using Scratch scratch = Scratch.Open();
            IntPtr* held = scratch.Allocate<IntPtr>(_objects.Count);
            int room = _objects.Count;
            int count = Native.fsm_held_objects(machine, (void**)held, room);
            if (count > room)
            {
                // One event can wait in several regions.
                held = scratch.Allocate<IntPtr>(count);
                count = Native.fsm_held_objects(machine, (void**)held, count);
            }
            if (Native.IsError(count)) return true;

            for (int i = 0; i < count; i++) _spare[(long)held[i]] = _objects[(long)held[i]];
            (_objects, _spare) = (_spare, _objects);
            _spare.Clear();
            _callsUntilSweep = count;
            return count > 0;
        }
    }
}
