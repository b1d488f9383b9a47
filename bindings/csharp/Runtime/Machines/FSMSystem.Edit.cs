#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using LibFsm.Interop;

namespace LibFsm
{
    public sealed unsafe partial class FSMSystem
    {
        /// <summary>
        /// The native calls that make up one edit. Unless it is kept, disposing takes them back.
        /// </summary>
        private sealed class Edit : IDisposable
        {
            private readonly FSMSystem _machine;
            private readonly List<int> _transitions = new();
            private readonly List<Callable> _bound = new();
            private int _owned; // So many of those bound belong to a state or a transition.
            private bool _isKept;

            public Edit(FSMSystem machine) => _machine = machine;

            public void Keep() => _isKept = true;

            public void Dispose()
            {
                if (_isKept) return;
                _transitions.ForEach(id => Native.fsm_remove_transition(_machine.Handle, id));
                _bound.ForEach(callable => _machine._callables!.Remove(callable));
            }

            public string BindGuard(Func<Change, bool> guard) => Bind(Topic.Guard, guard);

            /// <summary>What was bound since the last time.</summary>
            public List<Callable> TakeUnowned()
            {
                List<Callable> unowned = _bound.GetRange(_owned, _bound.Count - _owned);
                _owned = _bound.Count;
                return unowned;
            }

            public void AddOwnTransitions(string name, FSMState state)
            {
                foreach (TransitionBuilder transition in state.Unregistered) Add(name, transition);
            }

            public TransitionId Add(string? from, TransitionBuilder transition)
            {
                string[] targets = _machine.StateTexts(transition.Targets)!;
                string events = string.Join(" ", transition.Events.Select(_machine.EventText));
                string actions = string.Join("\n", transition.Actions.Select(
                    action => action as string ?? Bind(Topic.Action, (Delegate)action)));

                using Scratch scratch = Scratch.Open();
                var options = new fsm_transition_options
                {
                    size = (uint)sizeof(fsm_transition_options),
                    flags = (uint)transition.Flags,
                    after = transition.Delay,
                    after_expr = scratch.Text(transition.DelayExpression),
                    when = scratch.Text(transition.Guard?.Render(BindGuard)),
                    action = scratch.Text(actions),
                    more_targets = scratch.Texts(targets.Skip(1).ToArray()),
                };
                int id = _machine.Check(Native.fsm_add_transition(
                    _machine.Handle,
                    scratch.Text(from),
                    scratch.Text(events),
                    scratch.Text(targets.FirstOrDefault()),
                    &options));
                _transitions.Add(id);
                TakeUnowned().ForEach(callable => callable.Transition = (TransitionId)id);

                if (transition.IsTwoWay) Add(targets[0], transition.Back(from));
                return (TransitionId)id;
            }

            /// <summary>Binds a delegate to a made-up name, and returns the call to it.</summary>
            private string Bind(Topic topic, Delegate target)
            {
                Callable callable = _machine.Bind(topic, null, target);
                _bound.Add(callable);
                return callable.BoundName + "()";
            }
        }
    }
}
