// How states, events and variables are named: by string, by enum member or by id.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iosfwd>
#include <string>
#include <string_view>
#include <type_traits>

/// Lets the members of an enum stand for their names. Write it in the enum's namespace:
///
///     enum class Key { Start, See, Lose };
///     FSM_ENUM(Key, Start, See, Lose);
#define FSM_ENUM(Enum, ...)                                                    \
  [[maybe_unused]] constexpr auto fsm_enum_members(Enum) {                     \
    using enum Enum;                                                           \
    return ::fsm::detail::name_members(std::array{__VA_ARGS__}, #__VA_ARGS__); \
  }                                                                            \
  static_assert(std::is_enum_v<Enum>)

namespace fsm {

// Ids count from 0. They hold for every machine and crowd of one chart, and survive edits. An
// event's id also holds where only one of them has met the name, or was given it by an edit.
enum class StateId : std::int32_t { none = -1 };
enum class EventId : std::int32_t { none = -1 };
enum class VariableId : std::int32_t { none = -1 };
enum class ActionId : std::int32_t { none = -1 };
enum class SymbolId : std::int32_t { none = -1 };
enum class ConstantId : std::int32_t { none = -1 };
enum class TransitionId : std::int32_t { none = -1 };

/// The low 32 bits are the agent's number: its crowd's `first_agent` plus its index in the columns.
/// The high ones count the agents that had this index before, so a despawned agent's id is never
/// valid again, and until an index is reused the id is just the number.
using AgentId = std::uint64_t;

/// An enum that was given to FSM_ENUM.
template <class Enum>
concept NamedEnum = std::is_enum_v<Enum> && requires(Enum member) {
  fsm_enum_members(member);
};

namespace detail {

constexpr std::uint32_t hash_name(std::string_view text) noexcept {
  std::uint32_t hash = 2166136261U;  // FNV-1a
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 16777619U;
  return hash;
}

template <class Enum>
struct Member {
  Enum value{};
  std::string_view text;
  std::uint32_t hash = 0;
};

template <class Enum, std::size_t Count>
constexpr auto name_members(const std::array<Enum, Count>& values, std::string_view list) {
  std::array<Member<Enum>, Count> members{};
  for (std::size_t i = 0; i < Count; ++i) {
    list.remove_prefix(list.find_first_not_of(", "));
    const std::string_view text = list.substr(0, list.find_first_of(", "));
    list.remove_prefix(text.size());
    members[i] = {values[i], text, hash_name(text)};
  }
  return members;
}

template <NamedEnum Enum>
inline constexpr auto members_of = fsm_enum_members(Enum{});

/// A member that FSM_ENUM left out gets a name that every call refuses.
inline constexpr std::string_view unlisted_member = "(an enum member missing from FSM_ENUM)";

/// Whether FSM_ENUM lists the values 0, 1, 2...
template <NamedEnum Enum>
inline constexpr bool counts_from_zero = [] {
  std::size_t count = 0;
  for (const auto& member : members_of<Enum>) {
    if (static_cast<std::size_t>(member.value) != count++) return false;
  }
  return true;
}();

/// Its place in members_of, or one past their end or more.
template <NamedEnum Enum>
constexpr std::size_t position_of(Enum value) noexcept {
  if constexpr (counts_from_zero<Enum>) return static_cast<std::size_t>(value);
  auto position = static_cast<std::size_t>(value);
  if (position < members_of<Enum>.size() && members_of<Enum>[position].value == value)
    return position;
  position = 0;
  while (position < members_of<Enum>.size() && members_of<Enum>[position].value != value)
    ++position;
  return position;
}

template <NamedEnum Enum>
constexpr Member<Enum> find_member(Enum value) noexcept {
  const std::size_t position = position_of(value);
  if (position < members_of<Enum>.size()) return members_of<Enum>[position];
  return {value, unlisted_member, hash_name(unlisted_member)};
}

/// The names of an enum's members.
struct EnumNames {
  std::uint64_t key;  ///< A hash of them, never 0. An address would not survive a hot reload.
  std::size_t count;
  std::string_view (*text)(std::size_t position);
};

template <NamedEnum Enum>
inline constexpr EnumNames names_of_enum{
    [] {
      std::uint64_t hash = 14695981039346656037U;  // FNV-1a
      for (const auto& member : members_of<Enum>) {
        for (const char c : member.text)
          hash = (hash ^ static_cast<unsigned char>(c)) * 1099511628211U;
        hash = (hash ^ ',') * 1099511628211U;
      }
      return hash | 1U;
    }(),
    members_of<Enum>.size(), [](std::size_t position) { return members_of<Enum>[position].text; }};

/// A short name as a few numbers, which for a literal the compiler works out.
struct PackedName {
  static constexpr std::size_t max_size = 24;

  PackedName() = default;
  /// `size` is at most max_size.
  PackedName(const char* text, std::size_t size) noexcept { std::memcpy(words.data(), text, size); }

  std::array<std::uint64_t, max_size / 8> words{};
};

/// A name that the library keeps. Its text ends in a null character.
struct Symbol {
  std::int32_t id = -1;
  std::uint32_t hash = hash_name("");
  std::string_view text = "";  // NOLINT(readability-redundant-string-init): c_str() reads it.
};
inline constexpr Symbol no_symbol{};

}  // namespace detail

/// A name as an argument: a UTF-8 string or an enum member. It does not own its text.
class Name {
 public:
  constexpr Name() noexcept = default;
  constexpr Name(std::string_view text) noexcept : text_(text), hash_(detail::hash_name(text)) {}
  constexpr Name(const char* text) noexcept : Name(std::string_view(text != nullptr ? text : "")) {}
  Name(const std::string& text) noexcept : Name(std::string_view(text)) {}
  constexpr Name(const detail::Symbol& symbol) noexcept : text_(symbol.text), hash_(symbol.hash) {}
  template <NamedEnum Enum>
  constexpr Name(Enum member) noexcept : Name(detail::find_member(member)) {}

  /// For bindings: a member of another language's enum.
  [[nodiscard]] static constexpr Name enum_member(std::string_view text) noexcept {
    Name name(text);
    name.is_enum_member_ = true;
    return name;
  }

  [[nodiscard]] constexpr std::string_view text() const noexcept { return text_; }
  [[nodiscard]] constexpr std::uint32_t hash() const noexcept { return hash_; }
  [[nodiscard]] constexpr bool is_enum_member() const noexcept { return is_enum_member_; }

 private:
  template <class Enum>
  constexpr explicit Name(const detail::Member<Enum>& member) noexcept
      : text_(member.text), hash_(member.hash), is_enum_member_(true) {}

  std::string_view text_;
  std::uint32_t hash_ = detail::hash_name("");
  bool is_enum_member_ = false;
};

/// A name as a result, with its id. It compares with strings, enum members and ids, and is valid
/// while the chart, machine or crowd that gave it lives. An empty one is false.
template <class Id>
class Named {
 public:
  constexpr Named() noexcept = default;
  constexpr explicit Named(const detail::Symbol& symbol) noexcept : symbol_(&symbol) {}

  [[nodiscard]] constexpr Id id() const noexcept { return Id{symbol_->id}; }
  [[nodiscard]] constexpr std::string_view text() const noexcept { return symbol_->text; }
  [[nodiscard]] constexpr const char* c_str() const noexcept { return symbol_->text.data(); }
  constexpr explicit operator bool() const noexcept { return symbol_->id >= 0; }
  constexpr operator Name() const noexcept { return *symbol_; }

  friend constexpr bool operator==(Named a, Named b) noexcept { return a.text() == b.text(); }
  friend constexpr bool operator==(Named a, Name b) noexcept { return a.text() == b.text(); }
  friend constexpr bool operator==(Named a, Id b) noexcept { return a.id() == b; }

  template <class Traits>
  friend std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                                      Named named) {
    return out << named.text();
  }

 private:
  const detail::Symbol* symbol_ = &detail::no_symbol;
};

using StateName = Named<StateId>;
using EventName = Named<EventId>;
using VariableName = Named<VariableId>;
using ActionName = Named<ActionId>;
using SymbolName = Named<SymbolId>;
using ConstantName = Named<ConstantId>;

/// An argument that takes a name or, to skip the look-up, an id.
template <class Id>
class Ref {
 public:
  constexpr Ref(Id id) noexcept : id_(id), is_id_(true) {}
  template <std::convertible_to<Name> Text>
  constexpr Ref(const Text& name) noexcept : name_(name) {}

  [[nodiscard]] constexpr bool is_id() const noexcept { return is_id_; }
  [[nodiscard]] constexpr Id id() const noexcept { return id_; }
  [[nodiscard]] constexpr const Name& name() const noexcept { return name_; }

 private:
  Name name_;
  Id id_ = Id::none;
  bool is_id_ = false;
};

using StateRef = Ref<StateId>;
using EventRef = Ref<EventId>;
using VariableRef = Ref<VariableId>;
using ActionRef = Ref<ActionId>;
using SymbolRef = Ref<SymbolId>;
using ConstantRef = Ref<ConstantId>;

}  // namespace fsm
