#include <fsm/chart.hpp>

#include <utility>

#include "compile/compiler.hpp"
#include "paths.hpp"
#include "scxml/reader.hpp"

namespace fsm {

Chart::Chart(std::shared_ptr<const detail::CompiledChart> compiled) noexcept
    : compiled_(std::move(compiled)) {}

Chart detail::load_chart(const std::string& path, const Resolver& resolver) {
  return Chart::parse(read_chart_file(path), path, resolver ? resolver : read_chart_file);
}

Chart Chart::parse(std::string_view scxml, std::string_view file) { return parse(scxml, file, {}); }

Chart Chart::parse(std::string_view scxml, std::string_view file, const Resolver& resolver) {
  const detail::FloatScope standard;
  const Resolver in_hosts_mode = [&](const std::string& path) {
    const detail::FloatScope hosts(standard.outer());
    return resolver(path);
  };
  std::vector<Diagnostic> errors;
  detail::Definition definition = detail::read_scxml(scxml, file.empty() ? "<chart>" : file,
                                                     resolver ? in_hosts_mode : resolver, errors);
  return Chart(detail::compile(std::move(definition), std::move(errors)));
}

const std::string& Chart::name() const noexcept { return definition().name(); }

const std::vector<Diagnostic>& Chart::warnings() const noexcept { return definition().warnings(); }

const detail::Definition& Chart::definition() const noexcept { return compiled_->definition; }

}  // namespace fsm
