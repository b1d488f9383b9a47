#nullable enable
using System.Collections.Generic;
using System.Diagnostics;

namespace LibFsm.Unity
{
    /// <summary>Tells the disabling before the editor reloads scripts from any other.</summary>
    internal static class DomainReload
    {
        private static readonly HashSet<ChartBehaviour> s_sleeping = new();

        public static bool IsUnderWay { get; private set; }

        /// <summary>Unity says nothing of a reload to a component that is disabled.</summary>
        [Conditional("UNITY_EDITOR")]
        public static void Watch(ChartBehaviour component, bool isSleeping)
        {
            if (isSleeping) s_sleeping.Add(component);
            else s_sleeping.Remove(component);
        }

#if UNITY_EDITOR
        [UnityEditor.InitializeOnLoadMethod]
        private static void Listen()
        {
            IsUnderWay = false;
            UnityEditor.AssemblyReloadEvents.beforeAssemblyReload += () =>
            {
                IsUnderWay = true;
                foreach (ChartBehaviour component in new List<ChartBehaviour>(s_sleeping))
                {
                    component.Close();
                }
            };
        }
#endif
    }
}
