#nullable enable
using UnityEditor;

namespace LibFsm.Unity.Editor
{
    /// <summary>Shows a running machine's active states and variables.</summary>
    [CustomEditor(typeof(FSMBehaviour), true)]
    public sealed class FSMInspector : UnityEditor.Editor
    {
        public override bool RequiresConstantRepaint() => ((FSMBehaviour)target).HasMachine;

        public override void OnInspectorGUI()
        {
            DrawDefaultInspector();
            if (target is not FSMBehaviour { HasMachine: true } behaviour) return;
            FSMSystem machine = behaviour.Machine;
            EditorGUILayout.LabelField("Active", string.Join(", ", machine.Active));
            foreach (string variable in machine.Variables)
            {
                EditorGUILayout.LabelField(variable, $"{machine[variable]:G6}");
            }
        }
    }
}
