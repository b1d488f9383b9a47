#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

namespace LibFsm.Interop
{
    /// <summary>
    /// Native memory for the arguments of a call, reused by each thread. What it hands out lasts
    /// until the outermost <c>using</c> ends, so hooks can make calls of their own.
    /// </summary>
    internal sealed unsafe class Scratch : IDisposable
    {
        private static readonly UTF8Encoding s_utf8 = new(false, throwOnInvalidBytes: true);

        [ThreadStatic]
        private static Scratch? s_instance;

        private readonly List<IntPtr> _blocks = new(); // Only the last is being filled.
        private byte* _block;
        private long _capacity;
        private long _used;
        private int _depth;

        ~Scratch() => FreeBlocks(_blocks.Count);

        public static Scratch Open()
        {
            Scratch scratch = s_instance ??= new Scratch();
            scratch._depth++;
            return scratch;
        }

        public void Dispose()
        {
            if (--_depth > 0) return;
            _used = 0;
            if (_blocks.Count > 1) FreeBlocks(_blocks.Count - 1);
        }

        public T* Allocate<T>(int count) where T : unmanaged
        {
            long size = ((long)sizeof(T) * count + 7) & ~7L;
            if (_used + size >= _capacity) AddBlock(size);
            byte* start = _block + _used;
            _used += size;
            return (T*)start;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public byte* Text(string? text) => text == null ? null : Encode(text);

        /// <summary>A list that ends with a null pointer.</summary>
        public byte** Texts(string[]? texts)
        {
            if (texts == null) return null;
            byte** list = (byte**)Allocate<IntPtr>(texts.Length + 1);
            for (int i = 0; i < texts.Length; i++) list[i] = Text(texts[i]);
            list[texts.Length] = null;
            return list;
        }

        public ulong* Agents(in Agents agents)
        {
            if (agents.Count == Native.FSM_ALL_AGENTS) return null;
            AgentId* list = Allocate<AgentId>(agents.Count);
            agents.CopyTo(new Span<AgentId>(list, agents.Count));
            return (ulong*)list;
        }

        /// <summary>
        /// The numbers of an event; <paramref name="token"/> stands for its object.
        /// </summary>
        public fsm_event_data* Data(in EventData data, IntPtr token)
        {
            int count = data.NumberCount;
            if (count == 0 && token == IntPtr.Zero && data.ByteCount == 0) return null;
            fsm_field* fields = Allocate<fsm_field>(count);
            for (int i = 0; i < count; i++)
            {
                (string? name, double value) = data.NumberAt(i);
                fields[i] = new fsm_field { name = Text(name), value = value };
            }
            fsm_event_data* result = Allocate<fsm_event_data>(1);
            *result = new fsm_event_data
            {
                size = (uint)sizeof(fsm_event_data),
                field_count = count,
                fields = fields,
                @object = (void*)token,
                bytes = (void*)data.Bytes,
                byte_count = (ulong)data.ByteCount,
            };
            return result;
        }

        private byte* Encode(string text)
        {
            byte* bytes = Allocate<byte>(text.Length + 1);
            for (int i = 0; i < text.Length; i++)
            {
                if ((uint)(text[i] - 1) >= 0x7F) return EncodeBeyondAscii(text);
                bytes[i] = (byte)text[i];
            }
            bytes[text.Length] = 0;
            return bytes;
        }

        private byte* EncodeBeyondAscii(string text)
        {
            if (text.IndexOf('\0') >= 0)
            {
                throw new ArgumentException(
                    $"\"{text.Replace("\0", "\\0")}\" contains a null character.");
            }
            int length = s_utf8.GetByteCount(text);
            byte* bytes = Allocate<byte>(length + 1);
            fixed (char* chars = text) s_utf8.GetBytes(chars, text.Length, bytes, length);
            bytes[length] = 0;
            return bytes;
        }

        private void AddBlock(long size)
        {
            long capacity = 2 * (_capacity + size) + 1024;
            _block = (byte*)Marshal.AllocHGlobal((IntPtr)capacity);
            _blocks.Add((IntPtr)_block);
            (_capacity, _used) = (capacity, 0);
        }

        private void FreeBlocks(int count)
        {
            for (int i = 0; i < count; i++) Marshal.FreeHGlobal(_blocks[i]);
            _blocks.RemoveRange(0, count);
        }
    }
}
