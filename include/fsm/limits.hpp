// Every limit of the library. Going past one is an Error.
#pragma once

#include <cstddef>
#include <cstdint>

namespace fsm::limits {

/// Bytes in a chart file.
inline constexpr std::size_t file_size = std::size_t{16} << 20;
/// State names in one chart, counting those of removed states.
inline constexpr std::size_t states = 60'000;
inline constexpr std::size_t transitions = 500'000;
/// With the names that the chart's machines and crowds have met.
inline constexpr std::size_t events = 500'000;
/// Variables, and as many constants.
inline constexpr std::size_t variables = 60'000;
inline constexpr std::size_t symbols = 60'000;
/// Cells in all tables. Each has one for every symbol from its first key to its last, in the order
/// in which the chart first names them.
inline constexpr std::size_t table_cells = 4'000'000;
/// Bytes in the name of a state, an event or a symbol.
inline constexpr std::size_t name_size = 255;
/// Statements in one chart file, or in one text given in code. An action element is one.
inline constexpr std::size_t statements = 200'000;
/// Names, numbers and operators in the same: in expressions, statements and lists of names.
inline constexpr std::size_t tokens = 1'000'000;
/// Levels of states within states.
inline constexpr std::size_t nesting = 128;
/// Levels of operators within an expression, and of `if` within `if`.
inline constexpr std::size_t expression_depth = 128;
/// Arguments of one call to the host.
inline constexpr std::size_t call_arguments = 16;
/// Different names of the numbers that a chart's events carry to the host.
inline constexpr std::size_t host_fields = 64;
/// Locals that are in scope at one time.
inline constexpr std::size_t locals = 64;
/// Agents in one crowd.
inline constexpr std::size_t crowd_capacity = 100'000'000;
/// Bytes in the columns of one crowd: its capacity times the states, timers and variables of one
/// agent.
inline constexpr std::uint64_t crowd_bytes = std::uint64_t{16} << 30;
/// Threads that one crowd divides its work among.
inline constexpr std::size_t crowd_threads = 256;
/// Events waiting in one queue, or posted between two updates.
inline constexpr std::size_t queued_events = 1'000'000;
/// The bytes of a struct that a binding gives an event.
inline constexpr std::size_t event_bytes = 65'536;
/// Delayed events that one machine or agent has outstanding.
inline constexpr std::size_t delayed_events = 10'000;
/// Events that one machine or agent keeps because its states defer them.
inline constexpr std::size_t deferred_events = 1'000;
/// Steps that a chart may take by itself in answer to one event, plus one for each of its states.
inline constexpr std::size_t settling_steps = 10'000;
/// Events fired by hooks or falling due within one call. Each step that the chart takes in answer
/// counts as one more, and so do every `searched_per_event` delayed events that a `send` or a
/// `cancel` looks through.
inline constexpr std::size_t chained_events = 2'000'000;
inline constexpr std::size_t searched_per_event = 64;
/// Rows of each kind that a crowd reports for the step in which an agent meets either of these
/// limits. After them comes only where the agent ended.
inline constexpr std::size_t runaway_rows = 100;
/// Records that one trace keeps.
inline constexpr std::size_t trace_records = 500'000;
/// Bytes in a trace file. A trace drops its oldest records to stay below this.
inline constexpr std::size_t trace_size = std::size_t{64} << 20;
/// Tags in a trace file.
inline constexpr std::size_t trace_tags = 3'000'000;

}  // namespace fsm::limits
