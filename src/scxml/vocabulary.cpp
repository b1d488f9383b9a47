#include "scxml/vocabulary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "expression/parser.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

std::vector<ElementRule> make_rules() {
  const Words actions{"assign", "script", "if", "raise", "send", "cancel", "log"};
  const Words contents{"state", "parallel", "transition", "datamodel", "data"};
  const Words hooks{"onentry", "onexit", "fsm:onupdate"};
  const Words state_attributes{"id",        "fsm:exitwhen", "fsm:allow",
                               "fsm:score", "fsm:defer",    "fsm:tags"};
  return {
      {"state", state_attributes + Words{"initial", "fsm:choose", "fsm:src", "fsm:locations"},
       contents + hooks + Words{"final", "history", "initial", "fsm:param"}},
      {"transition",
       {"event", "cond", "target", "type", "fsm:after", "fsm:afterexpr", "fsm:any", "fsm:reenter",
        "fsm:force", "fsm:every", "fsm:rate", "fsm:push", "fsm:pop"},
       actions},
      {"scxml",
       {"initial", "name", "version", "datamodel", "binding", "fsm:events", "fsm:symbols",
        "fsm:escapes"},
       contents + Words{"final", "initial", "script", "fsm:part"}},
      {"fsm:part",
       {"id", "initial", "fsm:events", "fsm:symbols"},
       contents + Words{"final", "initial", "script"}},
      {"fsm:param", {"name", "expr", "location"}, {}, true},
      {"parallel", state_attributes, contents + hooks + Words{"history"}},
      {"final", state_attributes, hooks + Words{"datamodel", "data"}},
      {"history", {"id", "type"}, {"transition"}},
      {"initial", {}, {"transition"}},
      {"onentry", {}, actions},
      {"onexit", {}, actions},
      {"fsm:onupdate", {}, actions},
      {"datamodel", {}, {"data"}},
      {"data", {"id", "expr", "fsm:type", "fsm:scope"}, {}, true},
      {"assign", {"location", "expr"}, {}, true},
      {"script", {}, {}, true},
      {"if", {"cond"}, actions + Words{"elseif", "else"}},
      {"elseif", {"cond"}},
      {"else"},
      {"raise", {"event"}},
      {"send",
       {"event", "target", "type", "id", "delay", "delayexpr", "fsm:delayexpr", "namelist"},
       {"param", "content"}},
      {"param", {"name", "expr", "location"}},
      {"content", {"expr"}, {}, true},
      {"cancel", {"sendid"}},
      {"log", {"label", "expr"}},
  };
}

bool is_unsupported_attribute(std::string_view name) {
  return contains({"src", "eventexpr", "targetexpr", "typeexpr", "idlocation", "sendidexpr"}, name);
}

}  // namespace

const ElementRule* find_rule(std::string_view element) {
  static const std::vector<ElementRule> rules = make_rules();
  for (const ElementRule& rule : rules) {
    if (rule.name == element) return &rule;
  }
  return nullptr;
}

std::string advise_on_foreign(const ElementRule& parent, std::string_view local_name) {
  if (!contains(parent.children, "assign")) return {};
  return fmt::format("; to call the host, write <script>{}()</script> and bind that name",
                     is_identifier(local_name) ? local_name : "name");
}

std::string explain_child(const ElementRule& parent, std::string_view child) {
  if (child == "invoke") return fmt::format("<invoke> is not supported{}", advice_on_parts);
  if (contains({"finalize", "foreach", "donedata"}, child)) {
    return fmt::format("<{}> is not supported", child);
  }
  if (find_rule(child) == nullptr) {
    const std::string nearest = suggest(child, parent.children);
    return fmt::format("unknown element {} in <{}>{}", quote(child), parent.name,
                       nearest.empty() ? advise_on_foreign(parent, child) : nearest);
  }
  std::string_view advice;
  if (parent.name == "elseif" || parent.name == "else") {
    advice = "; a branch's actions follow its empty element";
  } else if (child == "param" && parent.name == "state") {
    advice = "; a part takes <fsm:param>";
  } else if (contains(find_rule("onentry")->children, child)) {
    advice = "; an action belongs in <onentry>, <onexit>, <fsm:onupdate> or <transition>";
  }
  return fmt::format("<{}> cannot be inside <{}>{}", child, parent.name, advice);
}

std::string explain_attribute(const ElementRule& element, std::string_view attribute) {
  if (element.name == "state" && attribute == "src") {
    return fmt::format("the attribute \"src\" of <state> is not supported{}", advice_on_parts);
  }
  if (is_unsupported_attribute(attribute)) {
    return fmt::format("the attribute {} of <{}> is not supported", quote(attribute), element.name);
  }
  std::string advice = suggest(attribute, element.attributes);
  if (advice.empty() && !element.attributes.empty()) {
    advice = fmt::format("; it can have {}", fmt::join(element.attributes, ", "));
  }
  return fmt::format("unknown attribute {} of <{}>{}", quote(attribute), element.name, advice);
}

bool is_editor_attribute(const ElementRule& element, std::string_view attribute) {
  if (element.name != "scxml" || attribute.starts_with("fsm:")) return false;
  // Without its prefix, one of ours can be misspelt too.
  return !is_unsupported_attribute(attribute) &&
         suggest(attribute, element.attributes + Words{"events", "escapes"}).empty();
}

bool is_editor_data(const ElementRule& parent, std::string_view local_name) {
  const bool could_matter =
      parent.has_text || parent.name == "send" || contains(parent.children, "assign");
  return !could_matter || contains({"editorinfo", "layout", "geometry", "metadata"}, local_name);
}

}  // namespace fsm::detail
