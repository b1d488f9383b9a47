// What an explanation rests on, so that one can serve for many moments of a trace.
#pragma once

#include <fsm/event.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "rules/agent.hpp"

namespace fsm::detail {

/// An explanation that is given one of these leaves blanks for the numbers that change all the
/// time. With the same states active and the same transitions waiting, it then reads the same
/// wherever its grounds hold.
class Grounds {
 public:
  /// The viewer fills these in: `v` for the value of a variable, and `t` for the time in a state.
  [[nodiscard]] static std::string blank(char kind, std::size_t subject);
  /// Nothing if `input` is neither.
  [[nodiscard]] static std::optional<std::string> blank_for(const Agent& agent,
                                                            const Operation& input);

  /// These note what the agent gives now. `data` must outlive this.
  void add_test(const Agent& agent, Expr test, const EventData* data);
  /// For a value that the explanation spells out.
  void add_value(const Agent& agent, Expr expression, const EventData* data);
  void add_delay(const Agent& agent, const Edge& edge);

  [[nodiscard]] bool hold_for(const Agent& agent) const;
  [[nodiscard]] std::size_t size() const noexcept { return tests_.size() + delays_.size(); }

 private:
  struct Test {
    Expr expression;
    const EventData* data;
    bool is_exact;                        // Otherwise only its truth matters.
    std::optional<std::uint64_t> result;  // Nothing if it fails.
  };
  struct Delay {
    const Edge* edge;
    std::optional<Ticks> length;  // Nothing once it is over.
  };

  std::vector<Test> tests_;
  std::vector<Delay> delays_;
};

}  // namespace fsm::detail
