#nullable enable
using System.Runtime.InteropServices;

namespace LibFsm.Interop
{
    // The functions of <fsm/fsm.h> for checking, drawing, explaining and tracing.
    internal static unsafe partial class Native
    {
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_chart_check(ulong chart, byte* buffer, int capacity);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_chart_to_scxml(ulong chart, byte* buffer, int capacity);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_draw(ulong handle, int format, byte* buffer, int capacity);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_explain(ulong machine, byte* buffer, int capacity);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_crowd_explain(
            ulong crowd, ulong agent, byte* buffer, int capacity);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_start_trace(ulong machine, int records);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_stop_trace(ulong machine);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_trace_text(ulong machine, byte* buffer, int capacity);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_crowd_start_trace(
            ulong crowd, ulong* agents, int count, int records);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_crowd_stop_trace(ulong crowd, ulong* agents, int count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_crowd_trace_text(
            ulong crowd, ulong agent, byte* buffer, int capacity);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_trace_dot(byte* trace, byte* buffer, int capacity);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_trace_page(byte* trace, byte* svg, byte* buffer, int capacity);
    }
}
