// A chart file as an XML tree, with its line numbers and the errors found in it.
#pragma once

#include <fsm/error.hpp>
#include <pugixml.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "expression/allowance.hpp"
#include "support/error_list.hpp"

namespace fsm::detail {

/// The lines of a chart file in any encoding, as UTF-8.
[[nodiscard]] std::vector<std::string> decode_lines(std::string_view bytes);

/// What the files of one load share.
struct Load {
  ErrorList errors;
  std::size_t reports = 0;  ///< With those of a cause that is listed already.
  Allowance allowance;
  std::vector<std::string> users;  ///< Of the part that is being read, from the innermost.
};

class Document {
 public:
  /// Throws ChartError unless `bytes` are XML with one root element.
  Document(std::string_view bytes, std::string_view file, Load& load);

  [[nodiscard]] const std::string& file() const { return file_; }
  [[nodiscard]] pugi::xml_node root() const { return tree_.document_element(); }
  [[nodiscard]] int line_of(pugi::xml_node node) const;
  [[nodiscard]] int line_of(pugi::xml_node node, pugi::xml_attribute attribute) const;
  /// No line of the root, or of one of its children, comes after this one.
  [[nodiscard]] int last_line_of(pugi::xml_node node) const;

  /// Notes an error and lets reading go on, unless there are too many. Errors with the same
  /// `cause`, by default the message, are reported as one.
  void report(int line, std::string message, std::string cause = {});
  /// Reports the Error that `change()` throws, and says whether there was none.
  template <class Change>
  bool attempt(int line, const Change& change) {
    try {
      change();
      return true;
    } catch (const ChartError&) {
      throw;
    } catch (const Error& error) {
      refuse(line, error);
      return false;
    }
  }
  /// Reports any text directly inside `node`.
  void refuse_text(pugi::xml_node node);
  /// Throws ChartError with this error and those before it.
  [[noreturn]] void give_up(int line, std::string message);

  [[nodiscard]] Allowance& allowance() { return load_.allowance; }
  [[nodiscard]] Load& load() { return load_; }

 private:
  void refuse(int line, const Error& error);
  void index_lines(std::string_view bytes, pugi::xml_encoding encoding);
  void check_utf8(std::string_view bytes);
  void check_top_level();
  [[nodiscard]] int line_at(std::ptrdiff_t offset) const;

  std::string file_;
  Load& load_;
  pugi::xml_document tree_;
  std::vector<std::ptrdiff_t> line_ends_;  // In the UTF-8 form of the file, which pugixml parses.
};

[[nodiscard]] inline bool is_text(pugi::xml_node node) {
  return node.type() == pugi::node_pcdata || node.type() == pugi::node_cdata;
}

}  // namespace fsm::detail
