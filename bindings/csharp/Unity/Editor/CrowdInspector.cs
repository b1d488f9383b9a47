#nullable enable
using System;
using UnityEditor;

namespace LibFsm.Unity.Editor
{
    /// <summary>Shows how many agents are in each state, and where one of them stands.</summary>
    [CustomEditor(typeof(CrowdBehaviour), true)]
    public sealed class CrowdInspector : UnityEditor.Editor
    {
        private int _index;

        public override bool RequiresConstantRepaint() => ((CrowdBehaviour)target).HasCrowd;

        public override void OnInspectorGUI()
        {
            DrawDefaultInspector();
            var behaviour = (CrowdBehaviour)target;
            if (behaviour.Chart == null)
            {
                EditorGUILayout.HelpBox("A crowd needs a chart asset.", MessageType.Warning);
            }
            ValueFields.Constants(behaviour, behaviour.HasCrowd ? behaviour.Crowd : null);
            if (!behaviour.HasCrowd) return;
            try
            {
                Show(behaviour.Crowd);
            }
            catch (FSMException failure)
            {
                // No agent lives at the index, or a job is using the crowd.
                EditorGUILayout.HelpBox(failure.Message, MessageType.Info);
            }
        }

        private void Show(Crowd crowd)
        {
            EditorGUILayout.LabelField("Agents", $"{crowd.Size} of {crowd.Capacity}");
            int[] counts = crowd.Counts.ToArray();
            foreach (StateName state in crowd.States)
            {
                EditorGUILayout.LabelField(state.Text, $"{counts[(int)state.Id]}");
            }
            foreach (string shared in Array.FindAll(crowd.Variables, name => crowd.IsShared(name)))
            {
                ValueFields.Variable(crowd, shared, crowd.Get(shared));
            }

            _index = Math.Max(0, EditorGUILayout.IntField("Agent at index", _index));
            AgentId agent = crowd.AgentAt(_index);
            LiveViewer.Button(
                $"{target.GetHashCode()}-{_index}", path => crowd.StreamTrace(agent, path));
            EditorGUILayout.LabelField("Active", string.Join(", ", crowd.Active(agent)));
            foreach (string variable in crowd.Variables)
            {
                if (crowd.IsShared(variable)) continue;
                ValueFields.Variable(crowd, variable, crowd.Get(agent, variable));
            }
            EditorGUILayout.HelpBox(crowd.Explain(agent).TrimEnd(), MessageType.None);
        }
    }
}
