#include <fsm/callback.hpp>
#include <fsm/error.hpp>

#include <fmt/format.h>

#include <functional>
#include <utility>

namespace fsm {
namespace {

std::string one_per_line(const std::vector<Diagnostic>& diagnostics) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (!text.empty()) text += '\n';
    text += diagnostic.to_string();
  }
  return text;
}

}  // namespace

void detail::throw_empty_callback() { throw std::bad_function_call(); }

Error::Error(ErrorCode code, const std::string& message)
    : std::runtime_error(message), code_(code) {}

std::string Diagnostic::to_string() const {
  if (file.empty()) return message;
  if (line == 0) return fmt::format("{}: {}", file, message);
  return fmt::format("{}:{}: {}", file, line, message);
}

ChartError::ChartError(std::vector<Diagnostic> diagnostics)
    : Error(ErrorCode::bad_chart, one_per_line(diagnostics)),
      diagnostics_(std::move(diagnostics)) {}

}  // namespace fsm
