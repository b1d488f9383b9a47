#nullable enable
using System;
using System.Runtime.CompilerServices;

namespace LibFsm
{
    /// <summary>What <see cref="FSMSystem.EachActive"/> gives, for a <c>foreach</c>.</summary>
    public readonly struct ActiveStates<T> where T : class
    {
        private readonly FSMSystem _machine;

        internal ActiveStates(FSMSystem machine) => _machine = machine;

        /// <summary>Begins with the states that are active now.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public Enumerator GetEnumerator() => new(_machine);

        /// <summary>It makes no garbage if it is disposed, as <c>foreach</c> does.</summary>
        public struct Enumerator : IDisposable
        {
            private readonly FSMSystem _machine;
            private RunningStates? _list;
            private int _next;

            internal Enumerator(FSMSystem machine)
            {
                (_machine, _next, Current) = (machine, 0, null!);
                _list = machine.ReadRunning();
            }

            /// <summary>The object of a state.</summary>
            public T Current { get; private set; }

            /// <summary>Passes over the states that are no longer active.</summary>
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            public bool MoveNext()
            {
                RunningStates? list = _list;
                while (list != null && _next < list.Count)
                {
                    int state = list.Ids[_next++];
                    if (_machine.ObjectOf(state) is not T found) continue;
                    if (!_machine.StillRuns(list, state)) continue;
                    Current = found;
                    return true;
                }
                return false;
            }

            /// <inheritdoc/>
            public void Dispose()
            {
                if (_list != null) _list.Readers--;
                _list = null;
            }
        }
    }

    /// <summary>An answer of <c>fsm_running_states</c>, which stays while it has readers.</summary>
    internal sealed class RunningStates
    {
        public int[] Ids = new int[8];
        public int Count;
        public int Readers;
        public RunningStates? Next;
    }
}
