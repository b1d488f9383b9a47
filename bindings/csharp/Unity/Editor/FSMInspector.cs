#nullable enable
using UnityEditor;

namespace LibFsm.Unity.Editor
{
    /// <summary>Shows a machine's active states and variables, and why it stays in them.</summary>
    [CustomEditor(typeof(FSMBehaviour), true)]
    public sealed class FSMInspector : UnityEditor.Editor
    {
        public override bool RequiresConstantRepaint() => ((FSMBehaviour)target).HasMachine;

        public override void OnInspectorGUI()
        {
            DrawDefaultInspector();
            var behaviour = (FSMBehaviour)target;
            ValueFields.Constants(behaviour, behaviour.HasMachine ? behaviour.Machine : null);
            if (!behaviour.HasMachine) return;
            FSMSystem machine = behaviour.Machine;
            LiveViewer.Button($"{behaviour.GetHashCode()}", path => machine.StreamTrace(path));
            try
            {
                EditorGUILayout.LabelField("Active", string.Join(", ", machine.Active));
                foreach (string variable in machine.Variables)
                {
                    ValueFields.Variable(machine, variable, machine.Get(variable));
                }
                EditorGUILayout.HelpBox(machine.Explain().TrimEnd(), MessageType.None);
            }
            catch (FSMException failure)
            {
                EditorGUILayout.HelpBox(failure.Message, MessageType.Error);
            }
        }
    }
}
