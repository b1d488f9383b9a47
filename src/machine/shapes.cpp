#include "machine/shapes.hpp"

#include <array>
#include <mutex>
#include <new>
#include <span>
#include <unordered_map>
#include <utility>

#include "compile/compiler.hpp"
#include "machine/machine_tables.hpp"
#include "snapshot/checksum.hpp"

namespace fsm::detail {
namespace {

/// About the bytes that all remembered shapes may take.
constexpr std::size_t budget = std::size_t{16} << 20U;
/// What a shape takes however small its definition is.
constexpr std::size_t weight_of_any = 3072;
/// Once that is spent, so many machines go without a shape before all are forgotten. Otherwise a
/// game with too many kinds would spend its time on making shapes anew.
constexpr std::size_t patience = 1024;

std::uint64_t hash_after(std::uint64_t before, std::string_view key) noexcept {
  return (before + 1) * 0x9E3779B97F4A7C15U ^ checksum(std::as_bytes(std::span(key)));
}

struct Memory {
  using Shapes = std::unordered_map<std::uint64_t, std::shared_ptr<const MachineShape>>;

  /// It is never destroyed, so that machines work in a host's static destructors.
  static Memory& get() {
    static auto* const memory = new Memory;
    return *memory;
  }

  std::mutex mutex;
  Shapes shapes;  ///< By the hash of their parent and key.
  std::size_t weight = 0;
  std::size_t refusals = 0;
  std::uint64_t last_serial = 0;
  /// Part of the hash of each path seen lately, at a place that the rest of it gives.
  std::array<std::uint32_t, 8192> paths{};
};

std::size_t weight_of(const CompiledChart& chart) noexcept {
  const Programs& programs = chart.programs;
  return programs.moves.size() * 2 * sizeof(Move) + programs.rules.size() * 2 * sizeof(Rule) +
         programs.on_event.slots.size() * 2 * sizeof(EventTable::Slot) +
         (programs.polled.choices.size() + programs.guarded.choices.size()) * sizeof(void*);
}

struct ShapeChart final : Box {
  ShapeChart(const MachineShape& shape, std::shared_ptr<const CompiledChart> compiled)
      : chart(std::move(compiled)) {
    MachineTables::of(*chart).shape = &shape;
  }
  explicit ShapeChart(const MachineShape& shape) : ShapeChart(shape, compile(*shape.definition)) {
    Memory& memory = Memory::get();
    const std::scoped_lock lock(memory.mutex);
    memory.weight += 3 * shape.path.weight + weight_of(*chart);
  }

  std::shared_ptr<const CompiledChart> chart;
};

}  // namespace

EditPath EditPath::then(const EditKey& edit) const noexcept {
  return {hash_after(hash, edit.bytes()), weight + edit.weight()};
}

std::shared_ptr<const CompiledChart> MachineShape::empty_chart() {
  static const MachineShape* const shape = [] {
    auto made = std::make_unique<MachineShape>();
    static_cast<void>(made->chart.get<ShapeChart>(*made, detail::empty_chart()));
    return made.release();
  }();
  // It is never destroyed, so nothing need count its users.
  return {std::shared_ptr<void>(), shape->chart.get<ShapeChart>(*shape).chart.get()};
}

std::shared_ptr<const CompiledChart> MachineShape::chart_of(
    const std::shared_ptr<const MachineShape>& shape) {
  return {shape, shape->chart.get<ShapeChart>(*shape).chart.get()};
}

std::shared_ptr<const MachineShape> find_shape(const MachineShape& from, const EditKey& edit) {
  const std::uint64_t hash = hash_after(from.serial, edit.bytes());
  Memory& memory = Memory::get();
  const std::scoped_lock lock(memory.mutex);
  const auto found = memory.shapes.find(hash);
  const bool is_it = found != memory.shapes.end() && found->second->parent == from.serial &&
                     found->second->key == edit.bytes();
  return is_it ? found->second : nullptr;
}

bool note_path(const EditPath& path) {
  Memory::Shapes forgotten;  // Freed after the lock is given back.
  Memory& memory = Memory::get();
  const std::scoped_lock lock(memory.mutex);
  const auto mark = static_cast<std::uint32_t>(path.hash >> 32U);
  if (std::exchange(memory.paths[path.hash % memory.paths.size()], mark) != mark) return false;
  if (memory.weight + path.weight <= budget) return true;
  if (++memory.refusals >= patience) {
    forgotten.swap(memory.shapes);
    memory.weight = memory.refusals = 0;
  }
  return false;
}

void remember_shape(const std::shared_ptr<MachineShape>& shape) noexcept {
  Memory& memory = Memory::get();
  const std::scoped_lock lock(memory.mutex);
  shape->serial = ++memory.last_serial;
  try {
    if (memory.shapes.emplace(hash_after(shape->parent, shape->key), shape).second)
      memory.weight += weight_of_any + shape->path.weight;
  } catch (const std::bad_alloc&) {
    return;  // Its machine keeps it.
  }
}

}  // namespace fsm::detail
