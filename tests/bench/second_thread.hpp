// A game's job system at its smallest: one more thread, which sleeps between jobs.
#pragma once

#include <fsm/fsm.h>

#include <atomic>
#include <cstdint>
#include <thread>

namespace bench {

class SecondThread {
 public:
  SecondThread() = default;
  SecondThread(const SecondThread&) = delete;
  SecondThread& operator=(const SecondThread&) = delete;
  ~SecondThread() {
    begin(nullptr, nullptr);
    thread_.join();
  }

  /// For a crowd with two threads.
  static void parallel_for(void* user, std::int32_t /*count*/, fsm_task task, void* context) {
    SecondThread& self = *static_cast<SecondThread*>(user);
    self.begin(task, context);
    task(context, 0);
    while (self.is_busy_) std::this_thread::yield();
  }

 private:
  void begin(fsm_task task, void* context) {
    task_ = task;
    context_ = context;
    is_busy_ = true;
    is_busy_.notify_one();
  }

  void serve() {
    for (is_busy_.wait(false); task_ != nullptr; is_busy_.wait(false)) {
      task_(context_, 1);
      is_busy_ = false;
    }
  }

  fsm_task task_ = nullptr;
  void* context_ = nullptr;
  std::atomic<bool> is_busy_ = false;
  std::thread thread_{[this] { serve(); }};
};

}  // namespace bench
