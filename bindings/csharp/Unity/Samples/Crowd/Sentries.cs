#nullable enable
using System;
using LibFsm.Unity;

namespace LibFsm.Samples
{
    /// <summary>
    /// A row of sentries a metre apart. Give it sentry.scxml, then move the player.
    /// </summary>
    public sealed class Sentries : CrowdBehaviour
    {
        public float PlayerPosition;
        public int Attacks;

        protected override void WriteInputs(Crowd crowd)
        {
            Span<float> distance = crowd.Column<float>("distance");
            for (int i = 0; i < distance.Length; i++) distance[i] = Math.Abs(i - PlayerPosition);
        }

        protected override void OnChanges(Span<AgentChange> changes)
        {
            StateId attack = Crowd.StateId("Attack");
            foreach (AgentChange change in changes) Attacks += change.To == attack ? 1 : 0;
        }
    }
}
