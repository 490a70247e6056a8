#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>

namespace pi::cpu {

/// The failed commands of a queue that no wait has reported yet. Thread-safe.
class failure_log {
public:
  /// Prints what is left, so that no failure goes unseen.
  ~failure_log();

  /// Keeps the first failure of each command. `file` may be null.
  void add(std::uint64_t sequence, const std::string& kernel, const char* message, const char* file,
           std::uint32_t line) noexcept;

  /// Throws PI_ERROR_EXECUTION_FAILED if a command up to `last` failed, and forgets those.
  void report(std::uint64_t last) {
    if (has_any_.load(std::memory_order_acquire)) [[unlikely]]
      take_and_throw(last);
  }

private:
  void take_and_throw(std::uint64_t last);

  std::atomic<bool> has_any_{false};
  std::mutex mutex_;
  std::map<std::uint64_t, std::string> messages_;
};

} // namespace pi::cpu
