// What the fuzz targets hold the library to, beyond what the sanitizers see.
#pragma once

#include <fsm/fsm.hpp>

#include <cstdint>
#include <map>
#include <vector>

/// Aborts, which the fuzzer reports as a finding, unless `holds`.
void require(bool holds, const char* what);

/// Says whether `call` got through without an Error. Any other exception is a finding.
template <class Call>
bool succeeds(const Call& call) {
  try {
    call();
    return true;
  } catch (const fsm::Error& error) {
    require(*error.what() != '\0', "an error has a message");
    return false;
  }
}

struct Branch {
  std::int32_t parent = -1;
  fsm::StateKind kind = fsm::StateKind::normal;
};
/// The states of a chart, by id.
using Tree = std::map<std::int32_t, Branch>;

[[nodiscard]] Tree tree_of(const fsm::Catalog& chart);

/// Either nothing is active, or one child of each active parent and every region is.
void require_legal(const Tree& tree, const std::vector<std::int32_t>& leaves);
void require_legal(const Tree& tree, const std::vector<fsm::StateName>& leaves);

/// Steps a machine and a crowd on the chart. They must agree, stay legal, and take back their own
/// snapshots.
void exercise(const fsm::Chart& chart);
