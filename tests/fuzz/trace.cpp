// The input is a trace file.
#include <fsm/trace.hpp>

#include <optional>
#include <string>

#include "checks.hpp"
#include "creature.hpp"

namespace {

std::size_t count_scripts(const fsm::Trace& trace) {
  const std::string page = trace.page();
  std::size_t count = 0;
  for (auto at = page.find("</script"); at != std::string::npos;
       at = page.find("</script", at + 1)) {
    ++count;
  }
  return count;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::size_t usual_scripts = [] {
    fsm::FSMSystem machine(creature());
    fsm::start_trace(machine);
    return count_scripts(fsm::Trace::parse(fsm::trace_text(machine)));
  }();
  std::optional<fsm::Trace> trace;
  succeeds([&] { trace = fsm::Trace::parse({reinterpret_cast<const char*>(data), size}); });
  if (trace) require(count_scripts(*trace) == usual_scripts, "a trace's text stays text");
  return 0;
}
