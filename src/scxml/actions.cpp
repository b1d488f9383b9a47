#include "scxml/actions.hpp"

#include <fmt/format.h>
#include <fsm/limits.hpp>

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "support/text.hpp"

namespace fsm::detail {
namespace {

template <class Item>
void append(std::vector<Item>& items, std::vector<Item> more) {
  std::move(more.begin(), more.end(), std::back_inserter(items));
}

Formula variable_formula(const std::string& name, int line) {
  return {name, {.op = Op::variable, .name = name}, line};
}

/// The contents of a string literal.
std::optional<std::string_view> unquote(std::string_view text) {
  if (!text.starts_with('\'') && !text.starts_with('"')) return std::nullopt;
  if (text.find(text[0], 1) != text.size() - 1) return std::nullopt;
  return text.substr(1, text.size() - 2);
}

std::optional<Formula> read_delay(const Element& send) {
  const Text* delay = send.attribute("delay");
  const Text* expression = send.attribute("delayexpr");
  if (delay == nullptr && expression == nullptr) return send.formula("fsm:delayexpr");
  if (send.attribute("fsm:delayexpr") != nullptr) send.report("<send> has two delays");

  double seconds = 0;
  if (delay != nullptr) {
    if (expression != nullptr) send.report("<send> has both delay and delayexpr");
    if (is_named_delay(*delay)) return send.formula("delay");
    seconds = send.duration(*delay);
  } else if (const auto literal = unquote(trim(expression->value))) {
    seconds = send.duration({std::string(*literal), expression->line});
  } else {
    send.report(
        expression->line,
        "delayexpr must be a literal, such as '2s'; to compute a delay, give its seconds in "
        "fsm:delayexpr");
  }
  return Formula{format_number(seconds), {.number = seconds}, send.line()};
}

Formula read_required_value(const Element& element) {
  std::optional<Formula> value = element.value();
  if (!value) element.report(fmt::format("<{}> needs the attribute \"expr\"", element.name()));
  return std::move(value).value_or(Formula{});
}

Formula read_param_value(const Element& param) {
  if (param.attribute("location") == nullptr) return read_required_value(param);
  if (param.attribute("expr") != nullptr) param.report("<param> has both expr and location");
  const std::optional<std::string> variable = read_variable(param, "location");
  return variable ? variable_formula(*variable, param.line()) : Formula{};
}

void read_event_data(const Element& element, Send& send) {
  std::set<std::string> names;
  const auto add_param = [&](const std::string& name, Formula value, int line) {
    if (!names.insert(name).second) element.report(line, quote(name) + " is sent twice");
    send.params.push_back({name, std::move(value)});
  };

  for (const std::string& name : element.words("namelist")) {
    add_param(name, variable_formula(name, element.line()), element.line());
  }
  element.each_child([&](Element& child) {
    if (!child.admit()) return;
    if (child.name() == "content") {
      if (send.value) child.report("<send> can have only one <content>");
      send.value = read_required_value(child);
    } else if (const std::optional<std::string> name = child.word("name")) {
      add_param(*name, read_param_value(child), child.line());
    }
  });
  if (send.value && !send.params.empty()) {
    element.report("<send> cannot have <content> as well as <param> or namelist");
  }
}

std::optional<Send> read_send(const Element& element) {
  Send send;
  (void)element.choice("type", {"http://www.w3.org/TR/scxml/#SCXMLEventProcessor", "scxml"});
  if (const Text* target = element.attribute("target")) {
    send.internal = trim(target->value) == "#_internal";
    send.to_host = trim(target->value) == "#_parent";
    if (!send.internal && !send.to_host) {
      element.report(
          target->line,
          fmt::format("target={} is not supported: a machine sends only to "
                      "itself, without a target or to #_internal, and to the host, #_parent",
                      quote(target->value)));
    }
  }
  send.delay = read_delay(element);
  if (send.internal && send.delay) {
    element.report("an event sent to #_internal cannot have a delay");
    send.delay.reset();
  }
  if (send.to_host && send.delay) {
    element.report(
        "an event sent to #_parent cannot have a delay; send one to the machine itself, and pass "
        "it on from the transition that takes it");
    send.delay.reset();
  }
  if (element.attribute("id") != nullptr) send.id = element.word("id").value_or("");
  read_event_data(element, send);

  std::optional<std::string> event = element.word("event");
  if (!event) return std::nullopt;
  send.event = std::move(*event);
  return send;
}

Log read_log(const Element& element) {
  const Text* label = element.attribute("label");
  const Text* expression = element.attribute("expr");
  const bool has_expression = expression != nullptr && !trim(expression->value).empty();
  Log log;
  if (label != nullptr && !label->value.empty()) {
    log.parts.emplace_back(element.plain(label->value) + (has_expression ? ": " : ""));
  }
  if (has_expression) append(log.parts, element.parse(*expression, parse_log).parts);
  return log;
}

Block parse_script(std::string_view text, int line, Allowance& allowance) {
  return parse_statements(text, line, allowance, Dialect::file);
}

If::Branch open_branch(const Element& element) {
  if (element.name() == "else") return {};
  std::optional<Formula> condition = element.formula("cond");
  if (!condition) element.report(fmt::format("<{}> needs the attribute \"cond\"", element.name()));
  return {std::move(condition).value_or(Formula{}), {}};
}

void read_action(const Element& element, Block& block, std::size_t depth);

If read_if(const Element& element, std::size_t depth) {
  If choice;
  choice.branches.push_back(open_branch(element));
  if (depth > limits::expression_depth) {
    element.report(fmt::format("more than {} levels of <if>", limits::expression_depth));
    return choice;
  }
  element.each_child([&](Element& child) {
    if (!child.admit()) return;
    if (child.name() != "elseif" && child.name() != "else") {
      read_action(child, choice.branches.back().body, depth);
    } else if (choice.branches.back().condition) {
      choice.branches.push_back(open_branch(child));
    } else {
      child.report(fmt::format("<{}> cannot follow <else>", child.name()));
    }
  });
  return choice;
}

void read_action(const Element& element, Block& block, std::size_t depth) {
  const std::string_view name = element.name();
  const int line = element.line();
  if (name == "script") return append(block, element.parse(element.text(), parse_script));

  element.spend([](Allowance& allowance) { allowance.spend_statement(); });
  if (name == "assign") {
    const std::optional<std::string> variable = read_variable(element, "location");
    Formula value = read_required_value(element);
    if (variable) block.push_back({Assign{*variable, std::move(value)}, line});
  } else if (name == "if") {
    block.push_back({read_if(element, depth + 1), line});
  } else if (name == "raise") {
    if (const auto event = element.word("event")) {
      block.push_back({Send{.event = *event, .internal = true}, line});
    }
  } else if (name == "send") {
    if (auto send = read_send(element)) block.push_back({std::move(*send), line});
  } else if (name == "cancel") {
    if (const auto id = element.word("sendid")) block.push_back({Cancel{*id}, line});
  } else {
    block.push_back({read_log(element), line});
  }
}

}  // namespace

Block read_actions(const Element& parent) {
  Block block;
  parent.each_child([&](Element& child) {
    if (child.admit()) read_action(child, block, 0);
  });
  return block;
}

void read_script(const Element& script, Block& block) { read_action(script, block, 0); }

std::optional<std::string> read_variable(const Element& element, std::string_view attribute) {
  std::optional<std::string> name = element.word(attribute);
  if (!name || is_variable_name(*name)) return name;
  element.report(element.attribute(attribute)->line,
                 fmt::format("{} cannot be the name of a variable, which has only letters, digits "
                             "and _ and is no keyword",
                             quote(*name)));
  return std::nullopt;
}

}  // namespace fsm::detail
