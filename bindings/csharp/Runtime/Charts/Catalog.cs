#nullable enable
using System;
using System.Runtime.CompilerServices;
using LibFsm.Interop;

namespace LibFsm
{
    /// <summary>
    /// What charts, machines and crowds share: a native object, and the names and ids in its chart.
    /// </summary>
    public abstract unsafe partial class Catalog : IDisposable
    {
        // Kept after disposal: the library recognises a stale handle, which saves a check per call.
        internal ulong Handle;

        private NameTable _states;
        private NameTable _events;
        private NameTable _variables;
        private NameTable _actions;
        private NameTable _symbols;

        private protected Catalog(Catalog? shared)
        {
            _states = shared?._states.Branch() ?? new NameTable(typeof(StateId));
            _events = shared?._events.Branch() ?? new NameTable(typeof(EventId));
            _variables = shared?._variables.Branch() ?? new NameTable(typeof(VariableId));
            _actions = shared?._actions.Branch() ?? new NameTable(typeof(ActionId));
            _symbols = shared?._symbols.Branch() ?? new NameTable(typeof(SymbolId));
        }

        /// <summary>Frees the native object of one that was never disposed.</summary>
        ~Catalog()
        {
            // Without a handle, the native library may be missing too.
            if (Handle != 0 && Destroy() == (int)ErrorCode.Busy) GC.ReRegisterForFinalize(this);
        }

        /// <summary>Whether <see cref="Dispose"/> was called.</summary>
        public bool IsDisposed { get; private set; }

        /// <summary>
        /// Frees the native object and runs no hook. From one of a machine's own hooks, it takes
        /// effect when the step is over. Calling it again does nothing.
        /// </summary>
        public void Dispose()
        {
            if (IsDisposed) return;
            int status = Destroy();
            if (status != (int)ErrorCode.BadHandle) Check(status);
            IsDisposed = true;
            GC.SuppressFinalize(this);
            AfterDisposal();
        }

        /// <summary>Whether there is such a state.</summary>
        public bool HasState(Name state)
        {
            using Scratch scratch = Scratch.Open();
            return Check(Native.fsm_has_state(Handle, scratch.Text(StateText(state)))) != 0;
        }

        /// <summary>The id of a state.</summary>
        public StateId StateId(Name state) => (StateId)IdOf(ref _states, state);

        /// <summary>The id of an event.</summary>
        public EventId EventId(Name @event) => (EventId)IdOf(ref _events, @event);

        /// <summary>The id of a variable.</summary>
        public VariableId VariableId(Name variable) => (VariableId)IdOf(ref _variables, variable);

        /// <summary>The id of what the chart calls as <c>name()</c>.</summary>
        public ActionId ActionId(Name action) => (ActionId)IdOf(ref _actions, action);

        /// <summary>The name of a state.</summary>
        public StateName StateName(StateId state) =>
            new((int)state, NameOf(ref _states, (int)state));

        /// <summary>The name of an event.</summary>
        public EventName EventName(EventId @event) =>
            new((int)@event, NameOf(ref _events, (int)@event));

        /// <summary>The name of a variable.</summary>
        public string VariableName(VariableId variable) => NameOf(ref _variables, (int)variable);

        /// <summary>The name of what the chart calls as <c>name()</c>.</summary>
        public string ActionName(ActionId action) => NameOf(ref _actions, (int)action);

        /// <summary>Also keeps the finalizer from running before the native call is over.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal int Check(int result)
        {
            if (Native.IsError(result)) throw Library.LastError(result);
            GC.KeepAlive(this);
            return result;
        }

        internal T[] ReadList<T>(Library.ListCall<T> call) where T : unmanaged
        {
            T[] items = Library.ReadList(call);
            GC.KeepAlive(this);
            return items;
        }

        internal string ReadText(Library.ListCall<byte> call)
        {
            string text = Library.ReadText(call);
            GC.KeepAlive(this);
            return text;
        }

        /// <summary>Copies a string that lives as long as the native object.</summary>
        internal string Copy(byte* text)
        {
            if (text == null) throw Library.LastError(Native.fsm_last_status());
            string copy = Native.Text(text);
            GC.KeepAlive(this);
            return copy;
        }

        // The text of a name that need not exist yet.

        internal string StateText(Name state) => TextOf(ref _states, state);

        internal string EventText(Name @event) => TextOf(ref _events, @event);

        internal string VariableText(Name variable) => TextOf(ref _variables, variable);

        internal string ActionText(Name action) => TextOf(ref _actions, action);

        // Ids for the calls of each frame, which go on to use the handle.

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private protected int StateOf(string state) => _states.IdOf(Handle, state, false);

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private protected int EventOf(string @event) => _events.IdOf(Handle, @event, false);

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private protected int VariableOf(string variable) =>
            _variables.IdOf(Handle, variable, false);

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private protected int StateOf<T>(T state) where T : unmanaged, Enum =>
            _states.IdOf(this, state);

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private protected int EventOf<T>(T @event) where T : unmanaged, Enum =>
            _events.IdOf(this, @event);

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private protected int VariableOf<T>(T variable) where T : unmanaged, Enum =>
            _variables.IdOf(this, variable);

        private protected void LearnState(Name given, string name, StateId id) =>
            _states.Learn(given, name, (int)id);

        /// <summary>Learns the id of an event that a new transition names.</summary>
        private protected void ExpectEvent(Name @event)
        {
            string name = EventText(@event);
            if (_events.Knows(name)) return;
            foreach (char letter in name)
            {
                if (letter != '_' && !char.IsLetterOrDigit(letter)) return; // It may be a pattern.
            }
            using Scratch scratch = Scratch.Open();
            int id = Native.fsm_event_id(Handle, scratch.Text(name));
            if (id >= 0) _events.Learn(@event, name, id);
        }

        /// <summary>
        /// Learns every name, after which any number of threads can read the tables.
        /// </summary>
        private protected void ShareNames()
        {
            _ = (States, Variables, Actions, Symbols);
            foreach (EventName known in Events) EventOf(known.Text);
            _states.Share();
            _events.Share();
            _variables.Share();
            _actions.Share();
            _symbols.Share();
        }

        /// <summary>Returns the native status. It may run on the finalizer's thread.</summary>
        private protected abstract int Destroy();

        /// <summary>Not called for one that is only finalized.</summary>
        private protected virtual void AfterDisposal() { }

        private string NameOf(ref NameTable table, int id)
        {
            string name = table.NameOf(Handle, id);
            GC.KeepAlive(this);
            return name;
        }

        private int IdOf(ref NameTable table, Name name) =>
            Check(table.IdOf(Handle, TextOf(ref table, name), name.Value is Enum));

        private string TextOf(ref NameTable table, Name name) => name.Value switch
        {
            string text => text,
            Enum id when (object)id.GetType() == (object)table.IdType =>
                NameOf(ref table, Convert.ToInt32(id)),
            Enum member => EnumMembers.Of(member).NameOf(member),
            _ => throw new ArgumentNullException(nameof(name), "A name is missing."),
        };
    }
}
