#include "inspect/wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "expression/printer.hpp"
#include "support/text.hpp"

namespace fsm::detail {

std::string printable(std::string_view text, std::size_t longest) {
  std::string shown;
  while (!text.empty() && shown.size() < longest) {
    const auto [letter, size] = first_code_point(text);
    const bool is_control = letter < U' ' || (letter >= 0x7F && letter < 0xA0);
    const bool is_plain = size != 0 && !is_control && letter != 0x2028 && letter != 0x2029 &&
                          letter != 0xFFFE && letter != 0xFFFF;
    shown += is_plain ? std::string(text.substr(0, size))
                      : fmt::format("\\x{:02X}", static_cast<unsigned char>(text[0]));
    text.remove_prefix(is_plain ? size : 1);
  }
  return text.empty() ? shown : shown + "...";
}

std::string show_value(VariableType type, double value) {
  if (type == VariableType::boolean) return value != 0 ? "true" : "false";
  if (type != VariableType::float32 || !std::isfinite(value)) return format_number(value);
  return fmt::format("{}", static_cast<float>(value));
}

std::string show_value(const Definition& definition, VariableType type, double value) {
  const SymbolName symbol =
      type == VariableType::symbol ? definition.symbols().with_id(value) : SymbolName();
  if (!symbol) return show_value(type, value);
  return printable(to_text(Expression{.op = Op::symbol, .name = std::string(symbol.text())}));
}

std::string show_seconds(double seconds) {
  const double rounded = std::round(seconds * 1000) / 1000;
  return (rounded != 0 ? format_number(rounded) : fmt::format("{:.3g}", seconds)) + " s";
}

std::string show_events(const TransitionDef& transition) {
  std::vector<std::string_view> events = split_words(transition.on);
  std::erase(events, polled_descriptor);
  return printable(fmt::format("{}", fmt::join(events, ", ")));
}

std::string show_transition(const TransitionDef& transition) {
  std::string text = printable(transition.from);
  if (transition.any) text = text.empty() ? "any" : "any in " + text;
  if (text.empty()) text = "machine";
  if (transition.to.empty()) {
    text += transition.pop ? " pops" : " (no target)";
  } else {
    text += printable(fmt::format(" {} {}", transition.push ? "pushes" : "->",
                                  fmt::join(transition.to, " and ")));
  }
  const std::string events = show_events(transition);
  return events.empty() ? text : fmt::format("{} on {}", text, events);
}

}  // namespace fsm::detail
