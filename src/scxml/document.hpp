// A chart file as an XML tree, with its line numbers and the errors found in it.
#pragma once

#include <fsm/error.hpp>
#include <pugixml.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "expression/allowance.hpp"

namespace fsm::detail {

/// The lines of a chart file in any encoding, as UTF-8.
[[nodiscard]] std::vector<std::string> decode_lines(std::string_view bytes);

class Document {
 public:
  /// Throws ChartError unless `bytes` are XML with one root element.
  Document(std::string_view bytes, std::string_view file, std::vector<Diagnostic>& errors);

  [[nodiscard]] pugi::xml_node root() const { return tree_.document_element(); }
  [[nodiscard]] int line_of(pugi::xml_node node) const;
  [[nodiscard]] int line_of(pugi::xml_node node, pugi::xml_attribute attribute) const;

  /// Notes an error and lets reading go on, unless there are too many.
  void report(int line, std::string message);
  /// Reports any text directly inside `node`.
  void refuse_text(pugi::xml_node node);
  /// Throws ChartError with this error and those before it.
  [[noreturn]] void give_up(int line, std::string message);

  [[nodiscard]] Allowance& allowance() { return allowance_; }

 private:
  void index_lines(std::string_view bytes, pugi::xml_encoding encoding);
  void check_utf8(std::string_view bytes);
  void check_top_level();
  [[nodiscard]] int line_at(std::ptrdiff_t offset) const;

  std::string file_;
  std::vector<Diagnostic>& errors_;
  Allowance allowance_;
  pugi::xml_document tree_;
  std::vector<std::ptrdiff_t> line_ends_;  // In the UTF-8 form of the file, which pugixml parses.
};

[[nodiscard]] inline bool is_text(pugi::xml_node node) {
  return node.type() == pugi::node_pcdata || node.type() == pugi::node_cdata;
}

}  // namespace fsm::detail
