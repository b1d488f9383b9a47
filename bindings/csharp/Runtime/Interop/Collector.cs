#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace LibFsm.Interop
{
    /// <summary>Gathers the errors or the lines that one native call gives to a callback.</summary>
    internal sealed unsafe class Collector : IDisposable
    {
        private static readonly fsm_error_hook s_onError = OnError;
        private static readonly fsm_log_hook s_onLine = OnLine;

        private GCHandle _self;

        public Collector() => _self = GCHandle.Alloc(this);

        public static IntPtr LineHook { get; } = Marshal.GetFunctionPointerForDelegate(s_onLine);

        public List<Diagnostic> Errors { get; } = new();

        public List<string> Lines { get; } = new();

        public void* User => (void*)GCHandle.ToIntPtr(_self);

        public fsm_chart_options ChartOptions => new()
        {
            size = (uint)sizeof(fsm_chart_options),
            on_error = Marshal.GetFunctionPointerForDelegate(s_onError),
            user = User,
        };

        public void Dispose() => _self.Free();

        private static Collector Of(void* user) =>
            (Collector)GCHandle.FromIntPtr((IntPtr)user).Target!;

        [MonoPInvokeCallback(typeof(fsm_error_hook))]
        private static int OnError(void* user, fsm_diagnostic* error)
        {
            try
            {
                Of(user).Errors.Add(new Diagnostic(*error));
                return 0;
            }
            catch (OutOfMemoryException)
            {
                return -1;
            }
        }

        [MonoPInvokeCallback(typeof(fsm_log_hook))]
        private static int OnLine(void* user, byte* text)
        {
            try
            {
                Of(user).Lines.Add(Native.Text(text));
                return 0;
            }
            catch (OutOfMemoryException)
            {
                return -1;
            }
        }
    }
}
