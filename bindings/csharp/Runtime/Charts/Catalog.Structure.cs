#nullable enable
using System;
using LibFsm.Interop;

namespace LibFsm
{
    // Lists and descriptions, for tools and for setting up. Each call makes new arrays.
    public abstract unsafe partial class Catalog
    {
        /// <summary>In document order: each parent before its children.</summary>
        public StateName[] States =>
            ReadStates((ids, room) => Native.fsm_states(Handle, ids, room));

        /// <summary>The events that are known.</summary>
        public EventName[] Events => Array.ConvertAll(
            ReadList<int>((ids, room) => Native.fsm_events(Handle, ids, room)),
            id => EventName((EventId)id));

        /// <summary>The variables.</summary>
        public string[] Variables => Array.ConvertAll(
            ReadList<int>((ids, room) => Native.fsm_variables(Handle, ids, room)),
            id => VariableName((VariableId)id));

        /// <summary>What the chart calls as <c>name()</c>.</summary>
        public string[] Actions => Array.ConvertAll(
            ReadList<int>((ids, room) => Native.fsm_actions(Handle, ids, room)),
            id => ActionName((ActionId)id));

        /// <summary>In the order added.</summary>
        public TransitionInfo[] Transitions() =>
            Array.ConvertAll(TransitionIds, id => TransitionInfo((TransitionId)id));

        internal int[] TransitionIds =>
            ReadList<int>((ids, room) => Native.fsm_transitions(Handle, ids, room));

        /// <summary>Those that leave the state, in the order added.</summary>
        public TransitionInfo[] Transitions(Name state)
        {
            int from = (int)StateId(state);
            return Array.ConvertAll(
                ReadList<int>((ids, room) => Native.fsm_state_transitions(Handle, from, ids, room)),
                id => TransitionInfo((TransitionId)id));
        }

        /// <summary>A state's place in the chart.</summary>
        public StateInfo StateInfo(Name state)
        {
            int id = (int)StateId(state);
            return new StateInfo
            {
                Name = StateName((StateId)id),
                Kind = (StateKind)Check(Native.fsm_state_kind(Handle, id)),
                Parent = StateName((StateId)Check(Native.fsm_state_parent(Handle, id))),
                Children = ReadStates(
                    (ids, room) => Native.fsm_state_children(Handle, id, ids, room)),
                Initial = ReadStates(
                    (ids, room) => Native.fsm_state_initial(Handle, id, ids, room)),
                Choose = (Choose)Check(Native.fsm_state_choose(Handle, id)),
                Score = ReadText((text, room) => Native.fsm_state_score(Handle, id, text, room)),
                Defer = ReadText((text, room) => Native.fsm_state_defer(Handle, id, text, room)),
                Tags = ReadText((text, room) => Native.fsm_state_tags(Handle, id, text, room)),
            };
        }

        /// <summary>A transition as it was declared.</summary>
        public TransitionInfo TransitionInfo(TransitionId transition)
        {
            int id = (int)transition;
            double after;
            return new TransitionInfo
            {
                Id = transition,
                From = StateName((StateId)Check(Native.fsm_transition_source(Handle, id))),
                To = ReadStates(
                    (ids, room) => Native.fsm_transition_targets(Handle, id, ids, room)),
                On = ReadText((text, room) => Native.fsm_transition_on(Handle, id, text, room)),
                When = ReadText(
                    (text, room) => Native.fsm_transition_when(Handle, id, text, room)),
                AfterExpr = ReadText(
                    (text, room) => Native.fsm_transition_after_expr(Handle, id, text, room)),
                Every = ReadText(
                    (text, room) => Native.fsm_transition_every(Handle, id, text, room)),
                Rate = ReadText(
                    (text, room) => Native.fsm_transition_rate(Handle, id, text, room)),
                After = Check(Native.fsm_transition_after(Handle, id, &after)) != 0 ? after : null,
                Flags = (TransitionFlags)Check(Native.fsm_transition_flags(Handle, id)),
            };
        }

        /// <summary>What a variable holds.</summary>
        public VariableType VariableType(Name variable) =>
            (VariableType)Check(Native.fsm_variable_type(Handle, (int)VariableId(variable)));

        /// <summary>
        /// A diagram. A machine's marks its active states; a crowd's counts agents.
        /// </summary>
        public string Draw(DiagramFormat format = DiagramFormat.Mermaid) =>
            ReadText((text, room) => Native.fsm_draw(Handle, (int)format, text, room));

        /// <summary>A diagram of one state's inside, or of the outer levels.</summary>
        /// <param name="format">Mermaid or DOT.</param>
        /// <param name="inside">Null for the whole chart.</param>
        /// <param name="depth">The levels of states to show inside that; 0 for all.</param>
        public string Draw(DiagramFormat format, string? inside, int depth = 0)
        {
            using Scratch scratch = Scratch.Open();
            byte* state = scratch.Text(inside);
            return ReadText((text, room) =>
                Native.fsm_draw_part(Handle, (int)format, state, depth, text, room));
        }

        private protected StateName[] ReadStates(Library.ListCall<int> call) =>
            Array.ConvertAll(ReadList(call), id => StateName((StateId)id));

        private protected WaitingChange[] ReadWaiting(Library.ListCall<fsm_waiting_change> call) =>
            Array.ConvertAll(ReadList(call), waiting => new WaitingChange(this, waiting));
    }
}
