#include "errors.hpp"

#include <fsm/error.hpp>

#include <algorithm>
#include <array>
#include <new>

#include "utf8.hpp"

namespace fsm::capi {
namespace {

// Of a fixed size, so that it needs no destructor: those of thread_local objects are unreliable
// under MinGW, and keep a library from being unloaded.
struct LastError {
  std::int32_t status;
  std::array<char, 4096> message;
};
thread_local LastError last_error{};

std::int32_t status_of(ErrorCode code) {
  switch (code) {
    case ErrorCode::invalid_argument: return FSM_ERROR_INVALID_ARGUMENT;
    case ErrorCode::unknown_name: return FSM_ERROR_UNKNOWN_NAME;
    case ErrorCode::bad_chart: return FSM_ERROR_BAD_CHART;
    case ErrorCode::edit_refused: return FSM_ERROR_EDIT_REFUSED;
    case ErrorCode::wrong_moment: return FSM_ERROR_WRONG_MOMENT;
    case ErrorCode::step_failed: return FSM_ERROR_STEP_FAILED;
    case ErrorCode::runaway: return FSM_ERROR_RUNAWAY;
    case ErrorCode::stale_agent: return FSM_ERROR_STALE_AGENT;
    case ErrorCode::limit: return FSM_ERROR_LIMIT;
    case ErrorCode::io: return FSM_ERROR_IO;
    case ErrorCode::bad_snapshot: return FSM_ERROR_BAD_SNAPSHOT;
    case ErrorCode::mismatch: return FSM_ERROR_MISMATCH;
  }
  return FSM_ERROR_INTERNAL;
}

}  // namespace

std::int32_t fail(std::int32_t status, std::string_view message) noexcept {
  std::string_view ending;
  if (message.size() >= last_error.message.size()) {
    ending = "...";
    message = utf8_prefix(message, last_error.message.size() - ending.size() - 1);
  }
  char* end = std::copy(message.begin(), message.end(), last_error.message.data());
  *std::copy(ending.begin(), ending.end(), end) = '\0';
  last_error.status = status;
  return status;
}

std::int32_t fail_with_current_exception() noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return fail(status_of(error.code()), error.what());
  } catch (const HookFailed& error) {
    return fail(FSM_ERROR_HOOK_FAILED, error.what());
  } catch (const std::bad_alloc&) {
    return fail(FSM_ERROR_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return fail(FSM_ERROR_INTERNAL, error.what());
  } catch (...) {
    return fail(FSM_ERROR_INTERNAL, "an exception of unknown type");
  }
}

}  // namespace fsm::capi

int32_t fsm_abi_version(void) { return FSM_ABI_VERSION; }

const char* fsm_version(void) { return FSM_VERSION_STRING; }

const char* fsm_last_error(void) { return fsm::capi::last_error.message.data(); }

int32_t fsm_last_status(void) { return fsm::capi::last_error.status; }
