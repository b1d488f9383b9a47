// Parts through the C interface.
#include <array>
#include <string>
#include <string_view>

#include "capi_support.hpp"

namespace capi_test {
namespace {

using CParts = Fixture;

TEST_F(CParts, AResolverGivesTheFiles) {
  const auto resolver = [](void* user, const char* path, fsm_file* file) -> int32_t {
    const std::string& text = *static_cast<std::string*>(user);
    if (std::string_view(path) != "ai/leaf.xml")
      return std::string_view(path) == "ai/bad.xml" ? -7 : 0;
    *file = {text.data(), text.size()};
    return 1;
  };
  std::string leaf = scxml("<state id='X'/>");
  const auto options = sized(fsm_chart_options{.user = &leaf, .resolver = resolver});
  const auto parse_using = [&](const std::string& source) {
    const std::string text = scxml("<state id='A' fsm:src='" + source + "'/>");
    return fsm_chart_parse(text.data(), static_cast<int32_t>(text.size()), "ai/main.scxml",
                           &options, &chart);
  };
  EXPECT_FAILS(parse_using("none.xml"), FSM_ERROR_BAD_CHART, "no file ai/none.xml");
  EXPECT_FAILS(parse_using("bad.xml"), FSM_ERROR_HOOK_FAILED, "-7");
  ok(parse_using("leaf.xml"));
  EXPECT_STREQ(fsm_state_name(chart, fsm_part_state(chart, fsm_state_id(chart, "A"), "X")), "A/X");
}

TEST_F(CParts, MountingGivesTheStateThatHoldsThePart) {
  ok(fsm_chart_load(FSM_SOURCE_DIR "/examples/charts/parts/swing.scxml", nullptr, &chart));
  ok(fsm_add_variable(machine, "energy", 100, FSM_TYPE_NUMBER));
  const std::array params{fsm_param{.name = "WINDUP", .value = 1},
                          fsm_param{.name = "hits", .expr = "energy / 2"},
                          fsm_param{.name = "stamina", .location = "energy"}};
  EXPECT_FAILS(fsm_mount(machine, "Slam", 0, nullptr, 0, nullptr), FSM_ERROR_BAD_HANDLE, "");
  EXPECT_FAILS(fsm_mount(machine, "Slam", chart, nullptr, 1, nullptr), FSM_ERROR_INVALID_ARGUMENT,
               "parameters");
  const auto hooks = sized(fsm_hooks{.user = noting("entered"), .on_enter = run});
  const auto options = sized(fsm_state_options{.hooks = &hooks});
  const int32_t slam = ok(fsm_mount(machine, "Slam", chart, params.data(), 3, &options));
  EXPECT_EQ(slam, state("Slam"));
  EXPECT_EQ(fsm_part_variable(machine, slam, "stamina"), variable("energy"));
  ok(fsm_update(machine, 1));
  EXPECT_EQ(fsm_current(machine), fsm_part_state(machine, slam, "Strike"));
  EXPECT_EQ(get("Slam/hits"), 51);
  EXPECT_THAT(notes, ElementsAre("entered"));
}

}  // namespace
}  // namespace capi_test
