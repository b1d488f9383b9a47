#include "harness.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace harness {

void Trace::add(std::string_view word) {
  if (!text_.empty()) text_ += ' ';
  text_ += word;
}

std::function<void()> Trace::note(std::string word) {
  return [this, word = std::move(word)] { add(word); };
}

void Trace::watch(fsm::FSMSystem& machine) {
  for (const fsm::StateName state : machine.states()) {
    machine.on_enter(state, note(fmt::format("+{}", state.text())));
    machine.on_exit(state, note(fmt::format("-{}", state.text())));
  }
}

fsm::Chart chart_of(const std::string& body) {
  return fsm::Chart::parse("<scxml>" + body + "</scxml>", "f");
}

std::string join(const std::vector<fsm::StateName>& states) {
  Trace names;
  for (const fsm::StateName state : states) names.add(state.text());
  return names.take();
}

testing::AssertionResult fails(fsm::ErrorCode code, std::string_view part,
                               const std::function<void()>& call) {
  try {
    call();
  } catch (const fsm::Error& error) {
    if (error.code() == code &&
        std::string_view(error.what()).find(part) != std::string_view::npos) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << fmt::format(
               R"(wanted code {} with "{}", got code {} with "{}")", static_cast<int>(code), part,
               static_cast<int>(error.code()), error.what());
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

std::string host_name(const testing::TestParamInfo<Host>& info) {
  return info.param == Host::crowd ? "Crowd" : "Machine";
}

void OnBothHosts::state(fsm::Name name, const fsm::StateOptions& options) {
  builder_.add_state(name, options);
}

void OnBothHosts::logged(const std::string& name, fsm::StateOptions options) {
  options.enter_action = fmt::format("log('+{}')", name);
  options.exit_action = fmt::format("log('-{}')", name);
  state(name, options);
}

void OnBothHosts::variable(fsm::Name name, double initial, fsm::VariableType type) {
  builder_.add_variable(name, initial, type);
}

bool OnBothHosts::is_crowd() {
  if (!machine_ && !crowd_) {
    if (GetParam() == Host::crowd) {
      crowd_ =
          std::make_unique<fsm::Crowd>(builder_.chart(), fsm::CrowdOptions{.size = 19, .seed = 1});
    } else {
      machine_ = std::make_unique<fsm::FSMSystem>(builder_.chart(),
                                                  fsm::SystemOptions{.seed = 1, .agent = watched});
      machine_->on_log([this](std::string_view text) { logs_.add(text); });
      machine_->on_change([this](const fsm::Change& change) {
        changes_.add(fmt::format("{}>{}", change.from.text(), change.to.text()));
      });
    }
  }
  return crowd_ != nullptr;
}

void OnBothHosts::step_crowd(const std::function<void()>& call) {
  try {
    call();
  } catch (const fsm::Error& error) {
    if (error.code() == fsm::ErrorCode::step_failed) read_reports();
    throw;
  }
  read_reports();
}

void OnBothHosts::read_reports() {
  const auto name = [&](fsm::StateId state) {
    return state == fsm::StateId::none ? std::string_view() : crowd_->state_name(state).text();
  };
  for (const fsm::AgentChange& row : crowd_->changes()) {
    if (row.agent == watched) changes_.add(fmt::format("{}>{}", name(row.from), name(row.to)));
  }
  for (const fsm::AgentMessage& row : crowd_->logs()) {
    if (row.agent == watched) logs_.add(row.text);
  }
}

void OnBothHosts::start() {
  is_crowd() ? step_crowd([&] { crowd_->start(); }) : machine_->start();
}

void OnBothHosts::stop() {
  is_crowd() ? step_crowd([&] { crowd_->stop(); }) : machine_->stop();
}

void OnBothHosts::reseed(std::uint64_t seed) {
  is_crowd() ? crowd_->reseed(seed) : machine_->reseed(seed);
}

void OnBothHosts::pause(bool paused) {
  const auto apply = [paused](auto& host) { paused ? host.pause() : host.resume(); };
  is_crowd() ? apply(*crowd_) : apply(*machine_);
}

void OnBothHosts::fire(const fsm::EventRef& event, const fsm::EventData& data) {
  if (is_crowd()) {
    step_crowd([&] { crowd_->fire(event, {}, data); });
  } else {
    machine_->fire(event, data);
  }
}

void OnBothHosts::post(const fsm::EventRef& event, const fsm::EventData& data) {
  is_crowd() ? crowd_->post(event, {}, data) : machine_->post(event, data);
}

void OnBothHosts::send(const fsm::EventRef& event, double delay, std::string_view id) {
  if (is_crowd()) {
    step_crowd([&] { crowd_->send(event, fsm::Seconds(delay), {}, id); });
  } else {
    machine_->send(event, fsm::Seconds(delay), id);
  }
}

void OnBothHosts::cancel(std::string_view id) {
  is_crowd() ? crowd_->cancel(id) : machine_->cancel(id);
}

void OnBothHosts::update(double dt, int times) {
  for (int i = 0; i < times; ++i) {
    is_crowd() ? step_crowd([&] { crowd_->update(dt); }) : machine_->update(dt);
  }
}

void OnBothHosts::change_state(const fsm::StateRef& target, fsm::Force force) {
  if (is_crowd()) {
    step_crowd([&] { crowd_->change_state(target, {}, force); });
  } else {
    machine_->change_state(target, force);
  }
}

void OnBothHosts::reenter(const fsm::StateRef& target) {
  if (is_crowd()) {
    step_crowd([&] { crowd_->change_state(target, {}, fsm::Reenter::yes); });
  } else {
    machine_->change_state(target, fsm::Reenter::yes);
  }
}

void OnBothHosts::push(const fsm::StateRef& target) {
  is_crowd() ? step_crowd([&] { crowd_->push(target); }) : void(machine_->push(target));
}

void OnBothHosts::pop() {
  is_crowd() ? step_crowd([&] { crowd_->pop(); }) : void(machine_->pop());
}

void OnBothHosts::reload(const fsm::RestoreOptions& options) {
  const fsm::Snapshot saved = is_crowd() ? crowd_->save() : machine_->save();
  machine_.reset();
  crowd_.reset();
  is_crowd() ? crowd_->restore(saved, options) : machine_->restore(saved, options);
}

void OnBothHosts::revert() {
  if (is_crowd()) {
    step_crowd([&] { crowd_->revert(); });
  } else {
    machine_->revert();
  }
}

void OnBothHosts::clear_waiting() {
  is_crowd() ? crowd_->clear_waiting() : machine_->clear_waiting();
}

void OnBothHosts::set(const fsm::VariableRef& variable, double value) {
  is_crowd() ? crowd_->set(watched, variable, value) : machine_->set(variable, value);
}

double OnBothHosts::get(const fsm::VariableRef& variable) {
  return is_crowd() ? crowd_->get(watched, variable) : machine_->get(variable);
}

std::string OnBothHosts::active() {
  return join(is_crowd() ? crowd_->active(watched) : machine_->active());
}

std::string OnBothHosts::previous() {
  return std::string((is_crowd() ? crowd_->previous(watched) : machine_->previous()).text());
}

std::string OnBothHosts::suspended() {
  return join(is_crowd() ? crowd_->suspended(watched) : machine_->suspended());
}

bool OnBothHosts::has_tag(fsm::Name tag) {
  if (!is_crowd()) return machine_->has_tag(tag);
  const auto tagged = crowd_->agents_tagged(tag);
  EXPECT_EQ(std::count(tagged.begin(), tagged.end(), watched), crowd_->has_tag(watched, tag));
  return crowd_->has_tag(watched, tag);
}

double OnBothHosts::time_left(fsm::TransitionId transition) {
  return is_crowd() ? crowd_->time_left(watched, transition) : machine_->time_left(transition);
}

std::string OnBothHosts::available_events() {
  Trace names;
  for (const fsm::EventName event :
       is_crowd() ? crowd_->available_events(watched) : machine_->available_events()) {
    names.add(event.text());
  }
  return names.take();
}

bool OnBothHosts::is_finished() {
  return is_crowd() ? crowd_->is_finished(watched) : machine_->is_finished();
}

bool OnBothHosts::can_fire(const fsm::EventRef& event, const fsm::EventData& data) {
  return is_crowd() ? crowd_->can_fire(watched, event, data) : machine_->can_fire(event, data);
}

std::string OnBothHosts::waiting() {
  Trace targets;
  for (const fsm::WaitingChange& entry :
       is_crowd() ? crowd_->waiting(watched) : machine_->waiting()) {
    targets.add(entry.to.text());
  }
  return targets.take();
}

fsm::ErrorCode OnBothHosts::runaway_code() {
  return GetParam() == Host::crowd ? fsm::ErrorCode::step_failed : fsm::ErrorCode::runaway;
}

}  // namespace harness
