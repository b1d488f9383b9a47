#nullable enable
using System;
using LibFsm.Interop;

namespace LibFsm
{
    // Building also works while the machine runs. Each edit is checked at once, except for the
    // names that it refers to, which may be added later: the next step checks those.
    public sealed unsafe partial class FSMSystem
    {
        private static readonly StateOptions s_plainState = new();

        /// <summary>
        /// Adds a state, with delegates for hooks. The first added is the initial one.
        /// </summary>
        public FSMState AddState(
            Name name,
            Action<Change>? onEnter = null,
            Action<float>? onUpdate = null,
            Action<Change>? onExit = null,
            StateOptions? options = null,
            Action<float>? onFixedUpdate = null,
            Action<float>? onLateUpdate = null)
        {
            FSMState state = AddState(name, new FSMState(), options);
            if (onEnter != null) Listen(Topic.Enter, state.Name.Id, onEnter);
            if (onUpdate != null) Listen(Topic.Update, state.Name.Id, onUpdate);
            if (onExit != null) Listen(Topic.Exit, state.Name.Id, onExit);
            if (onFixedUpdate != null) OnFixedUpdate(name, onFixedUpdate);
            if (onLateUpdate != null) OnLateUpdate(name, onLateUpdate);
            return state;
        }

        /// <summary>Adds a state. The first added is the initial one.</summary>
        public FSMState AddState(Name name, StateOptions options) =>
            AddState(name, new FSMState(), options);

        /// <summary>Adds a state with its behaviour. The first added is the initial one.</summary>
        public TState AddState<TState>(Name name, TState state, StateOptions? options = null)
            where TState : FSMState => AddState(name, state, options, null, Array.Empty<Param>());

        /// <summary>
        /// Adds a state with a copy of the chart in it, as <c>fsm:src</c> does. The variables and
        /// constants that the parameters name must be added first.
        /// </summary>
        public Part Mount(Name name, Chart chart, params Param[] parameters) =>
            Mount(name, chart, s_plainState, parameters);

        /// <inheritdoc cref="Mount(Name, LibFsm.Chart, Param[])"/>
        public Part Mount(Name name, Chart chart, StateOptions options, params Param[] parameters)
        {
            if (chart == null) throw new ArgumentNullException(nameof(chart));
            return new(this, AddState(name, new FSMState(), options, chart, parameters).Name.Id);
        }

        /// <summary>The handle of a state that holds a part, also one from a file.</summary>
        public Part Part(Name state) => new(this, ExistingState(state));

        private int MountNative(byte* name, Chart part, Param[] given, fsm_state_options* options)
        {
            using Scratch scratch = Scratch.Open();
            fsm_param* all = scratch.Allocate<fsm_param>(given.Length);
            for (int i = 0; i < given.Length; i++) all[i] = given[i].ToNative(this, part, scratch);
            int id = Native.fsm_mount(Handle, name, part.Handle, all, given.Length, options);
            GC.KeepAlive(part);
            return id;
        }

        private TState AddState<TState>(
            Name name, TState state, StateOptions? options, Chart? part, Param[] parameters)
            where TState : FSMState
        {
            CheckIsFree(state);
            string text = StateText(name);
            options ??= s_plainState;
            string? parent = options.Parent.Value == null ? null : StateText(options.Parent);
            using Scratch scratch = Scratch.Open();
            using Edit edit = Edit.Open(this);
            var native = new fsm_state_options
            {
                size = (uint)sizeof(fsm_state_options),
                kind = (int)options.Kind,
                parent = scratch.Text(parent),
                initial = scratch.Texts(StateTexts(options.Initial)),
                enter_action = scratch.Text(options.EnterAction),
                update_action = scratch.Text(options.UpdateAction),
                exit_action = scratch.Text(options.ExitAction),
                exit_when = scratch.Text(options.ExitWhen?.Render(edit)),
                allow = scratch.Texts(StateTexts(options.Allow)),
                choose = (int)options.Choose,
                score = scratch.Text(options.ScoreBy == null
                    ? options.Score
                    : edit.Bind(Topic.Guard, Giving(options.ScoreBy))),
                defer = scratch.Text(options.Defer == null
                    ? null
                    : string.Join(" ", Array.ConvertAll(options.Defer, EventText))),
                tags = scratch.Text(options.Tags),
            };
            int guards = edit.BoundCount;
            // Transitions come first because they can be taken back. A duplicate state is refused
            // below.
            if (state.Unregistered != null && !HasState(text)) edit.AddOwnTransitions(text, state);
            var id = (StateId)Check(part == null
                ? Native.fsm_add_state(Handle, scratch.Text(text), &native)
                : MountNative(scratch.Text(text), part, parameters, &native));
            edit.GiveToState(guards, id);
            LearnState(name, text, id);
            Install(id, state);
            edit.Keep();
            return state;
        }

        /// <summary>
        /// Also removes its descendants and the transitions to and from them. Refused while it is
        /// active; from a hook, that is decided when the step is over.
        /// </summary>
        public void RemoveState(Name state) =>
            AfterRemoval(Native.fsm_remove_state(Handle, (int)StateId(state)));

        /// <summary>Where the machine starts, by default the first state added.</summary>
        public void SetInitial(params Name[] states)
        {
            using Scratch scratch = Scratch.Open();
            IsAsBuilt = false;
            Check(Native.fsm_set_initial(Handle, scratch.Texts(StateTexts(states))));
        }

        /// <summary>Adds a transition that an event triggers.</summary>
        public TransitionId AddTransition(Name from, Name @event, Name to) =>
            From(from).On(@event).To(to);

        /// <summary>Begins a transition out of a state.</summary>
        public TransitionBuilder From(Name state) => new(this, StateText(state));

        /// <summary>
        /// Begins a transition of the machine itself, tried after those of its states.
        /// </summary>
        public TransitionBuilder FromMachine() => new(this, default);

        /// <summary>
        /// Begins a transition that interrupts any state, or any beneath <paramref name="parent"/>.
        /// The first one that is enabled wins, and holds while its target is active.
        /// </summary>
        public TransitionBuilder FromAny(Name parent = default) =>
            new(this, parent, TransitionFlags.Any);

        /// <summary>Removes one transition.</summary>
        public void RemoveTransition(TransitionId transition) =>
            AfterRemoval(Native.fsm_remove_transition(Handle, (int)transition));

        /// <summary>
        /// Declares an event that no transition names, so that firing it is no error.
        /// </summary>
        public EventId AddEvent(Name @event)
        {
            using Scratch scratch = Scratch.Open();
            IsAsBuilt = false;
            return (EventId)Check(Native.fsm_add_event(Handle, scratch.Text(EventText(@event))));
        }

        /// <summary>Declares a variable for expressions to use.</summary>
        public VariableId AddVariable(
            Name name, double initial = 0, VariableType type = LibFsm.VariableType.Number)
        {
            using Scratch scratch = Scratch.Open();
            IsAsBuilt = false;
            byte* text = scratch.Text(VariableText(name));
            return (VariableId)Check(Native.fsm_add_variable(Handle, text, initial, (int)type));
        }

        /// <summary>Declares a <c>bool</c> variable.</summary>
        public VariableId AddVariable(Name name, bool initial) =>
            AddVariable(name, initial ? 1 : 0, LibFsm.VariableType.Bool);

        internal TransitionId Add(Name from, TransitionBuilder transition)
        {
            using Edit edit = Edit.Open(this);
            TransitionId id = edit.Add(from.Value == null ? null : StateText(from), transition);
            edit.Keep();
            return id;
        }

        internal bool RemoveTransitionsOn(StateId state, Name @event)
        {
            using Scratch scratch = Scratch.Open();
            byte* text = scratch.Text(EventText(@event));
            return AfterRemoval(Native.fsm_remove_transitions_on(Handle, (int)state, text)) != 0;
        }

        internal bool RemoveTransitionsTo(StateId state, Name target)
        {
            using Scratch scratch = Scratch.Open();
            byte* text = scratch.Text(StateText(target));
            return AfterRemoval(Native.fsm_remove_transitions_to(Handle, (int)state, text)) != 0;
        }

        internal StateName TargetOf(StateId state, Name @event)
        {
            using Scratch scratch = Scratch.Open();
            byte* text = scratch.Text(EventText(@event));
            return StateName((StateId)Check(Native.fsm_target_of(Handle, (int)state, text)));
        }

        private string[]? StateTexts(Name[]? states) =>
            states == null ? null : Array.ConvertAll(states, StateText);
    }
}
