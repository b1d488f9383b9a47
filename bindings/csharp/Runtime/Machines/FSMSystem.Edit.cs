#nullable enable
using System;
using System.Collections.Generic;
using LibFsm.Interop;

namespace LibFsm
{
    public sealed unsafe partial class FSMSystem
    {
        /// <summary>
        /// The native calls that make up one edit. Unless it is kept, disposing takes them back.
        /// An edit runs none of the user's code, so each thread needs only one of these.
        /// </summary>
        internal sealed class Edit : IDisposable
        {
            [ThreadStatic]
            private static Edit? s_instance;

            private readonly List<int> _transitions = new();
            private readonly List<int> _slots = new(); // Of the callables that it has bound.
            private FSMSystem _machine = null!;

            /// <summary>The number of callables that it has bound.</summary>
            public int BoundCount => _slots.Count;

            public static Edit Open(FSMSystem machine)
            {
                Edit edit = s_instance ??= new Edit();
                edit._machine = machine;
                machine.IsAsBuilt = false;
                return edit;
            }

            public void Keep()
            {
                _transitions.Clear();
                _slots.Clear();
            }

            public void Dispose()
            {
                for (int i = 0; i < _transitions.Count; i++)
                {
                    _ = Native.fsm_remove_transition(_machine.Handle, _transitions[i]);
                }
                for (int i = 0; i < _slots.Count; i++) _machine._callables.Remove(_slots[i]);
                Keep();
                _machine = null!;
            }

            /// <summary>Binds a delegate to a made-up name, and returns the call to it.</summary>
            public string Bind(Topic topic, Delegate target)
            {
                int slot = _machine.Bind(topic, null, target);
                _slots.Add(slot);
                return MadeUpNames.Call(_machine._firstMadeUpNumber + slot);
            }

            /// <summary>The first so many callables go when this state does.</summary>
            public void GiveToState(int count, StateId state)
            {
                for (int i = 0; i < count; i++) _machine._callables[_slots[i]].State = state;
            }

            public void AddOwnTransitions(string name, FSMState state)
            {
                if (state.Unregistered == null) return;
                foreach (TransitionBuilder transition in state.Unregistered) Add(name, transition);
            }

            public TransitionId Add(string? from, TransitionBuilder transition)
            {
                int firstBound = BoundCount;
                string? target =
                    transition.HasTarget ? _machine.StateText(transition.Target) : null;
                string[]? moreTargets = _machine.StateTexts(transition.MoreTargets);
                string? events = null, actions = null;
                foreach (Name @event in transition.Events)
                {
                    events = Join(events, " ", _machine.EventText(@event));
                }
                foreach (object action in transition.Actions)
                {
                    string text = action as string ?? Bind(Topic.Action, (Delegate)action);
                    actions = Join(actions, "\n", text);
                }
                string? delay = transition.DelayExpression is Func<double> seconds
                    ? Bind(Topic.Guard, _machine.Giving(seconds))
                    : (string?)transition.DelayExpression;

                using Scratch scratch = Scratch.Open();
                var options = new fsm_transition_options
                {
                    size = (uint)sizeof(fsm_transition_options),
                    flags = (uint)transition.Flags,
                    after = transition.Delay,
                    after_expr = scratch.Text(delay),
                    when = scratch.Text(transition.Guard?.Render(this)),
                    action = scratch.Text(actions),
                    more_targets = scratch.Texts(moreTargets),
                    every = transition.Period,
                    rate = scratch.Text(transition.Chance is Func<double> rate
                        ? Bind(Topic.Guard, _machine.Giving(rate))
                        : (string?)transition.Chance),
                };
                int id = _machine.Check(Native.fsm_add_transition(
                    _machine.Handle,
                    scratch.Text(from),
                    scratch.Text(events),
                    scratch.Text(target),
                    &options));
                _transitions.Add(id);
                for (int i = firstBound; i < BoundCount; i++)
                {
                    _machine._callables[_slots[i]].Transition = (TransitionId)id;
                }
                foreach (Name @event in transition.Events) _machine.ExpectEvent(@event);

                if (transition.IsTwoWay) Add(target, transition.Back(from));
                return (TransitionId)id;
            }

            private static string Join(string? first, string separator, string last) =>
                first == null ? last : first + separator + last;
        }
    }
}
