#pragma once

#include <fsm/limits.hpp>

#include <cstddef>

#include "support/fail.hpp"

namespace fsm::detail {

/// Counts what is read of one chart file, or of one text given in code. A few bytes of either can
/// take hundreds in memory, so its size alone is no bound. Throws Error past a limit.
class Allowance {
 public:
  void spend_statement() {
    if (++statements_ > limits::statements) {
      fail(ErrorCode::limit, "there are more than {} statements", limits::statements);
    }
  }

  void spend_tokens(std::size_t count) {
    tokens_ += count;
    if (tokens_ > limits::tokens) {
      fail(ErrorCode::limit, "there are more than {} names, numbers and operators", limits::tokens);
    }
  }

 private:
  std::size_t statements_ = 0;
  std::size_t tokens_ = 0;
};

}  // namespace fsm::detail
