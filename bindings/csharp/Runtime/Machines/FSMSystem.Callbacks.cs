#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using LibFsm.Interop;

namespace LibFsm
{
    public sealed unsafe partial class FSMSystem
    {
        /// <summary>
        /// All that native code calls. It does so only inside a call on the machine and on the
        /// caller's thread, so the machine is <see cref="s_calling"/>, and <c>user</c> is just the
        /// id of a state or the slot of a callable. No exception may get past these methods.
        /// </summary>
        private static class Callbacks
        {
            private static readonly List<Delegate> s_keptAlive = new();

            public static readonly IntPtr Enter = Export<fsm_change_hook>(OnEnter);
            public static readonly IntPtr Exit = Export<fsm_change_hook>(OnExit);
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

            [MonoPInvokeCallback(typeof(fsm_change_hook))]
            private static int OnEnter(void* user, int from, int to, int @event)
            {
                FSMSystem machine = s_calling!;
                try
                {
                    machine._states[(int)user]!.OnEnter(new Change(machine, from, to, @event));
                    return 0;
                }
                catch (Exception exception) { return machine.Fail(exception); }
            }

            [MonoPInvokeCallback(typeof(fsm_change_hook))]
            private static int OnExit(void* user, int from, int to, int @event)
            {
                FSMSystem machine = s_calling!;
                try
                {
                    machine._states[(int)user]!.OnExit(new Change(machine, from, to, @event));
                    return 0;
                }
                catch (Exception exception) { return machine.Fail(exception); }
            }

            [MonoPInvokeCallback(typeof(fsm_update_hook))]
            private static int OnUpdate(void* user, double dt)
            {
                FSMSystem machine = s_calling!;
                try
                {
                    machine._states[(int)user]!.OnUpdate((float)dt);
                    return 0;
                }
                catch (Exception exception) { return machine.Fail(exception); }
            }

            [MonoPInvokeCallback(typeof(fsm_plain_hook))]
            private static int OnReason(void* user)
            {
                FSMSystem machine = s_calling!;
                try
                {
                    machine._states[(int)user]!.Reason();
                    return 0;
                }
                catch (Exception exception) { return machine.Fail(exception); }
            }

            [MonoPInvokeCallback(typeof(fsm_plain_hook))]
            private static int OnCanExit(void* user)
            {
                FSMSystem machine = s_calling!;
                try
                {
                    return machine._states[(int)user]!.CanExit() ? 1 : 0;
                }
                catch (Exception exception) { return machine.Fail(exception); }
            }

            [MonoPInvokeCallback(typeof(fsm_plain_hook))]
            private static int OnSave(void* user)
            {
                FSMSystem machine = s_calling!;
                try
                {
                    machine.SaveBytes(machine._states[(int)user]!.Save());
                    return 0;
                }
                catch (Exception exception) { return machine.Fail(exception); }
            }

            [MonoPInvokeCallback(typeof(fsm_bytes_hook))]
            private static int OnRestore(void* user, void* bytes, ulong size)
            {
                FSMSystem machine = s_calling!;
                try
                {
                    machine._states[(int)user]!.Restore(new(bytes, checked((int)size)));
                    return 0;
                }
                catch (Exception exception) { return machine.Fail(exception); }
            }

            [MonoPInvokeCallback(typeof(fsm_change_hook))]
            private static int OnAct(void* user, int from, int to, int @event)
            {
                FSMSystem machine = s_calling!;
                try
                {
                    machine._callables![(int)user].Act!(new Change(machine, from, to, @event));
                    return 0;
                }
                catch (Exception exception) { return machine.Fail(exception); }
            }

            [MonoPInvokeCallback(typeof(fsm_change_hook))]
            private static int OnTest(void* user, int from, int to, int @event)
            {
                FSMSystem machine = s_calling!;
                try
                {
                    var change = new Change(machine, from, to, @event);
                    return machine._callables![(int)user].Test!(change) ? 1 : 0;
                }
                catch (Exception exception) { return machine.Fail(exception); }
            }

            [MonoPInvokeCallback(typeof(fsm_update_hook))]
            private static int OnTick(void* user, double dt)
            {
                FSMSystem machine = s_calling!;
                try
                {
                    machine._callables![(int)user].Update!((float)dt);
                    return 0;
                }
                catch (Exception exception) { return machine.Fail(exception); }
            }

            [MonoPInvokeCallback(typeof(fsm_log_hook))]
            private static int OnLog(void* user, byte* text)
            {
                FSMSystem machine = s_calling!;
                try
                {
                    machine._callables![(int)user].Log!(Native.Text(text));
                    return 0;
                }
                catch (Exception exception) { return machine.Fail(exception); }
            }
        }
    }
}
