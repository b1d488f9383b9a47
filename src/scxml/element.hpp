// One element of a chart file, with its names resolved and its attributes checked.
#pragma once

#include <pugixml.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "expression/parser.hpp"
#include "scxml/document.hpp"
#include "scxml/vocabulary.hpp"

namespace fsm::detail {

/// The value of an attribute or the text of an element, and the line on which it starts.
struct Text {
  std::string value;
  int line = 0;
};

/// Whether a delay is an expression in seconds, such as `WINDUP` or `2 * WINDUP`, and no duration.
[[nodiscard]] bool is_named_delay(const Text& text);

/// Whatever is wrong is reported to the document, and the caller gets a stand-in or nothing.
class Element {
 public:
  /// `parent` is null for the root, and must outlive the element.
  Element(Document& document, pugi::xml_node node, const Element* parent);

  /// As the vocabulary spells it.
  [[nodiscard]] std::string_view name() const { return name_; }
  [[nodiscard]] pugi::xml_node node() const { return node_; }
  [[nodiscard]] int line() const { return document_.line_of(node_); }
  void report(int line, std::string message) const { document_.report(line, std::move(message)); }
  void report(std::string message) const { report(line(), std::move(message)); }

  /// Says whether the element may stand where it does, and if so reads its attributes. What follows
  /// is only for an element that was admitted.
  [[nodiscard]] bool admit();

  /// Visits the child elements, except for editors' data. They are not admitted yet.
  template <class Visit>
  void each_child(const Visit& visit) const {
    for (const pugi::xml_node node : node_.children()) {
      if (node.type() != pugi::node_element) continue;
      Element child(document_, node, this);
      if (!child.is_skipped()) visit(child);
    }
  }

  /// Null if it is absent.
  [[nodiscard]] const Text* attribute(std::string_view name) const;
  /// The names of those that an editor must have added without a namespace of its own.
  [[nodiscard]] const std::vector<Text>& ignored_attributes() const { return ignored_attributes_; }
  /// A required attribute that holds one name.
  [[nodiscard]] std::optional<std::string> word(std::string_view name) const;
  [[nodiscard]] std::vector<std::string> words(std::string_view name) const;
  /// One of `choices`, of which the first is the default.
  [[nodiscard]] std::string_view choice(std::string_view name, const Words& choices) const;
  [[nodiscard]] bool flag(std::string_view name) const;
  [[nodiscard]] std::optional<Formula> formula(std::string_view name) const;
  /// In seconds, from a number and a unit.
  [[nodiscard]] double duration(const Text& text) const;

  /// Without the escapes, in a file that says it has them.
  [[nodiscard]] std::string plain(std::string_view written) const;

  [[nodiscard]] Text text() const;
  /// The expression in `expr` or else in the element's text.
  [[nodiscard]] std::optional<Formula> value() const;

  /// `parser(text, line, allowance)`, or an empty result after a syntax error.
  template <class Parser>
  [[nodiscard]] auto parse(const Text& text, const Parser& parser) const {
    return spend(
        [&](Allowance& allowance) { return parser(plain(text.value), text.line, allowance); });
  }

  /// The same for any `read(allowance)`. Reading the file ends where the allowance does.
  template <class Read>
  auto spend(const Read& read) const -> std::invoke_result_t<Read, Allowance&> {
    try {
      return read(document_.allowance());
    } catch (const SyntaxError& error) {
      document_.report(error.line(), error.what(), error.cause());
      return std::invoke_result_t<Read, Allowance&>();
    } catch (const Error& error) {
      document_.give_up(line(), error.what());
    }
  }

 private:
  enum class Namespace : std::uint8_t { scxml, libfsm, xinclude, foreign, undeclared };

  [[nodiscard]] Namespace resolve(std::string_view prefix) const;
  [[nodiscard]] bool is_skipped() const;
  void report_prefix(int line, std::string_view name) const;
  void read_attribute(pugi::xml_attribute attribute);
  static Namespace identify(std::string_view prefix, std::string_view uri);

  Document& document_;
  pugi::xml_node node_;
  const Element* parent_;
  std::map<std::string_view, Namespace> prefixes_;  // Declared here; the default one is empty.
  Namespace namespace_ = Namespace::scxml;
  std::string name_;
  const ElementRule* rule_ = nullptr;
  bool has_escapes_ = false;
  std::vector<std::pair<std::string, Text>> attributes_;
  std::vector<Text> ignored_attributes_;
};

}  // namespace fsm::detail
