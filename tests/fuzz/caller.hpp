// A host that lets the fuzzer's input choose each of its C calls, and their arguments.
#pragma once

#include <fsm/fsm.h>
#include <fuzzer/FuzzedDataProvider.h>

#include <array>
#include <cstdint>
#include <set>
#include <vector>

/// Pointers are null or valid, as the header asks. All else can be wrong: handles, ids, names,
/// numbers and moments. Its hooks make further calls, on any handle.
class Caller {
 public:
  Caller(const std::uint8_t* data, std::size_t size);
  Caller(const Caller&) = delete;
  Caller& operator=(const Caller&) = delete;
  ~Caller();

  void run();

 private:
  static constexpr std::int32_t room = 4;  ///< Elements in the buffers that it passes.

  void make_call();
  std::int32_t make_or_destroy(fsm_handle handle);
  std::int32_t build(fsm_machine machine);
  std::int32_t listen(fsm_machine machine);
  std::int32_t step_machine(fsm_machine machine);
  std::int32_t ask_machine(fsm_machine machine);
  std::int32_t step_crowd(fsm_crowd crowd);
  std::int32_t ask_crowd(fsm_crowd crowd);
  std::int32_t ask_catalog(fsm_handle handle);
  std::int32_t save_or_restore(fsm_handle handle);
  void note_destroyed(fsm_handle handle, std::int32_t status);

  std::int32_t hook();
  template <class... Arguments>
  static std::int32_t call_back(void* caller, Arguments... /*unused*/) {
    return static_cast<Caller*>(caller)->hook();
  }

  int below(int count) { return input_.ConsumeIntegralInRange(0, count - 1); }
  template <class Value, std::size_t Count>
  Value pick(const Value (&values)[Count]) {  // NOLINT(modernize-avoid-c-arrays)
    return input_.PickValueInArray(values);
  }
  std::int32_t id();
  double number();
  fsm_agent agent();
  const char* state();
  const char* const* states();
  const char* event();
  const char* variable();
  const char* guard();
  const char* statements();
  const fsm_event_data* event_data();
  const fsm_hooks* hooks();

  FuzzedDataProvider input_;
  std::vector<fsm_handle> handles_;  // All that were ever made.
  std::set<fsm_handle> destroyed_;
  std::vector<std::uint8_t> snapshot_;
  int depth_ = 0;
  fsm_hooks hooks_{};
};
