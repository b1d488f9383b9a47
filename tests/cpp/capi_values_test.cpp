// Constants, shared values and symbols, through the C ABI alone.
#include <fsm/fsm.h>
#include <gtest/gtest.h>

#include <array>
#include <string>

namespace {

TEST(CValues, AreBuiltListedAndSet) {
  fsm_machine machine = 0;
  ASSERT_EQ(fsm_create(nullptr, &machine), FSM_OK);
  ASSERT_EQ(fsm_add_constant(machine, "RANGE", "{grunt: 2, archer: 20}"), FSM_OK);
  const int32_t archer = fsm_add_symbol(machine, "archer");
  const int32_t kind = fsm_add_variable(machine, "kind", archer, FSM_TYPE_SYMBOL);
  const int32_t hour = fsm_add_shared(machine, "hour", 12, FSM_TYPE_INT);
  fsm_add_state(machine, "Idle", nullptr);
  EXPECT_EQ(fsm_add_variable(machine, "other", 2, FSM_TYPE_SYMBOL), FSM_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(fsm_add_constant(machine, "N", nullptr), FSM_ERROR_INVALID_ARGUMENT);

  const int32_t range = fsm_constant_id(machine, "RANGE");
  double value = 1;
  std::array<fsm_table_entry, 2> entries{};
  EXPECT_EQ(fsm_constant_value(machine, range, &value), FSM_CONSTANT_TABLE);
  ASSERT_EQ(fsm_constant_entries(machine, range, entries.data(), 2), 2);
  EXPECT_EQ(entries[1].key, archer);
  EXPECT_EQ(entries[1].value, 20);
  EXPECT_EQ(fsm_constant_type(machine, range + 1), FSM_ERROR_INVALID_ARGUMENT);
  EXPECT_STREQ(fsm_symbol_name(machine, entries[0].key), "grunt");
  ASSERT_EQ(fsm_symbol_data(machine, archer, &value), FSM_OK);
  EXPECT_EQ(fsm_symbol_in(machine, value), archer);
  EXPECT_EQ(fsm_symbol_in(machine, archer), FSM_NONE);

  fsm_chart chart = 0;
  fsm_crowd crowd = 0;
  const fsm_crowd_options options{.size = sizeof options, .count = 2};
  ASSERT_EQ(fsm_get_chart(machine, nullptr, &chart), FSM_OK);
  ASSERT_EQ(fsm_crowd_create(chart, &options, &crowd), FSM_OK);
  EXPECT_EQ(fsm_crowd_set_shared(crowd, hour, 22), FSM_OK);
  EXPECT_EQ(fsm_crowd_set_shared(crowd, hour, 0.5), FSM_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(fsm_crowd_set_shared(crowd, kind, 0), FSM_ERROR_INVALID_ARGUMENT);
  EXPECT_EQ(fsm_crowd_get_shared(crowd, hour, &value), FSM_OK);
  EXPECT_EQ(value, 22);
  void* kinds = nullptr;
  ASSERT_EQ(fsm_crowd_column(crowd, kind, FSM_TYPE_SYMBOL, &kinds), 2);
  EXPECT_EQ(static_cast<const int32_t*>(kinds)[1], archer);
  fsm_crowd_destroy(crowd);
  fsm_chart_destroy(chart);
  fsm_destroy(machine);
}

}  // namespace
