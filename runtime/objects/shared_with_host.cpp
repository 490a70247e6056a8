#include "objects/shared_with_host.hpp"

#include "scheduler/host_pool.hpp"
#include "support/error.hpp"

#include <future>
#include <set>

namespace sycl::detail {

struct mutex_bracket::state {
  /// Has `hold` stand for an access to the whole of the buffers' host memory.
  void access(std::optional<host_hold>& hold, bool writes) {
    std::vector<buffer_requirement> requirements;
    for (const auto& buffer : buffers) {
      requirements.push_back({buffer.get(),
                              {.ordered = buffer->whole(),
                               .data = {0, buffer->size()},
                               .writes = writes,
                               .memory = buffer_storage::origin}});
    }
    const buffer_locks locks(requirements, *std::pmr::get_default_resource());
    node_list<tracked_event> dependencies;
    generate<buffer_storage>(requirements, dependencies, [&](const auto& all) {
      return tracked_event(hold.emplace(borrow(all), /*is_users=*/false).event());
    });
  }

  /// A mutex must be unlocked by the thread that locked it, so one job does both.
  void guard() {
    const host_pool::blocked_scope blocked;
    is_submitted.get_future().wait();
    opening->wait_for_dependencies();
    std::set<std::mutex*> mutexes;
    for (const auto& buffer : buffers) mutexes.insert(buffer->users_mutex);
    for (std::mutex* mutex : mutexes) mutex->lock();
    opening.reset();
    if (closing) closing->wait_for_dependencies();
    for (std::mutex* mutex : mutexes) mutex->unlock();
    closing.reset();
  }

  std::vector<ref<buffer_storage>> buffers;
  /// The first is a write, since the program may have changed the memory.
  std::optional<host_hold> opening, closing;
  std::promise<void> is_submitted;
};

mutex_bracket::mutex_bracket(std::span<const buffer_requirement> requirements,
                             std::vector<ref<event_impl>> after)
    : alone_(process_wide<std::mutex>()), state_(std::make_shared<state>()) {
  for (const auto& [buffer, use] : requirements) {
    if (buffer->users_mutex != nullptr) state_->buffers.emplace_back(buffer);
    const std::lock_guard lock(buffer->mutex);
    for (const tracked_event& event : buffer->tracker().outstanding())
      after.emplace_back(event.get());
  }
  state_->access(state_->opening, true);
  std::vector<event_impl*> dependencies(after.size());
  std::ranges::transform(after, dependencies.begin(), &ref<event_impl>::get);
  submit_host(nullptr, [shared = state_] { shared->guard(); }, dependencies);
}

mutex_bracket::~mutex_bracket() {
  try {
    state_->access(state_->closing, false);
  } catch (const std::exception& error) {
    warn(concat("a buffer with a mutex could not be copied to the host: ", error.what()));
  }
  state_->is_submitted.set_value();
}

} // namespace sycl::detail
