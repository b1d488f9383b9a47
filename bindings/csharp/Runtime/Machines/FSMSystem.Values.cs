#nullable enable
using System;
using System.Globalization;
using LibFsm.Interop;

namespace LibFsm
{
    // Constants, shared values and symbols.
    public sealed unsafe partial class FSMSystem
    {
        /// <summary>Declares a variable that holds a symbol.</summary>
        public VariableId AddVariable(Name name, Name symbol) => AddSymbolVariable(name, symbol, 0);

        /// <summary>
        /// Declares a variable that only you set, and of which a crowd has one for all its agents.
        /// <see cref="Stop"/> keeps it.
        /// </summary>
        public VariableId AddShared(
            Name name, double initial = 0, VariableType type = LibFsm.VariableType.Number)
        {
            using Scratch scratch = Scratch.Open();
            byte* text = scratch.Text(VariableText(name));
            IsAsBuilt = false;
            return (VariableId)Check(Native.fsm_add_shared(Handle, text, initial, (int)type));
        }

        /// <summary>Declares a shared <c>bool</c>.</summary>
        public VariableId AddShared(Name name, bool initial) =>
            AddShared(name, initial ? 1 : 0, LibFsm.VariableType.Bool);

        /// <summary>Declares a shared symbol.</summary>
        public VariableId AddShared(Name name, Name symbol) => AddSymbolVariable(name, symbol, 1);

        private VariableId AddSymbolVariable(Name name, Name symbol, int isShared)
        {
            using Scratch scratch = Scratch.Open();
            byte* text = scratch.Text(VariableText(name));
            byte* initial = scratch.Text(SymbolText(symbol));
            IsAsBuilt = false;
            return (VariableId)Check(
                Native.fsm_add_symbol_variable(Handle, text, initial, isShared));
        }

        /// <summary>Names a number, which takes no memory and is never saved.</summary>
        public void AddConstant(Name name, double value) =>
            AddConstant(name, value.ToString("G17", CultureInfo.InvariantCulture));

        /// <summary>
        /// Also <c>2 * SIGHT</c>, <c>'grunt'</c> or a table, <c>{grunt: 2, archer: 20}</c>.
        /// </summary>
        public void AddConstant(Name name, string expression)
        {
            using Scratch scratch = Scratch.Open();
            IsAsBuilt = false;
            Check(Native.fsm_add_constant(
                Handle, scratch.Text(VariableText(name)), scratch.Text(expression)));
        }

        /// <summary>Declares a symbol that no expression names, so that you can set it.</summary>
        public SymbolId AddSymbol(Name symbol)
        {
            using Scratch scratch = Scratch.Open();
            byte* text = scratch.Text(SymbolText(symbol));
            IsAsBuilt = false;
            return (SymbolId)Check(Native.fsm_add_symbol(Handle, text));
        }

        /// <summary>The symbol that a variable holds.</summary>
        public string GetSymbol(string variable) => GetSymbol((VariableId)VariableOf(variable));

        /// <inheritdoc cref="GetSymbol(string)"/>
        public string GetSymbol<T>(T variable) where T : unmanaged, Enum =>
            SymbolHeld(VariableOf(variable), Get(variable));

        /// <summary>Gives a variable a symbol.</summary>
        public void Set(string variable, string symbol) =>
            Set(variable, SymbolFor(VariableOf(variable), symbol));

        /// <inheritdoc cref="Set(string, string)"/>
        public void Set<TSymbol>(string variable, TSymbol symbol) where TSymbol : unmanaged, Enum =>
            Set(variable, (double)SymbolFor(VariableOf(variable), symbol));

        /// <inheritdoc cref="Set(string, string)"/>
        public void Set<T, TSymbol>(T variable, TSymbol symbol)
            where T : unmanaged, Enum where TSymbol : unmanaged, Enum =>
            Set(variable, (double)SymbolFor(VariableOf(variable), symbol));
    }
}
