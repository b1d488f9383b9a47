#nullable enable
using LibFsm.Unity;

namespace LibFsm.Samples
{
    /// <summary>Patrols after two idle seconds, and chases while it sees the player.</summary>
    public sealed class Guard : FSMBehaviour
    {
        public bool SeesPlayer;

        public enum State { Idle, Patrol, Chase }

        protected override void Build(FSMSystem machine)
        {
            machine.AddState(State.Idle).After(2).To(State.Patrol);
            machine.AddState(State.Patrol).When(() => SeesPlayer).ToAndBack(State.Chase);
            machine.AddState(State.Chase, onEnter: _ => UnityEngine.Debug.Log("Halt!"));
        }
    }
}
