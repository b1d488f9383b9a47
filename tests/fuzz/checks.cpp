#include "checks.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <set>

namespace {

/// A digest of the numbers that are there, in any order.
template <class Numbers>
void add_up(const Numbers& numbers, std::uint64_t& sum) {
  for (const double number : numbers)
    sum += std::isnan(number) ? 0 : std::bit_cast<std::uint64_t>(number) | 1U;
}

template <class Row>
void add_up_first_agent(const fsm::Report<Row>& rows, const fsm::RowValues& values,
                        std::uint64_t& sum) {
  for (std::size_t row = 0; row < rows.size() && rows[row].index == 0; ++row)
    add_up(values[row], sum);
}

/// A machine, and the agent of a crowd that should do just the same.
class Twins {
 public:
  explicit Twins(const fsm::Chart& chart) : tree_(tree_of(chart)), machine_(chart, {.seed = 1}) {
    for (const fsm::ActionName& name : chart.actions()) {
      machine_.bind_guard(name.text(), [this] { return ++guard_calls_ % 3 != 0; });
      machine_.bind_action(name.text(), [this](fsm::Args args) { add_up(args, told_); });
    }
    machine_.on_host_event([this](const fsm::Change& sent) {
      add_up(std::array{sent.data.value}, told_);
      for (const fsm::Field& field : sent.data.fields) add_up(std::array{field.value}, told_);
    });
    succeeds([&] { crowd_.emplace(chart, fsm::CrowdOptions{.size = 3, .seed = 1}); });
  }

  /// Says whether both did it without failing. After a failure they may rightly differ.
  template <class OnMachine, class OnCrowd>
  bool step(const OnMachine& on_machine, const OnCrowd& on_crowd) {
    told_ = 0;
    bool is_clean = succeeds([&] { on_machine(machine_); });
    require_legal(tree_, machine_.active());
    if (!crowd_) return is_clean;

    is_clean &= succeeds([&] { on_crowd(*crowd_); });
    for (const fsm::AgentId agent : {0, 2}) require_legal(tree_, crowd_->active(agent));
    if (is_clean) require_agreement();
    return is_clean;
  }

  template <class Call>
  bool step(const Call& call) {
    return step(call, call);
  }

  void require_round_trips() {
    require_round_trip(machine_);
    if (crowd_) require_round_trip(*crowd_);
  }

 private:
  void require_agreement() const {
    require(machine_.active() == crowd_->active(0), "a machine and an agent have the same states");
    for (const fsm::VariableName& variable : machine_.variables()) {
      const double own = machine_.get(variable.id());
      const double agents = crowd_->get(0, variable.id());
      require(own == agents || (std::isnan(own) && std::isnan(agents)),
              "a machine and an agent have the same values");
    }
    std::uint64_t told = 0;
    add_up_first_agent(crowd_->host_actions(), crowd_->host_action_args(), told);
    add_up_first_agent(crowd_->host_events(), crowd_->host_event_data(), told);
    require(told == told_, "a machine and an agent tell the host the same numbers");
  }

  template <class Host>
  static void require_round_trip(Host& host) {
    const fsm::Snapshot saved = host.save();
    require(host.restore(saved).empty() && host.save() == saved, "a snapshot comes back whole");
  }

  Tree tree_;
  fsm::FSMSystem machine_;
  std::optional<fsm::Crowd> crowd_;
  int guard_calls_ = 0;
  std::uint64_t told_ = 0;  // By the machine, in this step.
};

bool play(Twins& twins, const fsm::Chart& chart) {
  constexpr std::size_t most_events = 6;
  std::vector<fsm::EventName> events = chart.events();
  if (events.size() > most_events) events.resize(most_events);

  const auto update = [&](double dt) { return twins.step([=](auto& host) { host.update(dt); }); };
  if (!update(1.0 / 64)) return false;
  for (const fsm::EventName& event : events) {
    const bool is_clean = twins.step([&](fsm::FSMSystem& machine) { machine.fire(event.id(), 3); },
                                     [&](fsm::Crowd& crowd) { crowd.fire(event.id(), {}, 3); });
    if (!is_clean || !update(0.25)) return false;
  }
  twins.require_round_trips();
  for (const fsm::EventName& event : events) {
    if (!twins.step([&](auto& host) { host.fire(event.id()); })) return false;
  }
  return update(2) &&
         twins.step([&](auto& host) { host.change_state(chart.states().back().id()); }) &&
         twins.step([](auto& host) { host.revert(); });
}

}  // namespace

void require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "It does not hold that %s\n", what);
  std::abort();
}

Tree tree_of(const fsm::Catalog& chart) {
  Tree tree;
  for (const fsm::StateName& state : chart.states()) {
    const fsm::StateInfo info = chart.state_info(state.id());
    tree[static_cast<std::int32_t>(state.id())] = {static_cast<std::int32_t>(info.parent.id()),
                                                   info.kind};
  }
  return tree;
}

void require_legal(const Tree& tree, const std::vector<std::int32_t>& leaves) {
  if (leaves.empty()) return;
  std::set<std::int32_t> active{-1};
  for (std::int32_t state : leaves) {
    require(!active.contains(state), "an active leaf is listed once");
    while (active.insert(state).second) state = tree.at(state).parent;
  }

  struct Children {
    int all = 0;
    int active = 0;
  };
  std::map<std::int32_t, Children> families;
  for (const auto& [state, branch] : tree) {
    if (branch.kind >= fsm::StateKind::shallow_history) {
      require(!active.contains(state), "a history is never active");
    } else if (active.contains(branch.parent)) {
      ++families[branch.parent].all;
      families[branch.parent].active += active.contains(state) ? 1 : 0;
    }
  }
  for (const auto& [parent, children] : families) {
    const bool is_parallel = parent >= 0 && tree.at(parent).kind == fsm::StateKind::parallel;
    require(children.active == (is_parallel ? children.all : 1), "the active states are legal");
  }
}

void require_legal(const Tree& tree, const std::vector<fsm::StateName>& leaves) {
  std::vector<std::int32_t> ids;
  ids.reserve(leaves.size());
  for (const fsm::StateName& leaf : leaves) ids.push_back(static_cast<std::int32_t>(leaf.id()));
  require_legal(tree, ids);
}

void exercise(const fsm::Chart& chart) {
  std::optional<Twins> twins;
  if (!succeeds([&] { twins.emplace(chart); })) return;
  play(*twins, chart);
  twins->require_round_trips();
  twins->step([](auto& host) { host.stop(); });
}
