#nullable enable
using System;
using System.Runtime.CompilerServices;
using LibFsm.Interop;

namespace LibFsm
{
    // Most events are calm too: they are ignored, or only the user's code runs on their route.
    // These methods follow the library's routes as <fsm/fsm.h> prescribes.
    public sealed unsafe partial class FSMSystem
    {
        private fsm_calm_events* _events; // Null until the first Fire, and once destroyed.
        private RouteCalls _routeCalls;
        private EventValue? _holders; // One for each type. A route's data is in the first.
        private bool _finishesWithData;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private Outcome FireById(int id)
        {
            fsm_calm_route* route = FindRoute(id);
            if (route == null) return FireInLibrary(id);
            if (route->visit_count != 0) return Follow(route, id, OnRoute);
            GC.KeepAlive(this);
            return Outcome.Ignored;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private Outcome FireById<TData>(int id, in TData data)
        {
            fsm_calm_route* route = FindRoute(id);
            return route != null && _holders is EventValue<TData> holder
                ? Follow(route, id, holder, data)
                : FireAnyType(id, data);
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        private Outcome FireAnyType<TData>(int id, in TData data)
        {
            if (DataType<TData>.IsEventData(data))
                return FireById(id, DataType<TData>.ToEventData(data));
            fsm_calm_route* route = FindRoute(id);
            if (route == null) return FireInLibrary(id, data);
            return Follow(route, id, Holder<TData>(), data);
        }

        private Outcome FireById(int id, in EventData data)
        {
            fsm_calm_route* route = data.IsOnlyValue ? FindRoute(id) : null;
            if (route == null) return FireInLibrary(id, data);
            return Follow(route, id, Holder<double>(), data.NumberAt(0).Value);
        }

        /// <summary>Null if the event is for the library.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private fsm_calm_route* FindRoute(int id)
        {
            fsm_calm_events* events = _events;
            if (events == null || events->status != Native.FSM_CALM_READY
                || (uint)id >= (uint)events->event_count
                || events->taken_count == Native.FSM_CALM_MOST_TAKEN
                || (_calm != null && _calm->status == Native.FSM_CALM_WALKING))
            {
                return null;
            }
            fsm_calm_route* route = events->row + id;
            return (route->involves & events->bars) == 0 ? route : null;
        }

        private EventValue<TData> Holder<TData>()
        {
            EventValue<TData> holder = EventValue.Take<TData>(ref _holders);
            (holder.Next, _holders) = (_holders, holder);
            return holder;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private Outcome Follow<TData>(
            fsm_calm_route* route, int id, EventValue<TData> holder, in TData data)
        {
            if (route->visit_count == 0) return Outcome.Ignored;
            holder.Value = data;
            Outcome outcome = Follow(route, id, OnRoute | WithData);
            holder.Value = default!;
            return outcome;
        }

        /// <summary><paramref name="marks"/> are for the serial of each hook.</summary>
        [MethodImpl(MethodImplOptions.NoInlining)]
        private Outcome Follow(fsm_calm_route* route, int id, int marks)
        {
            const int Walking = Native.FSM_CALM_WALKING;
            fsm_calm_events* events = _events;
            events->taken[events->taken_count] = (byte)id;
            events->status = Walking;
            if (_calm != null) _calm->status = Native.FSM_CALM_STALE;
            _knowsRunning = false;
            int result = 0;
            try
            {
                fsm_calm_visit* visit = route->visits;
                for (int at = 0, end = 2 * route->visit_count; at < end; at += 2, visit++)
                {
                    Action<Change>? listener;
                    if (visit->kind <= Native.FSM_VISIT_ENTRY)
                    {
                        RouteCalls.OfState[]? states = _routeCalls.States;
                        int place = 2 * visit->subject + visit->kind;
                        if (states == null || (uint)place >= (uint)states.Length) continue;
                        FSMState? state = states[place].Object;
                        if (state != null)
                        {
                            events->at = at;
                            Change change = Open(route, id, marks);
                            if (visit->kind == Native.FSM_VISIT_EXIT) state.OnExit(change);
                            else state.OnEnter(change);
                            if (events->status != Walking) goto unusual;
                        }
                        listener = states[place].Listener;
                    }
                    else if (visit->kind == Native.FSM_VISIT_CHANGE)
                    {
                        listener = _routeCalls.ChangeListener;
                    }
                    else
                    {
                        int slot = _routeCalls.SlotOf(visit->subject);
                        if (slot >= 0 && _callables[slot].IsBare)
                        {
                            events->at = at + 1;
                            RunningChange = 0;
                            _callables[slot].Target.BareAct();
                            if (events->status != Walking) goto unusual;
                            continue;
                        }
                        listener = slot >= 0 ? _callables[slot].Target.Act : RouteCalls.Several;
                    }

                    if (listener == null) continue;
                    if ((object)listener == (object)RouteCalls.Several)
                    {
                        events->at = at;
                        goto unusual;
                    }
                    events->at = at + 1;
                    listener(Open(route, id, marks));
                    if (events->status != Walking) goto unusual;
                }
                RunningChange = 0;
                events->row = (fsm_calm_route*)route->next_row;
                events->taken_count++;
                events->status = Native.FSM_CALM_READY;
                GC.KeepAlive(this);
                return Outcome.Handled;
            }
            catch (Exception exception)
            {
                result = Fail(exception);
            }
        unusual:
            _finishesWithData = (marks & WithData) != 0;
            return FinishRoute(result);
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private Change Open(fsm_calm_route* route, int id, int marks) => new(
            this, RunningChange = (_lastChange += 8) | marks, route->from, route->to, id);

        [MethodImpl(MethodImplOptions.NoInlining)]
        private Outcome FinishRoute(int result)
        {
            RunningChange = 0;
            return (Outcome)End(Begin(), Native.fsm_calm_events_finish(Handle, result));
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        private Outcome FireInLibrary(int id) =>
            UseRoutes(End(Begin(), Native.fsm_fire(Handle, id)));

        [MethodImpl(MethodImplOptions.NoInlining)]
        private Outcome FireInLibrary<TData>(int id, in TData data)
        {
            using Scratch scratch = Scratch.Open();
            return FireInLibrary(id, Wrap(data, scratch));
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        private Outcome FireInLibrary(int id, in EventData data)
        {
            using Scratch scratch = Scratch.Open();
            fsm_event_data* packed = Pack(data, scratch);
            return UseRoutes(End(Begin(), Native.fsm_fire_with(Handle, id, packed)));
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private Outcome UseRoutes(int outcome)
        {
            // A machine that fires only from its own hooks would never follow one.
            if (_events == null && outcome != (int)Outcome.Queued && !IsDisposed) AskForRoutes();
            return (Outcome)outcome;
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        private void AskForRoutes()
        {
            fsm_calm_events* events;
            Check(Native.fsm_calm_events_get(Handle, &events));
            _events = events;
        }
    }
}
