#pragma once

#include <string>

namespace fsm::cli {

/// Asks the system to show a page, without a shell. False if there is no program to ask.
[[nodiscard]] bool open_in_browser(std::string address);

}  // namespace fsm::cli
