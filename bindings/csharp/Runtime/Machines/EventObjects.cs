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
        private EventValue? _unused;
        private int _lastToken = 1;
        private int _callsUntilSweep;

        /// <summary>
        /// Also held from adding an object until it is posted, so no sweep drops it.
        /// </summary>
        public object Gate => this;

        /// <summary>Tokens are odd, which tells them from the address of the calm events.</summary>
        public static bool IsToken(IntPtr pointer) => ((long)pointer & 1) != 0;

        /// <summary>An object for a struct, which is used again once its event is gone.</summary>
        public EventValue<T> Hold<T>(in T value)
        {
            EventValue<T> holder;
            lock (Gate) holder = EventValue.Take<T>(ref _unused);
            holder.Value = value;
            return holder;
        }

        public IntPtr Add(object value)
        {
            lock (Gate)
            {
                do _lastToken = unchecked(_lastToken + 2) & int.MaxValue;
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
            foreach (KeyValuePair<long, object> each in _objects)
            {
                if (each.Value is not EventValue value || _spare.ContainsKey(each.Key)) continue;
                value.Clear();
                (value.Next, _unused) = (_unused, value);
            }
            (_objects, _spare) = (_spare, _objects);
            _spare.Clear();
            _callsUntilSweep = count;
            return count > 0;
        }
    }
}
