#nullable enable
using System;
using UnityEditor;

namespace LibFsm.Unity.Editor
{
    /// <summary>The rows in which both inspectors show a chart's values.</summary>
    internal static class ValueFields
    {
        /// <summary>Those of what is running or, as while editing, of the asset.</summary>
        public static void Constants(ChartBehaviour behaviour, Catalog? running)
        {
            try
            {
                if (running == null && behaviour.Chart != null) running = behaviour.Chart.Chart;
                foreach (ConstantInfo each in running?.Constants ?? Array.Empty<ConstantInfo>())
                {
                    EditorGUILayout.LabelField($"{each.Name} (constant)", each.Text);
                }
            }
            catch (Exception failure) when (failure is FSMException or DllNotFoundException)
            {
                EditorGUILayout.HelpBox(failure.Message, MessageType.Error);
            }
        }

        public static void Variable(Catalog owner, string name, double value) =>
            EditorGUILayout.LabelField(
                owner.IsShared(name) ? $"{name} (shared)" : name,
                owner.VariableType(name) == VariableType.Symbol
                    ? owner.SymbolName((SymbolId)value)
                    : $"{value:G6}");
    }
}
