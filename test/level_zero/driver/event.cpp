// Event pools and events, as the host sees them.
#include "engine.hpp"

namespace ze_test {
namespace {

void create_pool(ze_context_handle_t handle, const ze_event_pool_desc_t* desc, uint32_t count,
                 ze_device_handle_t* devices, ze_event_pool_handle_t* out) {
  auto& home = get<context>(handle);
  require_at_most(typed(desc, ZE_STRUCTURE_TYPE_EVENT_POOL_DESC).flags, 7);
  require(desc->count != 0, "the pool has no events", ZE_RESULT_ERROR_INVALID_SIZE);
  const auto made = std::make_shared<event_pool>();
  made->flags = desc->flags;
  made->devices = {count, devices};
  for (uint32_t i = 0; i < count; ++i) home.member(devices[i]);
  made->taken.resize(desc->count);
  publish(out, made, &home);
}

void create(ze_event_pool_handle_t handle, const ze_event_desc_t* desc, ze_event_handle_t* out) {
  auto& pool = get<event_pool>(handle);
  require_at_most(typed(desc, ZE_STRUCTURE_TYPE_EVENT_DESC).signal, 7);
  require_at_most(desc->wait, 7);
  require(desc->index < pool.taken.size(), "the index is past the end of the pool");
  require(!pool.taken[desc->index], "another live event has that index in the pool");
  const auto made = std::make_shared<event>();
  made->index = desc->index;
  publish(out, made, &pool);
  pool.taken[desc->index] = true;
}

void destroy_event(ze_event_handle_t handle) {
  const auto self = share(get<event>(handle));
  destroy(*self);
  self->pool().taken[self->index] = false;
}

event& host_visible(ze_event_handle_t handle) {
  auto& self = get<event>(handle);
  require(self.pool().flags & ZE_EVENT_POOL_FLAG_HOST_VISIBLE, "the event is not host-visible",
          ZE_RESULT_ERROR_INVALID_SYNCHRONIZATION_OBJECT);
  return self;
}

void signal(ze_event_handle_t handle) { signal_from_host(host_visible(handle)); }

ze_result_t synchronize(ze_event_handle_t handle, uint64_t timeout) {
  return wait_for(host_visible(handle), timeout);
}

ze_result_t query(ze_event_handle_t handle) { return synchronize(handle, 0); }

void reset(ze_event_handle_t handle) { reset_from_host(get<event>(handle)); }

ze_result_t query_timestamp(ze_event_handle_t handle, ze_kernel_timestamp_result_t* out) {
  const auto& self = get<event>(handle);
  require_pointer(out);
  require(self.pool().flags & ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP,
          "the pool lacks ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP",
          ZE_RESULT_ERROR_INVALID_SYNCHRONIZATION_OBJECT);
  if (!self.signalled) return ZE_RESULT_NOT_READY;
  *out = {self.times, self.times};
  return ZE_RESULT_SUCCESS;
}

} // namespace

ZE_TABLE(ze, EventPool, ze_event_pool_dditable_t) {
  ZE_SHARED(zeEventPool, Create, create_pool);
  ZE_EXCLUSIVE(zeEventPool, Destroy, (destroy_handle<event_pool, ze_event_pool_handle_t>));
}

ZE_TABLE(ze, Event, ze_event_dditable_t) {
  ZE_EXCLUSIVE(zeEvent, Create, create);
  ZE_EXCLUSIVE(zeEvent, Destroy, destroy_event);
  ZE_SHARED(zeEvent, HostSignal, signal);
  ZE_SHARED(zeEvent, HostSynchronize, synchronize);
  ZE_SHARED(zeEvent, QueryStatus, query);
  ZE_SHARED(zeEvent, HostReset, reset);
  ZE_SHARED(zeEvent, QueryKernelTimestamp, query_timestamp);
}

} // namespace ze_test
