#nullable enable
using System;
using System.Collections.Generic;
using LibFsm.Interop;

namespace LibFsm
{
    /// <summary>Why a call failed.</summary>
    public enum ErrorCode
    {
        /// <summary>
        /// A bad <c>dt</c>, an id out of range, a value that its variable cannot hold.
        /// </summary>
        InvalidArgument = -2,
        /// <summary>No such name, or a <c>name()</c> that is not bound.</summary>
        UnknownName = -3,
        /// <summary>A file, expression or set of states does not compile.</summary>
        BadChart = -4,
        /// <summary>A duplicate, or the removal of an active state.</summary>
        EditRefused = -5,
        /// <summary>Not possible now, such as <c>Update</c> from a hook.</summary>
        WrongMoment = -6,
        /// <summary>A statement or an agent failed. The step ran to its end.</summary>
        StepFailed = -7,
        /// <summary>Stepping did not settle and was stopped.</summary>
        Runaway = -8,
        /// <summary>The agent was despawned, or is not of this crowd.</summary>
        StaleAgent = -9,
        /// <summary>A full crowd, or one of the library's limits.</summary>
        Limit = -10,
        /// <summary>A file could not be read.</summary>
        Io = -11,
        /// <summary>From a <see cref="CrowdHandle"/>: its crowd was disposed.</summary>
        BadHandle = -12,
        /// <summary>A hook failed. The caller gets the hook's own exception instead.</summary>
        HookFailed = -13,
        /// <summary>Another thread is in a call on this crowd.</summary>
        Busy = -14,
        /// <summary>The native library could not allocate.</summary>
        OutOfMemory = -15,
        /// <summary>Any other failure of the native library.</summary>
        Internal = -16,
        /// <summary>
        /// A snapshot is truncated, damaged, foreign, newer, or of the wrong kind.
        /// </summary>
        BadSnapshot = -17,
        /// <summary>Part of a snapshot has no place in this chart.</summary>
        Mismatch = -18,
    }

    /// <summary>
    /// A call failed. It has changed nothing, unless the failure arose in a step, which then ran to
    /// its end first.
    /// </summary>
    public class FSMException : Exception
    {
        internal FSMException(ErrorCode code, string message, Exception? inner = null)
            : base(message, inner) => Code = code;

        /// <summary>The kind of failure.</summary>
        public ErrorCode Code { get; }
    }

    /// <summary>A chart does not compile.</summary>
    public sealed class ChartException : FSMException
    {
        internal ChartException(IReadOnlyList<Diagnostic> errors)
            : base(ErrorCode.BadChart, string.Join("\n", errors)) => Diagnostics = errors;

        /// <summary>All that is wrong with it.</summary>
        public IReadOnlyList<Diagnostic> Diagnostics { get; }
    }

    /// <summary>One finding about a chart.</summary>
    public sealed class Diagnostic
    {
        internal unsafe Diagnostic(in fsm_diagnostic native)
        {
            File = Native.Text(native.file);
            Line = native.line;
            Message = Native.Text(native.message);
        }

        /// <summary>Empty for a chart built in code.</summary>
        public string File { get; }

        /// <summary>From 1; 0 where there is none.</summary>
        public int Line { get; }

        /// <summary>The cause, without the place.</summary>
        public string Message { get; }

        /// <summary><c>file:line: message</c>.</summary>
        public override string ToString() =>
            Line > 0 ? $"{File}:{Line}: {Message}" : File != "" ? $"{File}: {Message}" : Message;
    }
}
