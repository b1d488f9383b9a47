#nullable enable
using System;
using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;
using LibFsm.Interop;

namespace LibFsm
{
    // Reaching the active states from outside a step.
    public sealed unsafe partial class FSMSystem
    {
        private RunningStates? _lists;
        private RunningStates? _running; // The latest of those.
        private bool _knowsRunning; // No call has come since that could change it.
        private TickListeners? _ticks;

        /// <summary>Whether it has had a hook or a listener for fixed updates.</summary>
        public bool UsesFixedUpdate { get; private set; }

        /// <summary>Whether it has had a hook or a listener for late updates.</summary>
        public bool UsesLateUpdate { get; private set; }

        /// <summary>
        /// The objects of the active states that are a <typeparamref name="T"/>, the outermost
        /// first; none while the machine is paused. What the loop fires is handled at once, and a
        /// state that this exits is passed over. It makes no garbage.
        /// </summary>
        public ActiveStates<T> EachActive<T>() where T : class => new(this);

        /// <summary>
        /// Calls <see cref="StateHooks.OnFixedUpdate"/> and its listeners, for the states of
        /// <see cref="EachActive"/>. It does not advance the clock.
        /// </summary>
        public void FixedUpdate(float dt)
        {
            if (UsesFixedUpdate) Tick(Topic.FixedUpdate, dt);
        }

        /// <summary>The same for <see cref="StateHooks.OnLateUpdate"/>.</summary>
        public void LateUpdate(float dt)
        {
            if (UsesLateUpdate) Tick(Topic.LateUpdate, dt);
        }

        /// <summary>Listens for each fixed update while a state is active.</summary>
        public ListenerId OnFixedUpdate(Name state, Action<float> listener)
        {
            UsesFixedUpdate = true;
            return ListenToTicks(Topic.FixedUpdate, ExistingState(state), listener);
        }

        /// <summary>Listens for each late update while a state is active.</summary>
        public ListenerId OnLateUpdate(Name state, Action<float> listener)
        {
            UsesLateUpdate = true;
            return ListenToTicks(Topic.LateUpdate, ExistingState(state), listener);
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal FSMState? ObjectOf(int state) => state < _states.Length ? _states[state] : null;

        /// <summary>The caller becomes one of its readers.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal RunningStates ReadRunning()
        {
            RunningStates list = _knowsRunning ? _running! : AskRunning();
            list.Readers++;
            return list;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal bool StillRuns(RunningStates list, int state) =>
            (_knowsRunning && list == _running) || RunsNow(state);

        private bool RunsNow(int state)
        {
            if (IsDisposed) return false;
            RunningStates now = _knowsRunning ? _running! : AskRunning();
            for (int i = 0; i < now.Count; i++)
            {
                if (now.Ids[i] == state) return true;
            }
            return false;
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        private RunningStates AskRunning()
        {
            // The second is for when a reader of the first changes the states.
            RunningStates list = _lists ??= new RunningStates { Next = new RunningStates() };
            while (list.Readers > 0) list = list.Next ??= new RunningStates();
            while (true)
            {
                fixed (int* ids = list.Ids)
                {
                    list.Count = Check(Native.fsm_running_states(Handle, ids, list.Ids.Length));
                }
                if (list.Count <= list.Ids.Length) break;
                list.Ids = new int[2 * list.Count];
            }
            _knowsRunning = !IsStepping;
            return _running = list;
        }

        private ListenerId ListenToTicks(Topic topic, StateId state, Action<float> listener)
        {
            int slot = _callables.Add(topic, listener);
            ref Callable added = ref _callables[slot];
            added.State = state;
            IsAsBuilt = false;
            return (_ticks ??= new TickListeners()).Add(ref added);
        }

        /// <summary>One state's exception does not keep the others from acting.</summary>
        private void Tick(Topic topic, float dt)
        {
            RunningStates list = ReadRunning();
            Exception? failure = null;
            for (int i = 0; i < list.Count; i++)
            {
                int id = list.Ids[i];
                try
                {
                    if (!StillRuns(list, id)) continue;
                    if (topic == Topic.FixedUpdate) ObjectOf(id)?.OnFixedUpdate(dt);
                    else ObjectOf(id)?.OnLateUpdate(dt);
                    Action<float>? listeners = _ticks?.Of(id, topic);
                    if (listeners != null && StillRuns(list, id)) listeners(dt);
                }
                catch (Exception exception) { failure ??= exception; }
            }
            list.Readers--;
            if (failure != null) ExceptionDispatchInfo.Throw(failure);
        }
    }
}
