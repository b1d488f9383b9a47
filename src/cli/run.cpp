#include <fmt/format.h>
#include <fsm/fsm.hpp>

#include <cmath>
#include <iostream>
#include <map>
#include <mutex>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "commands.hpp"
#include "files.hpp"
#include "interruption.hpp"
#include "output.hpp"
#include "script.hpp"

namespace fsm::cli {
namespace {

using Words = std::vector<std::string>;

void require(bool is_well_formed, std::string_view usage) {
  if (!is_well_formed) throw std::runtime_error(fmt::format("expected \"{}\"", usage));
}

bool warn_if_unknown(const FSMSystem& machine, const std::string& event, const Script& script) {
  try {
    (void)machine.event_name(event);
    return false;
  } catch (const Error& error) {
    if (error.code() != ErrorCode::unknown_name) throw;
    std::cerr << fmt::format("{}: warning: {}\n", script.place(), error.what());
    return true;
  }
}

double read_data(const FSMSystem& machine, const std::string& word) {
  return machine.symbol_in(symbol(word)) ? symbol(word) : read_value(word);
}

void fire(FSMSystem& machine, const Words& words, const Script& script) {
  constexpr std::string_view usage = "fire EVENT [VALUE] [NAME=VALUE ...]";
  require(words.size() >= 2, usage);
  std::map<std::string_view, double> values;
  // The word must look like a number, so that a name without its value still gets the usage.
  const bool has_value =
      words.size() > 2 &&
      (words[2].find_first_not_of("0123456789+-.eE") == std::string::npos || words[2] == "true" ||
       words[2] == "false" || machine.symbol_in(symbol(words[2])));
  for (auto word = words.begin() + (has_value ? 3 : 2); word != words.end(); ++word) {
    const std::size_t equals = word->find('=');
    require(equals != std::string::npos && equals > 0, usage);
    const std::string_view name = std::string_view(*word).substr(0, equals);
    if (!values.emplace(name, read_data(machine, word->substr(equals + 1))).second) {
      throw std::runtime_error(fmt::format("\"{}\" is given twice", name));
    }
  }
  if (warn_if_unknown(machine, words[1], script)) return;

  std::vector<Field> fields;
  fields.reserve(values.size());
  for (const auto& [name, value] : values) fields.push_back({name, value});
  EventData data(fields);
  if (has_value) data.value = read_data(machine, words[2]);
  machine.fire(words[1], data);
}

/// Returns what the command has to say.
std::string execute(FSMSystem& machine, const Words& words, const Script& script) {
  std::string answer;
  if (words[0] == "fire") {
    fire(machine, words, script);
  } else if (words[0] == "set") {
    require(words.size() == 3, "set VARIABLE VALUE");
    if (machine.variable_info(words[1]).type == VariableType::symbol) {
      machine.set(words[1], words[2]);
    } else {
      machine.set(words[1], read_value(words[2]));
    }
  } else if (words[0] == "update") {
    require(words.size() == 2, "update SECONDS");
    machine.update(read_number(words[1]));
  } else if (words[0] == "explain") {
    require(words.size() == 1, "explain");
    for (const Explanation& line : explain(machine)) answer += fmt::format("  {}\n", line.text);
  } else {
    throw std::runtime_error(fmt::format(
        "unknown command \"{:.80}\"; the commands are fire, set, update and explain", words[0]));
  }
  return answer;
}

std::string show_leaves(const FSMSystem& machine) {
  std::string line;
  for (const StateName leaf : machine.active()) {
    if (!line.empty()) line += ' ';
    line += leaf.text();
  }
  return line + '\n';
}

std::string show_number(const FSMSystem& machine, double number) {
  const SymbolName symbol = machine.symbol_in(number);
  return symbol ? std::string(symbol.text()) : fmt::format("{}", number);
}

/// There is no host here to carry out actions, so they are shown like logs.
void show_logs_and_actions(FSMSystem& machine) {
  machine.on_log([](std::string_view text) { std::cerr << text << '\n'; });
  for (const ActionName action : machine.actions()) {
    machine.bind_action(action, [&machine, action](Args args) {
      std::string list;
      for (const double value : args)
        list += (list.empty() ? "" : ", ") + show_number(machine, value);
      std::cerr << action << '(' << list << ")\n";
    });
  }
  machine.on_host_event([&machine](const Change& sent) {
    std::cerr << "sent " << sent.event;
    if (!std::isnan(sent.data.value)) std::cerr << ' ' << show_number(machine, sent.data.value);
    for (const Field& field : sent.data.fields) {
      std::cerr << ' ' << field.name << '=' << show_number(machine, field.value);
    }
    std::cerr << '\n';
  });
}

template <class Act>
auto naming_the_chart(const std::string& file, const Act& act) {
  try {
    return act();
  } catch (const std::exception& error) {
    const std::string_view message = error.what();
    if (message.starts_with(file + ':')) throw;
    throw std::runtime_error(fmt::format("{}: {}", file, message));
  }
}

void play(FSMSystem& machine, Script& script, const std::string& chart) {
  // Reading and printing can wait for ever, so an interruption is held off only in between.
  const auto step = [&](const auto& act) {
    std::unique_lock whole = hold_off_interruption();
    std::string answer = act();
    answer += show_leaves(machine);
    whole.unlock();
    print(answer);
  };
  naming_the_chart(chart, [&] {
    step([&] {
      machine.start();
      return std::string();
    });
  });
  try {
    for (Words words = script.next_command(); !words.empty(); words = script.next_command()) {
      step([&] { return execute(machine, words, script); });
    }
  } catch (const std::exception& error) {
    throw std::runtime_error(fmt::format("{}: {}", script.place(), error.what()));
  }
}

}  // namespace

void run(const RunArguments& arguments) {
  const Chart chart = Chart::load(to_path(arguments.chart));
  for (Diagnostic warning : chart.warnings()) {
    warning.message.insert(0, "warning: ");
    std::cerr << warning.to_string() << '\n';
  }
  Script script(arguments.script);
  FSMSystem machine =
      naming_the_chart(arguments.chart, [&] { return FSMSystem(chart, {.seed = 0}); });
  show_logs_and_actions(machine);
  if (arguments.trace.empty()) return play(machine, script, arguments.chart);

  const Output output(arguments.trace, trace_file);
  start_trace(machine);
  // A run that fails or is interrupted is the one whose trace is wanted most.
  const auto play_noting_failure = [&] {
    try {
      play(machine, script, arguments.chart);
    } catch (const std::exception& error) {
      const std::unique_lock whole = hold_off_interruption();
      trace_failure(machine, error.what());
      throw;
    }
  };
  run_then_always(play_noting_failure, [&] { output.write(trace_text(machine)); });
}

}  // namespace fsm::cli
