// The arguments, the hooks, and what must hold after each call.
#include "caller.hpp"

#include <cmath>
#include <limits>
#include <string_view>

#include "checks.hpp"

namespace {

constexpr std::string_view first_chart = R"(
<scxml xmlns:fsm="urn:libfsm">
  <datamodel><data id="x"/><data id="n" fsm:type="int"/></datamodel>
  <state id="A" fsm:defer="back" fsm:tags="go">
    <transition event="go" target="B"/>
    <transition event="hit" target="H"><script>n += _event.data</script></transition>
  </state>
  <parallel id="B">
    <history id="H" type="deep"/>
    <transition event="new" target="A" fsm:push="true"/>
    <transition event="back" target="A"><log expr="x"/></transition>
    <state id="C">
      <state id="D" fsm:exitwhen="_time > 1"><transition event="go" target="E"/></state>
      <state id="E">
        <onentry><send event="hit.hard" id="go" delay="1s"/></onentry>
        <transition event="fsm.update" fsm:after="2s" target="D"/>
      </state>
    </state>
    <state id="F"><transition cond="x > 1" target="Z" fsm:any="true"/></state>
  </parallel>
  <final id="Z"/>
</scxml>)";

void require_legal_states(fsm_machine machine) {
  std::vector<std::int32_t> ids(fsm_states(machine, nullptr, 0));
  const auto all = static_cast<std::int32_t>(ids.size());
  const auto listed = [&](std::int32_t count) {
    require(count >= 0 && count <= all, "the states can be listed");
    return std::vector(ids.begin(), ids.begin() + count);
  };
  Tree tree;
  for (const std::int32_t state : listed(fsm_states(machine, ids.data(), all))) {
    tree[state] = {fsm_state_parent(machine, state),
                   static_cast<fsm::StateKind>(fsm_state_kind(machine, state))};
  }
  require_legal(tree, listed(fsm_active(machine, ids.data(), all)));
}

}  // namespace

Caller::Caller(const std::uint8_t* data, std::size_t size) : input_(data, size), handles_(4) {
  static const fsm_chart original = [] {
    fsm_chart chart = 0;
    fsm_chart_parse(first_chart.data(), first_chart.size(), nullptr, nullptr, &chart);
    return chart;
  }();
  const std::uint64_t seed = 1;
  const fsm_machine_options loaded{sizeof loaded, &seed, original};
  const fsm_machine_options empty{sizeof empty, &seed};
  const fsm_crowd_options few{.size = sizeof few, .count = 3, .capacity = room, .seed = &seed};
  require(fsm_create(&loaded, &handles_.at(0)) == FSM_OK &&
              fsm_create(&empty, &handles_.at(1)) == FSM_OK &&
              fsm_crowd_create(original, &few, &handles_.at(2)) == FSM_OK &&
              fsm_get_chart(original, nullptr, &handles_.at(3)) == FSM_OK,
          "the first handles can be made");
}

Caller::~Caller() {
  for (const fsm_handle handle : handles_) {
    const bool was_alive = fsm_destroy(handle) == FSM_OK || fsm_crowd_destroy(handle) == FSM_OK ||
                           fsm_chart_destroy(handle) == FSM_OK;
    require(was_alive != destroyed_.contains(handle), "a handle lives until it is destroyed");
  }
}

void Caller::run() {
  while (input_.remaining_bytes() > 0) make_call();
}

void Caller::make_call() {
  // Mostly the handles that suit the call, so that the sequence gets somewhere.
  struct Group {
    std::int32_t (Caller::*call)(fsm_handle);
    int usual_handle;
  };
  const Group group = pick<Group>({{&Caller::step_machine, 0},
                                   {&Caller::step_machine, 0},
                                   {&Caller::build, 0},
                                   {&Caller::listen, 0},
                                   {&Caller::ask_machine, 0},
                                   {&Caller::step_crowd, 2},
                                   {&Caller::ask_crowd, 2},
                                   {&Caller::ask_catalog, 0},
                                   {&Caller::save_or_restore, 0},
                                   {&Caller::make_or_destroy, 3}});
  const auto choice = static_cast<std::size_t>(below(256));
  const fsm_handle handle = choice < 160    ? handles_[group.usual_handle]
                            : choice < 254  ? handles_[choice % handles_.size()]
                            : choice == 254 ? 0
                                            : handles_.back() + (fsm_handle{1} << 40U);
  const bool was_dead = depth_ == 0 && destroyed_.contains(handle);
  const std::int32_t status = (this->*group.call)(handle);

  require(status != FSM_ERROR_INTERNAL && status != FSM_ERROR_OUT_OF_MEMORY, fsm_last_error());
  require(!was_dead || status < FSM_NONE, "a destroyed handle stays dead");
  require(status >= FSM_NONE || *fsm_last_error() != '\0', "an error has a message");
  if (depth_ == 0 && group.call == &Caller::step_machine && below(4) == 0) {
    // Once this has got through, no edit is pending.
    if (fsm_start(handle) == FSM_OK && !destroyed_.contains(handle)) require_legal_states(handle);
  }
}

void Caller::note_destroyed(fsm_handle handle, std::int32_t status) {
  if (status == FSM_OK) require(destroyed_.insert(handle).second, "a handle is destroyed once");
}

std::int32_t Caller::hook() {
  const int choice = below(16);
  if (depth_ < 4) {
    ++depth_;
    for (int calls = choice % 4; calls > 0; --calls) make_call();
    --depth_;
  }
  return pick({1, 1, 1, 0, -1});
}

std::int32_t Caller::id() {
  return pick({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, -1, -2, std::numeric_limits<std::int32_t>::max()});
}

double Caller::number() {
  return pick({0.0, 1.0, 0.5, 2.0, 3.0, -1.0, 1e-12, 6e9, 1e300, HUGE_VAL, std::nan("")});
}

fsm_agent Caller::agent() { return pick<fsm_agent>({0, 1, 2, 3, 4, 1ULL << 32U, ~0ULL}); }

const char* Caller::state() {
  return pick<const char*>({nullptr, "A", "B", "C", "D", "E", "F", "G", "H", "I", "Z", "", "\xff"});
}

const char* const* Caller::states() {
  static constexpr std::array<const char*, 9> lists{"A", nullptr, "G", nullptr, "H",
                                                    "E", "F",     "I", nullptr};
  const auto first = static_cast<std::size_t>(below(32));
  return first < 32 - lists.size() ? nullptr : &lists.at(31 - first);
}

const char* Caller::event() {
  return pick<const char*>({nullptr, "go", "back", "hit", "hit.hard", "hit.soft", "go back", "*",
                            "new", "fsm.update", "done.state.C", ""});
}

const char* Caller::variable() { return pick<const char*>({nullptr, "x", "y", "n", "A"}); }

const char* Caller::guard() {
  return pick<const char*>({nullptr, nullptr, "x > 0", "test()", "_time > 1", "In(D)", "!In(G)",
                            "y", "Math.random() < 0.5", "_event.data.amount", "("});
}

const char* Caller::statements() {
  return pick<const char*>({nullptr, nullptr, nullptr, "x++", "n = x / 2", "act()", "y = test()",
                            "raise('go')", "send('back', x + 1, 'go', {amount: x})", "cancel('go')",
                            "log(x)", "act(x, 2)", "="});
}

const fsm_event_data* Caller::event_data() {
  static constexpr std::array<fsm_field, 2> fields{{{nullptr, 1}, {"amount", 2}}};
  static int object = 0;
  static const fsm_event_data numbers{sizeof numbers, 2, fields.data()};
  static const fsm_event_data with_object{sizeof with_object, 1, fields.data(), &object};
  static const fsm_event_data broken{sizeof broken, -1};
  return pick<const fsm_event_data*>({nullptr, nullptr, &numbers, &with_object, &broken});
}

const fsm_hooks* Caller::hooks() {
  const int used = below(64);
  hooks_ = {sizeof hooks_, this};
  if ((used & 1) != 0) hooks_.on_enter = call_back;
  if ((used & 2) != 0) hooks_.on_update = call_back;
  if ((used & 4) != 0) hooks_.reason = call_back;
  if ((used & 8) != 0) hooks_.can_exit = call_back;
  if ((used & 16) != 0) hooks_.on_exit = call_back;
  if ((used & 16) != 0) hooks_.on_suspend = call_back;
  if ((used & 1) != 0) hooks_.on_resume = call_back;
  if ((used & 32) != 0) hooks_.save = call_back;
  if ((used & 32) != 0) hooks_.restore = call_back;
  return used == 0 ? nullptr : &hooks_;
}
