#include <CLI/CLI.hpp>

#include <exception>
#include <iostream>

#include "commands.hpp"

namespace {

constexpr int failure = 1;
constexpr int bad_usage = 2;

constexpr const char* run_help = R"(Commands, one a line:
  fire EVENT [NAME=VALUE ...]  Fire an event; the chart reads a value as _event.data.NAME
  set VARIABLE VALUE           Set a variable to a number, true or false
  update SECONDS               Advance the clock and take the polled transitions

The active leaves are printed after starting and after each command.

Example:
  printf 'set distance 5\nupdate 0.02\n' | fsm run sentry.scxml)";

int dispatch(int argc, char** argv) {
  CLI::App app("State machines for games.", "fsm");
  app.set_version_flag("--version", "fsm " FSM_VERSION_STRING);
  app.require_subcommand(0, 1);

  fsm::cli::RunArguments run_arguments;
  CLI::App* run = app.add_subcommand("run", "Drive a chart with a script, and print its states");
  run->add_option("CHART", run_arguments.chart, "An SCXML file")->required();
  run->add_option("SCRIPT", run_arguments.script, "A file of commands; standard input by default");
  run->footer(run_help);
  run->callback([&] { fsm::cli::run(run_arguments); });

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : bad_usage;
  }
  if (!app.get_subcommands().empty()) return 0;
  std::cerr << app.help();
  return bad_usage;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return dispatch(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return failure;
  }
}
