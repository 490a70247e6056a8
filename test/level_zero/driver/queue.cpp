// Command queues and fences.
#include "command_list.hpp"

namespace ze_test {
namespace {

struct queue final : object {
  static constexpr const char* noun = "command queue";
  queue(device& on, const ze_command_queue_desc_t* desc) : target(on), commands(desc) {}

  device& target;
  stream commands;
};

void create(ze_context_handle_t handle, ze_device_handle_t target,
            const ze_command_queue_desc_t* desc, ze_command_queue_handle_t* out) {
  auto& home = get<context>(handle);
  publish(out, std::make_shared<queue>(home.member(target), desc), &home);
}

void check(const command_list& list, const queue& on) {
  require(!list.immediate, "the list is an immediate one");
  require(list.closed, "the list is open");
  require_same_context(list, on);
  require(list.target->covers(on.target), "the list is for another device than the queue");
  require(list.group == on.commands.group, "the list is for another queue group than the queue",
          ZE_RESULT_ERROR_INVALID_COMMAND_LIST_TYPE);
  require_idle(list);
}

void check(const fence& done, const queue& on) {
  constexpr auto invalid = ZE_RESULT_ERROR_INVALID_SYNCHRONIZATION_OBJECT;
  require(done.parent.get() == &on, "the fence belongs to another queue", invalid);
  require(!done.signalled, "the fence is already signalled", invalid);
  require_idle(done);
}

void execute(ze_command_queue_handle_t handle, uint32_t count, ze_command_list_handle_t* handles,
             ze_fence_handle_t fence_handle) {
  auto& self = get<queue>(handle);
  require_pointer(handles);
  require(count != 0, "there is no list", ZE_RESULT_ERROR_INVALID_SIZE);
  submission batch;
  command_sequence commands;
  std::vector<std::shared_ptr<command_list>> lists;
  for (uint32_t i = 0; i < count; ++i) {
    const auto list = share(get<command_list>(handles[i]));
    check(*list, self);
    require(std::ranges::count(lists, list) == 0, "one list is given twice");
    commands.insert(commands.end(), list->commands.begin(), list->commands.end());
    lists.push_back(list);
    batch.holds.push_back(list);
  }
  if (fence_handle) {
    batch.done = &get<fence>(fence_handle);
    check(*batch.done, self);
    batch.holds.push_back(batch.done->shared_from_this());
  }
  submit(self, self.commands, commands, std::move(batch));
  for (const auto& list : lists) list->note_submitted();
}

ze_result_t synchronize(ze_command_queue_handle_t handle, uint64_t timeout) {
  auto& self = get<queue>(handle);
  return wait_for(self, self.commands, timeout);
}

void create_fence(ze_command_queue_handle_t handle, const ze_fence_desc_t* desc,
                  ze_fence_handle_t* out) {
  require_at_most(typed(desc, ZE_STRUCTURE_TYPE_FENCE_DESC).flags, 1);
  const auto made = std::make_shared<fence>();
  made->signalled = desc->flags & ZE_FENCE_FLAG_SIGNALED;
  publish(out, made, &get<queue>(handle));
}

ze_result_t synchronize_fence(ze_fence_handle_t handle, uint64_t timeout) {
  return wait_for(get<fence>(handle), timeout);
}

ze_result_t query_fence(ze_fence_handle_t handle) { return synchronize_fence(handle, 0); }

void reset_fence(ze_fence_handle_t handle) { reset_from_host(get<fence>(handle)); }

} // namespace

ZE_TABLE(ze, CommandQueue, ze_command_queue_dditable_t) {
  ZE_SHARED(zeCommandQueue, Create, create);
  ZE_EXCLUSIVE(zeCommandQueue, Destroy, (destroy_handle<queue, ze_command_queue_handle_t>));
  ZE_SHARED(zeCommandQueue, ExecuteCommandLists, execute);
  ZE_SHARED(zeCommandQueue, Synchronize, synchronize);
}

ZE_TABLE(ze, Fence, ze_fence_dditable_t) {
  ZE_SHARED(zeFence, Create, create_fence);
  ZE_EXCLUSIVE(zeFence, Destroy, (destroy_handle<fence, ze_fence_handle_t>));
  ZE_SHARED(zeFence, HostSynchronize, synchronize_fence);
  ZE_SHARED(zeFence, QueryStatus, query_fence);
  ZE_SHARED(zeFence, Reset, reset_fence);
}

} // namespace ze_test
