#include "scxml/document.hpp"

#include <fmt/format.h>
#include <fsm/limits.hpp>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "definition/sources.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

/// The bytes of a file as the code units of its encoding.
class CodeUnits {
 public:
  CodeUnits(std::string_view bytes, pugi::xml_encoding encoding)
      : bytes_(bytes),
        is_big_endian_(encoding == pugi::encoding_utf16_be || encoding == pugi::encoding_utf32_be),
        is_utf8_(encoding == pugi::encoding_utf8) {
    if (encoding == pugi::encoding_utf16_le || encoding == pugi::encoding_utf16_be) width_ = 2;
    if (encoding == pugi::encoding_utf32_le || encoding == pugi::encoding_utf32_be) width_ = 4;
  }

  [[nodiscard]] std::size_t size() const { return bytes_.size() / width_; }

  [[nodiscard]] std::uint32_t operator[](std::size_t index) const {
    std::uint32_t unit = 0;
    for (std::size_t i = 0; i < width_; ++i) {
      const char byte = bytes_[index * width_ + (is_big_endian_ ? i : width_ - 1 - i)];
      unit = (unit << 8U) | static_cast<unsigned char>(byte);
    }
    return unit;
  }

  /// The units from `begin` up to `end`.
  [[nodiscard]] std::string to_utf8(std::size_t begin, std::size_t end) const {
    if (is_utf8_) return std::string(bytes_.substr(begin, end - begin));
    std::string text;
    for (std::size_t i = begin; i < end; ++i) {
      std::uint32_t letter = (*this)[i];
      if (letter >> 10U == 0x36 && i + 1 < end && (*this)[i + 1] >> 10U == 0x37) {  // A pair.
        letter = 0x10000 + ((letter & 0x3FFU) << 10U) + ((*this)[++i] & 0x3FFU);
      }
      append_code_point(text, letter);
    }
    return text;
  }

  [[nodiscard]] int utf8_size(std::uint32_t unit) const {
    if (is_utf8_ || unit < 0x80) return 1;
    const bool is_half_a_pair = unit >= 0xD800 && unit <= 0xDFFF;
    if (unit < 0x800 || is_half_a_pair) return 2;
    return unit < 0x10000 ? 3 : 4;
  }

 private:
  std::string_view bytes_;
  std::size_t width_ = 1;
  bool is_big_endian_;
  bool is_utf8_;
};

// UTF-16 counts too, because text that a host has decoded still carries its old declaration.
bool is_unicode(std::string encoding) {
  for (char& c : encoding) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return encoding.empty() || encoding.starts_with("utf") || encoding.ends_with("ascii");
}

std::string_view describe(const pugi::xml_parse_result& result) {
  switch (result.status) {
    case pugi::status_end_element_mismatch:
      return "an element is not closed, or is closed with another name";
    case pugi::status_unrecognized_tag: return "\"<\" starts no tag; in a text, write &lt;";
    case pugi::status_bad_start_element: return "a start tag is broken; in a text, write < as &lt;";
    case pugi::status_bad_attribute: return "an attribute is not of the form name=\"value\"";
    default: return result.description();
  }
}

}  // namespace

std::vector<std::string> decode_lines(std::string_view bytes) {
  const pugi::xml_encoding encoding =
      pugi::xml_document().load_buffer(bytes.data(), bytes.size(), pugi::parse_minimal).encoding;
  const CodeUnits units(bytes, encoding);
  std::vector<std::string> lines;
  for (std::size_t i = 0, begin = 0; i <= units.size(); ++i) {
    const std::uint32_t unit = i < units.size() ? units[i] : '\r';
    if (unit != '\n' && unit != '\r') continue;
    if (unit == '\r' || i == 0 || units[i - 1] != '\r') lines.push_back(units.to_utf8(begin, i));
    begin = i + 1;
  }
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (lines[0].starts_with(byte_order_mark)) lines[0].erase(0, byte_order_mark.size());
  return lines;
}

Document::Document(std::string_view bytes, std::string_view file, Load& load)
    : file_(file), load_(load) {
  if (bytes.size() > limits::file_size) {
    give_up(0, fmt::format("the chart is larger than {} MiB", limits::file_size >> 20U));
  }
  // As a fragment, so that text around the root is kept and can be refused.
  constexpr unsigned options =
      pugi::parse_default | pugi::parse_declaration | pugi::parse_doctype | pugi::parse_fragment;
  const pugi::xml_parse_result result = tree_.load_buffer(bytes.data(), bytes.size(), options);
  if (result.status == pugi::status_out_of_memory) throw std::bad_alloc();
  index_lines(bytes, result.encoding);
  if (result.encoding == pugi::encoding_utf8) check_utf8(bytes);
  if (!result) give_up(line_at(result.offset), fmt::format("bad XML: {}", describe(result)));
  check_top_level();
}

int Document::line_of(pugi::xml_node node) const { return line_at(node.offset_debug()); }

int Document::line_of(pugi::xml_node node, pugi::xml_attribute attribute) const {
  // Both names point into the parsed text.
  return line_at(node.offset_debug() + (attribute.name() - node.name()));
}

int Document::last_line_of(pugi::xml_node node) const {
  const pugi::xml_node next = node.next_sibling();
  return next.type() == pugi::node_element ? line_of(next)
                                           : static_cast<int>(line_ends_.size()) + 1;
}

void Document::report(int line, std::string message, std::string cause) {
  // Even an error of a known cause takes time, as for a suggestion.
  constexpr std::size_t most_reports = 10 * ErrorList::most;
  if (load_.errors.size() >= ErrorList::most || ++load_.reports > most_reports) {
    give_up(line, "too many errors; the rest was not read");
  }
  if (cause.empty()) cause = message;
  load_.errors.add({file_, line, std::move(message) + mention_users(load_.users)},
                   std::move(cause));
}

void Document::refuse(int line, const Error& error) {
  if (error.code() == ErrorCode::limit) give_up(line, error.what());
  report(line, error.what());
}

void Document::refuse_text(pugi::xml_node node) {
  for (const pugi::xml_node child : node.children()) {
    const std::string_view value = child.value();
    const std::string_view text = trim(value);
    if (!is_text(child) || text.empty()) continue;
    const auto blank_lines = static_cast<int>(std::count(value.data(), text.data(), '\n'));
    const std::string place =
        node == tree_ ? "outside the root element" : fmt::format("in <{}>", node.name());
    report(line_of(child) + blank_lines, fmt::format("unexpected text {} {}", quote(text), place));
  }
}

void Document::give_up(int line, std::string message) {
  std::vector<Diagnostic> errors = load_.errors.list();
  errors.push_back({file_, line, std::move(message) + mention_users(load_.users)});
  throw ChartError(std::move(errors));
}

void Document::index_lines(std::string_view bytes, pugi::xml_encoding encoding) {
  const CodeUnits units(bytes, encoding);
  const std::size_t count = units.size();
  std::ptrdiff_t offset = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint32_t unit = units[i];
    if (unit == '\n' || (unit == '\r' && (i + 1 == count || units[i + 1] != '\n'))) {
      line_ends_.push_back(offset);
    }
    offset += units.utf8_size(unit);
  }
}

// pugixml takes every encoding that it does not know for UTF-8.
void Document::check_utf8(std::string_view bytes) {
  const std::string declared = tree_.first_child().type() == pugi::node_declaration
                                   ? tree_.first_child().attribute("encoding").value()
                                   : "";
  if (!is_unicode(declared)) {
    give_up(1, fmt::format("the encoding {} is not supported; save the file as UTF-8 and declare "
                           "it so",
                           quote(declared)));
  }
  for (std::size_t offset = 0; offset < bytes.size();) {
    const std::size_t size = first_code_point(bytes.substr(offset)).size;
    if (size == 0) {
      give_up(line_at(static_cast<std::ptrdiff_t>(offset)),
              "this line is not UTF-8; save the file as UTF-8");
    }
    offset += size;
  }
}

void Document::check_top_level() {
  if (root().empty()) give_up(1, "this is not a chart: there is no <scxml> element");
  refuse_text(tree_.root());
  for (const pugi::xml_node node : tree_.children()) {
    if (node.type() == pugi::node_element && node != root()) {
      report(line_of(node), fmt::format("<{}> comes after the end of the chart", node.name()));
    }
    if (node.type() == pugi::node_doctype &&
        std::string_view(node.value()).find("<!") != std::string_view::npos) {
      give_up(line_of(node), "entities and other declarations in a DOCTYPE are not supported");
    }
  }
}

int Document::line_at(std::ptrdiff_t offset) const {
  const auto end = std::lower_bound(line_ends_.begin(), line_ends_.end(), offset);
  return static_cast<int>(end - line_ends_.begin()) + 1;
}

}  // namespace fsm::detail
