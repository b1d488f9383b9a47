#nullable enable
using System;
using System.Runtime.InteropServices;

namespace LibFsm
{
    internal enum Topic : byte
    {
        None,
        Enter,
        Exit,
        Suspend,
        Resume,
        Update,
        FixedUpdate,
        LateUpdate,
        Change,
        Ignored,
        Log,
        HostEvent,
        Guard,
        Action,
    }

    /// <summary>One delegate under each type that it may have, so no call needs a cast.</summary>
    [StructLayout(LayoutKind.Explicit)]
    internal struct AnyDelegate
    {
        [FieldOffset(0)] public Delegate Untyped;
        [FieldOffset(0)] public Action<Change> Act;
        [FieldOffset(0)] public Action BareAct;
        [FieldOffset(0)] public Func<Change, bool> Test;
        [FieldOffset(0)] public Func<bool> BareTest;
        [FieldOffset(0)] public Action<float> Update;
        [FieldOffset(0)] public Action<string> Log;
    }

    /// <summary>A delegate that the native machine can call, and what it goes away with.</summary>
    internal struct Callable
    {
        public AnyDelegate Target;

        /// <summary>Null for a listener, and where the name is made up.</summary>
        public string? BoundName;

        public StateId State;
        public TransitionId Transition;
        public ListenerId Listener;

        /// <summary>None if the slot is free.</summary>
        public Topic Topic;

        /// <summary>Whether it is a guard or an action that takes no argument.</summary>
        public bool IsBare;
    }

    /// <summary>A machine's callables, by slot, which is the <c>user</c> of a callback.</summary>
    internal struct Callables
    {
        private Callable[]? _slots;
        private int _firstFree; // No slot before this one is free.

        public readonly ref Callable this[int slot] => ref _slots![slot];

        /// <summary>The number of slots, free ones included.</summary>
        public readonly int Capacity => _slots?.Length ?? 0;

        /// <summary>The delegate must have a type that suits the topic.</summary>
        public int Add(Topic topic, Delegate target)
        {
            if (target == null) throw new ArgumentNullException(null, "The delegate is null.");
            int capacity = Capacity;
            while (_firstFree < capacity && _slots![_firstFree].Topic != Topic.None) _firstFree++;
            if (_firstFree == capacity)
            {
                // Most machines have one or two, or else dozens.
                Array.Resize(ref _slots, Math.Max(2, (capacity < 32 ? 4 : 2) * capacity));
            }
            ref Callable added = ref _slots![_firstFree];
            added.Target.Untyped = target;
            added.State = StateId.None;
            added.Transition = TransitionId.None;
            added.Listener = ListenerId.None;
            added.Topic = topic;
            added.IsBare = topic == Topic.Guard ? target is Func<bool> : target is Action;
            return _firstFree++;
        }

        public void Remove(int slot)
        {
            _slots![slot] = default;
            _firstFree = Math.Min(_firstFree, slot);
        }

        public void RemoveAll(Predicate<Callable> match)
        {
            for (int slot = 0; slot < Capacity; slot++)
            {
                if (this[slot].Topic != Topic.None && match(this[slot])) Remove(slot);
            }
        }
    }
}
