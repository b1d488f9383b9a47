#include "scxml/part_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fsm/limits.hpp>

#include <algorithm>
#include <utility>
#include <vector>

#include "support/fail.hpp"
#include "support/text.hpp"

namespace fsm::detail {
namespace {

#ifdef _WIN32
constexpr std::string_view separators = "/\\";
#else
constexpr std::string_view separators = "/";
#endif

/// Without `.` and `folder/..`, so that a file has one name. It goes by the text alone.
std::string normal_path(std::string_view path) {
  const std::string_view root = path.substr(0, path.find_first_not_of(separators));
  std::vector<std::string_view> steps;
  for (path.remove_prefix(root.size()); !path.empty();) {
    const std::string_view step = path.substr(0, path.find_first_of(separators));
    path.remove_prefix(std::min(step.size() + 1, path.size()));
    if (step == ".." && !steps.empty() && steps.back() != "..") {
      steps.pop_back();
    } else if (!step.empty() && step != ".") {
      steps.push_back(step);
    }
  }
  return fmt::format("{}{}", root, fmt::join(steps, "/"));
}

void check_part_path(std::string_view path) {
  const auto refuse = [&](std::string_view cause) {
    fail(ErrorCode::invalid_argument, "the path {} {}", quote(path), cause);
  };
  if (path.size() > limits::name_size) {
    refuse(fmt::format("is longer than {} bytes", limits::name_size));
  }
  if (path.starts_with('/') || path.find(':') != std::string_view::npos) {
    refuse("must be relative to this file");
  }
  if (path.find('\\') != std::string_view::npos) refuse("must have / between its folders");
  if (path.find('\0') != std::string_view::npos) refuse("has a null character");
  if (!path.ends_with(".scxml") && !path.ends_with(".xml")) {
    refuse("must end in .scxml or .xml; for an <fsm:part> of this file, write # before its id");
  }
}

ChartFile::Body& find_part(ChartFile& file, std::string_view id) {
  if (const auto found = file.parts.find(id); found != file.parts.end()) return found->second;
  // Comparing names takes long, and a file can ask in vain many times.
  constexpr std::size_t most_compared = 100;
  std::vector<std::string_view> known;
  for (const auto& [name, body] : file.parts) {
    if (known.size() == most_compared) break;
    known.push_back(name);
  }
  fail(ErrorCode::unknown_name, "{} has no <fsm:part> {}{}", file.document.file(), quote(id),
       suggest(id, known));
}

}  // namespace

ChartFile::ChartFile(std::string_view bytes, std::string_view path, Load& load)
    : document(bytes, path, load), root{Element(document, document.root(), nullptr)} {
  Element& top = root.element;
  if (!top.admit()) {
    document.give_up(top.line(), fmt::format("the root element is {}, and must be <scxml> in the "
                                             "namespace http://www.w3.org/2005/07/scxml",
                                             quote(top.node().name())));
  }
  (void)top.choice("binding", {"early"});
  // Every expression of another language would be an error of its own.
  const Words languages{"ecmascript", "null"};
  if (const Text* language = top.attribute("datamodel");
      language != nullptr && top.choice("datamodel", languages) != trim(language->value)) {
    throw ChartError(load.errors.list());
  }

  top.each_child([&](Element& child) {
    if (child.name() != "fsm:part" || !child.admit()) return;
    const std::optional<std::string> id = child.word("id");
    if (!id) return;
    if (const auto [other, is_new] = parts.try_emplace(*id, Body{child}); !is_new) {
      child.report(fmt::format("there is already a part {}, on line {}", quote(*id),
                               other->second.element.line()));
    }
  });
}

PartFiles::PartFiles(std::string_view bytes, std::string_view path, const Resolver& resolver,
                     Load& load)
    : resolver_(resolver), load_(load), size_(bytes.size()) {
  std::unique_ptr<ChartFile>& file = files_[normal_path(path)].file;
  file = std::make_unique<ChartFile>(bytes, path, load);
  main_ = file.get();
}

PartFiles::Found PartFiles::find(ChartFile& user, std::string_view source) {
  // A file's name may have a # of its own.
  const bool is_file =
      !source.starts_with('#') && (source.ends_with(".scxml") || source.ends_with(".xml"));
  const std::size_t mark = source.starts_with('#') ? 0
                           : is_file               ? source.size()
                                                   : source.rfind('#');
  ChartFile* file = &user;
  if (!source.starts_with('#')) {
    const std::string_view path = source.substr(0, mark);
    check_part_path(path);
    const std::string& base = user.document.file();
    file = &open(normal_path(base.substr(0, base.find_last_of(separators) + 1).append(path)));
  }
  return {file, is_file ? &file->root : &find_part(*file, source.substr(mark + 1))};
}

ChartFile& PartFiles::open(const std::string& path) {
  const auto [place, is_new] = files_.try_emplace(path);
  Entry& entry = place->second;
  if (is_new) {
    std::string bytes;
    try {
      bytes = fetch(path);
    } catch (const Error& error) {
      entry.failure = error.what();
      throw Error(error.code(), entry.failure);
    }
    entry.file = std::make_unique<ChartFile>(bytes, path, load_);
  }
  if (!entry.file) throw Error(ErrorCode::io, entry.failure);
  return *entry.file;
}

std::string PartFiles::fetch(const std::string& path) {
  if (!resolver_) {
    fail(ErrorCode::io,
         "{} was not read: `parse` reads no file without a resolver; give it one, or use `load`",
         path);
  }
  std::optional<std::string> bytes = resolver_(path);
  if (!bytes) fail(ErrorCode::io, "there is no file {}", path);
  size_ += bytes->size();
  if (size_ > limits::file_size) {
    fail(ErrorCode::limit, "the files are larger than {} MiB in all", limits::file_size >> 20U);
  }
  return std::move(*bytes);
}

}  // namespace fsm::detail
