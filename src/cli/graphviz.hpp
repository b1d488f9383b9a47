#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace fsm::cli {

/// Runs `dot -Tsvg` from the path, without a shell. Nothing if it is not installed; throws if it
/// fails.
[[nodiscard]] std::optional<std::string> render_svg(std::string_view dot);

}  // namespace fsm::cli
