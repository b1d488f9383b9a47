// `fsm check`, `fsm draw` and `fsm view`.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fsm/fsm.hpp>

#include <stdexcept>

#include "commands.hpp"
#include "files.hpp"
#include "graphviz.hpp"
#include "json.hpp"
#include "output.hpp"

namespace fsm::cli {
namespace {

constexpr std::string_view no_graphviz =
    "Graphviz is not installed: there is no dot on the path (see https://graphviz.org/download/)";

std::string_view severity_of(const Problem& problem) {
  return problem.is_error ? "error" : "warning";
}

std::string as_text(const Problem& problem, bool in_colour) {
  const auto paint = [&](std::string_view style, std::string_view text) {
    return in_colour ? fmt::format("\x1B[{}m{}\x1B[0m", style, text) : std::string(text);
  };
  const auto& [file, line, message] = problem.diagnostic;
  const std::string place = line > 0 ? fmt::format("{}:{}", file, line) : file;
  std::string text =
      fmt::format("{}: {}: {}\n", paint("1", place),
                  paint(problem.is_error ? "1;31" : "1;33", severity_of(problem)), message);
  if (!problem.source.empty()) text += fmt::format("{:>5} | {}\n", line, problem.source);
  return text;
}

std::string as_json(const Problem& problem) {
  const auto& [file, line, message] = problem.diagnostic;
  return fmt::format(R"({{"file": {}, "line": {}, "severity": "{}", "message": {}, "source": {}}})",
                     json_string(file), line, severity_of(problem), json_string(message),
                     json_string(problem.source));
}

std::string format_for(const DrawArguments& arguments) {
  if (!arguments.format.empty()) return arguments.format;
  if (arguments.output.ends_with(".svg")) return "svg";
  if (arguments.output.ends_with(".dot") || arguments.output.ends_with(".gv")) return "dot";
  const std::filesystem::path extension = to_path(arguments.output).extension();
  if (extension.empty() || extension == ".mmd" || extension == ".mermaid") return "mermaid";
  throw std::runtime_error(arguments.output +
                           ": the extension is none of .mmd, .dot and .svg; give --format");
}

const FileKind& kind_of(std::string_view format) {
  if (format == "svg") return svg_file;
  return format == "dot" ? dot_file : mermaid_file;
}

}  // namespace

bool check(const CheckArguments& arguments) {
  bool has_passed = true;
  std::vector<std::string> items;
  for (const std::string& chart : arguments.charts) {
    for (const Problem& problem : check_file(to_path(chart))) {
      has_passed &= !problem.is_error && !arguments.is_strict;
      items.push_back(arguments.as_json ? as_json(problem) : as_text(problem, wants_colour()));
    }
  }
  print(arguments.as_json ? fmt::format("[{}]\n", fmt::join(items, ",\n "))
                          : fmt::format("{}", fmt::join(items, "")));
  return has_passed;
}

void draw(const DrawArguments& arguments) {
  const std::string format = format_for(arguments);
  const Output output(arguments.output, kind_of(format));
  std::optional<std::string> text =
      fsm::draw(Chart::load(to_path(arguments.chart)),
                format == "mermaid" ? DiagramFormat::mermaid : DiagramFormat::dot, arguments.part);
  if (format == "svg") text = render_svg(*text);
  if (!text) throw std::runtime_error(fmt::format("{}. --format mermaid needs none.", no_graphviz));
  output.write(*text);
}

void view(const ViewArguments& arguments) {
  const Trace trace = Trace::parse(read_file(arguments.trace, limits::trace_size), arguments.trace);
  const Output output(arguments.output, page_file);
  output.write(trace.page());
}

}  // namespace fsm::cli
