#include "level_zero/channel.hpp"

#include <cstdlib>
#include <utility>

namespace pi::ze {

ze_command_queue_desc_t channel::queue_desc() const {
  return {.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
          .ordinal = target.ordinal,
          .index = target.index,
          // Only with this flag may a queue name its engine.
          .flags = target.index != 0 ? ZE_COMMAND_QUEUE_FLAG_EXPLICIT_ONLY : 0U,
          .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS,
          .priority = ZE_COMMAND_QUEUE_PRIORITY_NORMAL};
}

ze_command_list_handle_t channel::immediate_list() {
  if (!immediate_) {
    const ze_command_queue_desc_t desc = queue_desc();
    immediate_ = create("create an immediate command list", api.zeCommandListDestroy,
                        api.zeCommandListCreateImmediate, context_, target.device->native, &desc);
    // The validation layer of loader 1.33 takes a new immediate list for closed until it is reset.
    if (std::getenv("ZE_ENABLE_HANDLE_LIFETIME"))
      check(api.zeCommandListReset(immediate_.get()), "reset a command list");
  }
  return immediate_.get();
}

batch& channel::open() {
  const auto spare = std::find_if(spare_.rbegin(), spare_.rend(),
                                  [](const batch* each) { return each->waiters == 0; });
  if (spare != spare_.rend()) {
    batch& used = **spare;
    check(api.zeFenceReset(used.fence.get()), "reset a fence");
    spare_.erase(std::next(spare).base());
    return used;
  }
  if (!queue_) {
    const ze_command_queue_desc_t desc = queue_desc();
    queue_ = create("create a command queue", api.zeCommandQueueDestroy, api.zeCommandQueueCreate,
                    context_, target.device->native, &desc);
  }
  const ze_command_list_desc_t list{ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC, nullptr, target.ordinal};
  const ze_fence_desc_t fence{ZE_STRUCTURE_TYPE_FENCE_DESC};
  return batches_.emplace_back(
      *this,
      create("create a command list", api.zeCommandListDestroy, api.zeCommandListCreate, context_,
             target.device->native, &list),
      create("create a fence", api.zeFenceDestroy, api.zeFenceCreate, queue_.get(), &fence));
}

void channel::submit(batch& full) {
  ze_command_list_handle_t list = full.list.get();
  check(api.zeCommandListClose(list), "close a command list");
  check(api.zeCommandQueueExecuteCommandLists(queue_.get(), 1, &list, full.fence.get()),
        "submit a command list");
  size.note_submission(std::exchange(full.command_count, 0));
}

void channel::recycle(batch& done) {
  // Now, since the list must not outlast the kernels, events and memory that it names.
  check(api.zeCommandListReset(done.list.get()), "reset a command list");
  spare_.push_back(&done);
}

} // namespace pi::ze
