#nullable enable
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace LibFsm
{
    /// <summary>
    /// The behaviour of one state. Derive from it, override the hooks that you need, and give it to
    /// <c>FSMSystem.AddState</c> or <see cref="FSMSystem.Attach"/>.
    /// </summary>
    public class FSMState : StateHooks
    {
        private static readonly ConcurrentDictionary<Type, Hooks> s_overridden = new();

        private FSMSystem? _machine;
        private List<TransitionBuilder>? _unregistered;
        private int _id; // Mono would copy all of Name to read this from it.

        /// <summary>A state that belongs to no machine yet.</summary>
        protected internal FSMState() { }

        private delegate ReadOnlySpan<byte> SaveHook();

        private delegate void RestoreHook(ReadOnlySpan<byte> bytes);

        /// <summary>The system that it was added to.</summary>
        // Not called System, which would hide that namespace in every subclass.
        public FSMSystem Machine
        {
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            get => _machine ?? throw NotAdded();
        }

        /// <summary>None while it is in no system.</summary>
        public StateName Name { get; private set; }

        /// <summary>Seconds since it was entered; 0 while it is not active.</summary>
        public double TimeInState
        {
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            get => _machine == null ? 0 : _machine.TimeIn(_id);
        }

        internal bool IsRegistered => _machine != null;

        internal List<TransitionBuilder>? Unregistered => _unregistered;

        internal Hooks OverriddenHooks => GetType() == typeof(FSMState)
            ? 0
            : s_overridden.GetOrAdd(GetType(), (_, state) => state.FindOverriddenHooks(), this);

        // The state's own transitions. These also work before it is added, as in a constructor.

        /// <summary>Goes to <paramref name="target"/> when the event is fired.</summary>
        public FSMState AddTransition(Name @event, Name target)
        {
            On(@event).To(target);
            return this;
        }

        /// <summary>Begins a transition that an event triggers.</summary>
        public TransitionBuilder On(Name @event) => Begin().On(@event);

        /// <summary>Begins a transition that is due at each multiple of this time.</summary>
        public TransitionBuilder Every(double seconds) => Begin().Every(seconds);

        /// <summary>Begins a transition that is tried once per update.</summary>
        public TransitionBuilder When(Condition condition) => Begin().When(condition);

        /// <summary>Begins a transition that is tried once per update.</summary>
        public TransitionBuilder When(Func<bool> condition) => Begin().When(condition);

        /// <summary>Begins a transition that is taken after this long in the state.</summary>
        public TransitionBuilder After(double seconds) => Begin().After(seconds);

        /// <summary>The same with a delegate, which is called on each entry.</summary>
        public TransitionBuilder After(Func<double> seconds) => Begin().After(seconds);

        /// <inheritdoc cref="After(Func{double})"/>
        public TransitionBuilder After(Func<float> seconds) => Begin().After(seconds);

        /// <summary>Removes those that name the event, and says whether there was one.</summary>
        public bool RemoveTransitionsOn(Name @event) =>
            _machine?.RemoveTransitionsOn(Name.Id, @event)
            ?? _unregistered?.RemoveAll(transition => transition.Names(@event)) > 0;

        /// <summary>
        /// Removes those that lead to the target, and says whether there was one.
        /// </summary>
        public bool RemoveTransitionsTo(Name target) =>
            _machine?.RemoveTransitionsTo(Name.Id, target)
            ?? _unregistered?.RemoveAll(transition => transition.LeadsTo(target)) > 0;

        /// <summary>The target of the first transition that names the event, or none.</summary>
        public StateName TargetOf(Name @event) => Machine.TargetOf(Name.Id, @event);

        internal void Register(FSMSystem? machine, StateName name) =>
            (_machine, Name, _id, _unregistered) = (machine, name, (int)name.Id, null);

        internal TransitionId Add(TransitionBuilder transition)
        {
            if (_machine != null) return _machine.Add(Name, transition);
            (_unregistered ??= new List<TransitionBuilder>()).Add(transition);
            return TransitionId.None;
        }

        // Inlined, a native call would cost Reason something even in the updates that make none.

        /// <summary>Fires an event at the state's machine.</summary>
        [MethodImpl(MethodImplOptions.NoInlining)]
        protected Outcome Fire(string @event) => Machine.Fire(@event);

        /// <summary>Fires an event at the state's machine.</summary>
        [MethodImpl(MethodImplOptions.NoInlining)]
        protected Outcome Fire<T>(T @event) where T : unmanaged, Enum => Machine.Fire(@event);

        /// <summary>Fires an event with data at the state's machine.</summary>
        protected Outcome Fire<TData>(string @event, in TData data) => Machine.Fire(@event, data);

        /// <summary>Fires an event with data at the state's machine.</summary>
        protected Outcome Fire<T, TData>(T @event, in TData data) where T : unmanaged, Enum =>
            Machine.Fire(@event, data);

        private FSMException NotAdded() =>
            new(ErrorCode.WrongMoment, $"this {GetType().Name} has not been added to a system");

        private TransitionBuilder Begin() => new(this);

        /// <summary>A hook is overridden if its virtual call and its base call differ.</summary>
        private Hooks FindOverriddenHooks()
        {
            static Hooks If<T>(Hooks hook, T own, T inherited) where T : Delegate =>
                own.Equals(inherited) ? 0 : hook;

            return If<Action<Change>>(Hooks.Enter, OnEnter, base.OnEnter)
                | If<Action<float>>(Hooks.Update, OnUpdate, base.OnUpdate)
                | If<Action<float>>(Hooks.FixedUpdate, OnFixedUpdate, base.OnFixedUpdate)
                | If<Action<float>>(Hooks.LateUpdate, OnLateUpdate, base.OnLateUpdate)
                | If<Action>(Hooks.Reason, Reason, base.Reason)
                | If<Func<bool>>(Hooks.CanExit, CanExit, base.CanExit)
                | If<Action<Change>>(Hooks.Exit, OnExit, base.OnExit)
                | If<Action<Change>>(Hooks.Suspend, OnSuspend, base.OnSuspend)
                | If<Action<Change>>(Hooks.Resume, OnResume, base.OnResume)
                | If<SaveHook>(Hooks.Snapshot, Save, base.Save)
                | If<RestoreHook>(Hooks.Snapshot, Restore, base.Restore);
        }
    }

    /// <summary>A state that can reach its machine's <see cref="FSMSystem.Owner"/>.</summary>
    public abstract class FSMState<TOwner> : FSMState where TOwner : class
    {
        private TOwner? _owner; // The last one, since a cast to a type parameter is slow.

        /// <summary>The object that all states share, such as the character.</summary>
        protected TOwner Owner
        {
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            get => _owner != null && (object)_owner == Machine.Owner ? _owner : FindOwner();
        }

        private TOwner FindOwner() => _owner = Machine.Owner as TOwner ?? throw new FSMException(
            ErrorCode.InvalidArgument,
            $"state \"{Name}\" needs the machine's Owner to be a {typeof(TOwner).Name}");
    }
}
