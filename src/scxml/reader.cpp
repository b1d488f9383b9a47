#include "scxml/reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fsm/limits.hpp>

#include <functional>
#include <memory>
#include <set>
#include <utility>

#include "scxml/actions.hpp"
#include "scxml/document.hpp"
#include "scxml/element.hpp"
#include "scxml/part_uses.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

/// Visits the `id` of `top` and of each element beneath it, without recursion.
template <class Visit>
void each_id(pugi::xml_node top, const Visit& visit) {
  const auto look_at = [&](pugi::xml_node node) {
    const std::string_view id = trim(node.attribute("id").value());
    if (!id.empty()) visit(id);
    return false;
  };
  look_at(top);
  top.find_node(look_at);
}

/// Whether the element is part of its state's own definition, which is added before any child.
bool describes_parent(const Element& element) {
  const std::string_view name = element.name();
  return name == "onentry" || name == "onexit" || name == "fsm:onupdate" || name == "initial";
}

bool is_read_as_part(const Element& parent, const Element& child) {
  return child.name() == "fsm:param" ? parent.name() == "state"
                                     : child.name() == "fsm:part" && parent.name() == "scxml";
}

StateKind read_kind(const Element& element) {
  if (element.name() == "parallel") return StateKind::parallel;
  if (element.name() == "final") return StateKind::final;
  if (element.name() != "history") return StateKind::normal;
  const bool is_deep = element.choice("type", {"shallow", "deep"}) == "deep";
  return is_deep ? StateKind::deep_history : StateKind::shallow_history;
}

std::optional<Formula> read_period(const Element& transition) {
  const Text* const every = transition.attribute("fsm:every");
  if (every == nullptr || is_named_delay(*every)) return transition.formula("fsm:every");
  const double seconds = transition.duration(*every);
  return Formula{format_number(seconds), {.number = seconds}, every->line};
}

Choose read_choose(const Element& element) {
  const std::string_view how = element.choice("fsm:choose", {"initial", "best", "weighted"});
  if (how == "best") return Choose::best;
  return how == "weighted" ? Choose::weighted : Choose::initial;
}

VariableType read_type(const Element& data) {
  const std::string_view type =
      data.choice("fsm:type", {"number", "bool", "float", "int", "symbol"});
  if (type == "symbol") return VariableType::symbol;
  if (type == "bool") return VariableType::boolean;
  if (type == "float") return VariableType::float32;
  return type == "int" ? VariableType::int32 : VariableType::number;
}

/// Reads the transition inside an `<initial>` or a `<history>`, and says whether there is one.
bool read_default(const Element& parent, StateDef& state) {
  bool found = false;
  parent.each_child([&](Element& transition) {
    if (!transition.admit()) return;
    const auto refuse = [&](std::string_view cause) {
      transition.report(fmt::format("the transition of <{}> {}", parent.name(), cause));
    };
    if (std::exchange(found, true)) refuse("must be the only one");
    for (const std::string_view name : find_rule("transition")->attributes) {
      if (name != "target" && name != "type" && !transition.words(name).empty()) {
        refuse(fmt::format("cannot have {}", quote(name)));
      }
    }
    state.initial = transition.words("target");
    state.initial_line = transition.line();
    state.initial_action = read_actions(transition);
    if (state.initial.empty()) refuse("needs a target");
  });
  return found;
}

/// Reads the `initial` attribute and the children that `describes_parent`.
void read_description(const Element& element, StateDef& state) {
  state.initial = element.words("initial");
  if (!state.initial.empty()) state.initial_line = element.attribute("initial")->line;
  element.each_child([&](Element& child) {
    if (!describes_parent(child) || !child.admit()) return;
    if (child.name() == "onentry") {
      state.on_enter.push_back(read_actions(child));
    } else if (child.name() == "onexit") {
      state.on_exit.push_back(read_actions(child));
    } else if (child.name() == "fsm:onupdate") {
      state.on_update.push_back(read_actions(child));
    } else {
      if (!state.initial.empty()) child.report("the initial state is already named");
      if (!read_default(child, state)) child.report("<initial> needs a <transition>");
    }
  });
}

const Definition& read_once(PartFiles& files, PartFiles::Found found, std::size_t depth);

/// Reads an <scxml> or an <fsm:part>.
class Reader {
 public:
  Reader(PartFiles& files, ChartFile& file, const Element& root)
      : document_(file.document),
        root_(root),
        definition_(Sources(document_.file(), root.line(), document_.last_line_of(root.node()))),
        parts_(definition_, file, files, [&files](PartFiles::Found part, std::size_t depth) {
          return std::cref(read_once(files, part, depth));
        }) {}

  /// `depth` counts the states around it.
  Definition read(std::size_t depth) && {
    const Element& root = root_;
    warn_of_dialect(root);
    if (const Text* name = root.attribute("name")) definition_.set_name(root.plain(name->value));

    StateDef machine;
    read_description(root, machine);
    if (!machine.initial_action.empty()) {
      root.report(machine.initial_line,
                  fmt::format("the <initial> of <{}> cannot have actions", root.name()));
    }
    for (const std::string& symbol : root.words("fsm:symbols")) {
      edit(root.attribute("fsm:symbols")->line, [&] { definition_.add_symbol(symbol); });
    }
    read_contents(root, "", depth);
    for (const std::string& event : root.words("fsm:events")) {
      edit(root.attribute("fsm:events")->line, [&] { definition_.add_event(event); });
    }
    edit(script_.empty() ? root.line() : script_.front().line,
         [&] { definition_.set_script(std::move(script_)); });
    add_stand_ins();
    parts_.add_variables();
    if (definition_.state(StateId::none).children.empty()) {
      document_.give_up(
          root.line(), root.name() == "scxml" ? "the chart has no state" : "the part has no state");
    }
    if (!machine.initial.empty()) {
      edit(machine.initial_line,
           [&] { definition_.set_initial(std::move(machine.initial), machine.initial_line); });
    }
    return std::move(definition_);
  }

 private:
  /// An id inside something that was refused.
  struct LostId {
    std::string id;
    std::string parent;
  };

  /// Editors write other versions and attributes of their own, which change nothing.
  void warn_of_dialect(const Element& root) {
    const Text* version = root.attribute("version");
    if (version != nullptr && trim(version->value) != "1.0") {
      definition_.warn(version->line,
                       fmt::format("version={} of <scxml> is read as 1.0", quote(version->value)));
    }
    for (const Text& name : root.ignored_attributes()) {
      definition_.warn(name.line, fmt::format("the unknown attribute {} of <scxml> is ignored",
                                              quote(name.value)));
    }
  }

  void read_contents(const Element& element, const std::string& state, std::size_t depth) {
    element.each_child([&](Element& child) {
      if (describes_parent(child) && element.name() != "datamodel") return;
      if (is_read_as_part(element, child)) return;
      if (!child.admit()) {
        lose(child, state);
      } else if (child.name() == "transition") {
        read_transition(child, state);
      } else if (child.name() == "datamodel") {
        read_contents(child, state, depth);
      } else if (child.name() == "data") {
        read_data(child);
      } else if (child.name() == "script") {
        read_script(child, script_);
      } else {
        read_state(child, state, depth + 1);
      }
    });
  }

  void read_state(const Element& element, const std::string& parent, std::size_t depth) {
    if (depth > limits::nesting) {
      document_.give_up(element.line(),
                        fmt::format("states are nested more than {} deep", limits::nesting));
    }
    const std::string name = read_id(element);
    StateDef state{.name = name, .parent = parent, .kind = read_kind(element)};
    state.line = element.line();
    state.exit_when = element.formula("fsm:exitwhen");
    if (element.attribute("fsm:allow") != nullptr) state.allow = element.words("fsm:allow");
    state.choose = read_choose(element);
    state.score = element.formula("fsm:score");
    state.defer = element.words("fsm:defer");
    state.tags = element.words("fsm:tags");

    const bool is_history = element.name() == "history";
    if (is_history) {
      read_default(element, state);
    } else {
      read_description(element, state);
    }
    if (!edit(element.line(), [&] { parts_.add_state(element, std::move(state), depth); })) {
      lose(element, parent);
    } else if (!is_history) {
      read_contents(element, name, depth);
    }
  }

  /// A state whose id is missing or unusable gets another, so that what it holds is still read.
  std::string read_id(const Element& element) {
    if (element.attribute("id") == nullptr) return make_up_id(element);
    const std::optional<std::string> id = element.word("id");
    if (!id) return make_up_id(element);
    const StateId other = definition_.find_state(*id);
    if (other == StateId::none) return *id;
    element.report(fmt::format("there is already a state {}, on line {}", quote(*id),
                               definition_.state(other).line));
    return make_up_id(element);
  }

  std::string make_up_id(const Element& element) {
    if (made_up_ids_ == 0) {
      each_id(root_.node(), [&](std::string_view id) {
        if (id.starts_with('_')) taken_ids_.insert(id);
      });
    }
    while (true) {
      std::string id = fmt::format("_{}{}", element.name(), ++made_up_ids_);
      if (!taken_ids_.contains(id)) return id;
    }
  }

  void read_transition(const Element& element, const std::string& state) {
    TransitionDef transition{
        .from = state,
        .to = element.words("target"),
        .on = fmt::format("{}", fmt::join(element.words("event"), " ")),
        .when = element.formula("cond"),
        .after_expr = element.formula("fsm:afterexpr"),
        .every = read_period(element),
        .rate = element.formula("fsm:rate"),
        .action = read_actions(element),
        .any = element.flag("fsm:any"),
        .reenter = element.flag("fsm:reenter"),
        .force = element.flag("fsm:force"),
        .internal = element.choice("type", {"external", "internal"}) == "internal",
        .push = element.flag("fsm:push"),
        .pop = element.flag("fsm:pop"),
        .line = element.line(),
    };
    if (const Text* after = element.attribute("fsm:after")) {
      if (!is_named_delay(*after) || transition.after_expr) {
        transition.after = element.duration(*after);
      } else {
        transition.after_expr = element.formula("fsm:after");
      }
    }
    edit(element.line(), [&] { definition_.add_transition(std::move(transition)); });
  }

  void read_data(const Element& element) {
    const std::optional<std::string> name = read_variable(element, "id");
    VariableDef variable{name.value_or(""), read_type(element), element.value(), element.line()};
    const std::string_view scope = element.choice("fsm:scope", {"agent", "const", "shared"});
    variable.is_shared = scope == "shared";
    if (!name) return;
    if (scope != "const") {
      edit(element.line(), [&] { definition_.add_variable(std::move(variable)); });
      return;
    }
    if (!variable.initial)
      element.report(fmt::format("the constant {} needs a value", quote(*name)));
    edit(element.line(), [&] {
      definition_.add_constant(
          {*name, variable.type, std::move(variable.initial).value_or(Formula{}), variable.line});
    });
  }

  /// Reports what the definition refuses, and says whether it took the change.
  template <class Change>
  bool edit(int line, const Change& change) {
    return document_.attempt(line, change);
  }

  void lose(const Element& element, const std::string& parent) {
    each_id(element.node(), [&](std::string_view id) {
      if (lost_.size() < limits::states) lost_.push_back({std::string(id), parent});
    });
  }

  /// Declares the lost ids, so that the compiler does not report each use of them as well.
  void add_stand_ins() {
    const auto attempt = [](const auto& change) {
      try {
        change();
      } catch (const Error&) {  // The id is declared after all, or cannot be of this kind.
      }
    };
    for (const LostId& lost : lost_) {
      attempt([&] { definition_.add_state({.name = lost.id, .parent = lost.parent}); });
      attempt([&] { definition_.add_state({.name = lost.id}); });
      attempt([&] { definition_.add_variable({.name = lost.id}); });
    }
  }

  Document& document_;
  const Element& root_;
  Definition definition_;
  PartUses parts_;
  Block script_;
  std::vector<LostId> lost_;
  std::set<std::string_view> taken_ids_;
  std::size_t made_up_ids_ = 0;
};

const Definition& read_once(PartFiles& files, PartFiles::Found found, std::size_t depth) {
  ChartFile::Body& body = *found.body;
  if (!body.definition) {
    body.is_being_read = true;
    // On the heap, since parts nest as deeply as states do.
    body.definition =
        std::move(*std::make_unique<Reader>(files, *found.file, body.element)).read(depth);
    body.is_being_read = false;
  }
  return *body.definition;
}

}  // namespace

Definition read_scxml(std::string_view bytes, std::string_view file, const Resolver& resolver,
                      std::vector<Diagnostic>& errors) {
  Load load;
  PartFiles files(bytes, file, resolver, load);
  ChartFile& main = files.main();
  read_once(files, {&main, &main.root}, 0);
  for (auto& [id, part] : main.parts) read_once(files, {&main, &part}, 0);
  errors = load.errors.list();
  return std::move(*main.root.definition);
}

}  // namespace fsm::detail
