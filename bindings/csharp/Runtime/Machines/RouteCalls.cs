#nullable enable
using System;
using System.Runtime.CompilerServices;
using LibFsm.Interop;

namespace LibFsm
{
    /// <summary>What a machine has for each visit of a calm event's route.</summary>
    internal struct RouteCalls
    {
        /// <summary>Stands for several listeners, which the library calls.</summary>
        public static readonly Action<Change> Several = _ => { };

        /// <summary>For the exit of each state, and then for its entry.</summary>
        public OfState[]? States;

        public Action<Change>? ChangeListener;

        private int[]? _actionSlots; // By the action's id: its slot plus one, once that is known.
        private int _awaitedAction; // Plus one.

        public void Note(StateId id, FSMState? state, Hooks used)
        {
            if ((used & (Hooks.Enter | Hooks.Exit)) == 0 && !(2 * (int)id < States?.Length)) return;
            At(id, Native.FSM_VISIT_EXIT).Object = (used & Hooks.Exit) != 0 ? state : null;
            At(id, Native.FSM_VISIT_ENTRY).Object = (used & Hooks.Enter) != 0 ? state : null;
        }

        public void Note(in Callable added, int slot)
        {
            static void Add(ref Action<Change>? place, Action<Change> listener) =>
                place = place == null ? listener : Several;

            switch (added.Topic)
            {
                case Topic.Exit:
                    Add(ref At(added.State, Native.FSM_VISIT_EXIT).Listener, added.Target.Act);
                    break;
                case Topic.Enter:
                    Add(ref At(added.State, Native.FSM_VISIT_ENTRY).Listener, added.Target.Act);
                    break;
                case Topic.Change:
                    Add(ref ChangeListener, added.Target.Act);
                    break;
                // Each name that the chart calls has a slot, so there are mostly no more ids.
                case Topic.Action when !(slot < _actionSlots?.Length):
                    _actionSlots = new int[2 * slot + 16];
                    break;
            }
        }

        /// <summary>After a removal. It also forgets the actions, whose slots may change.</summary>
        public void NoteAnew(in Callables callables)
        {
            for (int i = 0; i < States?.Length; i++) States[i].Listener = null;
            ChangeListener = null;
            if (_actionSlots != null) Array.Clear(_actionSlots, 0, _actionSlots.Length);
            for (int slot = 0; slot < callables.Capacity; slot++) Note(callables[slot], slot);
        }

        /// <summary>
        /// If this is negative the library must call the action, and <see cref="LearnAction"/>
        /// then hears which it was.
        /// </summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public int SlotOf(int action)
        {
            if (_actionSlots == null || action >= _actionSlots.Length) return -1;
            if (_actionSlots[action] == 0) _awaitedAction = action + 1;
            return _actionSlots[action] - 1;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void LearnAction(int slot)
        {
            if (_awaitedAction == 0) return;
            _actionSlots![_awaitedAction - 1] = slot + 1;
            _awaitedAction = 0;
        }

        private ref OfState At(StateId state, int kind)
        {
            int place = 2 * (int)state + kind;
            if (!(place < States?.Length)) Array.Resize(ref States, Math.Max(8, 4 * (int)state));
            return ref States![place];
        }

        public struct OfState
        {
            public FSMState? Object;
            public Action<Change>? Listener;
        }
    }
}
