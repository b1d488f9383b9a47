// How the library holds the host's lambdas and functions.
#pragma once

#include <fsm/export.h>
#include <fsm/event.hpp>

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <new>
#include <string_view>
#include <type_traits>
#include <utility>

namespace fsm {

/// Something to call with a `const Change&` or with no argument.
template <class Callable>
concept Hook = std::invocable<Callable&, const Change&> || std::invocable<Callable&>;

/// For bindings: where a callback is called from, which it then need not remember.
struct CallSite {
  void* context = nullptr;  ///< As given to FSMSystem::set_call_context.
  /// The id of a listener's state, or of the name of a guard or an action; otherwise -1.
  std::int32_t subject = -1;
};

namespace detail {

[[noreturn]] FSM_API void throw_empty_callback();

/// An object on the heap, whatever its type.
struct Box {
  Box() = default;
  Box(const Box&) = delete;
  Box& operator=(const Box&) = delete;
  virtual ~Box() = default;

  Box* next = nullptr;  ///< Lets a machine list what it has to free without allocating.
};

template <class Value>
struct Boxed final : Box {
  explicit Boxed(Value given) : value(std::move(given)) {}

  Value value;
};

/// As std::function, for any signature of Callback. A machine holds one for each guard and
/// listener, so it is smaller, and moving it runs none of the host's code.
class Callable {
 public:
  union Argument {
    constexpr Argument(const Change& given) noexcept : change(&given) {}
    constexpr Argument(const std::string_view& given) noexcept : text(&given) {}
    constexpr Argument(double given) noexcept : dt(given) {}

    const Change* change;
    const std::string_view* text;
    double dt;
  };

  /// 0 or 1, or else the bits of a number. So a guard's truth takes no conversion.
  using Answer = std::uint64_t;

  Callable() = default;
  /// `Call::run(target, argument, site)` is to call it.
  template <class Call, class Target>
  Callable(Call /*call*/, Target target) : type_(&type_of<Call, Target>) {
    if constexpr (is_inline<Call, Target>) {
      ::new (static_cast<void*>(storage_.data())) Target(std::move(target));
    } else {
      set_box(new Boxed<Target>(std::move(target)));
    }
  }
  Callable(const Callable& other) : type_(other.type_), storage_(other.storage_) {
    if (is_boxed()) set_box(type_->copy(*other.box()));
  }
  /// A call of `other` that is running goes on unharmed, for as long as its memory lives.
  Callable(Callable&& other) noexcept
      : type_(std::exchange(other.type_, nullptr)), storage_(other.storage_) {}
  // Not one operator that takes a value, which Clang 14 never destroys after a template's `= {}`.
  Callable& operator=(const Callable& other) {
    *this = Callable(other);
    return *this;
  }
  Callable& operator=(Callable&& other) noexcept {
    Callable taken(std::move(other));
    std::swap(type_, taken.type_);
    std::swap(storage_, taken.storage_);
    return *this;
  }
  ~Callable() {
    if (is_boxed()) delete box();
  }

  explicit operator bool() const noexcept { return type_ != nullptr; }
  bool operator()(Argument argument, CallSite site) const {
    return type_->call(*this, argument, site) != 0;
  }
  [[nodiscard]] double number(Argument argument, CallSite site) const {
    const Answer answer = type_->call(*this, argument, site);
    return answer <= 1 ? static_cast<double>(answer) : std::bit_cast<double>(answer);
  }
  [[nodiscard]] static Answer answer_of(double number) noexcept {
    const auto bits = std::bit_cast<Answer>(number);
    return number == 0 || bits == 1 ? 0 : bits;
  }

  /// Empties it, and gives what there is to free.
  [[nodiscard]] std::unique_ptr<Box> release() noexcept {
    std::unique_ptr<Box> owned(is_boxed() ? box() : nullptr);
    type_ = nullptr;
    return owned;
  }
  /// It must hold a `Target` that is small enough to need no box.
  template <class Target>
  [[nodiscard]] const Target& inline_target() const noexcept {
    static_assert(fits<Target>);
    return *std::launder(reinterpret_cast<const Target*>(storage_.data()));
  }

 private:
  struct Type {
    Answer (*call)(const Callable&, Argument, CallSite);
    Box* (*copy)(const Box&);  ///< Null unless it is boxed.
  };
  using Storage = std::array<std::byte, 2 * sizeof(void*)>;

  template <class Target>
  static constexpr bool fits = std::is_trivially_copyable_v<Target> &&
                               sizeof(Target) <= sizeof(Storage) &&
                               alignof(Target) <= alignof(void*);
  /// One that changes itself must stay in place while it runs.
  template <class Call, class Target>
  static constexpr bool is_inline = fits<Target>&& Call::template accepts<const Target>;

  template <class Call, class Target>
  static Answer call(const Callable& self, Argument argument, CallSite site) {
    if constexpr (is_inline<Call, Target>) {
      return Call::run(*std::launder(reinterpret_cast<Target*>(self.storage_.data())), argument,
                       site);
    } else {
      return Call::run(static_cast<Boxed<Target>*>(self.box())->value, argument, site);
    }
  }
  template <class Target>
  static Box* copy(const Box& box) {
    return new Boxed<Target>(static_cast<const Boxed<Target>&>(box).value);
  }
  template <class Call, class Target>
  static constexpr Type type_of{&call<Call, Target>,
                                is_inline<Call, Target> ? nullptr : &copy<Target>};

  [[nodiscard]] bool is_boxed() const noexcept {
    return type_ != nullptr && type_->copy != nullptr;
  }
  [[nodiscard]] Box* box() const noexcept {
    return *std::launder(reinterpret_cast<Box* const*>(storage_.data()));
  }
  void set_box(Box* box) noexcept { ::new (static_cast<void*>(storage_.data())) Box*(box); }

  const Type* type_ = nullptr;
  alignas(void*) mutable Storage storage_{};
};

template <class Parameter>
Parameter unpack(Callable::Argument argument) noexcept {
  if constexpr (std::same_as<Parameter, double>) {
    return argument.dt;
  } else if constexpr (std::same_as<Parameter, std::string_view>) {
    return *argument.text;
  } else {
    return *argument.change;
  }
}

template <class Result, class Target, class... Args>
Callable::Answer call_for_answer(Target& target, Args&&... args) {
  if constexpr (std::is_void_v<Result>) {
    static_cast<void>(std::invoke(target, std::forward<Args>(args)...));
    return 0;
  } else if constexpr (std::same_as<Result, double>) {
    return Callable::answer_of(
        static_cast<double>(std::invoke(target, std::forward<Args>(args)...)));
  } else {
    return static_cast<bool>(std::invoke(target, std::forward<Args>(args)...)) ? 1 : 0;
  }
}

template <class Result, class Parameter>
struct CallWithParameter {
  template <class Target>
  static constexpr bool accepts = std::invocable<Target&, Parameter>;
  static Callable::Answer run(auto& target, Callable::Argument argument, CallSite /*site*/) {
    return call_for_answer<Result>(target, unpack<Parameter>(argument));
  }
};

template <class Result>
struct CallWithNothing {
  template <class Target>
  static constexpr bool accepts = std::invocable<Target&>;
  static Callable::Answer run(auto& target, Callable::Argument /*argument*/, CallSite /*site*/) {
    return call_for_answer<Result>(target);
  }
};

template <class Result, class Parameter>
struct CallWithSite {
  template <class Target>
  static constexpr bool accepts = std::invocable<Target&, Parameter, CallSite>;
  static Callable::Answer run(auto& target, Callable::Argument argument, CallSite site) {
    return call_for_answer<Result>(target, unpack<Parameter>(argument), site);
  }
};

}  // namespace detail

/// Holds something to call with a `Parameter` or with no argument. `Result` is bool, double or
/// void.
template <class Result, class Parameter = const Change&>
class Callback {
 public:
  Callback() = default;
  Callback(std::nullptr_t /*none*/) noexcept {}

  template <class Target>
  requires(!std::same_as<Target, Callback> && (std::invocable<Target&, Parameter> ||
                                               std::invocable<Target&>)) Callback(Target target) {
    if constexpr (std::is_pointer_v<Target> || requires { target.target_type(); }) {
      if (!target) return;
    }
    if constexpr (std::invocable<Target&, Parameter>) {
      callable_ = {detail::CallWithParameter<Result, Parameter>(), std::move(target)};
    } else {
      callable_ = {detail::CallWithNothing<Result>(), std::move(target)};
    }
  }

  /// For bindings: `target` also takes a CallSite.
  template <std::invocable<Parameter, CallSite> Target>
  [[nodiscard]] static Callback with_site(Target target) {
    Callback callback;
    callback.callable_ = {detail::CallWithSite<Result, Parameter>(), std::move(target)};
    return callback;
  }

  explicit operator bool() const noexcept { return static_cast<bool>(callable_); }
  Result operator()(Parameter parameter) const {
    if (!callable_) detail::throw_empty_callback();
    return static_cast<Result>(callable_.number(parameter, {}));
  }

  [[nodiscard]] const detail::Callable& callable() const& noexcept { return callable_; }
  [[nodiscard]] detail::Callable callable() && noexcept { return std::move(callable_); }

 private:
  detail::Callable callable_;
};

/// Takes `dt` in seconds.
using UpdateListener = Callback<void, double>;
using LogListener = Callback<void, std::string_view>;

}  // namespace fsm
