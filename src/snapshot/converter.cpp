#include "snapshot/converter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "expression/arithmetic.hpp"
#include "rules/evaluate.hpp"
#include "rules/statements.hpp"
#include "snapshot/unnamed_states.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

/// Restoring runs none of the host's code.
class AbsentHost final : public Host {
  double test(ActionId /*guard*/, const Change& /*change*/) override {
    throw Fault{"it calls the host"};
  }
  void act(ActionId /*action*/, Args /*args*/, const Change& /*change*/) override {}
  void log(std::string_view /*text*/) override {}
  void entered(const Entry& /*entry*/, const Change& /*change*/) override {}
};

}  // namespace

Converter::Converter(const SnapshotParts& parts, const CompiledChart& chart,
                     const RestoreOptions& options, RestoreLog& log)
    : parts_(parts),
      chart_(chart),
      log_(log),
      schema_(read_schema(parts.schema, parts.has_fingerprints)),
      planner_(chart, Planner::Choices::skipped),
      origins_(chart.states.size()) {
  for (const Rename& rename : options.renames) {
    renames_.emplace(rename.from.text, rename.to.text);
    old_names_.events.emplace(rename.to.text, rename.from.text);
  }
  targets_.reserve(parts.size.lanes);
  match_variables();
  match_states();
  match_deadlines();
}

std::string_view Converter::renamed(std::string_view kind, std::string_view name,
                                    const NameTable& table) {
  const auto found = renames_.find(name);
  if (found == renames_.end() || table.find(found->second).id < 0) return name;
  log_.tell(fmt::format("{} {} is now {}", kind, quote(name), quote(found->second)));
  return found->second;
}

void Converter::match_states() {
  const Definition& definition = chart_.definition;
  for (const Schema::State& state : schema_.states) {
    const auto saved = static_cast<Node>(matches_.size());
    const std::string_view name = renamed("state", state.name, definition.state_names());
    const auto rename = renames_.find(state.name);
    const bool is_renamed = rename != renames_.end() && rename->second == name;
    const bool is_named = saved != root && (is_renamed || made_up_kind(name).empty());
    matches_.push_back(is_named ? chart_.node_of(definition.find_state(name)) : root);
    // Of states that were merged, the one that kept its name counts.
    if (is_named && name == state.name) old_names_.states[name] = name;
    if (is_named) old_names_.states.emplace(name, state.name);
    if (state.record_size > 0) record_owners_.push_back(saved);
  }
  match_unnamed_states(schema_, chart_, old_names_, matches_, log_);
}

void Converter::match_variables() {
  const NameTable& names = chart_.definition.variable_names();
  std::vector<bool> is_saved(names.size());
  for (const Schema::Variable& variable : schema_.variables) {
    const VariableName match(names.find(renamed("variable", variable.name, names)));
    const bool is_free = match && !is_saved[index_of(match.id())];
    variables_.push_back(is_free ? match.id() : VariableId::none);
    if (is_free && parts_.header.kind == Header::Kind::crowd && !variable.is_shared &&
        chart_.definition.variables()[index_of(match.id())].is_shared) {
      variables_.back() = VariableId::none;
      log_.lose(fmt::format("variable {} is now shared", quote(variable.name)),
                "it has its initial value");
    }
    if (is_free) {
      is_saved[index_of(match.id())] = true;
      old_names_.variables.emplace(match.text(), variable.name);
    } else {
      log_.lose(fmt::format("variable {} is gone", quote(variable.name)), "its value was dropped");
    }
  }
  for (std::size_t id = 0; id < names.size(); ++id) {
    if (!is_saved[id])
      log_.tell(
          fmt::format("variable {} is new, and has its initial value", quote(names[id].text)));
  }
  const NameTable& symbols = chart_.definition.symbols().names();
  for (const std::string_view symbol : schema_.symbols)
    symbols_.push_back(SymbolId{symbols.find(renamed("symbol", symbol, symbols)).id});
}

void Converter::match_deadlines() {
  struct Saved {
    std::vector<Fingerprint> fingerprints;
    std::vector<Timer> timers;
  };
  // By saved source and by key in the chart.
  std::map<std::pair<Node, EdgeKey>, Saved> groups;
  for (const auto& [key, timer, fingerprint] : schema_.deadlines) {
    const auto is_gone = [&](Node saved) { return saved != root && match(saved) == root; };
    if (is_gone(key.source) || is_gone(key.target)) continue;
    Saved& group = groups[{key.source, {match(key.source), match(key.target), key.kind}}];
    group.fingerprints.push_back(fingerprint);
    group.timers.push_back(timer);
  }
  std::map<EdgeKey, std::vector<const Edge*>> edges_by_key;
  for (const Vertex& state : chart_.states) {
    for (const Edge* edge : state.timed_on_entry)
      edges_by_key[EdgeKey::without_ordinal(*edge)].push_back(edge);
  }

  for (const auto& [place, saved] : groups) {
    const std::vector<const Edge*>& edges = edges_by_key[place.second];
    std::vector<Fingerprint> fingerprints(edges.size());
    for (std::size_t i = 0; parts_.has_fingerprints && i < edges.size(); ++i)
      fingerprints[i] = fingerprint_of(chart_.definition, edges[i]->id, old_names_);
    const std::vector<Counterpart> found = find_counterparts(fingerprints, saved.fingerprints);
    for (std::size_t i = 0; i < edges.size(); ++i) {
      deadlines_[{place.first, edges[i]}] = {
          found[i].kind, found[i].is_found() ? saved.timers[found[i].index] : no_timer};
    }
  }
}

void Converter::read(std::uint32_t index, Agent& agent) {
  agent.clock = parts_.header.clock;
  std::ranges::fill(agent.nodes(), root);
  std::fill_n(agent.words(), chart_.timer_count, 0);
  read_variables(index, agent);
  read_history(index, agent);
  read_active_states(index, agent);
  const Node previous = saved_node(parts_.size.lanes + parts_.size.record_nodes, index);
  agent.previous = survivor(previous, "previous");
}

Node Converter::saved_node(std::size_t column, std::uint32_t index) const {
  const Node node = parts_.node(column, index);
  if (node >= schema_.states.size()) throw_damaged("it uses a state that it does not list");
  return node;
}

std::optional<Ticks> Converter::saved_timer(Timer timer, std::uint32_t index) const noexcept {
  if (timer >= parts_.header.timers) return std::nullopt;
  return load<Ticks>(parts_.timer_column(timer), index);
}

Node Converter::survivor(Node saved, std::string_view role) {
  Node kept = saved;
  while (kept != root && (match(kept) == root || chart_.states[match(kept)].is_history())) {
    kept = schema_.states[kept].parent;
  }
  if (kept != saved && !log_.is_muted) {
    const bool has_id = made_up_kind(name_of(saved)).empty();
    log_.lose(fmt::format("the {} state {} {}", role, quote(name_of(saved)),
                          has_id ? "is gone" : "has no id, and cannot be recognised"),
              kept == root ? "it has no surviving parent"
                           : "fell back to " + quote(chart_.states[match(kept)].name.text()));
  }
  return match(kept);
}

void Converter::reconcile(std::string_view role) {
  std::erase(targets_, root);
  std::ranges::sort(targets_);
  std::size_t kept = 0;
  for (const Node target : targets_) {
    if (kept > 0 && chart_.contains(targets_[kept - 1], target)) {
      targets_[kept - 1] = target;
    } else if (kept == 0 || chart_.are_side_by_side(targets_[kept - 1], target)) {
      targets_[kept++] = target;
    } else if (!log_.is_muted) {
      log_.lose(fmt::format("the {} states {} and {} are no longer in different regions", role,
                            quote(chart_.states[targets_[kept - 1]].name.text()),
                            quote(chart_.states[target].name.text())),
                "kept the first");
    }
  }
  targets_.resize(kept);
}

void Converter::read_variables(std::uint32_t index, Agent& agent) {
  agent.random = random_stream(parts_.header.seed, parts_.agent(index));
  initialise_shared(agent);
  initialise_variables(agent);
  if (parts_.random != nullptr) agent.random = load<std::uint64_t>(parts_.random, index);

  parts_.each_variable([&](std::size_t saved, VariableType type, const std::byte* column) {
    const std::uint32_t place = parts_.is_shared(saved) ? 0 : index;
    read_value(saved, type, SnapshotParts::value(type, column, place), agent);
  });
}

void Converter::read_shared(Agent& agent) {
  initialise_shared(agent);
  parts_.each_variable([&](std::size_t saved, VariableType type, const std::byte* column) {
    if (parts_.is_shared(saved))
      read_value(saved, type, SnapshotParts::value(type, column, 0), agent);
  });
}

void Converter::read_value(std::size_t saved, VariableType type, double saved_value, Agent& agent) {
  if (variables_[saved] == VariableId::none) return;
  const VariableDef& variable = chart_.definition.variables()[index_of(variables_[saved])];
  if (type == VariableType::symbol || variable.type == VariableType::symbol) {
    read_symbol(variables_[saved], type, saved_value, agent);
  } else if (const auto value = stored_as(variable.type, saved_value)) {
    agent.set_value(variables_[saved], *value);
    note_conversion(variable, saved_value, *value);
  } else if (!log_.is_muted) {
    log_.lose(
        fmt::format("variable {} is now an int, and cannot hold its value", quote(variable.name)),
        "it has its initial value");
  }
}

void Converter::read_symbol(VariableId id, VariableType saved_type, double saved, Agent& agent) {
  const VariableDef& variable = chart_.definition.variables()[index_of(id)];
  const bool is_listed =
      saved_type == variable.type && saved >= 0 && saved < static_cast<double>(symbols_.size());
  const std::size_t place = is_listed ? static_cast<std::size_t>(saved) : 0;
  if (is_listed && symbols_[place] != SymbolId::none)
    return agent.set_value(id, static_cast<double>(symbols_[place]));
  if (log_.is_muted) return;
  std::string cause = "held a number that is the id of no symbol";
  if (is_listed)
    cause = fmt::format("held the symbol {}, which is gone", quote(schema_.symbols[place]));
  if (saved_type != variable.type)
    cause = saved_type == VariableType::symbol ? "is no longer a symbol" : "is now a symbol";
  log_.lose(fmt::format("variable {} {}", quote(variable.name), cause), "it has its initial value");
}

void Converter::note_conversion(const VariableDef& variable, double saved, double converted) {
  if (log_.is_muted || converted == saved || std::isnan(converted)) return;
  const bool is_bool = variable.type == VariableType::boolean;
  std::string_view result = std::isinf(converted) ? "became infinite" : "was rounded";
  if (is_bool) result = converted != 0 ? "became true" : "became false";
  log_.tell(fmt::format("variable {} is now a {}, and its value {}", quote(variable.name),
                        is_bool ? "bool" : "float", result));
}

void Converter::read_history(std::uint32_t index, Agent& agent) {
  for (const Node saved_owner : record_owners_) {
    const Schema::State& saved = schema_.states[saved_owner];
    const Node owner = match(saved_owner);
    targets_.clear();
    for (std::size_t i = 0; i < saved.record_size && i < parts_.size.lanes; ++i) {
      const Node leaf = saved_node(parts_.size.lanes + saved.record + i, index);
      if (leaf == root) continue;
      if ((owner == root && saved_owner != root) || chart_.states[owner].record == no_record) {
        if (log_.is_muted) break;
        log_.lose(fmt::format("the history of {} is gone", quote(saved.name)),
                  "its record was dropped");
        break;
      }
      const Node kept = survivor(leaf, "remembered");
      if (kept != owner && chart_.contains(owner, kept)) {
        targets_.push_back(kept);
      } else if (kept == match(leaf) && !log_.is_muted) {
        log_.lose(fmt::format("the remembered state {} is no longer in {}", quote(name_of(leaf)),
                              quote(saved.name)),
                  "it was forgotten");
      }
    }
    if (targets_.empty()) continue;
    reconcile("remembered");
    const Vertex& state = chart_.states[owner];
    std::ranges::fill(agent.record(state), root);
    for (const Node target : targets_)
      agent.record(state)[chart_.states[target].lane - state.lane] = target;
  }
}

void Converter::read_active_states(std::uint32_t index, Agent& agent) {
  if (saved_node(0, index) == root) return;
  origins_[root] = {root, ++reading_};
  targets_.clear();
  for (std::size_t lane = 0; lane < parts_.size.lanes; ++lane) {
    const Node leaf = saved_node(lane, index);
    for (Node node = leaf; node != root; node = schema_.states[node].parent) {
      if (match(node) != root) origins_[match(node)] = {node, reading_};
    }
    targets_.push_back(survivor(leaf, "active"));
  }
  reconcile("active");

  Route route;
  planner_.clear();
  planner_.plan_entries(agent, root, targets_, route);
  for (const Entry& entry : route.entries)
    agent.lanes()[chart_.states[entry.state].lane] = entry.state;
  start_timers(root, index, agent);
  for (const Entry& entry : route.entries) start_timers(entry.state, index, agent);
}

void Converter::start_timers(Node state, std::uint32_t index, Agent& agent) {
  const Vertex& vertex = chart_.states[state];
  const Node saved = origins_[state].saved;
  const bool goes_on = origins_[state].reading == reading_;
  if (!goes_on && !log_.is_muted) {
    log_.tell(
        fmt::format("{} became active, without its entry actions", quote(vertex.name.text())));
  }
  const auto carried = [&](Timer timer) {
    return goes_on ? saved_timer(timer, index) : std::nullopt;
  };
  const std::optional<Ticks> entered = carried(schema_.states[saved].timer);
  if (goes_on && !entered && vertex.timer < chart_.observed_timers && !log_.is_muted) {
    log_.tell(fmt::format("the time in {} was not kept, and counts from now",
                          state == root ? "the machine" : quote(vertex.name.text())));
  }
  agent.own_timer(vertex.timer) = entered.value_or(agent.clock);
  for (const Edge* edge : vertex.timed_on_entry) {
    const auto known = deadlines_.find({saved, edge});
    const Deadline deadline = known != deadlines_.end() ? known->second : Deadline{};
    if (const std::optional<Ticks> due = carried(deadline.timer)) {
      agent.own_timer(edge->timer) = *due;
      if (deadline.kind == Counterpart::Kind::edited)
        note_deadline(*edge, "was edited, and keeps the delay that it had");
      continue;
    }
    start_deadline(*edge, agent);
    if (!goes_on) continue;
    note_deadline(*edge,
                  deadline.kind == Counterpart::Kind::unclear
                      ? "cannot be told from others like it, so its delay was worked out anew"
                      : "is new, so its delay was worked out now");
  }
}

void Converter::note_deadline(const Edge& edge, std::string_view what) {
  if (log_.is_muted) return;
  const Definition& definition = chart_.definition;
  const Definition::Transition& transition = definition.transitions().at(edge.id);
  const std::optional<Formula>& delay = edge.repeats ? transition.every : transition.after_expr;
  log_.tell(fmt::format("{} {} {} {}", definition.describe(transition),
                        edge.repeats ? "every" : "after", quote(delay ? delay->text : ""), what));
}

void Converter::start_deadline(const Edge& edge, Agent& agent) {
  AbsentHost host;
  agent.own_timer(edge.timer) = agent.clock;
  try {
    agent.own_timer(edge.timer) = due_moment(edge, {agent, &host, {{}, {}, {}, no_data}, 0});
    skip_past_ticks(agent, edge);
  } catch (const Fault& fault) {
    if (log_.is_muted) return;
    log_.lose(
        fmt::format("a new delay in {} cannot be worked out, as {}",
                    chart_.definition.path(chart_.states[edge.source].name.text()), fault.cause),
        "it is due at once");
  } catch (const std::bad_alloc&) {
    // Only the text of a fault takes memory.
    if (!log_.is_muted) throw;
  }
}

}  // namespace fsm::detail
