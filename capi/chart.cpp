// Making charts, and what only a chart can tell.
#include <fsm/fsm.h>

#include <optional>
#include <string>

#include "convert.hpp"
#include "handles.hpp"
#include "paths.hpp"

using namespace fsm;
using namespace fsm::capi;

namespace {

fsm_diagnostic to_c(const Diagnostic& diagnostic) {
  return {diagnostic.file.c_str(), diagnostic.message.c_str(), diagnostic.line};
}

Resolver to_resolver(const fsm_chart_options* given) {
  const fsm_chart_options options = read_sized(given, "options");
  if (options.resolver == nullptr) return {};
  return [options](const std::string& path) -> std::optional<std::string> {
    fsm_file file{};
    const int32_t result = options.resolver(options.user, path.c_str(), &file);
    if (result < 0) throw HookFailed("the resolver failed: it returned " + std::to_string(result));
    if (result == 0) return std::nullopt;
    if (file.length == 0) return std::string();
    if (file.length > limits::file_size) throw Error(ErrorCode::limit, path + " is too large");
    return std::string(static_cast<const char*>(required(file.bytes, "the resolver's bytes")),
                       static_cast<std::size_t>(file.length));
  };
}

/// Gives a handle to the chart that `make` returns, or its errors to the caller's `on_error`.
template <class Make>
void make_chart(const fsm_chart_options* given, fsm_chart* chart, const Make& make) {
  fsm_chart& made = output(chart, "chart");
  const fsm_chart_options options = read_sized(given, "options");
  try {
    made = charts.create(make());
  } catch (const ChartError& error) {
    if (options.on_error == nullptr) throw;
    for (const Diagnostic& diagnostic : error.diagnostics()) {
      const fsm_diagnostic reported = to_c(diagnostic);
      if (options.on_error(options.user, &reported) < 0) break;
    }
    throw;
  }
}

}  // namespace

int32_t fsm_chart_load(const char* path, const fsm_chart_options* options, fsm_chart* chart) {
  clear_handle(chart);
  return guarded([=] {
    make_chart(options, chart,
               [=] { return detail::load_chart(required(path, "path"), to_resolver(options)); });
  });
}

int32_t fsm_chart_parse(const char* scxml, int32_t length, const char* file,
                        const fsm_chart_options* options, fsm_chart* chart) {
  clear_handle(chart);
  return guarded([=] {
    const std::string_view text(required(scxml, "scxml"), to_count(length, "length"));
    make_chart(options, chart,
               [=] { return Chart::parse(text, optional_text(file), to_resolver(options)); });
  });
}

int32_t fsm_get_chart(fsm_handle handle, const fsm_chart_options* options, fsm_chart* chart) {
  clear_handle(chart);
  switch (kind_of(handle)) {
    case Kind::machine:
      return with_machine(handle, [=](Machine& self) {
        const CallbackScope on_error_may_destroy_it(self, no_event_data);
        make_chart(options, chart, [&] { return self.system.chart(); });
      });
    case Kind::chart:
      return with_chart(
          handle, [=](const Chart& self) { make_chart(options, chart, [&] { return self; }); });
    case Kind::crowd:
      return with_crowd(handle, [=](const Crowd& self) {
        make_chart(options, chart, [&] { return self.chart(); });
      });
    case Kind::none: break;
  }
  return fail_handle(handle, Kind::none);
}

const char* fsm_chart_name(fsm_chart chart) {
  const char* name = nullptr;
  with_chart(chart, [&](const Chart& self) { name = self.name().c_str(); });
  return name;
}

int32_t fsm_chart_warnings(fsm_chart chart, fsm_diagnostic* warnings, int32_t capacity) {
  return with_chart(chart, [=](const Chart& self) {
    return write_list(self.warnings(), warnings, capacity, to_c);
  });
}
