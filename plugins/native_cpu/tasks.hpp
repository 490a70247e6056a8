// The work that commands do.
#pragma once

#include "engine/task.hpp"
#include "failure_log.hpp"
#include "program.hpp"

namespace pi::cpu {

struct empty_task final : task {
  empty_task() { is_tiny = true; }
  void run(std::uint64_t, std::uint64_t, scratch&) const noexcept override {}
};

class kernel_task final : public task, pi_cpu_launch {
public:
  /// Checks the launch, and copies its closure to `storage`. The kernel outlives the task.
  kernel_task(pi_device device, pi_kernel kernel, const pi_launch& launch, scratch& storage,
              failure_log& failures, std::uint64_t sequence);
  void run(std::uint64_t begin, std::uint64_t end, scratch& memory) const noexcept override;

private:
  const pi_kernel_t* kernel_;
  const void* closure_;
  failure_log* failures_;
  std::uint64_t sequence_;
};

/// A unit is a byte.
class copy_task final : public task {
public:
  copy_task(pi_device device, const pi_rect_copy& copy);
  void run(std::uint64_t begin, std::uint64_t end, scratch&) const noexcept override;

private:
  pi_rect_copy copy_;
  bool streams_;
};

/// A unit is a copy of the pattern.
class fill_task final : public task {
public:
  /// Copies the pattern to `storage`.
  fill_task(pi_device device, void* destination, pi_bytes pattern, std::size_t count,
            scratch& storage);
  void run(std::uint64_t begin, std::uint64_t end, scratch&) const noexcept override;

private:
  std::byte* destination_;
  const std::byte* pattern_;
  std::size_t pattern_size_;
  bool streams_;
};

} // namespace pi::cpu
