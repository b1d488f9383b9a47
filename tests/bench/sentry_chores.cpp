// What else a game does in a calm frame of 100,000 sentries, against the frame alone.
#include "crowd.hpp"
#include "sentry.hpp"
#include "workloads.hpp"

#include <array>
#include <fstream>
#include <numeric>

namespace bench {
namespace {

constexpr std::size_t agents = 100'000;
constexpr std::size_t frames = 160;

/// `frame` returns the number of leaves entered, and adds its other results to `tally`.
template <class Frame>
Sample time_calm(float* distance, float* health, const std::uint64_t& tally, Frame frame) {
  Sample sample = time_sentries(agents, calm_dt, write_to(distance, health), frame, frames);
  sample.checksum = combined(sample.checksum, tally);
  return sample;
}

template <class Frame>
Sample time_calm(const Crowd& crowd, const std::uint64_t& tally, Frame frame) {
  return time_calm(crowd.column<float>("distance"), crowd.column<float>("health"), tally, frame);
}

template <class Frame>
Sample time_calm(SentrySwitch& crowd, const std::uint64_t& tally, Frame frame) {
  return time_calm(crowd.distance.data(), crowd.health.data(), tally, frame);
}

Sample calm_frames() {
  Crowd crowd(LoadedChart(sentry_chart), agents);
  return time_calm(crowd, 0, [&] { return crowd.update(calm_dt); });
}

// Every agent always has a delayed event outstanding. It calls the host and is sent again, due
// in a second.

constexpr std::uint8_t frames_per_second = 64;

std::vector<std::uint8_t> frames_until_due() {
  std::vector<std::uint8_t> delays(agents);
  Xorshift32 random(99);
  for (std::uint8_t& delay : delays) delay = 1 + random.below(frames_per_second);
  return delays;
}

Sample delayed_crowd() {
  std::ostringstream file;
  file << std::ifstream(sentry_chart).rdbuf();
  std::string scxml = file.str();
  scxml.insert(scxml.rfind("</scxml>"), R"(<transition event="think">
      <script>think()</script> <send event="think" delay="1s"/>
    </transition>)");
  OwnedChart chart;
  checked(fsm_chart_parse(scxml.data(), static_cast<std::int32_t>(scxml.size()), nullptr, nullptr,
                          &chart.handle));
  Crowd crowd(chart, agents);
  const std::int32_t think = checked(fsm_event_id(crowd.handle(), "think"));
  const std::vector<std::uint8_t> delays = frames_until_due();
  for (fsm_agent agent = 0; agent < agents; ++agent) {
    const double delay = static_cast<double>(delays[agent]) / frames_per_second;
    checked(fsm_crowd_send(crowd.handle(), think, delay, &agent, 1, nullptr, nullptr, nullptr));
  }
  std::uint64_t thoughts = 0;
  return time_calm(crowd, thoughts, [&] {
    const std::uint64_t entered = crowd.update(calm_dt);
    thoughts = crowd.actions();
    return entered;
  });
}

Sample delayed_switch() {
  SentrySwitch crowd(agents);
  std::vector<std::uint8_t> delays = frames_until_due();
  std::uint64_t thoughts = 0;
  return time_calm(crowd, thoughts, [&] {
    std::uint32_t due = 0;
    for (std::uint8_t& delay : delays) {
      due += delay == 1 ? 1 : 0;
      delay = delay == 1 ? frames_per_second : delay - 1;
    }
    thoughts += due;
    return crowd.update(calm_dt);
  });
}

// Before each frame, one agent of every hundred is despawned and another is spawned in its place.
// Spawning overwrites an agent's inputs, so that comes first, and both parts are timed.

template <class Respawn, class Update>
Sample time_respawning(float* distance, float* health, Respawn respawn, Update update) {
  std::vector<std::size_t> indices(agents / 100);
  Xorshift32 random(99);
  Stopwatch stopwatch;
  const auto prepare = [&](const SentryInputs& inputs, float time) {
    for (std::size_t i = 0; i < indices.size(); ++i) indices[i] = 100 * i + random.below(100);
    stopwatch.time([&] { respawn(indices); });
    inputs.write(time, distance, health);
  };
  Sample sample = time_sentries(agents, calm_dt, prepare, update, frames);
  sample.cost += stopwatch.nanoseconds_per(agents * frames);
  return sample;
}

Sample respawn_crowd() {
  Crowd crowd(LoadedChart(sentry_chart), agents);
  std::vector<fsm_agent> ids(agents);
  std::iota(ids.begin(), ids.end(), 0);
  std::vector<fsm_agent> list;
  const auto respawn = [&](const std::vector<std::size_t>& indices) {
    list.resize(indices.size());
    const auto count = static_cast<std::int32_t>(list.size());
    for (std::size_t i = 0; i < list.size(); ++i) list[i] = ids[indices[i]];
    checked(fsm_crowd_despawn(crowd.handle(), list.data(), count));
    checked(fsm_crowd_spawn(crowd.handle(), list.data(), count));
    for (std::size_t i = 0; i < list.size(); ++i) ids[indices[i]] = list[i];
  };
  return time_respawning(crowd.column<float>("distance"), crowd.column<float>("health"), respawn,
                         [&] { return crowd.update(calm_dt); });
}

Sample respawn_switch() {
  SentrySwitch crowd(agents);
  std::uint64_t spawned = 0;
  const auto respawn = [&](const std::vector<std::size_t>& indices) {
    for (const std::size_t index : indices) {
      crowd.states[index] = SentryState::Idle;
      crowd.seconds[index] = 0;
    }
    spawned = indices.size();
  };
  return time_respawning(crowd.distance.data(), crowd.health.data(), respawn,
                         [&] { return spawned + crowd.update(calm_dt); });
}

// After each frame, the game gets the list of the agents in each leaf.

constexpr std::array leaf_names{"Idle", "Patrol", "Chase", "Attack", "Flee", "Dead"};

/// Of the list's length and middle: to go through it is the game's own work.
std::uint64_t with_list(std::uint64_t checksum, const fsm_agent* list, std::size_t length) {
  return combined(combined(checksum, length), length > 0 ? list[length / 2] : 0);
}

Sample lists_crowd() {
  Crowd crowd(LoadedChart(sentry_chart), agents);
  std::array<std::int32_t, leaf_names.size()> leaves{};
  for (std::size_t leaf = 0; leaf < leaves.size(); ++leaf) {
    leaves[leaf] = checked(fsm_state_id(crowd.handle(), leaf_names[leaf]));
  }
  std::uint64_t listed = 0;
  return time_calm(crowd, listed, [&] {
    const std::uint64_t entered = crowd.update(calm_dt);
    for (const std::int32_t leaf : leaves) {
      const fsm_agent* list = nullptr;
      const std::int32_t length = checked(fsm_crowd_agents_in(crowd.handle(), leaf, &list));
      listed = with_list(listed, list, length);
    }
    return entered;
  });
}

Sample lists_switch() {
  SentrySwitch crowd(agents);
  std::vector<fsm_agent> lists(leaf_names.size() * agents);
  std::uint64_t listed = 0;
  return time_calm(crowd, listed, [&] {
    const std::uint64_t entered = crowd.update(calm_dt);
    std::array<std::uint32_t, leaf_names.size()> lengths{};
    for (std::size_t agent = 0; agent < agents; ++agent) {
      const auto leaf = static_cast<std::size_t>(crowd.states[agent]);
      lists[leaf * agents + lengths[leaf]++] = agent;
    }
    for (std::size_t leaf = 0; leaf < lengths.size(); ++leaf) {
      listed = with_list(listed, &lists[leaf * agents], lengths[leaf]);
    }
    return entered;
  });
}

Row chore_row(const std::string& name, Sample (*crowd)(), Sample (*plain)()) {
  return {.name = "chores/" + name,
          .unit = "ns/agent",
          .rounds = 3,
          .libfsm = crowd,
          .baselines = {{"switch", plain}, {"calm frame", calm_frames, 1.0 / 3, Checksum::own}}};
}

}  // namespace

Rows sentry_chore_rows() {
  return {chore_row("delayed", delayed_crowd, delayed_switch),
          chore_row("respawn", respawn_crowd, respawn_switch),
          chore_row("agents_in", lists_crowd, lists_switch)};
}

}  // namespace bench
