#nullable enable
using System;
using System.Globalization;
using System.Linq;

namespace LibFsm
{
    /// <summary>
    /// Describes a transition, which <see cref="To"/> or one of its kin then adds. It needs a
    /// trigger: <see cref="On"/>, <see cref="Always"/>, <c>Every</c>, or else <c>When</c>,
    /// <c>After</c> or <c>Rate</c>, which alone are tried once per update. Each call gives a new
    /// description, so a common beginning can be reused.
    /// </summary>
    public sealed class TransitionBuilder
    {
        private readonly object _owner; // The FSMState that it leaves, or else the FSMSystem.

        internal TransitionBuilder(FSMState source) => _owner = source;

        internal TransitionBuilder(FSMSystem machine, Name source, TransitionFlags flags = 0) =>
            (_owner, Source, Flags) = (machine, source, flags);

        private TransitionBuilder(TransitionBuilder before)
        {
            _owner = before._owner;
            (Source, Flags, Events, Actions) =
                (before.Source, before.Flags, before.Events, before.Actions);
            (Guard, Delay, DelayExpression) = (before.Guard, before.Delay, before.DelayExpression);
            (Period, Chance) = (before.Period, before.Chance);
        }

        internal Name Source { get; }

        internal TransitionFlags Flags { get; private set; }

        internal Name[] Events { get; private set; } = Array.Empty<Name>();

        internal bool HasTarget { get; private set; }

        internal Name Target { get; private set; }

        internal Name[]? MoreTargets { get; private set; }

        internal Condition? Guard { get; private set; }

        internal double Delay { get; private set; }

        /// <summary>A string, or a delegate that gives a <c>double</c>.</summary>
        internal object? DelayExpression { get; private set; }

        internal double Period { get; private set; }

        /// <summary>An expression or a delegate.</summary>
        internal object? Chance { get; private set; }

        /// <summary>Each is a string of statements or a delegate.</summary>
        internal object[] Actions { get; private set; } = Array.Empty<object>();

        internal bool IsTwoWay { get; private set; }

        /// <summary>
        /// Taken when this event is fired. "hit" also matches "hit.fire", and "*" all.
        /// </summary>
        public TransitionBuilder On(Name @event) => new(this) { Events = Append(Events, @event) };

        /// <summary>Taken as soon as it is enabled, without waiting for an update.</summary>
        public TransitionBuilder Always() => With(TransitionFlags.Always);

        /// <summary>Only while this holds, and any condition given before.</summary>
        public TransitionBuilder When(Condition condition) => condition == null
            ? throw new ArgumentNullException(nameof(condition))
            : new(this) { Guard = Guard == null ? condition : Guard & condition };

        /// <summary>Only while this holds, and any condition given before.</summary>
        public TransitionBuilder When(Func<bool> condition) => When(Condition.Of(condition));

        /// <summary>The same with a delegate that can read the event.</summary>
        public TransitionBuilder When(Func<Change, bool> condition) =>
            When(Condition.Of(condition));

        /// <summary>Only once the source has been active this long.</summary>
        public TransitionBuilder After(double seconds) =>
            new(this) { Flags = Flags | TransitionFlags.After, Delay = seconds };

        /// <summary>The same as an expression, evaluated whenever the source is entered.</summary>
        public TransitionBuilder After(string seconds) => new(this) { DelayExpression = seconds };

        /// <summary>The same as a delegate, called after the source's enter hooks.</summary>
        public TransitionBuilder After(Func<double> seconds) => new(this)
        {
            DelayExpression = seconds ?? throw new ArgumentNullException(nameof(seconds)),
        };

        /// <inheritdoc cref="After(Func{double})"/>
        public TransitionBuilder After(Func<float> seconds) => seconds == null
            ? throw new ArgumentNullException(nameof(seconds))
            : After(() => (double)seconds());

        /// <summary>Due at each multiple of this time since the source was entered.</summary>
        public TransitionBuilder Every(double seconds) =>
            new(this) { Period = seconds == 0 ? double.NaN : seconds }; // C takes 0 for none.

        /// <summary>Taken by a chance per second, alike at any frame rate.</summary>
        public TransitionBuilder Rate(double perSecond) =>
            Rate(perSecond.ToString("R", CultureInfo.InvariantCulture));

        /// <summary>The same as an expression.</summary>
        public TransitionBuilder Rate(string perSecond) => new(this) { Chance = perSecond };

        /// <summary>The same as a delegate.</summary>
        public TransitionBuilder Rate(Func<double> perSecond) => new(this) { Chance = perSecond };

        /// <summary>Runs statements between the exit hooks and the enter hooks.</summary>
        public TransitionBuilder Do(string statements) => WithAction(statements);

        /// <summary>Runs a delegate between the exit hooks and the enter hooks.</summary>
        public TransitionBuilder Do(Action<Change> action) => WithAction(action);

        /// <summary>Runs a delegate between the exit hooks and the enter hooks.</summary>
        public TransitionBuilder Do(Action action) => WithAction(action);

        /// <summary>Does not wait for states that must finish.</summary>
        public TransitionBuilder Force() => With(TransitionFlags.Force);

        /// <summary>After <c>FromAny</c>: restarts the target if it is active already.</summary>
        public TransitionBuilder Reenter() => With(TransitionFlags.Reenter);

        /// <summary>Does not exit the source on the way to one of its descendants.</summary>
        public TransitionBuilder Internal() => With(TransitionFlags.Internal);

        /// <summary>Adds the transition. Further targets are in other regions.</summary>
        /// <returns>Its id, or none if its state is in no system yet.</returns>
        public TransitionId To(Name target, params Name[] others) => new TransitionBuilder(this)
        {
            HasTarget = true,
            Target = target,
            MoreTargets = others.Length == 0 ? null : (Name[])others.Clone(),
        }.Add();

        /// <summary>As <see cref="To"/>, but it suspends the states that it would exit.</summary>
        public TransitionId Push(Name target, params Name[] others) =>
            With(TransitionFlags.Push).To(target, others);

        /// <summary>Adds it as one that exits the pushed state, and resumes those.</summary>
        public TransitionId Pop() => With(TransitionFlags.Pop).Add();

        /// <summary>Adds it without a target: it runs its action, and the state stays.</summary>
        public TransitionId Stay() => Add();

        /// <summary>
        /// Adds the transition, and one back with the opposite condition. All else holds for both:
        /// the events, the delay of <c>After</c>, the actions of <c>Do</c> and the flags.
        /// </summary>
        /// <returns>The id of the first.</returns>
        public TransitionId ToAndBack(Name target) => (Flags & TransitionFlags.Any) != 0
            ? throw new InvalidOperationException("A transition from any state has no way back.")
            : new TransitionBuilder(this) { HasTarget = true, Target = target, IsTwoWay = true }
                .Add();

        internal TransitionBuilder Back(Name source) =>
            new(this) { HasTarget = true, Target = source, Guard = Guard == null ? null : !Guard };

        internal bool Names(Name @event) =>
            Events.Any(own => own.ToString().Split(' ').Contains(@event.ToString()));

        internal bool LeadsTo(Name target) => HasTarget
            && (MoreTargets ?? Array.Empty<Name>()).Prepend(Target)
                .Any(own => own.ToString() == target.ToString());

        private static T[] Append<T>(T[] items, T last)
        {
            var more = new T[items.Length + 1];
            for (int i = 0; i < items.Length; i++) more[i] = items[i];
            more[items.Length] = last;
            return more;
        }

        private TransitionId Add() => _owner is FSMSystem machine
            ? machine.Add(Source, this)
            : ((FSMState)_owner).Add(this);

        private TransitionBuilder WithAction(object action) => action == null
            ? throw new ArgumentNullException(nameof(action))
            : new(this) { Actions = Append(Actions, action) };

        private TransitionBuilder With(TransitionFlags flag) => new(this) { Flags = Flags | flag };
    }
}
