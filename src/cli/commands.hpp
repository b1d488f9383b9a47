// The subcommands of `fsm`. Each fails by throwing an exception whose message starts with the
// place.
#pragma once

#include <string>

namespace fsm::cli {

struct RunArguments {
  std::string chart;
  std::string script;  ///< Empty or `-` for standard input.
};

void run(const RunArguments& arguments);

}  // namespace fsm::cli
