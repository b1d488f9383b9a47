#nullable enable
using System;
using LibFsm.Interop;

namespace LibFsm
{
    // Shared values, and symbols by name.
    public sealed unsafe partial class Crowd
    {
        /// <summary>A shared value, which all agents have in common, or a constant.</summary>
        public double Get(string shared) =>
            VariableOrConstant(shared, out double constant) is var id && id >= 0
                ? Get(id)
                : constant;

        /// <summary>A shared value.</summary>
        public double Get<T>(T shared) where T : unmanaged, Enum
        {
            double value;
            Check(Native.fsm_crowd_get_shared(Handle, VariableOf(shared), &value));
            return value;
        }

        /// <summary>Sets a shared value.</summary>
        public void Set(string shared, double value) => Set((VariableId)VariableOf(shared), value);

        /// <inheritdoc cref="Set(string, double)"/>
        public void Set(string shared, bool value) => Set(shared, value ? 1.0 : 0.0);

        /// <inheritdoc cref="Set(string, double)"/>
        public void Set<T>(T shared, double value) where T : unmanaged, Enum =>
            Check(Native.fsm_crowd_set_shared(Handle, VariableOf(shared), value));

        /// <inheritdoc cref="Set(string, double)"/>
        public void Set(string shared, string symbol) =>
            Set(shared, (double)SymbolFor(VariableOf(shared), symbol));

        /// <inheritdoc cref="Set(string, double)"/>
        public void Set<TSymbol>(string shared, TSymbol symbol) where TSymbol : unmanaged, Enum =>
            Set(shared, (double)SymbolFor(VariableOf(shared), symbol));

        /// <summary>The symbol that a shared value holds.</summary>
        public string GetSymbol(string shared) => SymbolHeld(VariableOf(shared), Get(shared));

        /// <summary>The symbol that one agent's variable holds.</summary>
        public string GetSymbol(AgentId agent, string variable) =>
            SymbolHeld(VariableOf(variable), Get(agent, variable));

        /// <summary>Gives one agent's variable a symbol.</summary>
        public void Set(AgentId agent, string variable, string symbol) =>
            Set(agent, variable, (double)SymbolFor(VariableOf(variable), symbol));

        /// <inheritdoc cref="Set(AgentId, string, string)"/>
        public void Set<TSymbol>(AgentId agent, string variable, TSymbol symbol)
            where TSymbol : unmanaged, Enum =>
            Set(agent, variable, (double)SymbolFor(VariableOf(variable), symbol));
    }
}
