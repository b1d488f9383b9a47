#include <CLI/CLI.hpp>

#include <exception>
#include <iostream>
#include <limits>

#include "commands.hpp"

namespace {

constexpr int failure = 1;
constexpr int bad_usage = 2;

constexpr const char* run_help = R"(Commands, one a line:
  fire EVENT [NAME=VALUE ...]  Fire an event; the chart reads a value as _event.data.NAME
  fire EVENT VALUE             The same with one number, read as _event.data
  set VARIABLE VALUE           Set a variable to a number, a symbol, true or false
  update SECONDS               Advance the clock and take the polled transitions
  explain                      Say why each transition is not being taken

The active leaves are printed after starting and after each command.

Examples:
  printf 'set distance 5\nupdate 0.02\nexplain\n' | fsm run sentry.scxml
  fsm run sentry.scxml script.txt --trace sentry.trace)";

constexpr const char* check_help = R"(The exit status is 1 if there is an error.

Example:
  fsm check --strict charts/*.scxml)";

constexpr const char* draw_help = R"(SVG needs Graphviz.

Examples:
  fsm draw sentry.scxml
  fsm draw sentry.scxml -o sentry.svg
  fsm draw boss.scxml --inside Fight --depth 2 -o fight.svg)";

constexpr const char* view_help = R"(The page is one file, and works offline.

With --live the command prints an address on 127.0.0.1, opens it in the browser, and
follows the file as a game streams its trace there. Ctrl-C ends it.

Examples:
  fsm view sentry.trace -o sentry.html
  fsm view --live boss.trace)";

constexpr const char* examples = R"(Examples:
  fsm check sentry.scxml
  fsm draw sentry.scxml -o sentry.svg
  fsm run sentry.scxml script.txt --trace sentry.trace
  fsm view sentry.trace -o sentry.html)";

int dispatch(int argc, char** argv) {
  CLI::App app("State machines for games.", "fsm");
  app.set_version_flag("--version", "fsm " FSM_VERSION_STRING);
  app.require_subcommand(0, 1);

  fsm::cli::RunArguments run_arguments;
  CLI::App* run = app.add_subcommand("run", "Drive a chart with a script, and print its states");
  run->add_option("CHART", run_arguments.chart, "An SCXML file")->required();
  run->add_option("SCRIPT", run_arguments.script, "A file of commands; standard input by default");
  run->add_option("--trace", run_arguments.trace, "Record the run in this file, for fsm view");
  run->footer(run_help);
  run->callback([&] { fsm::cli::run(run_arguments); });

  bool has_passed = true;
  fsm::cli::CheckArguments check_arguments;
  CLI::App* check = app.add_subcommand("check", "Report errors and likely mistakes in charts");
  check->add_option("CHART", check_arguments.charts, "SCXML files")->required();
  check->add_flag("--strict", check_arguments.is_strict, "Fail on warnings too");
  check->add_flag("--json", check_arguments.as_json, "Print a JSON array");
  check->footer(check_help);
  check->callback([&] { has_passed = fsm::cli::check(check_arguments); });

  fsm::cli::DrawArguments draw_arguments;
  CLI::App* draw = app.add_subcommand("draw", "Make a diagram of a chart");
  draw->add_option("CHART", draw_arguments.chart, "An SCXML file")->required();
  draw->add_option("-f,--format", draw_arguments.format, "By default the output's, or mermaid")
      ->check(CLI::IsMember({"mermaid", "dot", "svg"}));
  draw->add_option("-o,--output", draw_arguments.output, "A file; standard output by default");
  draw->add_option("--inside", draw_arguments.part.inside, "Show only this state's inside");
  draw->add_option("--depth", draw_arguments.part.depth, "Show only so many levels of states")
      ->check(CLI::Range(1, std::numeric_limits<int>::max(), "POSITIVE"));
  draw->footer(draw_help);
  draw->callback([&] { fsm::cli::draw(draw_arguments); });

  fsm::cli::ViewArguments view_arguments;
  CLI::App* view = app.add_subcommand("view", "Make a page that replays a trace, or follow one");
  view->add_option("TRACE", view_arguments.trace, "A trace file")->required();
  CLI::Option* live = view->add_flag("--live", view_arguments.is_live, "Follow it in the browser");
  view->add_option("-o,--output", view_arguments.output, "A file; standard output by default")
      ->excludes(live);
  view->add_option("--port", view_arguments.port, "By default, any that is free")
      ->check(CLI::Range(0, 65535))
      ->needs(live);
  view->add_flag("!--no-browser", view_arguments.opens_browser, "Only print the address")
      ->needs(live);
  view->add_flag("--attached", view_arguments.is_attached,
                 "End once standard input has, and no page is open")
      ->needs(live);
  view->footer(view_help);
  view->callback(
      [&] { (view_arguments.is_live ? fsm::cli::view_live : fsm::cli::view)(view_arguments); });

  app.footer(examples);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : bad_usage;
  }
  if (!app.get_subcommands().empty()) return has_passed ? 0 : failure;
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
