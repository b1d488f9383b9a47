#nullable enable
using System;
using System.Collections.Generic;

namespace LibFsm
{
    /// <summary>
    /// The state that holds a part. Its calls are those of <see cref="FSMSystem"/>, but names and
    /// enum members mean the part's own: <c>Windup</c> is <c>Slam/Windup</c>. Those of each frame
    /// make no garbage.
    /// </summary>
    public sealed class Part
    {
        private readonly StateId _id;
        private Dictionary<string, string>? _values; // The machine's names, by the part's.

        internal Part(FSMSystem machine, StateId id) => (Machine, _id) = (machine, id);

        /// <summary>The machine that it is in.</summary>
        public FSMSystem Machine { get; }

        /// <summary>The name of the state that holds it.</summary>
        public StateName Name => Machine.StateName(_id);

        /// <summary>The machine's id for a state of the part.</summary>
        public StateId StateId(Name state) => Machine.PartState(_id, state);

        /// <summary>The machine's id for a variable of the part, or for its location.</summary>
        public VariableId VariableId(Name variable) => Machine.PartVariable(_id, variable);

        /// <summary>A part that this one uses.</summary>
        public Part Inner(Name state) => new(Machine, StateId(state));

        /// <inheritdoc cref="FSMSystem.Attach"/>
        public TState Attach<TState>(Name name, TState state) where TState : FSMState =>
            Machine.Attach(StateId(name), state);

        /// <inheritdoc cref="FSMSystem.State(LibFsm.Name)"/>
        public FSMState State(Name name) => Machine.State(StateId(name));

        /// <inheritdoc cref="FSMSystem.OnEnter"/>
        public ListenerId OnEnter(Name state, Action<Change> listener) =>
            Machine.OnEnter(StateId(state), listener);

        /// <inheritdoc cref="FSMSystem.OnExit"/>
        public ListenerId OnExit(Name state, Action<Change> listener) =>
            Machine.OnExit(StateId(state), listener);

        /// <inheritdoc cref="FSMSystem.OnUpdate"/>
        public ListenerId OnUpdate(Name state, Action<float> listener) =>
            Machine.OnUpdate(StateId(state), listener);

        /// <inheritdoc cref="FSMSystem.OnSuspend"/>
        public ListenerId OnSuspend(Name state, Action<Change> listener) =>
            Machine.OnSuspend(StateId(state), listener);

        /// <inheritdoc cref="FSMSystem.OnResume"/>
        public ListenerId OnResume(Name state, Action<Change> listener) =>
            Machine.OnResume(StateId(state), listener);

        /// <summary>Goes to a state without a declared transition.</summary>
        public Outcome ChangeState(string state, bool force = false) =>
            Machine.ChangeState(Machine.PartState(_id, state), force);

        /// <inheritdoc cref="ChangeState(string, bool)"/>
        public Outcome ChangeState<T>(T state, bool force = false) where T : unmanaged, Enum =>
            ChangeState(EnumNames<T>.NameOf(state), force);

        /// <summary>Whether the state, a leaf or a parent, is active.</summary>
        public bool IsIn(string state) => Machine.IsIn(Machine.PartState(_id, state));

        /// <inheritdoc cref="IsIn(string)"/>
        public bool IsIn<T>(T state) where T : unmanaged, Enum => IsIn(EnumNames<T>.NameOf(state));

        /// <summary>Seconds since the state was entered; 0 if it is not active.</summary>
        public double TimeInState(string state) =>
            Machine.TimeInState(Machine.PartState(_id, state));

        /// <inheritdoc cref="TimeInState(string)"/>
        public double TimeInState<T>(T state) where T : unmanaged, Enum =>
            TimeInState(EnumNames<T>.NameOf(state));

        /// <summary>A variable's or a constant's value; 1 or 0 for a <c>bool</c>.</summary>
        public double Get(string variable) => Machine.Get(ValueName(variable));

        /// <inheritdoc cref="Get(string)"/>
        public double Get<T>(T variable) where T : unmanaged, Enum =>
            Get(EnumNames<T>.NameOf(variable));

        /// <summary>Sets a variable, which never steps the machine.</summary>
        public void Set(string variable, double value) => Machine.Set(ValueName(variable), value);

        /// <inheritdoc cref="Set(string, double)"/>
        public void Set(string variable, bool value) => Set(variable, value ? 1 : 0);

        /// <inheritdoc cref="Set(string, double)"/>
        public void Set<T>(T variable, double value) where T : unmanaged, Enum =>
            Set(EnumNames<T>.NameOf(variable), value);

        /// <inheritdoc cref="Set(string, double)"/>
        public void Set<T>(T variable, bool value) where T : unmanaged, Enum =>
            Set(variable, value ? 1 : 0);

        /// <summary>The symbol that a variable holds.</summary>
        public string GetSymbol(string variable) => Machine.GetSymbol(ValueName(variable));

        /// <summary>Gives a variable a symbol.</summary>
        public void Set(string variable, string symbol) => Machine.Set(ValueName(variable), symbol);

        /// <inheritdoc cref="Set(string, string)"/>
        public void Set<TSymbol>(string variable, TSymbol symbol) where TSymbol : unmanaged, Enum =>
            Machine.Set(ValueName(variable), symbol);

        private string ValueName(string own)
        {
            _values ??= new Dictionary<string, string>();
            return _values.TryGetValue(own, out string? known) ? known : _values[own] = Find(own);
        }

        private string Find(string own)
        {
            string name = $"{Name}/{own}";
            bool isConstant = Array.Exists(Machine.Constants, constant => constant.Name == name);
            return isConstant ? name : Machine.VariableName(VariableId(own));
        }
    }
}
