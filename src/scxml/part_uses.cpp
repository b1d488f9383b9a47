#include "scxml/part_uses.hpp"

#include <fmt/format.h>

#include <optional>
#include <utility>

#include "scxml/actions.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

/// Empty after an error.
std::optional<PartArgument> read_argument(const Element& param) {
  const bool has_location = param.attribute("location") != nullptr;
  PartArgument argument{.value = param.value(), .line = param.line()};
  if (has_location == argument.value.has_value()) {
    param.report("<fsm:param> needs either expr or location");
    return std::nullopt;
  }
  if (!has_location) return argument;
  argument.location = read_variable(param, "location").value_or("");
  return argument.location.empty() ? std::nullopt : std::optional(argument);
}

/// What a written chart keeps of the parameters of a part that is expanded already.
Locations read_locations(const Element& state) {
  const std::vector<std::string> words = state.words("fsm:locations");
  if (words.size() % 2 != 0) state.report("fsm:locations needs pairs of names");
  Locations locations;
  for (std::size_t i = 0; i + 1 < words.size(); i += 2) locations.emplace(words[i], words[i + 1]);
  return locations;
}

}  // namespace

PartUses::PartUses(Definition& user, ChartFile& file, PartFiles& files, Read read)
    : user_(user), file_(file), files_(files), read_(std::move(read)) {}

void PartUses::add_state(const Element& element, StateDef state, std::size_t depth) {
  const Text* const source = element.attribute("fsm:src");
  if (source == nullptr) {
    element.each_child([&](const Element& child) {
      if (child.name() == "fsm:param" && element.name() == "state")
        child.report("<fsm:param> needs a <state> with fsm:src");
    });
    state.locations = read_locations(element);
    user_.add_state(std::move(state));
    return;
  }

  if (element.attribute("id") == nullptr) element.report("a state with fsm:src needs an id");
  const Definition* const part = find_part(element, state.name, depth);
  const PartArguments arguments = read_arguments(element, part);
  if (part == nullptr) {
    empty_holders_.insert(state.name);
    user_.add_state(std::move(state));
    return;
  }
  try {
    values_.push_back(mount(user_, std::move(state), *part, arguments, file_.document.allowance()));
  } catch (const Error& error) {
    throw Error(error.code(),
                fmt::format("with the part {}, {}", quote(source->value), error.what()));
  }
}

const Definition* PartUses::find_part(const Element& element, const std::string& state,
                                      std::size_t depth) {
  const Text& source = *element.attribute("fsm:src");
  Document& document = file_.document;
  std::vector<std::string>& users = document.load().users;
  users.insert(users.begin(), describe_user(state, {document.file(), element.line()}));
  std::optional<Error> failure;
  const Definition* part = nullptr;
  try {
    const PartFiles::Found found = files_.find(file_, element.plain(trim(source.value)));
    if (found.body->is_being_read) throw Error(ErrorCode::bad_chart, "it would contain itself");
    part = &read_(found, depth);
  } catch (const ChartError&) {
    throw;
  } catch (const Error& error) {
    failure = error;
  }
  users.erase(users.begin());
  if (!failure) return part;

  std::string message =
      fmt::format("the part {} cannot be used: {}", quote(source.value), failure->what());
  if (failure->code() == ErrorCode::limit) document.give_up(source.line, std::move(message));
  document.report(source.line, std::move(message));
  return nullptr;
}

PartArguments PartUses::read_arguments(const Element& element, const Definition* part) {
  PartArguments arguments;
  element.each_child([&](Element& param) {
    if (param.name() != "fsm:param" || !param.admit()) return;
    const std::optional<std::string> name = param.word("name");
    std::optional<PartArgument> argument = read_argument(param);
    if (!name || !argument || part == nullptr) return;
    if (!file_.document.attempt(param.line(), [&] { check_parameter(*part, arguments, *name); })) {
      return;
    }
    if (!argument->value) locations_.push_back(*argument);
    arguments.emplace(*name, std::move(*argument));
  });
  return arguments;
}

void PartUses::add_variables() {
  Document& document = file_.document;
  for (PartValues& own : values_) {
    for (ConstantDef& constant : own.constants) {
      const int line = user_.sources().outermost(constant.line);
      document.attempt(line, [&] { user_.add_constant(std::move(constant)); });
    }
    for (VariableDef& variable : own.variables) {
      const int line = user_.sources().outermost(variable.line);
      document.attempt(line, [&] { user_.add_variable(std::move(variable)); });
    }
  }
  for (const PartArgument& argument : locations_) {
    if (document.attempt(argument.line, [&] { check_location(user_, argument.location); }))
      continue;
    // So that the compiler does not report each use of it as well.
    document.attempt(argument.line, [&] { user_.add_variable({.name = argument.location}); });
  }
  add_stand_ins();
}

/// Declares the states that the user expects in a part which could not be used.
void PartUses::add_stand_ins() {
  if (empty_holders_.empty()) return;
  for (const std::string_view name : user_.state_names().texts()) {
    const std::string holder(name.substr(0, name.find('/')));
    if (user_.find_state(name) != StateId::none || !empty_holders_.contains(holder)) continue;
    file_.document.attempt(0,
                           [&] { user_.add_state({.name = std::string(name), .parent = holder}); });
  }
}

}  // namespace fsm::detail
