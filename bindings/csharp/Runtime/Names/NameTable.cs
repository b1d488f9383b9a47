#nullable enable
using System;
using System.Runtime.CompilerServices;
using LibFsm.Interop;

namespace LibFsm
{
    /// <summary>
    /// Remembers the ids of one kind of name, which never change. A chart's tables are read-only,
    /// and its machines and crowds share their contents until they need more.
    /// </summary>
    /// <remarks>A struct, since each load on the way from a member to its id delays Fire.</remarks>
    internal unsafe struct NameTable
    {
        private const int MostNear = 16;

        private Type? _enum; // The first that was used. Others go by name.
        private int[]? _enumIds; // By its members' numbers, as far as they were used.
        private fixed byte _nearIds[MostNear]; // The first of those plus one, without the array.
        private NameMap _known;
        private bool _isReadOnly;

        public NameTable(Type idType) : this() => IdType = idType;

        /// <summary>The kind: StateId, EventId, VariableId, ActionId or SymbolId.</summary>
        public Type IdType { get; }

        /// <summary>From now on it remembers nothing new, so any thread can use it.</summary>
        public void Share()
        {
            _isReadOnly = true;
            _known.Share();
        }

        /// <summary>A table that starts with the contents of this shared one.</summary>
        public readonly NameTable Branch() => new(IdType) { _known = _known };

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public int IdOf(ulong handle, string name, bool isMember)
        {
            int id = name == null ? Native.None : _known.IdOf(name);
            return id >= 0 ? id : Meet(handle, name, isMember);
        }

        /// <summary>Not for a chart's table, which many threads may read.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public int IdOf<T>(Catalog owner, T member) where T : unmanaged, Enum
        {
            int number = EnumNames.NumberOf(member);
            if ((object?)_enum == (object)typeof(T) && (uint)number < MostNear)
            {
                int near = _nearIds[number];
                if (near != 0) return near - 1;
            }
            return (object)IdType == (object)typeof(T) ? number : FarIdOf(owner, member);
        }

        public string NameOf(ulong handle, int id)
        {
            if (id == Native.None) return "";
            string? name = _known.NameOf(id);
            if (name != null) return name;
            byte* text = AskName(handle, id);
            if (text == null) throw Library.LastError(Native.fsm_last_status());
            name = Native.Text(text);
            // An event's id may come from another machine, whose names are not known here.
            Learn(name, id, isKnownByName: IdType != typeof(EventId));
            return name;
        }

        /// <summary>Remembers what an edit has added, so that its use makes no garbage.</summary>
        public void Learn(Name given, string name, int id)
        {
            Learn(name, id, isKnownByName: true);
            if (given.Value is Enum member && member.GetType() != IdType)
            {
                EnumMembers members = EnumMembers.Of(member);
                Learn(members, members.NumberOf(member), id);
            }
        }

        public readonly bool Knows(string name) => _known.IdOf(name) >= 0;

        /// <summary>Negative unless it remembers the name.</summary>
        public readonly int Find(string? name) => name == null ? Native.None : _known.IdOf(name);

        [MethodImpl(MethodImplOptions.NoInlining)]
        private int Meet(ulong handle, string? name, bool isMember)
        {
            if (name == null) throw new ArgumentNullException(nameof(name));
            using Scratch scratch = Scratch.Open();
            int id = Library.Check(AskId(handle, scratch.Text(name), isMember));
            Learn(name, id, isKnownByName: true);
            return id;
        }

        private int FarIdOf<T>(Catalog owner, T member) where T : unmanaged, Enum
        {
            int number = EnumNames.NumberOf(member);
            bool isListed =
                (object?)_enum == (object)typeof(T) && (uint)number < (uint)_enumIds!.Length;
            int id = isListed ? _enumIds![number] : Native.None;
            return id >= 0 ? id : Meet(owner.Handle, member);
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        private int Meet<T>(ulong handle, T member) where T : unmanaged, Enum
        {
            int id = IdOf(handle, EnumNames<T>.NameOf(member), isMember: true);
            Learn(EnumNames<T>.Members, EnumNames.NumberOf(member), id);
            return id;
        }

        private void Learn(string name, int id, bool isKnownByName)
        {
            if (!_isReadOnly) _known.Add(name, id, isKnownByName);
        }

        private void Learn(EnumMembers members, int number, int id)
        {
            if (_enumIds == null)
            {
                _enumIds = new int[members.Count + 1];
                for (int i = 0; i < _enumIds.Length; i++) _enumIds[i] = Native.None;
                _enum = members.Type;
            }
            bool isListed = (object?)_enum == (object)members.Type;
            if (isListed && (uint)number < (uint)_enumIds.Length) _enumIds[number] = id;
            if (isListed && (uint)number < MostNear && id < 255) _nearIds[number] = (byte)(id + 1);
        }

        private readonly int AskId(ulong handle, byte* name, bool isMember) =>
            IdType == typeof(StateId) ? Native.fsm_state_id(handle, name)
            : IdType == typeof(VariableId) ? Native.fsm_variable_id(handle, name)
            : IdType == typeof(ActionId) ? Native.fsm_action_id(handle, name)
            : IdType == typeof(SymbolId) ? Native.fsm_symbol_id(handle, name)
            : isMember ? Native.fsm_enum_event_id(handle, name)
            : Native.fsm_event_id(handle, name);

        private readonly byte* AskName(ulong handle, int id) =>
            IdType == typeof(StateId) ? Native.fsm_state_name(handle, id)
            : IdType == typeof(VariableId) ? Native.fsm_variable_name(handle, id)
            : IdType == typeof(ActionId) ? Native.fsm_action_name(handle, id)
            : IdType == typeof(SymbolId) ? Native.fsm_symbol_name(handle, id)
            : Native.fsm_event_name(handle, id);
    }
}
