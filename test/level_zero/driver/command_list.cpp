// Command lists, and the commands that order other ones.
#include "command_list.hpp"

namespace ze_test {

allocation* command_list::use(command& user, const void* pointer, size_t size) const {
  auto* memory = accessed(*home, *target, pointer, size);
  if (memory) user.uses.push_back(memory->shared_from_this());
  return memory;
}

std::shared_ptr<event> command_list::event_of(ze_event_handle_t event_handle) const {
  auto& found = get<event>(event_handle);
  require_same_context(*this, found);
  require(found.pool().devices.covers(*target), "the event's pool is not for the list's device");
  return share(found);
}

void command_list::append(command next, ze_event_handle_t signal, uint32_t wait_count,
                          const ze_event_handle_t* waits) {
  require(!closed, "the list is closed");
  if (wait_count != 0) require_pointer(waits);
  for (uint32_t i = 0; i < wait_count; ++i) {
    require(!signal || waits[i] != signal, "a command waits for the event that it signals");
    next.waits.push_back(event_of(waits[i]));
  }
  if (signal) next.signal = event_of(signal);
  auto shared = std::make_shared<const command>(std::move(next));
  if (immediate) return submit(*this, *immediate, {std::move(shared)}, {});
  if (shared->signal) ++shared->signal->recorded_signals;
  commands.push_back(std::move(shared));
}

void command_list::clear() {
  for (const auto& recorded : commands)
    if (recorded->signal && !submitted) --recorded->signal->recorded_signals;
  commands.clear();
  closed = submitted = false;
}

void command_list::note_submitted() {
  static int64_t &largest = counter("largest_list"), &most_work = counter("largest_list.work");
  int64_t work = 0;
  for (const auto& recorded : commands) {
    if (recorded->work) ++work;
    if (recorded->signal && !submitted) --recorded->signal->recorded_signals;
  }
  submitted = true;
  largest = std::max<int64_t>(largest, commands.size());
  most_work = std::max(most_work, work);
}

namespace {

void create(ze_context_handle_t handle, ze_device_handle_t target,
            const ze_command_list_desc_t* desc, ze_command_list_handle_t* out) {
  auto& home = get<context>(handle);
  require_at_most(typed(desc, ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC).flags, 7);
  const auto made = std::make_shared<command_list>();
  made->target = &home.member(target);
  made->group = &engine_group_at(desc->commandQueueGroupOrdinal);
  publish(out, made, &home);
}

void create_immediate(ze_context_handle_t handle, ze_device_handle_t target,
                      const ze_command_queue_desc_t* desc, ze_command_list_handle_t* out) {
  auto& home = get<context>(handle);
  const auto made = std::make_shared<command_list>();
  made->target = &home.member(target);
  made->group = made->immediate.emplace(desc).group;
  publish(out, made, &home);
}

void destroy_list(ze_command_list_handle_t handle) {
  const auto self = share(get<command_list>(handle));
  destroy(*self);
  self->clear();
}

void close(ze_command_list_handle_t handle) {
  auto& self = get<command_list>(handle);
  require_idle(self);
  self.closed = !self.immediate;
}

void reset(ze_command_list_handle_t handle) {
  auto& self = get<command_list>(handle);
  require_idle(self);
  self.clear();
}

void append_barrier(ze_command_list_handle_t handle, ze_event_handle_t signal, uint32_t count,
                    ze_event_handle_t* waits) {
  // With events, a barrier waits for those alone.
  get<command_list>(handle).append({.drains = count == 0}, signal, count, waits);
}

void append_wait(ze_command_list_handle_t handle, uint32_t count, ze_event_handle_t* waits) {
  require_pointer(waits);
  get<command_list>(handle).append({}, nullptr, count, waits);
}

void append_signal(ze_command_list_handle_t handle, ze_event_handle_t signal) {
  get<event>(signal);
  get<command_list>(handle).append({}, signal);
}

void append_reset(ze_command_list_handle_t handle, ze_event_handle_t event_handle) {
  auto& self = get<command_list>(handle);
  const auto target = self.event_of(event_handle);
  target->reset_by_device = true;
  self.append({.reset = target});
}

} // namespace

ZE_TABLE(ze, CommandList, ze_command_list_dditable_t) {
  ZE_SHARED(zeCommandList, Create, create);
  ZE_SHARED(zeCommandList, CreateImmediate, create_immediate);
  ZE_EXCLUSIVE(zeCommandList, Destroy, destroy_list);
  ZE_EXCLUSIVE(zeCommandList, Close, close);
  ZE_EXCLUSIVE(zeCommandList, Reset, reset);
  ZE_EXCLUSIVE(zeCommandList, AppendBarrier, append_barrier);
  ZE_EXCLUSIVE(zeCommandList, AppendWaitOnEvents, append_wait);
  ZE_EXCLUSIVE(zeCommandList, AppendSignalEvent, append_signal);
  ZE_EXCLUSIVE(zeCommandList, AppendEventReset, append_reset);
  add_transfers(table);
  add_launches(table);
}

} // namespace ze_test
