#include "scxml/element.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "expression/lexer.hpp"
#include "scxml/escapes.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

constexpr std::string_view scxml_uri = "http://www.w3.org/2005/07/scxml";
constexpr std::string_view libfsm_uri = "urn:libfsm";
constexpr std::string_view xinclude_uri = "http://www.w3.org/2001/XInclude";

struct QualifiedName {
  explicit QualifiedName(std::string_view name) : local(name) {
    if (const std::size_t colon = name.find(':'); colon != std::string_view::npos) {
      prefix = name.substr(0, colon);
      local = name.substr(colon + 1);
    }
  }

  /// The prefix that an attribute of this name declares, if it is a declaration.
  [[nodiscard]] std::optional<std::string_view> declared_prefix() const {
    if (prefix == "xmlns") return local;
    if (prefix.empty() && local == "xmlns") return std::string_view();
    return std::nullopt;
  }

  std::string_view prefix;
  std::string_view local;
};

/// The namespace that a declaration is meant to name. A misspelt one would be foreign, and all that
/// is in it would be skipped in silence.
std::string_view intended_uri(std::string_view prefix, std::string_view uri) {
  if (uri == scxml_uri || uri == libfsm_uri) return uri;
  const auto mentions = [uri](std::string_view part) {
    return uri.find(part) != std::string_view::npos;
  };
  if (prefix == "fsm" || (uri.starts_with("urn:") && !suggest(uri, {libfsm_uri}).empty())) {
    return libfsm_uri;
  }
  return mentions("w3.org") && (uri.ends_with("scxml") || uri.ends_with("scxml/")) ? scxml_uri
                                                                                   : uri;
}

struct Unit {
  std::string_view symbol;
  double milliseconds;
};

constexpr std::array units{Unit{"ms", 1}, Unit{"s", 1e3}, Unit{"m", 60e3}, Unit{"h", 3600e3},
                           Unit{"d", 86400e3}};

}  // namespace

Element::Element(Document& document, pugi::xml_node node, const Element* parent)
    : document_(document), node_(node), parent_(parent) {
  for (const pugi::xml_attribute attribute : node.attributes()) {
    if (const auto prefix = QualifiedName(attribute.name()).declared_prefix()) {
      prefixes_[*prefix] = identify(*prefix, attribute.value());
    }
  }
  const QualifiedName name(node.name());
  namespace_ = resolve(name.prefix);
  switch (namespace_) {
    case Namespace::scxml: name_ = name.local; break;
    case Namespace::libfsm: name_ = fmt::format("fsm:{}", name.local); break;
    default: name_ = name.prefix.empty() ? fmt::format(":{}", name.local) : node.name();
  }
}

bool Element::admit() {
  if (namespace_ == Namespace::undeclared) {
    report_prefix(line(), node_.name());
    return false;
  }
  if (parent_ == nullptr) {
    if (name_ != "scxml") return false;
  } else if (namespace_ == Namespace::foreign || namespace_ == Namespace::xinclude) {
    const QualifiedName name(node_.name());
    const std::string advice = namespace_ == Namespace::xinclude
                                   ? std::string(advice_on_parts)
                                   : advise_on_foreign(*parent_->rule_, name.local);
    document_.report(line(),
                     fmt::format("the element {} of another namespace is not supported in <{}>{}",
                                 quote(node_.name()), parent_->name_, advice),
                     fmt::format("<{}:>", name.prefix));
    return false;
  } else if (!contains(parent_->rule_->children, name_)) {
    report(explain_child(*parent_->rule_, name_));
    return false;
  }

  rule_ = find_rule(name_);
  for (const pugi::xml_attribute attribute : node_.attributes()) read_attribute(attribute);
  has_escapes_ = parent_ != nullptr ? parent_->has_escapes_ : flag("fsm:escapes");
  if (!rule_->has_text) document_.refuse_text(node_);
  // No reader looks into such an element, so its children are refused here.
  if (rule_->children.empty()) each_child([](Element& child) { (void)child.admit(); });
  return true;
}

const Text* Element::attribute(std::string_view name) const {
  for (const auto& [known, text] : attributes_) {
    if (known == name) return &text;
  }
  return nullptr;
}

std::optional<std::string> Element::word(std::string_view name) const {
  const Text* text = attribute(name);
  if (text == nullptr) {
    report(fmt::format("<{}> needs the attribute {}", name_, quote(name)));
    return std::nullopt;
  }
  const Words found = split_words(text->value);
  if (found.size() == 1) return plain(found[0]);
  report(text->line, fmt::format("{}={} of <{}> must be one name, without spaces", name,
                                 quote(text->value), name_));
  return std::nullopt;
}

std::vector<std::string> Element::words(std::string_view name) const {
  const Text* text = attribute(name);
  std::vector<std::string> found;
  if (text == nullptr) return found;
  const Words written = split_words(text->value);
  spend([&](Allowance& allowance) { allowance.spend_tokens(written.size()); });
  for (const std::string_view word : written) found.push_back(plain(word));
  return found;
}

std::string Element::plain(std::string_view written) const {
  return has_escapes_ ? unescape(written) : std::string(written);
}

std::string_view Element::choice(std::string_view name, const Words& choices) const {
  const Text* text = attribute(name);
  if (text == nullptr) return choices[0];
  const auto found = std::find(choices.begin(), choices.end(), trim(text->value));
  if (found != choices.end()) return *found;
  report(text->line, fmt::format("{}={} of <{}> is not supported; it can be {}", name,
                                 quote(text->value), name_, fmt::join(choices, " or ")));
  return choices[0];
}

bool Element::flag(std::string_view name) const {
  return attribute(name) != nullptr && choice(name, {"false", "true"}) == "true";
}

std::optional<Formula> Element::formula(std::string_view name) const {
  const Text* text = attribute(name);
  if (text == nullptr) return std::nullopt;
  return parse(*text, parse_expression);
}

bool is_named_delay(const Text& text) {
  std::string_view rest = trim(text.value);
  if (rest.starts_with('-')) rest.remove_prefix(1);
  const std::size_t number = decimal_size(rest);
  rest = trim(rest.substr(number));
  if (number > 0) return rest.find_first_of("+-*/%<>=!&|^?") == 0;
  return name_size(rest) > 0 || rest.find_first_of("`(!~'") == 0;
}

double Element::duration(const Text& text) const {
  const std::string_view written = trim(text.value);
  const std::string_view number = written.substr(0, decimal_size(written));
  const std::string_view symbol = trim(written.substr(number.size()));
  for (const Unit& unit : units) {
    if (!number.empty() && unit.symbol == symbol) {
      const double value = decimal_value(number);
      return unit.symbol == "ms" ? value / 1e3 : value * (unit.milliseconds / 1e3);
    }
  }
  const bool lacks_unit = !number.empty() && symbol.empty();
  const std::string cause = lacks_unit ? "has no unit" : "is not a duration";
  document_.report(
      text.line,
      fmt::format("the delay {} {}; write it like 2s, 0.5s or 250ms", quote(written), cause),
      lacks_unit ? cause : "");
  return 0;
}

Text Element::text() const {
  Text whole;
  int last_line = 0;
  for (const pugi::xml_node piece : node_.children()) {
    if (!is_text(piece)) continue;
    const int first_line = document_.line_of(piece);
    if (whole.line == 0) whole.line = last_line = first_line;
    // Comments and blanks between the pieces are gone, but their line ends still count.
    for (; last_line < first_line; ++last_line) whole.value += '\n';
    const std::string_view value = piece.value();
    whole.value += value;
    last_line += static_cast<int>(std::count(value.begin(), value.end(), '\n'));
  }
  return whole;
}

std::optional<Formula> Element::value() const {
  const Text content = text();
  if (trim(content.value).empty()) return formula("expr");
  if (attribute("expr") != nullptr) report(fmt::format("<{}> has both expr and a text", name_));
  return parse(content, parse_expression);
}

Element::Namespace Element::identify(std::string_view prefix, std::string_view uri) {
  const std::string_view intended = intended_uri(prefix, uri);
  if (intended == scxml_uri || intended.empty()) return Namespace::scxml;
  if (intended == libfsm_uri) return Namespace::libfsm;
  return intended == xinclude_uri ? Namespace::xinclude : Namespace::foreign;
}

Element::Namespace Element::resolve(std::string_view prefix) const {
  for (const Element* scope = this; scope != nullptr; scope = scope->parent_) {
    const auto found = scope->prefixes_.find(prefix);
    if (found != scope->prefixes_.end()) return found->second;
  }
  // A file typed by hand may leave out the two declarations that can only mean one thing.
  if (prefix.empty()) return Namespace::scxml;
  if (prefix == "fsm") return Namespace::libfsm;
  return prefix == "xml" ? Namespace::foreign : Namespace::undeclared;
}

bool Element::is_skipped() const {
  return namespace_ == Namespace::foreign &&
         is_editor_data(*parent_->rule_, QualifiedName(node_.name()).local);
}

void Element::report_prefix(int line, std::string_view name) const {
  const std::string_view prefix = QualifiedName(name).prefix;
  document_.report(
      line,
      fmt::format("the prefix of {} is not declared{}", quote(name), suggest(prefix, {"fsm"})),
      fmt::format("xmlns:{}", prefix));
}

void Element::read_attribute(pugi::xml_attribute attribute) {
  const QualifiedName qualified(attribute.name());
  const std::string_view value = attribute.value();
  const int line = document_.line_of(node_, attribute);
  if (const auto prefix = qualified.declared_prefix()) {
    if (const std::string_view intended = intended_uri(*prefix, value); intended != value) {
      report(line,
             fmt::format("unknown namespace {}; did you mean {}?", quote(value), quote(intended)));
    }
    return;
  }

  const Namespace space = qualified.prefix.empty() ? Namespace::scxml : resolve(qualified.prefix);
  if (space == Namespace::undeclared) report_prefix(line, attribute.name());
  if (space != Namespace::scxml && space != Namespace::libfsm) return;

  std::string name(space == Namespace::libfsm ? "fsm:" : "");
  name += qualified.local;
  if (!contains(rule_->attributes, name)) {
    if (is_editor_attribute(*rule_, name)) {
      ignored_attributes_.push_back({std::move(name), line});
    } else {
      report(line, explain_attribute(*rule_, name));
    }
  } else if (this->attribute(name) != nullptr) {
    report(line, fmt::format("<{}> has the attribute {} twice", name_, quote(name)));
  } else {
    attributes_.emplace_back(std::move(name), Text{std::string(value), line});
  }
}

}  // namespace fsm::detail
