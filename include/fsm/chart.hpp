#pragma once

#include <fsm/export.h>
#include <fsm/catalog.hpp>
#include <fsm/error.hpp>

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fsm {

namespace detail {
struct CompiledChart;
}

/// Gives the bytes of a file that a chart uses as a part, or nothing if there is no such file. The
/// path begins with the folder of the chart's own, and has `/` between its folders.
using Resolver = std::function<std::optional<std::string>(const std::string& path)>;

/// A checked, read-only state machine, from a file or from FSMSystem::chart().
/// Copies are cheap and share it, as any number of machines, crowds and threads can.
class FSM_API Chart final : public Catalog {
 public:
  /// Reads an SCXML file and its parts. Throws ChartError with all that is wrong in them, or Error
  /// if the file itself cannot be read.
  [[nodiscard]] static Chart load(const std::filesystem::path& path);
  /// The same from a file's bytes. `file` stands for it in messages. It reads no file.
  [[nodiscard]] static Chart parse(std::string_view scxml, std::string_view file = "<chart>");
  /// The same, asking `resolver` once for each file that holds a part.
  [[nodiscard]] static Chart parse(std::string_view scxml, std::string_view file,
                                   const Resolver& resolver);

  /// The `name` attribute of the file; empty if there is none.
  [[nodiscard]] const std::string& name() const noexcept;
  /// What loading noticed, such as a repeated transition. `check` looks for more.
  [[nodiscard]] const std::vector<Diagnostic>& warnings() const noexcept;

  // There is no empty Chart, so moving one copies it.
  Chart(const Chart&) = default;
  Chart& operator=(const Chart&) = default;
  ~Chart() override = default;

 private:
  friend class Crowd;
  friend class FSMSystem;
  friend struct detail::Access;

  explicit Chart(std::shared_ptr<const detail::CompiledChart> compiled) noexcept;
  [[nodiscard]] const detail::Definition& definition() const noexcept override;

  std::shared_ptr<const detail::CompiledChart> compiled_;
};

}  // namespace fsm
