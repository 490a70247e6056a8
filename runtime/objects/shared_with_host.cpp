#include "objects/shared_with_host.hpp"

#include "scheduler/host_pool.hpp"

#include <set>

namespace sycl::detail {

struct mutex_bracket::state {
  /// Has `hold` stand for an access to the whole of the buffers' host memory.
  void access(std::optional<host_hold>& hold, bool writes, node_list<tracked_event> dependencies) {
    std::vector<buffer_requirement> requirements;
    requirements.reserve(buffers.size());
    for (const auto& buffer : buffers) {
      const memory_id memory =
          buffer->has_writable_origin() ? buffer_storage::origin : buffer->host_memory();
      requirements.push_back({buffer.get(),
                              {.ordered = buffer->whole(),
                               .data = {0, buffer->size()},
                               .writes = writes,
                               .memory = memory}});
    }
    generate<buffer_storage>(requirements, dependencies, [&](const auto& all) {
      return tracked_event(hold.emplace(borrow(all), /*is_users=*/false).event());
    });
  }

  /// A mutex must be unlocked by the thread that locked it, so one job does both.
  void guard() {
    const host_pool::blocked_scope blocked;
    std::set<std::mutex*> mutexes;
    for (const auto& buffer : buffers) mutexes.insert(buffer->users_mutex);
    for (std::mutex* mutex : mutexes) mutex->lock();
    opening.reset();
    closing->wait_for_dependencies();
    for (std::mutex* mutex : mutexes) mutex->unlock();
    closing.reset();
  }

  std::vector<ref<buffer_storage>> buffers;
  /// The first is a write, since the program may have changed the memory.
  std::optional<host_hold> opening, closing;
};

mutex_bracket::mutex_bracket(std::span<const buffer_requirement> requirements)
    : state_(std::make_shared<state>()) {
  for (const auto& [buffer, use] : requirements)
    if (buffer->users_mutex != nullptr) state_->buffers.emplace_back(buffer);
  state_->access(state_->opening, true, {});
}

const ref<event_impl>& mutex_bracket::opening() const { return state_->opening->event(); }

void mutex_bracket::close(event_impl& command, event_impl& last) {
  state_->access(state_->closing, false, {tracked_event(&last)});
  // Of the command's dependencies, only the copies of these buffers follow the opening.
  std::vector<ref<event_impl>> others = command.wait_list();
  std::erase_if(others, [&](const ref<event_impl>& each) {
    return each == opening() || std::ranges::count(each->wait_list(), opening()) != 0;
  });
  std::ranges::copy(opening()->wait_list(), std::back_inserter(others));
  std::vector<event_impl*> dependencies(others.size());
  std::ranges::transform(others, dependencies.begin(), &ref<event_impl>::get);
  submit_host(nullptr, [shared = state_] { shared->guard(); }, dependencies);
}

} // namespace sycl::detail
