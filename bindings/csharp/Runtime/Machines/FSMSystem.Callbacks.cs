#nullable enable
using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using LibFsm.Interop;
using static LibFsm.CallbackContext;

namespace LibFsm
{
    public sealed unsafe partial class FSMSystem
    {
        // In the serial of a hook: C# calls it by a route, and the event has data.
        private const int OnRoute = 2, WithData = 4;

        private int _lastChange = 1; // Serials are odd, so they never wrap to 0.

        /// <summary>The serial of the <see cref="Change"/> of the running hook, or 0.</summary>
        internal int RunningChange { get; private set; }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private Change OpenChange(int from, int to, int @event) =>
            new(this, RunningChange = _lastChange += 8, from, to, @event);

        /// <summary>All that native code calls. No exception may get past these methods.</summary>
        private static class Callbacks
        {
#if NET
            public static readonly IntPtr Enter =
                (IntPtr)(delegate* unmanaged[Cdecl]<void*, int, int, int, int>)&OnEnter;
            public static readonly IntPtr Exit =
                (IntPtr)(delegate* unmanaged[Cdecl]<void*, int, int, int, int>)&OnExit;
            public static readonly IntPtr Suspend =
                (IntPtr)(delegate* unmanaged[Cdecl]<void*, int, int, int, int>)&OnSuspend;
            public static readonly IntPtr Resume =
                (IntPtr)(delegate* unmanaged[Cdecl]<void*, int, int, int, int>)&OnResume;
            public static readonly IntPtr Update =
                (IntPtr)(delegate* unmanaged[Cdecl]<void*, double, int>)&OnUpdate;
            public static readonly IntPtr Reason =
                (IntPtr)(delegate* unmanaged[Cdecl]<void*, int>)&OnReason;
            public static readonly IntPtr CanExit =
                (IntPtr)(delegate* unmanaged[Cdecl]<void*, int>)&OnCanExit;
            public static readonly IntPtr Save =
                (IntPtr)(delegate* unmanaged[Cdecl]<void*, int>)&OnSave;
            public static readonly IntPtr Restore =
                (IntPtr)(delegate* unmanaged[Cdecl]<void*, void*, ulong, int>)&OnRestore;
            public static readonly IntPtr Act =
                (IntPtr)(delegate* unmanaged[Cdecl]<void*, int, int, int, int>)&OnAct;
            public static readonly IntPtr Test =
                (IntPtr)(delegate* unmanaged[Cdecl]<void*, int, int, int, int>)&OnTest;
            public static readonly IntPtr Tick =
                (IntPtr)(delegate* unmanaged[Cdecl]<void*, double, int>)&OnTick;
            public static readonly IntPtr Log =
                (IntPtr)(delegate* unmanaged[Cdecl]<void*, byte*, int>)&OnLog;
#else
            private static readonly System.Collections.Generic.List<Delegate> s_keptAlive = new();

            public static readonly IntPtr Enter = Export<fsm_change_hook>(OnEnter);
            public static readonly IntPtr Exit = Export<fsm_change_hook>(OnExit);
            public static readonly IntPtr Suspend = Export<fsm_change_hook>(OnSuspend);
            public static readonly IntPtr Resume = Export<fsm_change_hook>(OnResume);
            public static readonly IntPtr Update = Export<fsm_update_hook>(OnUpdate);
            public static readonly IntPtr Reason = Export<fsm_plain_hook>(OnReason);
            public static readonly IntPtr CanExit = Export<fsm_plain_hook>(OnCanExit);
            public static readonly IntPtr Save = Export<fsm_plain_hook>(OnSave);
            public static readonly IntPtr Restore = Export<fsm_bytes_hook>(OnRestore);
            public static readonly IntPtr Act = Export<fsm_change_hook>(OnAct);
            public static readonly IntPtr Test = Export<fsm_change_hook>(OnTest);
            public static readonly IntPtr Tick = Export<fsm_update_hook>(OnTick);
            public static readonly IntPtr Log = Export<fsm_log_hook>(OnLog);

            private static IntPtr Export<T>(T callback) where T : Delegate
            {
                s_keptAlive.Add(callback);
                return Marshal.GetFunctionPointerForDelegate(callback);
            }
#endif

            [MonoPInvokeCallback(typeof(fsm_change_hook))]
            [UnmanagedCallersOnly(CallConvs = new[] { typeof(CallConvCdecl) })]
            private static int OnEnter(void* user, int from, int to, int @event)
            {
                FSMSystem machine = MachineOf(user);
                int outer = machine.RunningChange;
                try
                {
                    Change change = machine.OpenChange(from, to, @event);
                    machine._states[IndexOf(user)]!.OnEnter(change);
                    return 0;
                }
                catch (Exception exception) { return machine.Fail(exception); }
                finally { machine.RunningChange = outer; }
            }

            [MonoPInvokeCallback(typeof(fsm_change_hook))]
            [UnmanagedCallersOnly(CallConvs = new[] { typeof(CallConvCdecl) })]
            private static int OnExit(void* user, int from, int to, int @event)
            {
                FSMSystem machine = MachineOf(user);
                int outer = machine.RunningChange;
                try
                {
                    Change change = machine.OpenChange(from, to, @event);
                    machine._states[IndexOf(user)]!.OnExit(change);
                    return 0;
                }
                catch (Exception exception) { return machine.Fail(exception); }
                finally { machine.RunningChange = outer; }
            }

            [MonoPInvokeCallback(typeof(fsm_change_hook))]
            [UnmanagedCallersOnly(CallConvs = new[] { typeof(CallConvCdecl) })]
            private static int OnSuspend(void* user, int from, int to, int @event) =>
                Tell(user, from, to, @event, (state, change) => state.OnSuspend(change));

            [MonoPInvokeCallback(typeof(fsm_change_hook))]
            [UnmanagedCallersOnly(CallConvs = new[] { typeof(CallConvCdecl) })]
            private static int OnResume(void* user, int from, int to, int @event) =>
                Tell(user, from, to, @event, (state, change) => state.OnResume(change));

            /// <summary>For the hooks that run too seldom to be worth a method each.</summary>
            private static int Tell(
                void* user, int from, int to, int @event, Action<FSMState, Change> hook)
            {
                FSMSystem machine = MachineOf(user);
                int outer = machine.RunningChange;
                try
                {
                    hook(machine._states[IndexOf(user)]!, machine.OpenChange(from, to, @event));
                    return 0;
                }
                catch (Exception exception) { return machine.Fail(exception); }
                finally { machine.RunningChange = outer; }
            }

            [MonoPInvokeCallback(typeof(fsm_update_hook))]
            [UnmanagedCallersOnly(CallConvs = new[] { typeof(CallConvCdecl) })]
            private static int OnUpdate(void* user, double dt)
            {
                FSMSystem machine = MachineOf(user);
                try
                {
                    machine._states[IndexOf(user)]!.OnUpdate((float)dt);
                    return 0;
                }
                catch (Exception exception) { return machine.Fail(exception); }
            }

            [MonoPInvokeCallback(typeof(fsm_plain_hook))]
            [UnmanagedCallersOnly(CallConvs = new[] { typeof(CallConvCdecl) })]
            private static int OnReason(void* user)
            {
                FSMSystem machine = MachineOf(user);
                try
                {
                    machine._states[IndexOf(user)]!.Reason();
                    return 0;
                }
                catch (Exception exception) { return machine.Fail(exception); }
            }

            [MonoPInvokeCallback(typeof(fsm_plain_hook))]
            [UnmanagedCallersOnly(CallConvs = new[] { typeof(CallConvCdecl) })]
            private static int OnCanExit(void* user)
            {
                FSMSystem machine = MachineOf(user);
                int outer = machine.RunningChange; // A hook may be asking CanFire.
                machine.RunningChange = 0;
                try
                {
                    return machine._states[IndexOf(user)]!.CanExit() ? 1 : 0;
                }
                catch (Exception exception) { return machine.Fail(exception); }
                finally { machine.RunningChange = outer; }
            }

            [MonoPInvokeCallback(typeof(fsm_plain_hook))]
            [UnmanagedCallersOnly(CallConvs = new[] { typeof(CallConvCdecl) })]
            private static int OnSave(void* user)
            {
                FSMSystem machine = MachineOf(user);
                try
                {
                    machine.SaveBytes(machine._states[IndexOf(user)]!.Save());
                    return 0;
                }
                catch (Exception exception) { return machine.Fail(exception); }
            }

            [MonoPInvokeCallback(typeof(fsm_bytes_hook))]
            [UnmanagedCallersOnly(CallConvs = new[] { typeof(CallConvCdecl) })]
            private static int OnRestore(void* user, void* bytes, ulong size)
            {
                FSMSystem machine = MachineOf(user);
                try
                {
                    machine._states[IndexOf(user)]!.Restore(new(bytes, checked((int)size)));
                    return 0;
                }
                catch (Exception exception) { return machine.Fail(exception); }
            }

            [MonoPInvokeCallback(typeof(fsm_change_hook))]
            [UnmanagedCallersOnly(CallConvs = new[] { typeof(CallConvCdecl) })]
            private static int OnAct(void* user, int from, int to, int @event)
            {
                FSMSystem machine = MachineOf(user);
                int outer = machine.RunningChange;
                try
                {
                    Change change = machine.OpenChange(from, to, @event);
                    ref Callable callable = ref machine._callables[IndexOf(user)];
                    machine._routeCalls.LearnAction(IndexOf(user));
                    if (callable.IsBare) callable.Target.BareAct();
                    else callable.Target.Act(change);
                    return 0;
                }
                catch (Exception exception) { return machine.Fail(exception); }
                finally { machine.RunningChange = outer; }
            }

            [MonoPInvokeCallback(typeof(fsm_change_hook))]
            [UnmanagedCallersOnly(CallConvs = new[] { typeof(CallConvCdecl) })]
            private static int OnTest(void* user, int from, int to, int @event)
            {
                FSMSystem machine = MachineOf(user);
                int outer = machine.RunningChange;
                try
                {
                    Change change = machine.OpenChange(from, to, @event);
                    ref Callable callable = ref machine._callables[IndexOf(user)];
                    AnyDelegate guard = callable.Target;
                    return (callable.IsBare ? guard.BareTest() : guard.Test(change)) ? 1 : 0;
                }
                catch (Exception exception) { return machine.Fail(exception); }
                finally { machine.RunningChange = outer; }
            }

            [MonoPInvokeCallback(typeof(fsm_update_hook))]
            [UnmanagedCallersOnly(CallConvs = new[] { typeof(CallConvCdecl) })]
            private static int OnTick(void* user, double dt)
            {
                FSMSystem machine = MachineOf(user);
                try
                {
                    machine._callables[IndexOf(user)].Target.Update((float)dt);
                    return 0;
                }
                catch (Exception exception) { return machine.Fail(exception); }
            }

            [MonoPInvokeCallback(typeof(fsm_log_hook))]
            [UnmanagedCallersOnly(CallConvs = new[] { typeof(CallConvCdecl) })]
            private static int OnLog(void* user, byte* text)
            {
                FSMSystem machine = MachineOf(user);
                try
                {
                    machine._callables[IndexOf(user)].Target.Log(Native.Text(text));
                    return 0;
                }
                catch (Exception exception) { return machine.Fail(exception); }
            }
        }
    }
}
