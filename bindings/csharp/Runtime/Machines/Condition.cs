#nullable enable
using System;

namespace LibFsm
{
    /// <summary>
    /// A guard: an expression such as <c>"health &lt;= 0"</c>, a delegate, or a subclass that
    /// overrides <see cref="Test"/>. Conditions combine with <c>&amp;</c>, <c>|</c> and <c>!</c>,
    /// which stop at the first operand that decides.
    /// </summary>
    public abstract class Condition
    {
        /// <summary>An expression in the language of charts.</summary>
        public static implicit operator Condition(string expression) =>
            new Formula(_ => expression ?? throw new ArgumentNullException(nameof(expression)));

        /// <summary>Both hold.</summary>
        public static Condition operator &(Condition a, Condition b) =>
            new Formula(bind => $"({a.Render(bind)}) && ({b.Render(bind)})");

        /// <summary>At least one holds.</summary>
        public static Condition operator |(Condition a, Condition b) =>
            new Formula(bind => $"({a.Render(bind)}) || ({b.Render(bind)})");

        /// <summary>It does not hold.</summary>
        public static Condition operator !(Condition a) =>
            new Formula(bind => $"!({a.Render(bind)})");

        /// <summary>A delegate as a condition.</summary>
        public static Condition Of(Func<bool> test) =>
            test == null ? throw new ArgumentNullException(nameof(test)) : Of(_ => test());

        /// <summary>A delegate that sees the transition and its event.</summary>
        public static Condition Of(Func<Change, bool> test) => test == null
            ? throw new ArgumentNullException(nameof(test))
            : new Formula(bind => bind(test));

        /// <summary>The expression, in which <paramref name="bind"/> names each delegate.</summary>
        internal virtual string Render(Func<Func<Change, bool>, string> bind) => bind(Test);

        /// <summary>
        /// Whether it holds now. Called at most once each time that a transition is chosen.
        /// </summary>
        protected abstract bool Test(Change change);

        /// <summary>One that the native library evaluates.</summary>
        private sealed class Formula : Condition
        {
            private readonly Func<Func<Func<Change, bool>, string>, string> _render;

            public Formula(Func<Func<Func<Change, bool>, string>, string> render) =>
                _render = render;

            internal override string Render(Func<Func<Change, bool>, string> bind) => _render(bind);

            protected override bool Test(Change change) => throw new NotSupportedException();
        }
    }
}
