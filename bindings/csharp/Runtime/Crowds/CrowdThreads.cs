#nullable enable
using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;
using LibFsm.Interop;

namespace LibFsm
{
    /// <summary>
    /// The threads that a crowd divides its calls among, beside the caller's. They are its own,
    /// since the thread pool and Parallel.For make garbage.
    /// </summary>
    internal sealed unsafe class CrowdThreads
    {
#if NET
        public static readonly IntPtr ParallelFor =
            (IntPtr)(delegate* unmanaged[Cdecl]<void*, int, IntPtr, void*, void>)&OnParallelFor;
#else
        private static readonly fsm_parallel_for s_keptAlive = OnParallelFor;

        public static readonly IntPtr ParallelFor =
            Marshal.GetFunctionPointerForDelegate(s_keptAlive);
#endif

        private readonly SemaphoreSlim?[] _turns; // By task; the first is the caller's.
        private readonly SemaphoreSlim _finished = new(0);
        private GCHandle _self;
        private fsm_task? _task;
        private void* _context;
        private volatile bool _isStopped;

        public CrowdThreads(int count)
        {
            _turns = new SemaphoreSlim?[Math.Min(count, Native.MaxThreads)];
            _self = GCHandle.Alloc(this);
        }

        public void* User => (void*)GCHandle.ToIntPtr(_self);

        /// <summary>Once the crowd is gone.</summary>
        public void Stop()
        {
            if (!_self.IsAllocated) return;
            _self.Free();
            _isStopped = true;
            foreach (SemaphoreSlim? turn in _turns) turn?.Release();
        }

        [MonoPInvokeCallback(typeof(fsm_parallel_for))]
        [UnmanagedCallersOnly(CallConvs = new[] { typeof(CallConvCdecl) })]
        private static void OnParallelFor(void* user, int count, IntPtr task, void* context)
        {
            try
            {
                ((CrowdThreads)GCHandle.FromIntPtr((IntPtr)user).Target!).Run(count, task, context);
            }
            catch (Exception)
            {
                // No thread could start. The library does the tasks that were left out.
            }
        }

        private void Run(int count, IntPtr task, void* context)
        {
            _task ??= Marshal.GetDelegateForFunctionPointer<fsm_task>(task);
            _context = context;
            for (int number = 1; number < count; number++) _turns[number] ??= Start(number);
            for (int number = 1; number < count; number++) _turns[number]!.Release();
            _task(context, 0);
            for (int number = 1; number < count; number++) _finished.Wait();
        }

        private SemaphoreSlim Start(int number)
        {
            var turn = new SemaphoreSlim(0);
            new Thread(() => Help(turn, number)) { IsBackground = true, Name = "libfsm" }.Start();
            return turn;
        }

        private void Help(SemaphoreSlim turn, int number)
        {
            for (turn.Wait(); !_isStopped; turn.Wait())
            {
                _task!(_context, number);
                _finished.Release();
            }
        }
    }
}
