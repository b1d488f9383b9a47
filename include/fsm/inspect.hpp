// Looking at a chart, a machine or a crowd: warnings, diagrams, SCXML and explanations.
#pragma once

#include <fsm/export.h>
#include <fsm/chart.hpp>
#include <fsm/crowd.hpp>
#include <fsm/error.hpp>
#include <fsm/system.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace fsm {

/// What is legal but probably a mistake, in the order of the lines. It includes Chart::warnings().
/// It sees only the chart, not what hooks and direct changes do.
/// Where `check` is a macro, as in Unreal, write `(fsm::check)(chart)`.
[[nodiscard]] FSM_API std::vector<Diagnostic>(check)(const Chart& chart);

/// An error or a warning in a file. Its texts are printable UTF-8, each on one line.
struct Problem {
  Diagnostic diagnostic;
  bool is_error = false;
  std::string source;  ///< The line that it is about, if there is one.
};

/// The errors that keep a file from loading or, if there are none, what `check` finds.
[[nodiscard]] FSM_API std::vector<Problem> check_file(const std::filesystem::path& path);

/// The library starts no program. For a picture, give `dot` to Graphviz: `dot -Tsvg`.
enum class DiagramFormat : std::uint8_t { mermaid, dot };

/// How much of a chart a diagram shows.
struct DiagramPart {
  std::string inside{};   ///< A state, with those that its arrows lead to or from. Empty for all.
  std::size_t depth = 0;  ///< The levels of states to show inside that. 0 for all.
};

[[nodiscard]] FSM_API std::string draw(const Chart& chart, DiagramFormat format,
                                       const DiagramPart& part = {});
/// With the active states marked. Throws ChartError if the machine does not compile.
[[nodiscard]] FSM_API std::string draw(FSMSystem& machine, DiagramFormat format,
                                       const DiagramPart& part = {});
/// With the number of agents in each state.
[[nodiscard]] FSM_API std::string draw(Crowd& crowd, DiagramFormat format,
                                       const DiagramPart& part = {});

/// A chart file that loads back to the same names and behaviour, though ids may differ. A callable
/// is written as a call to a made-up name, which must be bound before the loaded chart can start.
[[nodiscard]] FSM_API std::string to_scxml(const Chart& chart);

enum class Verdict : std::uint8_t {
  ready,      ///< Its event, or the next update, would take it as things stand.
  depends,    ///< On the host's code, the event's data or a random number.
  too_early,  ///< Its delay is not over.
  guarded,    ///< Its guard is false.
  refused,    ///< A state that it would leave must finish first.
  holds,      ///< An any-state transition whose target is active.
  outranked,  ///< Another transition comes first.
  note,       ///< About the machine as a whole, such as that it is paused.
};

struct Explanation {
  TransitionId transition = TransitionId::none;  ///< None for a direct change or a note.
  Verdict verdict = Verdict::note;
  std::string text;  ///< One line: `Patrol -> Combat: distance < 10 is false (distance = 12.5)`.
};

/// Each transition of the active states, and why it is not being taken. It changes nothing, draws
/// no number and calls none of the host's code. Edits show once the machine has stepped.
[[nodiscard]] FSM_API std::vector<Explanation> explain(const FSMSystem& machine);
[[nodiscard]] FSM_API std::vector<Explanation> explain(const Crowd& crowd, AgentId agent);

}  // namespace fsm
