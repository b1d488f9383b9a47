#include <fsm/no_throw.hpp>

#include <string>

#include "paths.hpp"

namespace fsm {
namespace {

template <class Make>
auto attempt(const ErrorListener& listener, const Make& make) -> std::optional<decltype(make())> {
  try {
    return make();
  } catch (const Error& error) {
    if (listener) listener(error);
    return std::nullopt;
  }
}

}  // namespace

std::optional<Chart> try_load(std::string_view path, const ErrorListener& listener) {
  return attempt(listener, [&] { return detail::load_chart(std::string(path)); });
}

std::optional<Chart> try_parse(std::string_view scxml, std::string_view file,
                               const ErrorListener& listener, const Resolver& resolver) {
  return attempt(listener, [&] { return Chart::parse(scxml, file, resolver); });
}

std::optional<Crowd> try_make_crowd(const Chart& chart, const CrowdOptions& options,
                                    const ErrorListener& listener) {
  return attempt(listener, [&] {
    Crowd crowd(chart, options);
    crowd.on_error(listener);
    return crowd;
  });
}

}  // namespace fsm
