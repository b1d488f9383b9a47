#nullable enable
using System;
using LibFsm.Interop;

namespace LibFsm
{
    /// <summary>What one use of a part says about one of its constants or variables.</summary>
    public readonly struct Param
    {
        private readonly Name _name;
        private readonly double _value;
        private readonly string? _expression;
        private readonly Name _symbol;
        private readonly Name _location;

        /// <summary>Its value, or the initial one of a variable.</summary>
        public Param(Name name, double value) : this() => (_name, _value) = (name, value);

        /// <inheritdoc cref="Param(Name, double)"/>
        public Param(Name name, bool value) : this(name, value ? "true" : "false")
        {
        }

        /// <summary>The same as an expression in the user's names.</summary>
        public Param(Name name, string expression) : this() => (_name, _expression) =
            (name, expression ?? throw new ArgumentNullException(nameof(expression)));

        /// <summary>The same for the symbol with the member's name.</summary>
        public Param(Name name, Enum symbol) : this() => (_name, _symbol) =
            (name, symbol ?? throw new ArgumentNullException(nameof(symbol)));

        private Param(Name name, Name location) : this() => (_name, _location) = (name, location);

        /// <summary>The part's variable is this one of the machine.</summary>
        public static Param Location(Name name, Name variable) => variable.Value != null
            ? new(name, variable)
            : throw new ArgumentNullException(nameof(variable));

        internal unsafe fsm_param ToNative(Catalog user, Chart part, Scratch scratch) => new()
        {
            name = scratch.Text(part.VariableText(_name)),
            value = _value,
            expr = scratch.Text(_expression),
            symbol = _symbol.Value is Enum member ? scratch.Text(EnumNames.NameOf(member)) : null,
            location = _location.Value != null ? scratch.Text(user.VariableText(_location)) : null,
        };
    }
}
