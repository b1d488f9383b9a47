// Saving and restoring machines, crowds and agents.
#include <fsm/fsm.h>

#include <limits>

#include "convert.hpp"
#include "handles.hpp"

using namespace fsm;
using namespace fsm::capi;

namespace {

template <class Byte, class Void>
std::span<Byte> to_bytes(Void* data, std::uint64_t size, const char* name) {
  if (size > static_cast<std::uint64_t>(std::numeric_limits<std::ptrdiff_t>::max())) {
    reject(name, "has an impossible size");
  }
  return {static_cast<Byte*>(size == 0 ? data : required(data, name)),
          static_cast<std::size_t>(size)};
}

template <class Call>
std::int32_t with_machine_or_crowd(Handle handle, const Call& call) noexcept {
  return kind_of(handle) == Kind::crowd ? with_crowd(handle, call) : with_system(handle, call);
}

/// `save(buffer)` returns the size. The result says whether it fitted.
template <class Save>
bool save_into(void* buffer, std::uint64_t capacity, std::uint64_t* size, const Save& save) {
  std::uint64_t& needed = output(size, "size");
  needed = save(to_bytes<std::byte>(buffer, capacity, "buffer"));
  return needed <= capacity;
}

/// One call that restores. Its report is told when the object is no longer held.
class RestoreCall {
 public:
  RestoreCall(const void* snapshot, std::uint64_t size, const fsm_restore_options* options) noexcept
      : snapshot_(snapshot), size_(size), given_(options) {}

  template <class Restore>
  std::size_t run(const Restore& restore) {
    options_ = read_sized(given_, "options");
    if (options_.reserved != 0) reject("options", "has a `reserved` field that is not 0");
    RestoreOptions options{.fall_back = options_.fall_back != 0};
    for (const fsm_rename& rename : to_span(options_.renames, options_.rename_count, "renames")) {
      options.renames.push_back(
          {required(rename.from, "a rename's `from`"), required(rename.to, "a rename's `to`")});
    }
    report_ = restore(to_bytes<const std::byte>(snapshot_, size_, "snapshot"), options);
    return report_.size();
  }

  [[nodiscard]] std::int32_t finish(std::int32_t result) const noexcept {
    const std::int32_t told = guarded([&] {
      for (const std::string& line : report_) {
        if (options_.on_report == nullptr || options_.on_report(options_.user, line.c_str()) < 0)
          break;
      }
    });
    return told == FSM_OK ? result : told;
  }

 private:
  const void* snapshot_;
  std::uint64_t size_;
  const fsm_restore_options* given_;
  fsm_restore_options options_{};
  RestoreReport report_;
};

}  // namespace

int32_t fsm_save(fsm_handle handle, void* buffer, uint64_t capacity, uint64_t* size) {
  return with_machine_or_crowd(handle, [=](auto& self) {
    return save_into(buffer, capacity, size,
                     [&](std::span<std::byte> room) { return self.save(room); });
  });
}

int32_t fsm_save_bytes(fsm_machine machine, const void* bytes, uint64_t size) {
  return with_machine(machine, [=](const Machine& self) {
    if (self.saved_bytes == nullptr) {
      throw Error(ErrorCode::wrong_moment, "bytes can only be added from inside a `save` hook");
    }
    const SnapshotView added = to_bytes<const std::byte>(bytes, size, "bytes");
    self.saved_bytes->insert(self.saved_bytes->end(), added.begin(), added.end());
  });
}

int32_t fsm_restore(fsm_handle handle, const void* snapshot, uint64_t size,
                    const fsm_restore_options* options) {
  RestoreCall call(snapshot, size, options);
  return call.finish(with_machine_or_crowd(handle, [&](auto& self) {
    return call.run(
        [&](SnapshotView bytes, const RestoreOptions& how) { return self.restore(bytes, how); });
  }));
}

int32_t fsm_hash(fsm_handle handle, uint64_t* hash) {
  return with_machine_or_crowd(handle, [=](auto& self) {
    std::uint64_t& result = output(hash, "hash");
    result = self.hash();
  });
}

int32_t fsm_crowd_save_agent(fsm_crowd crowd, fsm_agent agent, void* buffer, uint64_t capacity,
                             uint64_t* size) {
  return with_crowd(crowd, [=](Crowd& self) {
    return save_into(buffer, capacity, size,
                     [&](std::span<std::byte> room) { return self.save_agent(agent, room); });
  });
}

int32_t fsm_crowd_restore_agent(fsm_crowd crowd, fsm_agent agent, const void* snapshot,
                                uint64_t size, const fsm_restore_options* options) {
  RestoreCall call(snapshot, size, options);
  return call.finish(with_crowd(crowd, [&](Crowd& self) {
    return call.run([&](SnapshotView bytes, const RestoreOptions& how) {
      return self.restore_agent(agent, bytes, how);
    });
  }));
}
