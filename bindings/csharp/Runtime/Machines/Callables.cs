#nullable enable
using System;
using System.Collections.Generic;

namespace LibFsm
{
    internal enum Topic
    {
        Enter,
        Exit,
        Update,
        Change,
        Ignored,
        Log,
        Guard,
        Action,
    }

    /// <summary>A delegate that the native machine can call, and what it goes away with.</summary>
    internal sealed class Callable
    {
        // One of these is set. Typed fields spare each callback a cast.
        public readonly Action<Change>? Act;
        public readonly Func<Change, bool>? Test;
        public readonly Action<float>? Update;
        public readonly Action<string>? Log;

        public Callable(Topic topic, Delegate target, int slot)
        {
            (Topic, Target, Slot) = (topic, target, slot);
            Act = target as Action<Change>;
            Test = target as Func<Change, bool>;
            Update = target as Action<float>;
            Log = target as Action<string>;
        }

        public Topic Topic { get; }

        public Delegate Target { get; }

        /// <summary>The <c>user</c> pointer of its callback.</summary>
        public int Slot { get; }

        public string? BoundName { get; set; }

        public ListenerId Listener { get; set; } = ListenerId.None;

        public StateId State { get; set; } = StateId.None;

        public TransitionId Transition { get; set; } = TransitionId.None;
    }

    /// <summary>A machine's callables, by slot.</summary>
    internal sealed class Callables
    {
        private readonly List<Callable?> _slots = new(1);
        private int _firstFree; // No slot before this one is free.

        /// <summary>The number in the name that is made up for slot 0.</summary>
        public long? FirstNumber { get; set; }

        public Callable this[int slot] => _slots[slot]!;

        public Callable Add(Topic topic, Delegate target)
        {
            if (target == null) throw new ArgumentNullException(null, "The delegate is null.");
            while (_firstFree < _slots.Count && _slots[_firstFree] != null) _firstFree++;
            if (_firstFree == _slots.Count) _slots.Add(null);
            return _slots[_firstFree] = new Callable(topic, target, _firstFree);
        }

        public void Remove(Callable callable)
        {
            _slots[callable.Slot] = null;
            _firstFree = Math.Min(_firstFree, callable.Slot);
        }

        public List<Callable> FindAll(Predicate<Callable> match) =>
            _slots.FindAll(callable => callable != null && match(callable))!;
    }
}
