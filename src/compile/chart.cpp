#include <fsm/chart.hpp>

#include <utility>

#include "compile/compiler.hpp"
#include "scxml/reader.hpp"

namespace fsm {

Chart::Chart(std::shared_ptr<const detail::CompiledChart> compiled) noexcept
    : compiled_(std::move(compiled)) {}

Chart Chart::load(const std::filesystem::path& path) {
  const std::u8string name = path.u8string();
  return parse(detail::read_chart_file(path), std::string(name.begin(), name.end()));
}

Chart Chart::parse(std::string_view scxml, std::string_view file) {
  std::vector<Diagnostic> errors;
  detail::Definition definition =
      detail::read_scxml(scxml, file.empty() ? "<chart>" : file, errors);
  return Chart(detail::compile(std::move(definition), std::move(errors)));
}

const std::string& Chart::name() const noexcept { return definition().name(); }

const std::vector<Diagnostic>& Chart::warnings() const noexcept { return definition().warnings(); }

const detail::Definition& Chart::definition() const noexcept { return compiled_->definition; }

}  // namespace fsm
