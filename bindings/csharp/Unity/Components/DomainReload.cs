#nullable enable

namespace LibFsm.Unity
{
    /// <summary>Tells the disabling before the editor reloads scripts from any other.</summary>
    internal static class DomainReload
    {
#if UNITY_EDITOR
        public static bool IsUnderWay { get; private set; }

        [UnityEditor.InitializeOnLoadMethod]
        private static void Listen()
        {
            IsUnderWay = false;
            UnityEditor.AssemblyReloadEvents.beforeAssemblyReload += () => IsUnderWay = true;
        }
#else
        public static bool IsUnderWay => false;
#endif
    }
}
