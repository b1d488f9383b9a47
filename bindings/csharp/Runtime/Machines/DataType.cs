#nullable enable
using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using LibFsm.Interop;

namespace LibFsm
{
    /// <summary>How the library gets event data of one type.</summary>
    internal static unsafe class DataType<T>
    {
        /// <summary>Null unless it is a number, which the chart can read too.</summary>
        public static readonly Func<double, T>? FromNumber = Conversions.From as Func<double, T>;

        /// <summary>It goes as bytes, which can be saved.</summary>
        public static readonly bool IsPlain = !RuntimeHelpers.IsReferenceOrContainsReferences<T>();

        private static readonly Func<T, double>? s_toNumber = Conversions.To as Func<T, double>;

        private static readonly bool s_isEventData =
            FromNumber != null || typeof(T) == typeof(EventData);

        private static readonly bool s_isLong = default(T) is long or ulong;

        // The bytes begin with this. It is the same in every process, and on every runtime.
        private static readonly ulong s_tag = Fnv1a(typeof(T).ToString());

        private static (Delegate? To, Delegate? From) Conversions => default(T) switch
        {
            double => Both<double>(x => x, x => x),
            float => Both<float>(x => x, x => (float)x),
            int => Both<int>(x => x, x => (int)x),
            uint => Both<uint>(x => x, x => (uint)x),
            long => Both<long>(x => x, x => (long)x),
            ulong => Both<ulong>(x => x, x => (ulong)x),
            short => Both<short>(x => x, x => (short)x),
            ushort => Both<ushort>(x => x, x => (ushort)x),
            sbyte => Both<sbyte>(x => x, x => (sbyte)x),
            byte => Both<byte>(x => x, x => (byte)x),
            char => Both<char>(x => x, x => (char)x),
            _ => default,
        };

        /// <summary>
        /// It is a number that a double holds exactly, or an EventData from generic code.
        /// </summary>
        public static bool IsEventData(in T value) =>
            s_isEventData && !(s_isLong && Math.Abs(s_toNumber!(value)) >= 1L << 53);

        public static EventData ToEventData(in T value) =>
            s_toNumber != null ? new EventData(s_toNumber(value)) : (EventData)(object)value!;

        public static EventData ToBytes(in T value, Scratch scratch)
        {
            var cell = new Cell { Value = value };
            ReadOnlySpan<byte> own = MemoryMarshal.AsBytes(MemoryMarshal.CreateSpan(ref cell, 1));
            byte* bytes = scratch.Allocate<byte>(sizeof(ulong) + own.Length);
            *(ulong*)bytes = s_tag;
            own.CopyTo(new Span<byte>(bytes + sizeof(ulong), own.Length));
            return new EventData { Bytes = (IntPtr)bytes, ByteCount = sizeof(ulong) + own.Length };
        }

        public static bool TryRead(byte* bytes, int count, out T value)
        {
            Cell cell = default;
            Span<byte> own = MemoryMarshal.AsBytes(MemoryMarshal.CreateSpan(ref cell, 1));
            bool fits = count == sizeof(ulong) + own.Length && *(ulong*)bytes == s_tag;
            if (fits) new ReadOnlySpan<byte>(bytes + sizeof(ulong), own.Length).CopyTo(own);
            value = cell.Value;
            return fits;
        }

        private static (Delegate?, Delegate?) Both<TNumber>(
            Func<TNumber, double> to, Func<double, TNumber> from) => (to, from);

        private static ulong Fnv1a(string text)
        {
            ulong hash = 0xCBF29CE484222325;
            foreach (char letter in text) hash = unchecked((hash ^ letter) * 0x100000001B3);
            return hash;
        }

        /// <summary>MemoryMarshal takes only what is known to be a struct.</summary>
        private struct Cell
        {
            public T Value;
        }
    }
}
