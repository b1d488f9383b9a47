#nullable enable
using System;
using System.Runtime.CompilerServices;
using System.Threading;
using LibFsm.Interop;

namespace LibFsm
{
    // Most updates are calm: hooks run, every guard says no, and only the clock moves. The library
    // lists the callbacks of such an update, and these methods walk that list as <fsm/fsm.h>
    // prescribes, without a call in either direction. They decide nothing: whatever is not in the
    // list is the library's.
    public sealed unsafe partial class FSMSystem
    {
        private fsm_calm* _calm; // Null until an update has something to call, and once destroyed.
        private FrameLength _frame;
        private CalmRoute _route;
        private StateClock _stateClock;

        // Setting a variable or drawing a number ends a list. Where each frame does, making and
        // walking one would cost more than it saves, so the next update goes to the library.
        private bool _wasWritten = true;

        /// <summary>Call after adding anything that an update may call.</summary>
        private void UseCalmList()
        {
            if (_calm != null) return;
            fsm_calm* calm;
            Check(Native.fsm_calm_get(Handle, &calm));
            _calm = calm;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private static bool CanWalk(fsm_calm* calm, long ticks) =>
            calm->status == Native.FSM_CALM_READY && ticks < calm->ticks_left
            && Volatile.Read(ref calm->has_posts) == 0;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private static void BeginWalk(fsm_calm* calm, double dt, long ticks)
        {
            calm->ticks_left -= ticks;
            calm->dt = dt;
            calm->status = Native.FSM_CALM_WALKING;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private void UpdateByRoute(double dt)
        {
            if (_route.HasObjects) WalkRoute<WithObjects>(dt);
            else WalkRoute<DelegatesOnly>(dt);
        }

        /// <summary>Walks the copy, and leaves it at the first step that is not as usual.</summary>
        /// <typeparam name="TForm">Gives each form its own code, and its own profile.</typeparam>
        [MethodImpl(MethodImplOptions.NoInlining)]
        private void WalkRoute<TForm>(double dt) where TForm : struct
        {
            const int Walking = Native.FSM_CALM_WALKING;
            fsm_calm* calm = _calm;
            long ticks = _frame.TicksOf(dt);
            if (!CanWalk(calm, ticks))
            {
                UpdateByList(dt);
                return;
            }
            BeginWalk(calm, dt, ticks);
            int at = 0, result = 0;
            try
            {
                if (typeof(TForm) == typeof(WithObjects) && _route.Updated != null)
                {
                    _route.Updated.OnUpdate((float)dt);
                    if (calm->status != Walking) goto unusual;
                    at++;
                }
                if (_route.Listener != null)
                {
                    _route.Listener((float)dt);
                    if (calm->status != Walking) goto unusual;
                    at++;
                }
                if (typeof(TForm) == typeof(WithObjects) && _route.Reasoning != null)
                {
                    _route.Reasoning.Reason();
                    if (calm->status != Walking) goto unusual;
                    at++;
                }
                // A call site for each guard lets the processor and the JIT predict its target.
                if (_route.Guard0 == null) goto calm;
                if (_route.Guard0()) goto yes;
                if (calm->status != Walking) goto unusual;
                if (_route.Guard1 == null) goto calm;
                at++;
                if (_route.Guard1()) goto yes;
                if (calm->status != Walking) goto unusual;
                if (_route.Guard2 == null) goto calm;
                at++;
                if (_route.Guard2()) goto yes;
                if (calm->status != Walking) goto unusual;
                if (_route.Guard3 == null) goto calm;
                at++;
                if (_route.Guard3()) goto yes;
                if (calm->status != Walking) goto unusual;
            calm:
                if (!_route.IsWhole) goto rest;
                calm->status = Native.FSM_CALM_READY;
                GC.KeepAlive(this);
                return;
            yes:
                result = 1;
            }
            catch (Exception exception)
            {
                result = Fail(exception);
            }
        unusual:
            WalkOn(calm, at, result);
            return;
        rest:
            WalkOn(calm, _route.Length - 1, 0);
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        private void UpdateByList(double dt)
        {
            fsm_calm* calm = _calm;
            _route.IsCurrent = false;
            if (_wasWritten)
            {
                _wasWritten = false;
                UpdateInLibrary(dt);
                return;
            }
            if (calm->status == Native.FSM_CALM_STALE) RefreshList();
            long ticks = _frame.TicksOf(dt);
            if (!CanWalk(calm, ticks))
            {
                UpdateInLibrary(dt);
                return;
            }
            if (!_isUntidy) _route.Copy(calm, _states, _callables);
            if (_route.IsCurrent)
            {
                UpdateByRoute(dt);
                return;
            }
            BeginWalk(calm, dt, ticks);
            if (calm->count == 0) EndWalk(calm);
            else WalkOn(calm, 0, Call(calm->steps, dt));
        }

        /// <summary>Goes on after the step whose callback gave this result.</summary>
        private void WalkOn(fsm_calm* calm, int at, int result)
        {
            while (true)
            {
                int next = result > 0 ? calm->steps[at].if_true : calm->steps[at].if_false;
                if (result < 0 || next == Native.FSM_CALM_HAND_OVER
                    || calm->status != Native.FSM_CALM_WALKING)
                {
                    HandOver(at, result);
                    return;
                }
                if (next >= calm->count) break;
                at = next;
                result = Call(calm->steps + at, calm->dt);
            }
            EndWalk(calm);
        }

        private int Call(fsm_calm_step* step, double dt)
        {
            int index = CallbackContext.IndexOf(step->user);
            try
            {
                switch (step->kind)
                {
                    case Native.FSM_CALM_GUARD:
                        ref Callable guard = ref _callables[index];
                        if (guard.IsBare) return guard.Target.BareTest() ? 1 : 0;
                        return Test(guard.Target.Test, step->from, step->to) ? 1 : 0;
                    case Native.FSM_CALM_LISTENER:
                        _callables[index].Target.Update((float)dt);
                        break;
                    case Native.FSM_CALM_ON_UPDATE:
                        _states[index]!.OnUpdate((float)dt);
                        break;
                    case Native.FSM_CALM_REASON:
                        _states[index]!.Reason();
                        break;
                }
                return 0;
            }
            catch (Exception exception) { return Fail(exception); }
        }

        private bool Test(Func<Change, bool> guard, int from, int to)
        {
            try { return guard(OpenChange(from, to, Native.None)); }
            finally { RunningChange = 0; }
        }

        private void EndWalk(fsm_calm* calm)
        {
            calm->status = Native.FSM_CALM_READY;
            if (_isUntidy) FinishUnusualCall(Native.FSM_OK);
        }

        // A method with a native call in it prepares for that on entry, so each has its own.

        [MethodImpl(MethodImplOptions.NoInlining)]
        private void RefreshList()
        {
            _stateClock = default;
            Check(Native.fsm_calm_refresh(Handle));
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        private void UpdateInLibrary(double dt)
        {
            if (_calm != null) _stateClock = default;
            End(Begin(), Native.fsm_update(Handle, dt));
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        private void HandOver(int at, int result)
        {
            _route.IsCurrent = false;
            _stateClock = default;
            End(Begin(), Native.fsm_calm_finish(Handle, at, result));
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        private double AskTimeInState(int state)
        {
            double seconds;
            Check(Native.fsm_time_in_state(Handle, state, &seconds));
            _stateClock.Note(_calm, state, seconds);
            return seconds;
        }

        private struct WithObjects { }

        private struct DelegatesOnly { }
    }
}
