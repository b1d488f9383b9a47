#include "scxml/writer.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "expression/printer.hpp"
#include "scxml/escapes.hpp"
#include "support/overloaded.hpp"
#include "support/text.hpp"
#include "support/time.hpp"

namespace fsm::detail {
namespace {

using Xml = pugi::xml_node;

const char* element_of(StateKind kind) {
  if (is_history(kind)) return "history";
  if (kind == StateKind::parallel) return "parallel";
  return kind == StateKind::final ? "final" : "state";
}

const char* name_of(VariableType type) {
  if (type == VariableType::boolean) return "bool";
  if (type == VariableType::symbol) return "symbol";
  return type == VariableType::float32 ? "float" : "int";
}

std::string duration(double seconds) { return format_number(seconds) + "s"; }

class Writer {
 public:
  explicit Writer(const Definition& definition) : definition_(definition) {}

  std::string write() && {
    Xml root = document_.append_child("scxml");
    root.append_attribute("xmlns") = "http://www.w3.org/2005/07/scxml";
    root.append_attribute("xmlns:fsm") = "urn:libfsm";
    root.append_attribute("version") = "1.0";
    if (!definition_.name().empty()) set_text(root, "name", definition_.name());
    const Definition::State& machine = definition_.state(StateId::none);
    if (!machine.initial.empty()) set_names(root, "initial", machine.initial);

    write_variables(root);
    write_script(root, machine.initial_action);
    write_contents(root, machine);
    declare_other_events(root);
    set_flag(root, "fsm:escapes", has_escapes_);
    return xml_declaration + to_text(root, 0);
  }

 private:
  void write_variables(Xml root) {
    // All of them, so that they keep their ids.
    const std::vector<std::string_view> symbols = definition_.symbols().names().texts();
    if (!symbols.empty()) set_names(root, "fsm:symbols", symbols);
    if (definition_.variables().empty() && definition_.constants().empty()) return;
    Xml model = root.append_child("datamodel");
    for (const ConstantDef& constant : definition_.constants()) {
      Xml data = model.append_child("data");
      set_name(data, "id", constant.name);
      set_text(data, "expr", to_text(constant.value.tree));
      if (constant.type != VariableType::number) set_text(data, "fsm:type", name_of(constant.type));
      set_text(data, "fsm:scope", "const");
    }
    for (const VariableDef& variable : definition_.variables()) {
      Xml data = model.append_child("data");
      set_name(data, "id", variable.name);
      if (variable.initial) {
        Expression value = variable.initial->tree;
        value.is_boolean |= variable.type == VariableType::boolean && !std::isnan(value.number);
        set_text(data, "expr", to_text(value));
      }
      if (variable.type != VariableType::number) set_text(data, "fsm:type", name_of(variable.type));
      if (variable.is_shared) set_text(data, "fsm:scope", "shared");
    }
  }

  void write_script(Xml root, const Block& script) {
    for (const Statement& statement : script) {
      const auto* assign = std::get_if<Assign>(&statement.what);
      add_script(root,
                 assign != nullptr ? to_text(*assign) : to_text(std::get<Call>(statement.what)));
    }
  }

  void write_contents(Xml element, const Definition::State& state) {
    for (const TransitionId id : state.transitions) {
      write_transition(element.append_child("transition"), definition_.transitions().at(id));
    }
    for (const StateId id : state.children) {
      const Definition::State& child = definition_.state(id);
      write_state(element.append_child(element_of(child.kind)), child);
      if (child.kind == StateKind::final) note_done_events(state);
    }
  }

  void write_state(Xml element, const Definition::State& state) {
    set_name(element, "id", state.name);
    if (state.kind == StateKind::deep_history) set_text(element, "type", "deep");
    write_initial(element, state);
    set_formula(element, "fsm:exitwhen", state.exit_when);
    if (state.allow) set_names(element, "fsm:allow", *state.allow);
    std::vector<std::string_view> pairs;
    for (const auto& [name, location] : state.locations)
      pairs.insert(pairs.end(), {name, location});
    if (!pairs.empty()) set_names(element, "fsm:locations", pairs);
    if (state.choose != Choose::initial)
      set_text(element, "fsm:choose", state.choose == Choose::best ? "best" : "weighted");
    set_formula(element, "fsm:score", state.score);
    if (!state.defer.empty()) set_names(element, "fsm:defer", state.defer);
    for (const std::string& descriptor : state.defer)
      named_events_.emplace(event_of_descriptor(descriptor));
    if (!state.tags.empty()) set_names(element, "fsm:tags", state.tags);
    for (const Block& block : state.on_enter) write_block(element.append_child("onentry"), block);
    for (const Block& block : state.on_update) {
      write_block(element.append_child("fsm:onupdate"), block);
    }
    for (const Block& block : state.on_exit) write_block(element.append_child("onexit"), block);
    write_contents(element, state);
  }

  void write_initial(Xml element, const Definition::State& state) {
    if (state.initial.empty()) return;
    if (!is_history(state.kind) && state.initial_action.empty()) {
      set_names(element, "initial", state.initial);
      return;
    }
    Xml parent = is_history(state.kind) ? element : element.append_child("initial");
    const Xml transition = parent.append_child("transition");
    set_names(transition, "target", state.initial);
    write_block(transition, state.initial_action);
  }

  void write_transition(Xml element, const Definition::Transition& transition) {
    if (!transition.is_immediate() && !transition.every)
      set_names(element, "event", split_words(transition.on));
    for (const EventId event : transition.events) {
      named_events_.emplace(definition_.event_names()[static_cast<std::size_t>(event)].text);
    }
    set_formula(element, "cond", transition.when);
    if (transition.after) set_text(element, "fsm:after", duration(*transition.after));
    set_formula(element, "fsm:afterexpr", transition.after_expr);
    if (transition.every && transition.every->tree.op == Op::number) {
      set_text(element, "fsm:every", duration(transition.every->tree.number));
    } else {
      set_formula(element, "fsm:every", transition.every);
    }
    set_formula(element, "fsm:rate", transition.rate);
    if (!transition.to.empty()) set_names(element, "target", transition.to);
    if (transition.internal) set_text(element, "type", "internal");
    set_flag(element, "fsm:any", transition.any);
    set_flag(element, "fsm:reenter", transition.reenter);
    set_flag(element, "fsm:force", transition.force);
    set_flag(element, "fsm:push", transition.push);
    set_flag(element, "fsm:pop", transition.pop);
    write_block(element, transition.action);
  }

  void write_block(Xml parent, const Block& block) {
    const Overloaded write{
        [&](const Assign& assign) {
          if (assign.declares) return add_script(parent, to_text(assign));
          const Xml element = parent.append_child("assign");
          set_name(element, "location", assign.variable);
          set_text(element, "expr", to_text(assign.value.tree));
        },
        [&](const Call& call) { add_script(parent, to_text(call)); },
        [&](const Send& send) { write_send(parent, send); },
        [&](const Cancel& cancel) {
          if (!cancel.id.empty()) set_name(parent.append_child("cancel"), "sendid", cancel.id);
        },
        [&](const Log& log) { set_text(parent.append_child("log"), "expr", to_text(log)); },
        [&](const If& choice) { write_if(parent.append_child("if"), choice); }};
    for (const Statement& statement : block) std::visit(write, statement.what);
  }

  void write_if(Xml element, const If& choice) {
    for (const If::Branch& branch : choice.branches) {
      const bool is_first = &branch == &choice.branches.front();
      set_formula(is_first ? element : element.append_child(branch.condition ? "elseif" : "else"),
                  "cond", branch.condition);
      write_block(element, branch.body);
    }
  }

  void write_send(Xml parent, const Send& send) {
    const bool is_raise = send.internal && !send.value && send.params.empty();
    Xml element = parent.append_child(is_raise ? "raise" : "send");
    set_name(element, "event", send.event);
    named_events_.insert(send.event);
    if (send.internal && !is_raise) set_text(element, "target", "#_internal");
    if (send.to_host) set_text(element, "target", "#_parent");
    if (send.delay && send.delay->tree.op == Op::number && to_delay(send.delay->tree.number)) {
      set_text(element, "delay", duration(send.delay->tree.number));
    } else {
      set_formula(element, "fsm:delayexpr", send.delay);
    }
    if (!send.id.empty() && !is_raise) set_name(element, "id", send.id);
    if (send.value) set_formula(element.append_child("content"), "expr", send.value);
    for (const Send::Param& param : send.params) {
      const Xml child = element.append_child("param");
      set_name(child, "name", param.name);
      set_text(child, "expr", to_text(param.value.tree));
    }
  }

  void note_done_events(const Definition::State& completed) {
    named_events_.insert(done_event(completed.name));
    const Definition::State& parent = definition_.state(definition_.find_state(completed.parent));
    if (parent.kind == StateKind::parallel) note_done_events(parent);
  }

  void declare_other_events(Xml root) {
    if (named_events_.contains("error")) named_events_.emplace(error_event);
    std::vector<std::string_view> events = definition_.event_names().texts();
    std::erase_if(events, [&](std::string_view event) {
      return named_events_.contains(event) || !is_event_name(event);
    });
    if (!events.empty()) set_names(root, "fsm:events", events);
  }

  std::string noted(std::string escaped, std::string_view plain) {
    has_escapes_ |= escaped != plain;
    return escaped;
  }
  void add_script(Xml parent, std::string_view text) {
    parent.append_child("script").text() = noted(escape_text(text), text).c_str();
  }
  void set_text(Xml element, const char* attribute, std::string_view text) {
    element.append_attribute(attribute) = noted(escape_text(text), text).c_str();
  }
  void set_name(Xml element, const char* attribute, std::string_view name) {
    element.append_attribute(attribute) = noted(escape_name(name), name).c_str();
  }
  template <class Names>
  void set_names(Xml element, const char* attribute, const Names& names) {
    std::string list;
    for (const std::string_view name : names) {
      list += (list.empty() ? "" : " ") + noted(escape_name(name), name);
    }
    element.append_attribute(attribute) = list.c_str();
  }
  void set_formula(Xml element, const char* attribute, const std::optional<Formula>& formula) {
    if (formula) set_text(element, attribute, to_text(formula->tree));
  }
  static void set_flag(Xml element, const char* attribute, bool is_set) {
    if (is_set) element.append_attribute(attribute) = true;
  }

  const Definition& definition_;
  pugi::xml_document document_;
  std::set<std::string, std::less<>> named_events_;  // Those that reading the file makes known.
  bool has_escapes_ = false;
};

}  // namespace

std::string write_scxml(const Definition& definition) { return Writer(definition).write(); }

std::vector<TransitionId> transitions_as_written(const Definition& definition) {
  std::vector<TransitionId> order = definition.state(StateId::none).transitions;
  for (const StateId id : definition.subtree(StateId::none)) {
    const std::vector<TransitionId>& own = definition.state(id).transitions;
    order.insert(order.end(), own.begin(), own.end());
  }
  return order;
}

std::string to_text(pugi::xml_node element, unsigned depth) {
  struct Collector final : pugi::xml_writer {
    void write(const void* data, std::size_t size) override {
      text.append(static_cast<const char*>(data), size);
    }
    std::string text;
  } collector;
  element.print(collector, "  ", pugi::format_default, pugi::encoding_utf8, depth);
  return std::move(collector.text);
}

}  // namespace fsm::detail
