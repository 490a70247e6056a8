#include "failure_log.hpp"

#include "common/error.hpp"

#include <cstdio>

namespace pi::cpu {

failure_log::~failure_log() {
  for (const auto& [sequence, message] : messages_)
    std::fprintf(stderr, "PiSYCL: %s\n", message.c_str());
}

void failure_log::add(std::uint64_t sequence, const std::string& kernel, const char* message,
                      const char* file, std::uint32_t line) noexcept {
  const std::lock_guard lock(mutex_);
  if (messages_.contains(sequence)) return;
  if (!message) message = "an assertion does not hold";
  try {
    // The symbol of a kernel is hard to read, so it only stands in for a missing place.
    const auto which = file ? std::string("a kernel failed at ") + file + ':' + std::to_string(line)
                            : "kernel '" + kernel + "' failed";
    messages_.emplace(sequence, which + ": " + message);
    has_any_ = true;
  } catch (const std::bad_alloc&) {
    std::fprintf(stderr, "PiSYCL: kernel '%s' failed: %s\n", kernel.c_str(), message);
  }
}

void failure_log::take_and_throw(std::uint64_t last) {
  const std::lock_guard lock(mutex_);
  const auto begin = messages_.begin(), end = messages_.upper_bound(last);
  if (begin == end) return;
  std::string message = begin->second;
  if (const auto others = std::distance(begin, end) - 1; others != 0)
    message += " (later kernels that failed too: " + std::to_string(others) + ')';
  messages_.erase(begin, end);
  has_any_ = !messages_.empty();
  throw error(PI_ERROR_EXECUTION_FAILED, message);
}

} // namespace pi::cpu
