#nullable enable
using System.Runtime.InteropServices;

namespace LibFsm.Interop
{
    // The functions of <fsm/fsm.h> for versions, errors, charts, and whatever takes any handle.
    internal static unsafe partial class Native
    {
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_abi_version();
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern byte* fsm_version();
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern byte* fsm_last_error();
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_last_status();
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_state_id(ulong handle, byte* name);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_event_id(ulong handle, byte* name);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_enum_event_id(ulong handle, byte* name);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_variable_id(ulong handle, byte* name);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_action_id(ulong handle, byte* name);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_has_state(ulong handle, byte* name);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern byte* fsm_state_name(ulong handle, int state);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern byte* fsm_event_name(ulong handle, int @event);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern byte* fsm_variable_name(ulong handle, int variable);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern byte* fsm_action_name(ulong handle, int action);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_states(ulong handle, int* states, int capacity);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_events(ulong handle, int* events, int capacity);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_variables(ulong handle, int* variables, int capacity);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_actions(ulong handle, int* actions, int capacity);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_transitions(ulong handle, int* transitions, int capacity);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_state_kind(ulong handle, int state);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_state_parent(ulong handle, int state);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_state_children(
            ulong handle, int state, int* states, int capacity);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_state_initial(
            ulong handle, int state, int* states, int capacity);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_state_transitions(
            ulong handle, int state, int* transitions, int capacity);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_variable_type(ulong handle, int variable);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_transition_source(ulong handle, int transition);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_transition_targets(
            ulong handle, int transition, int* states, int capacity);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_transition_flags(ulong handle, int transition);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_transition_after(
            ulong handle, int transition, double* seconds);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_transition_on(
            ulong handle, int transition, byte* text, int capacity);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_transition_when(
            ulong handle, int transition, byte* text, int capacity);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_transition_after_expr(
            ulong handle, int transition, byte* text, int capacity);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_chart_load(
            byte* path, fsm_chart_options* options, ulong* chart);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_chart_parse(
            byte* scxml, int length, byte* file, fsm_chart_options* options, ulong* chart);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_get_chart(
            ulong handle, fsm_chart_options* options, ulong* chart);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_chart_destroy(ulong chart);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern byte* fsm_chart_name(ulong chart);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_chart_warnings(
            ulong chart, fsm_diagnostic* warnings, int capacity);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_save(ulong handle, void* buffer, ulong capacity, ulong* size);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_restore(
            ulong handle, void* snapshot, ulong size, fsm_restore_options* options);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int fsm_hash(ulong handle, ulong* hash);
    }
}
