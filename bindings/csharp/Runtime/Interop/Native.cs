#nullable enable
using System;
using System.Runtime.InteropServices;

namespace LibFsm.Interop
{
    // Burst compiles calls into this class, so it must not gain a static field.
    internal static unsafe partial class Native
    {
#if !UNITY_EDITOR && (UNITY_IOS || UNITY_TVOS || UNITY_VISIONOS || UNITY_WEBGL)
        private const string Library = "__Internal";
#else
        private const string Library = "libfsm";
#endif

        public const int None = FSM_NONE;
        public const int MaxAgents = 100_000_000; // crowd_capacity in <fsm/limits.hpp>.
        public const int MaxThreads = 256; // crowd_threads there.

        public static bool IsError(int result) => result < None;

        public static string Text(byte* utf8) => Marshal.PtrToStringUTF8((IntPtr)utf8) ?? "";
    }

    /// <summary>IL2CPP knows this attribute by its name, so the engine's is not needed.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }

#if !NET
    /// <summary>
    /// Lets callbacks carry .NET's attribute everywhere. This one is never emitted.
    /// </summary>
    [System.Diagnostics.Conditional("NET")]
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class UnmanagedCallersOnlyAttribute : Attribute
    {
        public Type[]? CallConvs { get; set; }
    }
#endif
}
