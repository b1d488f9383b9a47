#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;
using System.Threading;
using LibFsm.Interop;

namespace LibFsm
{
    /// <summary>One state machine: the registry of its states, and where it stands.</summary>
    /// <remarks>
    /// It belongs to one thread at a time; only <c>Post</c> is safe from any. A call that throws
    /// has changed nothing, unless the exception arose in a step, which then ran to its end first.
    /// </remarks>
    public sealed unsafe partial class FSMSystem : Catalog
    {
        private FSMState?[] _states = Array.Empty<FSMState?>(); // By id.
        private CallbackContext _context = new();
        private Callables _callables;
        private EventObjects? _objects;
        private Exception? _failure; // The first that a hook threw in this call.
        private bool _hasRemovals;
        private bool _wasUsed; // For more than building.
        private bool _isUntidy; // There may be removals or event objects to let go of.

        /// <summary>An empty machine, or one that shares a chart until its first edit.</summary>
        /// <param name="chart">Its states and transitions.</param>
        /// <param name="seed">For <c>Math.random()</c>; by default a fresh one.</param>
        /// <param name="agent">
        /// It draws the same numbers as this agent of a crowd with that seed.
        /// </param>
        /// <param name="plainStep">
        /// It uses nothing that was worked out in advance. That is slower and gives the same
        /// results, so it is for tests.
        /// </param>
        public FSMSystem(
            Chart? chart = null,
            ulong? seed = null,
            AgentId agent = default,
            bool plainStep = false)
            : base(chart)
        {
            Library.CheckAbi();
            ulong givenSeed = seed ?? 0;
            var options = new fsm_machine_options
            {
                size = (uint)sizeof(fsm_machine_options),
                seed = seed.HasValue ? &givenSeed : null,
                chart = chart?.Handle ?? 0,
                agent = (ulong)agent,
                flags = plainStep ? (ulong)Native.FSM_MACHINE_PLAIN_STEP : 0,
            };
            ulong handle;
            Check(Native.fsm_create(&options, &handle));
            GC.KeepAlive(chart);
            Handle = handle;
        }

        /// <summary>The object that every <see cref="FSMState{TOwner}"/> can reach.</summary>
        public object? Owner { get; set; }

        /// <summary>
        /// The machine as it is built now, for other machines and for crowds. State objects,
        /// delegates and listeners stay here.
        /// </summary>
        /// <exception cref="ChartException">It does not compile.</exception>
        public Chart Chart() => LibFsm.Chart.Of(this);

        /// <summary>
        /// For pools: whether <see cref="Stop"/> would leave it as it was at
        /// <see cref="MarkAsBuilt"/>, apart from its random numbers and the fields of your objects.
        /// Any edit, and any change of its hooks or listeners, ends that.
        /// </summary>
        public bool IsAsBuilt { get; private set; }

        /// <summary>
        /// Makes <see cref="IsAsBuilt"/> true, unless the machine has been run, set or posted to.
        /// </summary>
        public void MarkAsBuilt() => IsAsBuilt = !_wasUsed;

        private protected override void AfterDisposal() => EachAsyncState(state => state.Cancel());

        private protected override int Destroy()
        {
            int status = Native.fsm_destroy(Handle);
            _calm = null;
            _events = null;
            _knowsRunning = false;
            _stateClock = default;
            _route = default;
            // From a hook, the machine lives on until the outer call returns, and more hooks run.
            if (Native.IsError(Native.fsm_is_stepping(Handle))) _context.Free();
            else _isUntidy = true;
            return status;
        }

        /// <summary>
        /// Opens a native call that may run hooks. Write <c>End(Begin(), Native.call(...))</c>,
        /// with no argument that can throw.
        /// </summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private FSMSystem? Begin()
        {
            _knowsRunning = false;
            _wasUsed = true;
            return CallbackContext.Enter(this);
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private int End(FSMSystem? outer, int result)
        {
            CallbackContext.Leave(outer);
            if (Native.IsError(result) || _isUntidy) FinishUnusualCall(result);
            return result;
        }

        private int Fail(Exception exception)
        {
            _failure ??= exception;
            return -1;
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        private void FinishUnusualCall(int result)
        {
            Exception? error = Native.IsError(result) ? Library.LastError(result, _failure) : null;
            // A call made by a hook leaves the failure and the tidying to the outermost one.
            int isStepping = Native.fsm_is_stepping(Handle);
            if (isStepping != 1)
            {
                if (result == (int)ErrorCode.HookFailed) error = _failure ?? error;
                _failure = null;
                if (Native.IsError(isStepping)) _context.Free();
                else if (!IsDisposed) TidyUp();
            }
            if (error != null) ExceptionDispatchInfo.Throw(error);
        }

        /// <summary>Call after an edit that may have removed states or transitions.</summary>
        private int AfterRemoval(int result)
        {
            _hasRemovals = _isUntidy = true;
            IsAsBuilt = false;
            FinishUnusualCall(result);
            return result;
        }

        private void TidyUp()
        {
            if (_hasRemovals) ForgetRemoved();
            if (_objects == null)
            {
                _isUntidy = false;
                return;
            }
            lock (_objects.Gate) _isUntidy = _objects.Sweep(Handle);
        }

        private void ForgetRemoved()
        {
            _hasRemovals = false;
            ForgetRemovedStates();
            var transitions = new HashSet<int>(TransitionIds) { Native.None };
            RemoveCallables(callable => !transitions.Contains((int)callable.Transition));
        }

        /// <summary>Safe in a hook too, since a state is listed until it cannot run.</summary>
        private void ForgetRemovedStates()
        {
            var states = new HashSet<StateId>(Array.ConvertAll(States, state => state.Id));
            for (int id = 0; id < _states.Length; id++)
            {
                if (states.Contains((StateId)id)) continue;
                _states[id]?.Register(null, default);
                _states[id] = null;
                _routeCalls.Note((StateId)id, null, 0);
            }

            states.Add(LibFsm.StateId.None);
            RemoveCallables(callable => !states.Contains(callable.State));
        }

        /// <summary>Follows the native call after which they cannot be called.</summary>
        private void RemoveCallables(Predicate<Callable> match)
        {
            _callables.RemoveAll(match);
            _routeCalls.NoteAnew(_callables);
            _ticks?.NoteAnew(_callables);
            IsAsBuilt = false;
            _route = default;
        }

        private EventObjects Objects() =>
            LazyInitializer.EnsureInitialized(ref _objects, () => new EventObjects())!;

        private fsm_event_data* Pack(in EventData data, Scratch scratch)
        {
            if (data.Object == null) return scratch.Data(data, IntPtr.Zero);
            _isUntidy = true;
            return scratch.Data(data, Objects().Add(data.Object));
        }
    }
}
