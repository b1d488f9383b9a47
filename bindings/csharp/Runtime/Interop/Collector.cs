#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace LibFsm.Interop
{
    /// <summary>
    /// Gathers the errors or the lines that a native call gives to a callback, and finds its parts.
    /// </summary>
    internal sealed unsafe class Collector : IDisposable
    {
        private static readonly fsm_error_hook s_onError = OnError;
        private static readonly fsm_log_hook s_onLine = OnLine;
        private static readonly fsm_resolver s_onPath = OnPath;

        private GCHandle _self;
        private GCHandle _file; // The last one, which the library has yet to copy.

        public Collector() => _self = GCHandle.Alloc(this);

        public static IntPtr LineHook { get; } = Marshal.GetFunctionPointerForDelegate(s_onLine);

        public List<Diagnostic> Errors { get; } = new();

        public List<string> Lines { get; } = new();

        public Func<string, byte[]?>? Resolver { get; set; }

        /// <summary>What the resolver threw.</summary>
        public Exception? Failure { get; private set; }

        public void* User => (void*)GCHandle.ToIntPtr(_self);

        public fsm_chart_options ChartOptions => new()
        {
            size = (uint)sizeof(fsm_chart_options),
            on_error = Marshal.GetFunctionPointerForDelegate(s_onError),
            user = User,
            resolver = Resolver == null ? default : Marshal.GetFunctionPointerForDelegate(s_onPath),
        };

        public void Dispose()
        {
            _self.Free();
            if (_file.IsAllocated) _file.Free();
        }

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

        [MonoPInvokeCallback(typeof(fsm_resolver))]
        private static int OnPath(void* user, byte* path, fsm_file* file)
        {
            Collector self = Of(user);
            try
            {
                byte[]? bytes = self.Resolver!(Native.Text(path));
                if (bytes == null) return 0;
                if (self._file.IsAllocated) self._file.Free();
                self._file = GCHandle.Alloc(bytes, GCHandleType.Pinned);
                file->bytes = (void*)self._file.AddrOfPinnedObject();
                file->length = (ulong)bytes.Length;
                return 1;
            }
            catch (Exception exception)
            {
                self.Failure = exception;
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
