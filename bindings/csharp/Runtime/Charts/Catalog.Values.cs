#nullable enable
using System;
using System.Collections.Generic;
using LibFsm.Interop;

namespace LibFsm
{
    // Constants, shared values and symbols.
    public abstract unsafe partial class Catalog
    {
        private Dictionary<string, ConstantInfo>? _constants; // Replaced, never changed.

        /// <summary>In the order declared, in a new array.</summary>
        public ConstantInfo[] Constants => Array.ConvertAll(
            ReadList<int>((ids, room) => Native.fsm_constants(Handle, ids, room)), ReadConstant);

        /// <summary>By id, in a new array.</summary>
        public string[] Symbols => Array.ConvertAll(
            ReadList<int>((ids, room) => Native.fsm_symbols(Handle, ids, room)),
            id => SymbolName((SymbolId)id));

        /// <summary>The constant or table of this name.</summary>
        public ConstantInfo ConstantInfo(Name constant)
        {
            using Scratch scratch = Scratch.Open();
            byte* name = scratch.Text(VariableText(constant));
            return ReadConstant(Check(Native.fsm_constant_id(Handle, name)));
        }

        /// <summary>Whether a crowd has one value of it for all, which only you set.</summary>
        public bool IsShared(Name variable) =>
            Check(Native.fsm_variable_is_shared(Handle, (int)VariableId(variable))) != 0;

        /// <summary>What a crowd's column holds for a symbol.</summary>
        public SymbolId SymbolId(Name symbol) => (SymbolId)IdOf(ref _symbols, symbol);

        /// <summary>The name of a symbol.</summary>
        public string SymbolName(SymbolId symbol) => NameOf(ref _symbols, (int)symbol);

        /// <summary>The number as which an event carries a symbol, in every chart.</summary>
        public double SymbolData(Name symbol)
        {
            double data;
            Check(Native.fsm_symbol_data(Handle, (int)SymbolId(symbol), &data));
            return data;
        }

        /// <summary>The symbol that such a number stands for; null for any other number.</summary>
        public string? SymbolIn(double data)
        {
            int id = Check(Native.fsm_symbol_in(Handle, data));
            return id == Native.None ? null : SymbolName((SymbolId)id);
        }

        internal string SymbolText(Name symbol) => TextOf(ref _symbols, symbol);

        // What a variable holds for a symbol.

        private protected int SymbolFor(int variable, string symbol)
        {
            RequireSymbols(variable);
            return _symbols.IdOf(Handle, symbol, false);
        }

        private protected int SymbolFor<T>(int variable, T symbol) where T : unmanaged, Enum
        {
            RequireSymbols(variable);
            return _symbols.IdOf(this, symbol);
        }

        private protected string SymbolHeld(int variable, double value)
        {
            RequireSymbols(variable);
            return SymbolName((SymbolId)value);
        }

        /// <summary>The variable of this name or, with None, the value of the constant.</summary>
        private protected VariableId VariableOrConstant(string name, out double constant)
        {
            int id = _variables.Find(name);
            ConstantInfo? found = id < 0 ? SingleConstant(name) : null;
            constant = found?.Value ?? 0;
            return (VariableId)(id >= 0 || found != null ? id : VariableOf(name));
        }

        private ConstantInfo? SingleConstant(string name)
        {
            int count = Check(Native.fsm_constants(Handle, null, 0));
            if (count == 0 || name == null) return null;
            if (_constants?.Count != count)
            {
                var constants = new Dictionary<string, ConstantInfo>();
                foreach (ConstantInfo each in Constants) constants[each.Name] = each;
                _constants = constants;
            }
            if (!_constants.TryGetValue(name, out ConstantInfo? found)) return null;
            return found.Kind == ConstantKind.Single ? found : throw new FSMException(
                ErrorCode.InvalidArgument,
                $"\"{name}\" is a table; ConstantInfo gives its entries");
        }

        private void RequireSymbols(int variable)
        {
            int type = Check(Native.fsm_variable_type(Handle, variable));
            if (type == (int)LibFsm.VariableType.Symbol) return;
            throw new FSMException(
                ErrorCode.InvalidArgument,
                $"\"{VariableName((VariableId)variable)}\" holds a number, not a symbol");
        }

        private ConstantInfo ReadConstant(int id)
        {
            double value;
            var kind = (ConstantKind)Check(Native.fsm_constant_value(Handle, id, &value));
            fsm_table_entry[] entries = ReadList<fsm_table_entry>(
                (list, room) => Native.fsm_constant_entries(Handle, id, list, room));
            return new ConstantInfo(
                Copy(Native.fsm_constant_name(Handle, id)),
                (VariableType)Check(Native.fsm_constant_type(Handle, id)),
                kind,
                value,
                Array.ConvertAll(entries, entry => (entry.key, entry.value)),
                ReadText((text, room) => Native.fsm_constant_text(Handle, id, text, room)));
        }
    }
}
