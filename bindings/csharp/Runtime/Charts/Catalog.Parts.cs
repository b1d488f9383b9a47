#nullable enable
using LibFsm.Interop;

namespace LibFsm
{
    public abstract unsafe partial class Catalog
    {
        /// <summary>What the part that is in the state <c>part</c> calls <c>state</c>.</summary>
        public StateId PartState(Name part, Name state) => PartState(StateId(part), state);

        /// <summary>The same for a variable. One with a location is that location.</summary>
        public VariableId PartVariable(Name part, Name variable) =>
            PartVariable(StateId(part), variable);

        internal StateId PartState(StateId part, Name state)
        {
            using Scratch scratch = Scratch.Open();
            byte* text = scratch.Text(StateText(state));
            return (StateId)Check(Native.fsm_part_state(Handle, (int)part, text));
        }

        internal VariableId PartVariable(StateId part, Name variable)
        {
            using Scratch scratch = Scratch.Open();
            byte* text = scratch.Text(VariableText(variable));
            return (VariableId)Check(Native.fsm_part_variable(Handle, (int)part, text));
        }
    }
}
