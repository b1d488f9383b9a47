#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using LibFsm.Interop;

namespace LibFsm
{
    /// <summary>
    /// Remembers the ids of one kind of name. A name keeps its id for good, so nothing is forgotten.
    /// A chart's tables are complete, and its machines and crowds share them until they need more.
    /// </summary>
    internal sealed unsafe class NameTable
    {
        private static readonly EnumIds s_noEnum = new(typeof(void), 0);

        private readonly Dictionary<string, int> _ids;
        private readonly Dictionary<int, string> _names;
        private EnumIds _firstEnum = s_noEnum;

        public NameTable(Type idType) => (IdType, _ids, _names) = (idType, new(), new());

        private NameTable(NameTable shared) =>
            (IdType, _ids, _names) = (shared.IdType, new(shared._ids), new(shared._names));

        /// <summary>The kind: StateId, EventId, VariableId or ActionId.</summary>
        public Type IdType { get; }

        public bool IsShared { get; set; }

        public static int IdOf(ref NameTable table, ulong handle, string name, bool isMember)
        {
            if (table._ids.TryGetValue(name, out int id)) return id;
            using Scratch scratch = Scratch.Open();
            id = Library.Check(table.AskId(handle, scratch.Text(name), isMember));
            Learn(ref table, name, id);
            return id;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static int IdOf<T>(ref NameTable table, ulong handle, T member)
            where T : unmanaged, Enum
        {
            long value = EnumNames.ValueOf(member);
            EnumIds known = table._firstEnum;
            if ((object)known.Type == typeof(T) && (ulong)value < (ulong)known.Ids.Length)
            {
                int id = known.Ids[value];
                if (id >= 0) return id;
            }
            return (object)table.IdType == typeof(T) ? (int)value : Meet(ref table, handle, member);
        }

        public static string NameOf(ref NameTable table, ulong handle, int id)
        {
            if (id == Native.None) return "";
            if (table._names.TryGetValue(id, out string? name)) return name;
            byte* text = table.AskName(handle, id);
            if (text == null) throw Library.LastError(Native.fsm_last_status());
            name = Native.Text(text);
            Learn(ref table, name, id);
            return name;
        }

        private static int Meet<T>(ref NameTable table, ulong handle, T member)
            where T : unmanaged, Enum
        {
            int id = IdOf(ref table, handle, EnumNames<T>.NameOf(member), isMember: true);
            // Threads that share the table may race here, but they write the same ids.
            EnumIds known = table._firstEnum;
            if (known == s_noEnum)
            {
                table._firstEnum = known = new EnumIds(typeof(T), EnumNames<T>.Count + 1);
            }
            long value = EnumNames.ValueOf(member);
            if (known.Type == typeof(T) && (ulong)value < (ulong)known.Ids.Length)
            {
                known.Ids[value] = id;
            }
            return id;
        }

        private static void Learn(ref NameTable table, string name, int id)
        {
            if (table.IsShared) table = new NameTable(table);
            table._ids[name] = id;
            table._names[id] = name;
        }

        private int AskId(ulong handle, byte* name, bool isMember) =>
            IdType == typeof(StateId) ? Native.fsm_state_id(handle, name)
            : IdType == typeof(VariableId) ? Native.fsm_variable_id(handle, name)
            : IdType == typeof(ActionId) ? Native.fsm_action_id(handle, name)
            : isMember ? Native.fsm_enum_event_id(handle, name)
            : Native.fsm_event_id(handle, name);

        private byte* AskName(ulong handle, int id) =>
            IdType == typeof(StateId) ? Native.fsm_state_name(handle, id)
            : IdType == typeof(VariableId) ? Native.fsm_variable_name(handle, id)
            : IdType == typeof(ActionId) ? Native.fsm_action_name(handle, id)
            : Native.fsm_event_name(handle, id);

        /// <summary>The ids of an enum's members by their numbers, as far as they were used.</summary>
        private sealed class EnumIds
        {
            public readonly Type Type;
            public readonly int[] Ids;

            public EnumIds(Type type, int length)
            {
                (Type, Ids) = (type, new int[length]);
                Array.Fill(Ids, Native.None);
            }
        }
    }
}
