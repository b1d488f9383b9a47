// The subcommands of `fsm`. Each fails by throwing an exception whose message starts with the
// place.
#pragma once

#include <fsm/inspect.hpp>

#include <string>
#include <vector>

namespace fsm::cli {

struct RunArguments {
  std::string chart;
  std::string script;  ///< Empty or `-` for standard input.
  std::string trace;   ///< Empty for none.
};

void run(const RunArguments& arguments);

struct CheckArguments {
  std::vector<std::string> charts;
  bool is_strict = false;
  bool as_json = false;
};

/// Says whether the charts passed.
[[nodiscard]] bool check(const CheckArguments& arguments);

struct DrawArguments {
  std::string chart;
  std::string format;  ///< Empty to go by the name of the output.
  std::string output;  ///< Empty or `-` for standard output, here and below.
  DiagramPart part;
};

void draw(const DrawArguments& arguments);

struct ViewArguments {
  std::string trace;
  std::string output;
  bool is_live = false;
  int port = 0;  ///< 0 for any that is free.
  bool opens_browser = true;
  bool is_attached = false;  ///< It ends once standard input has, and no page is open.
};

void view(const ViewArguments& arguments);
/// Serves until it is interrupted.
void view_live(const ViewArguments& arguments);

}  // namespace fsm::cli
