// A sequence of launches that keeps coming is replayed as one graph of the driver's.
#include "common/entry_points.hpp"
#include "gpu/event.hpp"
#include "gpu/graph.hpp"
#include "gpu/kernel.hpp"

#include <cstring>
#include <map>

namespace pi::gpu {
namespace {

constexpr std::size_t max_sequences = 512;

/// To make a graph takes about as long as it saves in this many uses.
unsigned sightings_for_graph(std::size_t launches) { return launches < 4 ? 8 : 3; }

/// One launch, as the graph has it.
class recorded_launch {
public:
  /// Gives whether that changes it.
  bool assign(pi_queue_t& queue, pi_kernel_t& kernel, const pi_launch& launch,
              std::uint64_t number) {
    const std::string_view closure(static_cast<const char*>(launch.args[0].data),
                                   launch.args[0].size);
    if (closure == closure_ && !kernel.program->may_fail &&
        launch.local_memory_size == launch_.local_memory_size &&
        std::ranges::equal(launch.global_size, launch_.global_size) &&
        std::ranges::equal(launch.local_size, launch_.local_size))
      return false;
    plan_ = checked_plan(queue, kernel, launch);
    plan_.argument.number = number;
    launch_ = launch;
    closure_ = closure;
    return true;
  }

  bool fits_one_grid() const { return plan_.is_narrow; }

  driver::graph_node node(const pi_kernel_t& kernel) {
    const auto groups = [&](int axis) {
      return static_cast<std::uint32_t>(plan_.argument.group_count[axis]);
    };
    return {kernel.narrow,
            {groups(0), groups(1), groups(2)},
            plan_.block,
            launch_.local_memory_size,
            {closure_.data(), &plan_.argument},
            kernel.program->waits_itself};
  }

private:
  pi_launch launch_{};
  launch_plan plan_{};
  std::string closure_;
};

struct sequence {
  unsigned sightings = 0;
  std::uint64_t last_seen = 0;
  /// No other kernel can get the address of one, and the graph needs their code.
  std::vector<ref<pi_kernel_t>> kernels;
  std::vector<recorded_launch> launches;
  std::unique_ptr<driver::graph> graph;
};

} // namespace

/// The sequences that one queue has seen lately, by their kernels.
class replays {
public:
  explicit replays(pi_queue_t& queue) : queue_(queue) {}
  ~replays() {
    const auto current = queue_.device.make_current();
    known_.clear();
  }

  /// Gives false, and launches nothing, if there is no graph for them. Needs the device current.
  bool try_launch(std::span<const pi_kernel> kernels, const pi_launch* launches) {
    sequence& seen = find(kernels);
    if (++seen.sightings < sightings_for_graph(kernels.size())) return false;
    try {
      if (update(seen, launches)) {
        seen.graph->launch(queue_.stream);
        return true;
      }
    } catch (const error&) { // NOLINT(bugprone-empty-catch)
      // If the fault is a launch's own, that reports it.
    }
    seen.sightings = 0;
    seen.graph.reset();
    seen.launches.clear();
    return false;
  }

private:
  sequence& find(std::span<const pi_kernel> kernels) {
    const std::string_view key(reinterpret_cast<const char*>(kernels.data()), kernels.size_bytes());
    auto found = known_.find(key);
    if (found == known_.end()) {
      if (known_.size() == max_sequences)
        known_.erase(std::ranges::min_element(
            known_, {}, [](const auto& each) { return each.second.last_seen; }));
      found = known_.try_emplace(std::string(key)).first;
      for (const pi_kernel each : kernels) found->second.kernels.emplace_back(each);
    }
    found->second.last_seen = ++time_;
    return found->second;
  }

  /// Gives false if a launch does not fit a graph.
  bool update(sequence& seen, const pi_launch* launches) {
    const std::size_t count = seen.kernels.size();
    const std::uint64_t before = queue_.launch_count.fetch_add(count, std::memory_order_relaxed);
    seen.launches.resize(count);
    std::vector<driver::graph_node> nodes;
    for (std::size_t i = 0; i < count; ++i) {
      pi_kernel_t& kernel = *seen.kernels[i].get();
      if (kernel.program->prints || launches[i].num_args != 1) return false;
      recorded_launch& own = seen.launches[i];
      if (!own.assign(queue_, kernel, launches[i], before + i + 1) && seen.graph) continue;
      if (!own.fits_one_grid()) return false;
      if (seen.graph)
        seen.graph->update(i, own.node(kernel));
      else
        nodes.push_back(own.node(kernel));
    }
    if (!seen.graph) seen.graph = std::make_unique<driver::graph>(nodes);
    return true;
  }

  pi_queue_t& queue_;
  std::map<std::string, sequence, std::less<>> known_;
  std::uint64_t time_ = 0;
};

bool try_replay(pi_queue_t& queue, std::span<const pi_kernel> kernels, const pi_launch* launches) {
  if (!queue.may_replay) return false;
  const std::lock_guard lock(queue.replays_mutex);
  if (!queue.replays) queue.replays = std::make_shared<replays>(queue);
  return queue.replays->try_launch(kernels, launches);
}

} // namespace pi::gpu

void pi::entry::piextEnqueueKernelSequence(pi_queue queue, uint32_t count, const pi_kernel* kernels,
                                           const pi_launch* launches) {
  const auto current = queue->device.make_current();
  if (count > 1 && gpu::try_replay(*queue, {kernels, count}, launches)) return;
  std::exception_ptr refusal;
  for (uint32_t i = 0; i < count; ++i) {
    try {
      piEnqueueKernelLaunch(queue, kernels[i], &launches[i], 0, nullptr, nullptr);
    } catch (const error&) {
      if (!refusal) refusal = std::current_exception();
    }
  }
  if (refusal) std::rethrow_exception(refusal);
}
