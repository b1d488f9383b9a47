// The functions of SLEEF that are used. It promises that those named `cinz` give the same bits on
// every platform and for every width of vector, within 1 ULP of the truth. They are declared here
// because cmake/Sleef.cmake does not make its header.
#pragma once

#include <cstddef>
#include <cstring>

#include "expression/syntax.hpp"

/// Declares one variant of them, and defines one of the functions below with it.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define FSM_SLEEF(name, Vector, lanes, suffix)                                      \
  extern "C" {                                                                      \
  Vector Sleef_cinz_exp##suffix(Vector);                                            \
  Vector Sleef_cinz_log##suffix(Vector);                                            \
  Vector Sleef_cinz_sin##suffix(Vector);                                            \
  Vector Sleef_cinz_cos##suffix(Vector);                                            \
  Vector Sleef_cinz_atan2##suffix(Vector, Vector);                                  \
  Vector Sleef_cinz_pow##suffix(Vector, Vector);                                    \
  }                                                                                 \
  void fsm::detail::name(Op op, const double* x, const double* y, std::size_t size, \
                         double* out) noexcept {                                    \
    for (std::size_t first = 0; first < size; first += lanes) {                     \
      Vector left;                                                                  \
      Vector right;                                                                 \
      std::memcpy(&left, x + first, sizeof left);                                   \
      std::memcpy(&right, y + first, sizeof right);                                 \
      switch (op) {                                                                 \
        case Op::exp: left = Sleef_cinz_exp##suffix(left); break;                   \
        case Op::log: left = Sleef_cinz_log##suffix(left); break;                   \
        case Op::sin: left = Sleef_cinz_sin##suffix(left); break;                   \
        case Op::cos: left = Sleef_cinz_cos##suffix(left); break;                   \
        case Op::atan2: left = Sleef_cinz_atan2##suffix(left, right); break;        \
        default: left = Sleef_cinz_pow##suffix(left, right);                        \
      }                                                                             \
      std::memcpy(out + first, &left, sizeof left);                                 \
    }                                                                               \
  }
// NOLINTEND(bugprone-macro-parentheses)

namespace fsm::detail {

// These apply exp, log, sin, cos, atan2 or C's pow to arrays, and go on to the end of a vector.
// One argument is given as both `x` and `y`.

void sleef_scalars(Op op, const double* x, const double* y, std::size_t size, double* out) noexcept;
/// With the vectors that every processor of its kind has, if there are any.
void sleef_vectors(Op op, const double* x, const double* y, std::size_t size, double* out) noexcept;
// These are there only where FSM_SLEEF_AVX is defined.
void sleef_avx(Op op, const double* x, const double* y, std::size_t size, double* out) noexcept;
void sleef_avx512(Op op, const double* x, const double* y, std::size_t size, double* out) noexcept;

}  // namespace fsm::detail
