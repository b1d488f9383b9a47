#nullable enable
using System;
using System.Runtime.CompilerServices;
using LibFsm.Interop;

namespace LibFsm
{
    // A call that steps starts a machine that is not started. Each takes a string, or else a member
    // of the user's enum or an id, and none makes garbage.
    public sealed unsafe partial class FSMSystem
    {
        /// <summary>Enters the initial states. A finished machine begins afresh.</summary>
        public void Start() => End(Begin(), Native.fsm_start(Handle));

        /// <summary>
        /// Starts a new or stopped machine in these states, and runs no action or hook. Their
        /// timers begin now.
        /// </summary>
        public void StartIn(params Name[] states)
        {
            using Scratch scratch = Scratch.Open();
            byte** texts = scratch.Texts(StateTexts(states));
            End(Begin(), Native.fsm_start_in(Handle, texts));
        }

        /// <summary>
        /// Runs the exit hooks, then resets variables, history, timers and events.
        /// </summary>
        public void Stop() => End(Begin(), Native.fsm_stop(Handle));

        /// <summary>Makes <see cref="Update"/> do nothing. <c>Fire</c> still works.</summary>
        public void Pause() => End(Begin(), Native.fsm_pause(Handle));

        /// <summary>Ends a pause.</summary>
        public void Resume() => End(Begin(), Native.fsm_resume(Handle));

        /// <summary>
        /// Begins the random numbers of a new machine with this seed. Before the start, that
        /// includes the initial values that are random.
        /// </summary>
        public void Reseed(ulong seed) => End(Begin(), Native.fsm_reseed(Handle, seed));

        /// <summary>
        /// Advances the clock by <paramref name="dt"/> seconds, runs the active states and takes
        /// the polled transitions.
        /// </summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Update(double dt)
        {
            if (_route.IsCurrent) UpdateByRoute(dt);
            else if (_calm != null) UpdateByList(dt);
            else UpdateInLibrary(dt);
            if (_watchesWork) FollowWork();
        }

        /// <summary>Handles the event and all that follows from it.</summary>
        public Outcome Fire(string @event) => FireById(EventOf(@event));

        /// <inheritdoc cref="Fire(string)"/>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public Outcome Fire<T>(T @event) where T : unmanaged, Enum => FireById(EventOf(@event));

        /// <inheritdoc cref="Fire(string)"/>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public Outcome Fire(EventId @event) => FireById((int)@event);

        /// <inheritdoc cref="Fire(string)"/>
        public Outcome Fire(string @event, in EventData data) => FireById(EventOf(@event), data);

        /// <inheritdoc cref="Fire(string)"/>
        public Outcome Fire<T>(T @event, in EventData data) where T : unmanaged, Enum =>
            FireById(EventOf(@event), data);

        /// <summary>Queues the event for the next update. Safe from any thread.</summary>
        public void Post(string @event, in EventData data = default) =>
            Post(@event ?? throw new ArgumentNullException(nameof(@event)), 0, false, data);

        /// <inheritdoc cref="Post(string, in EventData)"/>
        public void Post<T>(T @event, in EventData data = default) where T : unmanaged, Enum
        {
            bool isId = typeof(T) == typeof(EventId);
            if (isId) Post(null, (int)EnumNames.ValueOf(@event), false, data);
            else Post(EnumNames<T>.NameOf(@event), 0, true, data);
        }

        /// <summary>
        /// Fires the event once the clock has advanced by <paramref name="delay"/> seconds.
        /// <paramref name="id"/> is for <see cref="Cancel"/>.
        /// </summary>
        public void Send(
            string @event, double delay, string? id = null, in EventData data = default) =>
            Send((EventId)EventOf(@event), delay, id, data);

        /// <inheritdoc cref="Send(string, double, string, in EventData)"/>
        public void Send<T>(T @event, double delay, string? id = null, in EventData data = default)
            where T : unmanaged, Enum
        {
            int eventId = EventOf(@event);
            using Scratch scratch = Scratch.Open();
            byte* text = scratch.Text(id);
            fsm_event_data* packed = Pack(data, scratch);
            End(Begin(), Native.fsm_send(Handle, eventId, delay, text, packed));
        }

        /// <summary>Withdraws the delayed events that were sent with this id.</summary>
        public void Cancel(string id)
        {
            using Scratch scratch = Scratch.Open();
            Check(Native.fsm_cancel(Handle, scratch.Text(id)));
        }

        /// <summary>
        /// Goes to a state without a declared transition. Unless forced, it waits for states that
        /// must finish. With <paramref name="reenter"/>, a state that is active is restarted.
        /// </summary>
        public Outcome ChangeState(string state, bool force = false, bool reenter = false) =>
            ChangeState((StateId)StateOf(state), force, reenter);

        /// <inheritdoc cref="ChangeState(string, bool, bool)"/>
        public Outcome ChangeState<T>(T state, bool force = false, bool reenter = false)
            where T : unmanaged, Enum
        {
            int id = StateOf(state);
            return (Outcome)End(Begin(), reenter
                ? Native.fsm_reenter(Handle, id, force ? 1 : 0)
                : Native.fsm_change_state(Handle, id, force ? 1 : 0));
        }

        /// <summary>As <c>ChangeState</c>, but it suspends the states that it would exit.</summary>
        public Outcome Push(string state, bool force = false) =>
            Push((StateId)StateOf(state), force);

        /// <inheritdoc cref="Push(string, bool)"/>
        public Outcome Push<T>(T state, bool force = false) where T : unmanaged, Enum
        {
            int id = StateOf(state);
            return (Outcome)End(Begin(), Native.fsm_push(Handle, id, force ? 1 : 0));
        }

        /// <summary>
        /// Exits the state that was pushed last, and resumes what that suspended. It throws if
        /// nothing is pushed.
        /// </summary>
        public Outcome Pop(bool force = false) =>
            (Outcome)End(Begin(), Native.fsm_pop(Handle, force ? 1 : 0));

        /// <summary>Changes back to <see cref="Previous"/>.</summary>
        public Outcome Revert(bool force = false) =>
            (Outcome)End(Begin(), Native.fsm_revert(Handle, force ? 1 : 0));

        /// <summary>Forgets the changes that wait for a state to finish.</summary>
        public void ClearWaiting() => Check(Native.fsm_clear_waiting(Handle));

        /// <summary>Draws the next number of <c>Math.random()</c>, in [0, 1).</summary>
        public double Random()
        {
            double value;
            _wasWritten = _wasUsed = true;
            Check(Native.fsm_random(Handle, &value));
            return value;
        }

        /// <summary>
        /// Posts by name, since the tables of ids belong to the machine's own thread.
        /// </summary>
        private void Post(string? name, int id, bool isMember, in EventData data)
        {
            _wasUsed = true;
            if (data.Object == null) PostNow(name, id, isMember, data);
            else lock (Objects().Gate) PostNow(name, id, isMember, data);
        }

        private void PostNow(string? name, int id, bool isMember, in EventData data)
        {
            using Scratch scratch = Scratch.Open();
            fsm_event_data* packed = Pack(data, scratch);
            Check(name == null
                ? Native.fsm_post(Handle, id, packed)
                : Native.fsm_post_named(Handle, scratch.Text(name), isMember ? 1 : 0, packed));
        }
    }
}
