#include "scheduler/device_work.hpp"

#include "tuning/kernel_tuner.hpp"

namespace sycl::detail {
namespace {

/// A smaller copy takes less time than ordering it between two queues.
constexpr std::size_t large_transfer_size = std::size_t{256} << 10;

struct enqueuer {
  const plugin& api;
  pi_queue queue;
  std::span<std::byte> payload;
  std::uint32_t wait_count;
  const pi_event* waits;
  pi_event* signal;

  void operator()(no_work) const { api.piEnqueueEventsWait(queue, wait_count, waits, signal); }

  void operator()(const kernel_launch& work) const {
    enqueue_kernel(api, queue, work.kernel, work.launch, payload, {waits, wait_count}, signal);
  }

  void operator()(const native_launch& work) const {
    std::vector<pi_bytes> arguments;
    arguments.reserve(work.argument_sizes.size());
    const std::byte* next = payload.data();
    for (const std::size_t size : work.argument_sizes)
      arguments.push_back({std::exchange(next, next + size), size});
    pi_launch launch = work.launch;
    launch.num_args = arguments.size();
    launch.args = arguments.data();
    launch.arg_kinds = work.argument_kinds.data();
    api.piEnqueueKernelLaunch(queue, work.kernel.get(), &launch, wait_count, waits, signal);
  }

  void operator()(const image_copy& work) const {
    if (work.is_to_host)
      api.piEnqueueMemImageRead(queue, work.image, work.host_memory, wait_count, waits, signal);
    else
      api.piEnqueueMemImageWrite(queue, work.image, work.host_memory, wait_count, waits, signal);
  }

  void operator()(const linear_copy& work) const {
    api.piextUSMEnqueueMemcpy(queue, work.destination, work.source, work.size, wait_count, waits,
                              signal);
  }

  void operator()(const rect_copies& work) const {
    in_steps(work.size(), [&](std::size_t step, auto... ordering) {
      api.piextUSMEnqueueMemcpyRect(queue, &work[step], ordering...);
    });
  }

  void operator()(const pattern_fill& work) const {
    in_steps(work.rows * work.slices, [&](std::size_t step, auto... ordering) {
      std::byte* const row = static_cast<std::byte*>(work.destination) +
                             step / work.rows * work.slice_pitch +
                             step % work.rows * work.row_pitch;
      api.piextUSMEnqueueFill(queue, row, payload.data(), payload.size(), work.count, ordering...);
    });
  }

  void operator()(const memory_hint& work) const {
    if (work.advice) {
      api.piextUSMEnqueueMemAdvise(queue, work.memory, work.size, *work.advice, wait_count, waits,
                                   signal);
    } else {
      api.piextUSMEnqueuePrefetch(queue, work.memory, work.size, wait_count, waits, signal);
    }
  }

  /// For work of several commands: the first waits, and the last signals.
  template <class Step>
  void in_steps(std::size_t count, Step step) const {
    for (std::size_t i = 0; i < count; ++i)
      step(i, i == 0 ? wait_count : 0, i == 0 ? waits : nullptr, i + 1 == count ? signal : nullptr);
  }
};

} // namespace

bool device_work::is_large_transfer() const {
  const auto* const copy = std::get_if<linear_copy>(&action);
  return copy != nullptr && copy->size >= large_transfer_size;
}

bool device_work::is_gregarious() const {
  const auto* const kernel = std::get_if<kernel_launch>(&action);
  if (kernel == nullptr || kernel->tuner == nullptr ||
      !kernel->tuner->brief.covers(items_of(kernel->launch)))
    return false;
  const tuning_policy& policy = kernel->tuner->policy;
  return policy.replays || (policy.fuses_at(items_of(kernel->launch), true) &&
                            (policy.is_eager || kernel->tuner->holding.is_paying()));
}

void enqueue(const plugin& api, pi_queue queue, const device_work& work,
             std::span<const pi_event> waits, pi_event* signal) {
  std::visit(enqueuer{api, queue, work.payload, static_cast<std::uint32_t>(waits.size()),
                      waits.empty() ? nullptr : waits.data(), signal},
             work.action);
}

} // namespace sycl::detail
