// Programs and kernels, as pi/gpu_kernel.h lays down.
#pragma once

#include "common/error.hpp"
#include "gpu/queue.hpp"

struct pi_program_t : pi::ref_counted<pi_program_t> {
  pi_program_t(pi_context context, pi_device target, std::string_view binary)
      : context(context), device(context->member(target)),
        waits_itself(binary.starts_with(PI_GPU_WAITS_ITSELF)),
        prints(binary.find(PI_GPU_PRINTS) != std::string_view::npos),
        may_fail(binary.find(PI_GPU_MAY_FAIL) != std::string_view::npos), binary_(binary) {
    std::string_view first = binary_;
    if (target->platform.binary_format != PI_BINARY_PTX) {
      holds_both_forms_ = first.find(wide_suffix) != std::string_view::npos;
    } else if (const std::size_t gap = first.find('\0'); gap != std::string_view::npos) {
      wide_binary_ = first.substr(gap + 1);
      first = first.substr(0, gap);
    }
    const auto current = device.make_current();
    owned_narrow_ = pi::gpu::driver::load(first);
    narrow = owned_narrow_.get();
  }

  /// Over the program's own module, which is null if only a kernel of it is known.
  pi_program_t(pi_context context, pi::gpu::driver::module given)
      : context(context), device(context->member(context->only_device("module or kernel"))),
        narrow(given) {}

  ~pi_program_t() {
    device.finish(); // Launches hold no reference, so one may be pending.
    const auto current = device.make_current();
    owned_narrow_.reset();
    wide_.reset();
  }

  /// A second module is loaded only now, since the driver's compiler is slow and few launches need
  /// it.
  pi::gpu::driver::function find_wide(const std::string& symbol) {
    if (holds_both_forms_) return pi::gpu::driver::find_function(narrow, symbol + wide_suffix);
    const std::lock_guard lock(mutex_);
    if (wide_binary_.empty())
      throw pi::error(PI_ERROR_INVALID_GLOBAL_WORK_SIZE,
                      "the launch exceeds one grid, and the kernel has no form for that");
    if (!wide_) wide_ = pi::gpu::driver::load(wide_binary_);
    return pi::gpu::driver::find_function(wide_.get(), symbol);
  }

  const pi::ref<pi_context_t> context;
  pi::gpu::device_context& device;
  const bool waits_itself = false;
  const bool prints = false;
  const bool may_fail = false;
  pi::gpu::driver::module narrow = nullptr;

private:
  static constexpr const char* wide_suffix = "$wide";

  pi::gpu::driver::loaded_module owned_narrow_;
  const std::string binary_;
  bool holds_both_forms_ = false;
  std::string_view wide_binary_;
  std::mutex mutex_;
  pi::gpu::driver::loaded_module wide_;
};

struct pi_kernel_t : pi::ref_counted<pi_kernel_t> {
  /// Needs the device current, as does `wide`.
  pi_kernel_t(pi_program program, pi::gpu::driver::function function, std::string symbol = {})
      : program(program), narrow(prepare(function)),
        properties(pi::gpu::driver::describe(function)),
        parameter_sizes(pi::gpu::driver::parameter_sizes(function)), symbol_(std::move(symbol)) {}

  pi::gpu::driver::function wide() {
    const std::lock_guard lock(mutex_);
    if (!wide_) wide_ = prepare(program->find_wide(symbol_));
    return wide_;
  }

  const pi::ref<pi_program_t> program;
  pi::gpu::driver::function narrow;
  pi::gpu::driver::function_properties properties;
  std::optional<std::vector<std::size_t>> parameter_sizes;

private:
  pi::gpu::driver::function prepare(pi::gpu::driver::function found) const {
    pi::gpu::driver::allow_local_memory(found,
                                        program->device.properties.local_memory_size -
                                            pi::gpu::driver::describe(found).local_memory_size);
    return found;
  }

  std::string symbol_;
  std::mutex mutex_;
  pi::gpu::driver::function wide_ = nullptr;
};

namespace pi::gpu {

/// Throws unless `queue` can run the launch.
launch_plan checked_plan(const pi_queue_t& queue, const pi_kernel_t& kernel,
                         const pi_launch& launch);

/// Runs the launches as a graph if they keep coming, and else gives false. Needs the device
/// current. It is null unless the backend links pi_gpu_replay.
[[gnu::weak, gnu::visibility("hidden")]] bool
try_replay(pi_queue_t& queue, std::span<const pi_kernel> kernels, const pi_launch* launches);

} // namespace pi::gpu
