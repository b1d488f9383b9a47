// The states that have `fsm:src`.
#pragma once

#include <cstddef>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "definition/mounting.hpp"
#include "scxml/part_files.hpp"

namespace fsm::detail {

/// Mounts the parts that one definition uses, while it is being read.
class PartUses {
 public:
  /// Gives the definition of a part that stands `depth` levels deep.
  using Read = std::function<const Definition&(PartFiles::Found part, std::size_t depth)>;

  PartUses(Definition& user, ChartFile& file, PartFiles& files, Read read);

  /// Adds the state that `element` describes, with its part in it. If there is no such part, that
  /// is reported and the state is added without. Throws Error as Definition::add_state does.
  void add_state(const Element& element, StateDef state, std::size_t depth);
  /// Once the user's own variables are all there.
  void add_variables();

 private:
  [[nodiscard]] const Definition* find_part(const Element& element, const std::string& state,
                                            std::size_t depth);
  [[nodiscard]] PartArguments read_arguments(const Element& element, const Definition* part);
  void add_stand_ins();

  Definition& user_;
  ChartFile& file_;
  PartFiles& files_;
  Read read_;
  std::vector<PartValues> values_;
  std::vector<PartArgument> locations_;
  std::set<std::string, std::less<>> empty_holders_;
};

}  // namespace fsm::detail
