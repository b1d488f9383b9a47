// The fire workload through the C ABI with no binding: the least that any binding could cost.
using System;
using System.Runtime.InteropServices;

static unsafe class BareCalls
{
    struct Hooks
    {
        public uint Size;
        public IntPtr User, Enter, Update, Reason, CanExit, Exit, Save, Restore;
    }

#if NET
    static readonly IntPtr s_hook = (IntPtr)(delegate* unmanaged<void*, int, int, int, int>)&Count;
#else
    delegate int Hook(void* user, int from, int to, int @event);

    static readonly Hook s_count = Count;
    static readonly IntPtr s_hook = Marshal.GetFunctionPointerForDelegate(s_count);
#endif

    public static Action Prepare()
    {
        ulong machine;
        fsm_create(null, &machine);
        var hooks = new Hooks { Size = (uint)sizeof(Hooks), Enter = s_hook, Exit = s_hook };
        foreach (Fire.State state in Fire.States)
        {
            fsm_attach(machine, fsm_add_state(machine, $"{state}", null), &hooks);
        }
        // Declared in this order, the events have their numbers as ids.
        foreach (string key in Enum.GetNames(typeof(Fire.Key))) fsm_add_event(machine, key);
        foreach (var (from, on, to) in Fire.Edges)
        {
            fsm_add_transition(machine, $"{from}", $"{on}", $"{to}", null);
        }
        fsm_start(machine);
        ulong started = machine;
        return () =>
        {
            foreach (Fire.Key key in Fire.Events) fsm_fire(started, (int)key);
        };
    }

#if NET
    [UnmanagedCallersOnly]
#endif
    static int Count(void* user, int from, int to, int @event)
    {
        Fire.Calls++;
        return 0;
    }

    [DllImport("libfsm")]
    static extern int fsm_create(void* options, ulong* machine);

    [DllImport("libfsm")]
    static extern int fsm_add_state(ulong machine, string name, void* options);

    [DllImport("libfsm")]
    static extern int fsm_attach(ulong machine, int state, Hooks* hooks);

    [DllImport("libfsm")]
    static extern int fsm_add_event(ulong machine, string name);

    [DllImport("libfsm")]
    static extern int fsm_add_transition(
        ulong machine, string from, string on, string to, void* options);

    [DllImport("libfsm")]
    static extern int fsm_start(ulong machine);

    [DllImport("libfsm")]
    static extern int fsm_fire(ulong machine, int @event);
}
