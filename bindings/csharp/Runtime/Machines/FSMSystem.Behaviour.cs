#nullable enable
using System;
using LibFsm.Interop;

namespace LibFsm
{
    // Giving a machine behaviour is no edit, so its chart stays shared. Listeners run in the order
    // added, after the state's actions and its object's hook.
    public sealed unsafe partial class FSMSystem
    {
        private long _firstMadeUpNumber; // That of slot 0, or 0 until one is needed.

        /// <summary>
        /// Raised for every leaf entered, at any depth, as <see cref="Change.To"/>.
        /// </summary>
        public event Action<Change> OnChange
        {
            add => Listen(Topic.Change, LibFsm.StateId.None, value);
            remove => Unsubscribe(Topic.Change, value);
        }

        /// <summary>Raised for every event that nothing took.</summary>
        public event Action<Change> OnIgnored
        {
            add => Listen(Topic.Ignored, LibFsm.StateId.None, value);
            remove => Unsubscribe(Topic.Ignored, value);
        }

        /// <summary>Raised at once for each event that the chart sends to the host.</summary>
        public event Action<Change> OnHostEvent
        {
            add => Listen(Topic.HostEvent, LibFsm.StateId.None, value);
            remove => Unsubscribe(Topic.HostEvent, value);
        }

        /// <summary>Raised with what the chart logs, which is otherwise dropped.</summary>
        public event Action<string> OnLog
        {
            add => Listen(Topic.Log, LibFsm.StateId.None, value);
            remove => Unsubscribe(Topic.Log, value);
        }

        /// <summary>Gives a state that exists this object, in place of any that it had.</summary>
        public TState Attach<TState>(Name name, TState state) where TState : FSMState
        {
            CheckIsFree(state);
            StateId id = ExistingState(name);
            FSMState? replaced = ObjectOf((int)id);
            using (Edit edit = Edit.Open(this))
            {
                edit.AddOwnTransitions(StateName(id), state);
                Install(id, state);
                edit.Keep();
            }
            (replaced as AsyncState)?.Cancel();
            return state;
        }

        /// <summary>The object of a state; a plain one if it was given none.</summary>
        public FSMState State(Name name)
        {
            StateId id = ExistingState(name);
            if ((int)id >= _states.Length || _states[(int)id] == null) Install(id, new FSMState());
            return _states[(int)id]!;
        }

        /// <summary>The object of a state, which must be a <typeparamref name="TState"/>.</summary>
        public TState State<TState>(Name name) where TState : FSMState => State(name) as TState
            ?? throw new FSMException(
                ErrorCode.InvalidArgument, $"state \"{name}\" is no {typeof(TState).Name}");

        /// <summary>
        /// What <c>name()</c> means in guards. An unbound call is an error at start.
        /// </summary>
        public void BindGuard(Name name, Func<Change, bool> guard) =>
            Bind(Topic.Guard, ActionText(name), guard);

        /// <summary>
        /// What <c>name()</c> means in guards. An unbound call is an error at start.
        /// </summary>
        public void BindGuard(Name name, Func<bool> guard) =>
            Bind(Topic.Guard, ActionText(name), guard);

        /// <summary>What <c>name()</c> means in expressions, where it gives a number.</summary>
        public void BindNumber(Name name, Func<double> number) =>
            Bind(Topic.Guard, ActionText(name), Giving(number));

        /// <summary>What <c>name()</c> means as a statement.</summary>
        public void BindAction(Name name, Action<Change> action) =>
            Bind(Topic.Action, ActionText(name), action);

        /// <summary>What <c>name()</c> means as a statement.</summary>
        public void BindAction(Name name, Action action) =>
            Bind(Topic.Action, ActionText(name), action);

        /// <summary>Listens for a state being entered.</summary>
        public ListenerId OnEnter(Name state, Action<Change> listener) =>
            Listen(Topic.Enter, StateId(state), listener);

        /// <summary>Listens for a state being left.</summary>
        public ListenerId OnExit(Name state, Action<Change> listener) =>
            Listen(Topic.Exit, StateId(state), listener);

        /// <summary>Listens for a push suspending a state.</summary>
        public ListenerId OnSuspend(Name state, Action<Change> listener) =>
            Listen(Topic.Suspend, StateId(state), listener);

        /// <summary>Listens for a pop resuming a state.</summary>
        public ListenerId OnResume(Name state, Action<Change> listener) =>
            Listen(Topic.Resume, StateId(state), listener);

        /// <summary>Listens for each update while a state is active.</summary>
        public ListenerId OnUpdate(Name state, Action<float> listener) =>
            Listen(Topic.Update, StateId(state), listener);

        /// <summary>Removes a state's listener, and says whether it was there.</summary>
        public bool RemoveListener(ListenerId listener)
        {
            bool isThere = TickListeners.IsOwn(listener)
                ? TickListeners.Has(_callables, listener)
                : Check(Native.fsm_remove_listener(Handle, (int)listener)) != 0;
            if (!isThere) return false;
            RemoveCallables(own => own.Listener == listener);
            return true;
        }

        /// <summary>A guard that gives the library this number as its value.</summary>
        internal Func<bool> Giving(Func<double> number)
        {
            if (number == null) throw new ArgumentNullException(nameof(number));
            return () =>
            {
                double value = number();
                _ = Native.fsm_give_number(Handle, value);
                return Math.Abs(value) > 0;
            };
        }

        /// <summary>
        /// Like <c>-=</c> on any event: removes the latest match, and never throws.
        /// </summary>
        private void Unsubscribe(Topic topic, Delegate listener)
        {
            ListenerId latest = ListenerId.None;
            for (int slot = 0; slot < _callables.Capacity; slot++)
            {
                Callable own = _callables[slot];
                bool isMatch = own.Topic == topic && own.Target.Untyped.Equals(listener);
                if (isMatch && own.Listener > latest) latest = own.Listener;
            }
            if (latest == ListenerId.None) return;
            _ = Native.fsm_remove_listener(Handle, (int)latest);
            RemoveCallables(own => own.Listener == latest);
        }

        private void CheckIsFree(FSMState state)
        {
            if (state == null) throw new ArgumentNullException(nameof(state));
            // A hook may add what an earlier step of the same call has removed.
            if (_hasRemovals) ForgetRemovedStates();
            if (!state.IsRegistered) return;
            throw new FSMException(
                ErrorCode.EditRefused,
                $"this object is state \"{state.Name}\" of a system already");
        }

        /// <summary>A removed state keeps its id, so this asks the machine.</summary>
        private StateId ExistingState(Name name)
        {
            using Scratch scratch = Scratch.Open();
            return (StateId)Check(Native.fsm_state_id(Handle, scratch.Text(StateText(name))));
        }

        private void* User(int index) => IsDisposed
            ? throw new ObjectDisposedException(nameof(FSMSystem))
            : _context.User(this, index);

        private void Install(StateId id, FSMState state)
        {
            int index = (int)id;
            if (index >= _states.Length) Array.Resize(ref _states, Math.Max(8, 2 * index));
            Hooks used = state.OverriddenHooks;
            if (used != 0 || _states[index] != null)
            {
                IntPtr If(Hooks hook, IntPtr callback) => (used & hook) != 0 ? callback : default;
                var hooks = new fsm_hooks
                {
                    size = (uint)sizeof(fsm_hooks),
                    user = User(index),
                    on_enter = If(Hooks.Enter, Callbacks.Enter),
                    on_update = If(Hooks.Update, Callbacks.Update),
                    reason = If(Hooks.Reason, Callbacks.Reason),
                    can_exit = If(Hooks.CanExit, Callbacks.CanExit),
                    on_exit = If(Hooks.Exit, Callbacks.Exit),
                    on_suspend = If(Hooks.Suspend, Callbacks.Suspend),
                    on_resume = If(Hooks.Resume, Callbacks.Resume),
                    save = If(Hooks.Snapshot, Callbacks.Save),
                    restore = If(Hooks.Snapshot, Callbacks.Restore),
                };
                Check(Native.fsm_attach(Handle, index, &hooks));
                _route = default;
                if ((used & (Hooks.Update | Hooks.Reason)) != 0) UseCalmList();
            }
            _routeCalls.Note(id, state, used);
            UsesFixedUpdate |= (used & Hooks.FixedUpdate) != 0;
            UsesLateUpdate |= (used & Hooks.LateUpdate) != 0;
            _hasAsyncStates |= used != 0 && state is AsyncState;
            _states[index]?.Register(null, default);
            _states[index] = state;
            state.Register(this, StateName(id));
        }

        private ListenerId Listen(Topic topic, StateId state, Delegate listener)
        {
            int slot = _callables.Add(topic, listener);
            void* user = User(slot);
            int id = topic switch
            {
                Topic.Enter => Native.fsm_on_enter(Handle, (int)state, Callbacks.Act, user),
                Topic.Exit => Native.fsm_on_exit(Handle, (int)state, Callbacks.Act, user),
                Topic.Suspend => Native.fsm_on_suspend(Handle, (int)state, Callbacks.Act, user),
                Topic.Resume => Native.fsm_on_resume(Handle, (int)state, Callbacks.Act, user),
                Topic.Update => Native.fsm_on_update(Handle, (int)state, Callbacks.Tick, user),
                Topic.Change => Native.fsm_on_change(Handle, Callbacks.Act, user),
                Topic.Ignored => Native.fsm_on_ignored(Handle, Callbacks.Act, user),
                Topic.HostEvent => Native.fsm_on_host_event(Handle, Callbacks.Act, user),
                _ => Native.fsm_on_log(Handle, Callbacks.Log, user),
            };
            if (Native.IsError(id)) _callables.Remove(slot);
            Check(id);
            if (topic == Topic.Update) UseCalmList();
            _callables[slot].State = state;
            _routeCalls.Note(_callables[slot], slot);
            IsAsBuilt = false;
            return _callables[slot].Listener = (ListenerId)id;
        }

        /// <summary>Returns the slot. Without a name, it makes one up from that.</summary>
        private int Bind(Topic topic, string? name, Delegate target)
        {
            using Scratch scratch = Scratch.Open();
            byte* text = scratch.Text(name);
            if (name == null && _firstMadeUpNumber == 0)
            {
                // The chart may have the names that another machine made up.
                bool hasCalls = Check(Native.fsm_actions(Handle, null, 0)) > 0;
                _firstMadeUpNumber = hasCalls ? MadeUpNames.FirstAfter(Actions) : 1;
            }
            int slot = _callables.Add(topic, target);
            if (name == null) text = scratch.Text(MadeUpNames.Name(_firstMadeUpNumber + slot));
            int status = topic == Topic.Guard
                ? Native.fsm_bind_guard(Handle, text, Callbacks.Test, User(slot))
                : Native.fsm_bind_action(Handle, text, Callbacks.Act, User(slot));
            if (Native.IsError(status)) _callables.Remove(slot);
            Check(status);
            if (topic == Topic.Guard) UseCalmList();
            _routeCalls.Note(_callables[slot], slot);
            if (name != null) ReplaceBound(topic, name, slot);
            return slot;
        }

        private void ReplaceBound(Topic topic, string name, int slot)
        {
            RemoveCallables(old => old.Topic == topic && old.BoundName == name);
            _callables[slot].BoundName = name;
        }
    }
}
