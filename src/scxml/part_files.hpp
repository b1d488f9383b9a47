// The files of one load, and the parts in them.
#pragma once

#include <fsm/chart.hpp>

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "definition/definition.hpp"
#include "scxml/document.hpp"
#include "scxml/element.hpp"

namespace fsm::detail {

/// A file whose root is <scxml>.
struct ChartFile {
  /// Throws ChartError unless it is one.
  ChartFile(std::string_view bytes, std::string_view path, Load& load);
  ChartFile(const ChartFile&) = delete;
  ChartFile& operator=(const ChartFile&) = delete;
  ~ChartFile() = default;

  /// The root or an <fsm:part>. Each is read once, however often it is used.
  struct Body {
    Element element;
    bool is_being_read = false;
    std::optional<Definition> definition{};
  };

  Document document;
  Body root;
  std::map<std::string, Body, std::less<>> parts;  ///< By id.
};

class PartFiles {
 public:
  struct Found {
    ChartFile* file = nullptr;
    ChartFile::Body* body = nullptr;
  };

  /// `resolver` may be empty.
  PartFiles(std::string_view bytes, std::string_view path, const Resolver& resolver, Load& load);

  [[nodiscard]] ChartFile& main() noexcept { return *main_; }
  /// What `fsm:src="source"` names in the file `user`. Throws Error if there is no such thing, and
  /// ChartError if its file is not a chart.
  [[nodiscard]] Found find(ChartFile& user, std::string_view source);

 private:
  struct Entry {
    std::unique_ptr<ChartFile> file;
    std::string failure;  ///< If there is none.
  };

  ChartFile& open(const std::string& path);
  [[nodiscard]] std::string fetch(const std::string& path);

  const Resolver& resolver_;
  Load& load_;
  std::map<std::string, Entry> files_;
  ChartFile* main_;
  std::size_t size_;  // Of them all.
};

}  // namespace fsm::detail
