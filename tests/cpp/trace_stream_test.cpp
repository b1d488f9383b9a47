// Traces that go to a file, and what a replay of a trace explains.
#include <gmock/gmock.h>
#include <fsm/fsm.hpp>
#include <nlohmann/json.hpp>

#include <filesystem>
#include <fstream>
#include <map>
#include <random>
#include <regex>
#include <sstream>
#include <string>
#include <vector>

#include "harness.hpp"
#include "random_chart.hpp"

namespace {

using fsm::ErrorCode;
using nlohmann::json;
using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
namespace fs = std::filesystem;

json data_of(const std::string& trace) {
  const std::string page = fsm::Trace::parse(trace).page();
  constexpr std::string_view start = "application/json\">";
  const std::size_t first = page.find(start) + start.size();
  return json::parse(page.substr(first, page.find("</script>", first) - first));
}

class TraceStream : public testing::Test {
 protected:
  void SetUp() override {
    fs::create_directories(folder);
    machine.add_variable("x");
    machine.add_state("A").add_transition("e", "B");
    machine.add_state("B").add_transition("e", "A");
  }
  void TearDown() override { fs::remove_all(folder); }

  [[nodiscard]] std::string file() const {
    std::ostringstream text;
    text << std::ifstream(path, std::ios::binary).rdbuf();
    return text.str();
  }
  void play(int frames) {
    for (int i = 0; i < frames; ++i) {
      machine.set("x", machine.get("x") + 1);
      machine.fire("e");
      machine.update(0.25);
    }
  }

  fs::path folder =
      fs::temp_directory_path() / ("fsm-stream-test-" + std::to_string(std::random_device()()));
  fs::path path = folder / "game.trace";
  fsm::FSMSystem machine;
};

TEST_F(TraceStream, HasEachCallAsItEnds) {
  stream_trace(machine, path);
  play(3);
  json streamed = data_of(file());
  EXPECT_EQ(streamed["end"], 0.75);
  EXPECT_EQ(streamed["hasEnded"], false);
  streamed["hasEnded"] = true;
  EXPECT_EQ(streamed, data_of(trace_text(machine)));
  stop_trace(machine);
  EXPECT_EQ(streamed, data_of(file()));
}

TEST_F(TraceStream, CanBeReadWhereverACrashCutsIt) {
  stream_trace(machine, path);
  const std::size_t beginning = file().size();
  play(2);
  const std::string whole = file();
  std::size_t records = 0;
  for (std::size_t size = beginning; size <= whole.size(); size += 3) {
    // A system that lost power may leave zeros.
    const std::string cut = whole.substr(0, size) + std::string(size % 2 * 9, '\0');
    const std::size_t count = data_of(cut)["records"].size();
    ASSERT_GE(count, records) << cut;
    records = count;
  }
  EXPECT_EQ(records, data_of(whole)["records"].size());
}

TEST_F(TraceStream, IsFollowedByteByByte) {
  stream_trace(machine, path);
  play(3);
  stop_trace(machine);
  fsm::TraceFollower follower;
  std::map<std::string, std::vector<json>> joined;
  const auto columns = {"texts", "lists", "records", "values", "moves", "reasons"};
  for (const char byte : file()) {
    const std::string news = follower.read({&byte, 1});
    if (news.empty()) continue;
    const json batch = json::parse(news);
    for (const char* column : columns) {
      joined[column].insert(joined[column].end(), batch[column].begin(), batch[column].end());
    }
  }
  for (const char* column : columns) EXPECT_EQ(json(joined[column]), data_of(file())[column]);
}

TEST_F(TraceStream, StaysBoundedWhetherBusyOrIdle) {
  stream_trace(machine, path, 20);
  for (int i = 0; i < 300; ++i) {
    i < 100 ? play(1) : machine.update(0.25);
    ASSERT_LT(fs::file_size(path), 4500U);
  }
  const json data = data_of(file());
  EXPECT_EQ(data["end"], 75);
  EXPECT_EQ(data["values"].back(), 100);
  EXPECT_GT(data["chart"]["dropped"], 250);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 1);
}

TEST_F(TraceStream, FollowsEditsRestoresAndFailures) {
  stream_trace(machine, path);
  play(1);
  const fsm::Snapshot saved = machine.save();
  play(2);
  machine.restore(saved);
  EXPECT_THAT(file(), HasSubstr(R"(<restore time="0.75" clock="0.25">)"));
  machine.add_state("C");
  machine.on_enter("C", [] { throw std::runtime_error("no <ammo>"); });
  EXPECT_THROW(machine.change_state("C"), std::runtime_error);
  machine.update(1);
  const json data = data_of(file());
  EXPECT_EQ(data["end"], 1.75);
  EXPECT_THAT(data["texts"].dump(), AllOf(HasSubstr("failed: no <ammo>"), HasSubstr("C by a")));
}

TEST_F(TraceStream, OfAnAgentOutlastsItsCrowd) {
  {
    fsm::Crowd crowd(machine.chart(), {.size = 3});
    stream_trace(crowd, 1, path);
    crowd.update(1);
    const fsm::Snapshot saved = crowd.save();
    crowd.fire("e", {1});
    crowd.fire("e", {0});
    crowd.update(1);
    crowd.restore(saved);
    EXPECT_THAT(file(), HasSubstr(R"(<restore time="2" active="A" clock="1")"));
    crowd.update(0.5);
    EXPECT_FAILS(ErrorCode::stale_agent, "", stream_trace(crowd, 7, path));
  }
  EXPECT_THAT(file(), EndsWith("<change time=\"2.5\" />\n</trace>\n"));
}

TEST_F(TraceStream, ReplacesNothingButATrace) {
  std::ofstream(path) << "notes";
  EXPECT_FAILS(ErrorCode::io, "not a trace", stream_trace(machine, path));
  EXPECT_EQ(file(), "notes");
  EXPECT_FAILS(ErrorCode::io, "not a trace", stream_trace(machine, folder));
  EXPECT_FAILS(ErrorCode::io, "cannot write", stream_trace(machine, folder / "no" / "trace"));
  EXPECT_FAILS(ErrorCode::wrong_moment, "not being traced", trace_text(machine));

  fs::remove(path);
  stream_trace(machine, path);
  play(1);
  stream_trace(machine, path);
  EXPECT_THAT(file(), Not(HasSubstr("<event")));
}

TEST_F(TraceStream, GoesOnWhenAnotherIsRefused) {
  stream_trace(machine, path);
  EXPECT_FAILS(ErrorCode::io, "not a trace", stream_trace(machine, folder));
  play(1);
  EXPECT_THAT(file(), AllOf(HasSubstr("<event"), Not(HasSubstr("</trace>"))));
}

TEST_F(TraceStream, GoesOnOnceItCanWriteAgain) {
  stream_trace(machine, path, 5);
  fs::remove_all(folder);
  play(10);
  fs::create_directories(folder);
  play(20);
  EXPECT_EQ(data_of(file())["end"], 7.5);
}

/// Without the numbers, which the page fills in, or the blanks for them. A replay does not
/// count down to a tick.
std::string without_numbers(const std::string& line) {
  static const std::regex number(
      "\xEE\x80\x80[vt][0-9]+\xEE\x80\x81|-?[0-9][-+.e0-9]*( s)?|NaN|-?Infinity|"
      "(= )(true|false|'[^']*')");
  return std::regex_replace(line.substr(0, line.find(", next in ")), number, "$2#");
}

TEST(TraceReplay, ExplainsAsTheMachineDid) {
  std::size_t lines = 0;
  for (std::uint64_t seed = 0; seed < 120; ++seed) {
    random_chart::Dice dice(seed);
    const auto plan = make_plan(dice, random_chart::Style::full, 3 + seed % 12);
    // Read back, so that its transitions are in the order of the trace's chart.
    const fsm::Chart chart = fsm::Chart::parse(to_scxml(compile(plan)));
    SCOPED_TRACE(to_scxml(chart));
    fsm::FSMSystem machine(chart, {.seed = seed});
    for (const fsm::ActionName call : chart.actions()) machine.bind_action(call, [] {});
    start_trace(machine, seed % 3 == 0 ? 4 : 1000);
    for (std::uint64_t i = 0; i < 5 + seed % 30; ++i) {
      const auto variable = dice.pick(plan.variables);
      machine.set(variable.name, make_value(dice, variable));
      try {
        make_call(dice, plan).apply(machine);
      } catch (const fsm::Error&) {  // A failed step leaves the machine usable.
      }
    }
    machine.resume();
    const json data = data_of(trace_text(machine));
    std::vector<std::string> replayed;
    for (const json& line : data["lists"][data["reasons"].back().get<std::size_t>()]) {
      replayed.push_back(without_numbers(data["texts"][line[2].get<std::size_t>()]));
    }
    std::vector<std::string> said;
    for (const fsm::Explanation& line : explain(machine))
      said.push_back(without_numbers(line.text));
    ASSERT_EQ(replayed, said) << trace_text(machine);
    lines += said.size();
  }
  EXPECT_GT(lines, 300U);
}

}  // namespace
