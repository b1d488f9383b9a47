// What the tests of machines and crowds share.
#pragma once

#include <gtest/gtest.h>
#include <fsm/fsm.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace harness {

/// Words in the order of their arrival, joined by spaces.
class Trace {
 public:
  void add(std::string_view word);
  /// A hook that adds the word.
  [[nodiscard]] std::function<void()> note(std::string word);
  /// Adds `+State` for each entry and `-State` for each exit of the states that exist now.
  void watch(fsm::FSMSystem& machine);
  /// All since the last call.
  [[nodiscard]] std::string take() { return std::exchange(text_, {}); }

 private:
  std::string text_;
};

/// From the states of a chart file, which is called `f` in messages.
[[nodiscard]] fsm::Chart chart_of(const std::string& body);

[[nodiscard]] std::string join(const std::vector<fsm::StateName>& states);

/// Whether the call throws an fsm::Error with this code, whose message contains `part`.
[[nodiscard]] testing::AssertionResult fails(fsm::ErrorCode code, std::string_view part,
                                             const std::function<void()>& call);

enum class Host : std::uint8_t { machine, crowd };
[[nodiscard]] std::string host_name(const testing::TestParamInfo<Host>& info);

/// A test that runs on a machine and on an agent of a crowd. Build the chart first: the first call
/// of any other kind compiles it.
class OnBothHosts : public testing::TestWithParam<Host> {
 protected:
  void state(fsm::Name name, const fsm::StateOptions& options = {});
  /// A state that logs `+Name` on entry and `-Name` on exit.
  void logged(const std::string& name, fsm::StateOptions options = {});
  fsm::TransitionId transition(const fsm::Transition& transition) {
    return builder_.add_transition(transition);
  }
  void variable(fsm::Name name, double initial = 0,
                fsm::VariableType type = fsm::VariableType::number);
  [[nodiscard]] fsm::FSMSystem& builder() { return builder_; }

  void start();
  void stop();
  void reseed(std::uint64_t seed);
  void pause(bool paused);
  void fire(const fsm::EventRef& event, const fsm::EventData& data = {});
  void post(const fsm::EventRef& event, const fsm::EventData& data = {});
  void send(const fsm::EventRef& event, double delay, std::string_view id = {});
  void cancel(std::string_view id);
  void update(double dt = 0, int times = 1);
  void change_state(const fsm::StateRef& target, fsm::Force force = fsm::Force::no);
  void reenter(const fsm::StateRef& target);
  void push(const fsm::StateRef& target);
  void pop();
  /// Saves, and restores into a new machine or crowd of the chart as it is built now.
  void reload(const fsm::RestoreOptions& options = {});
  void revert();
  void clear_waiting();
  void set(const fsm::VariableRef& variable, double value);

  [[nodiscard]] double get(const fsm::VariableRef& variable);
  [[nodiscard]] std::string active();
  [[nodiscard]] std::string previous();
  [[nodiscard]] std::string suspended();
  [[nodiscard]] bool has_tag(fsm::Name tag);
  [[nodiscard]] double time_left(fsm::TransitionId transition);
  [[nodiscard]] std::string available_events();
  [[nodiscard]] bool is_finished();
  [[nodiscard]] bool can_fire(const fsm::EventRef& event, const fsm::EventData& data = {});
  /// The targets of the waiting transitions.
  [[nodiscard]] std::string waiting();
  /// What the chart logged since the last time of asking.
  [[nodiscard]] std::string logs() { return logs_.take(); }
  /// The leaves entered since the last time of asking, each as `From>To`.
  [[nodiscard]] std::string changes() { return changes_.take(); }
  /// The code with which this host reports stepping that does not settle.
  [[nodiscard]] static fsm::ErrorCode runaway_code();

 private:
  static constexpr fsm::AgentId watched = 17;

  /// Makes the machine or the crowd if there is none yet, and says which it is.
  bool is_crowd();
  void step_crowd(const std::function<void()>& call);
  void read_reports();

  fsm::FSMSystem builder_;
  std::unique_ptr<fsm::FSMSystem> machine_;
  std::unique_ptr<fsm::Crowd> crowd_;
  Trace logs_;
  Trace changes_;
};

}  // namespace harness

#define EXPECT_FAILS(code, part, ...) \
  EXPECT_TRUE(harness::fails(code, part, [&] { static_cast<void>(__VA_ARGS__); }))

#define RUN_ON_BOTH_HOSTS(Suite)                                                          \
  INSTANTIATE_TEST_SUITE_P(On, Suite,                                                     \
                           testing::Values(harness::Host::machine, harness::Host::crowd), \
                           harness::host_name)
