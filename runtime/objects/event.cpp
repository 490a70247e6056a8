#include "scheduler/lane_set.hpp"
#include "support/error.hpp"

#include <sycl/event.hpp>

namespace sycl {
namespace {

using detail::event_impl;

void check_not_recorded(const event& self, const char* use) {
  if (!impl_of(self) || !impl_of(self)->is_recorded()) return;
  detail::throw_error(errc::invalid, "the event of a graph's node cannot be ", use,
                      "; use the event of the graph's submission");
}

std::uint64_t profiled(const event& self, std::uint64_t event_impl::* own_time,
                       pi_profiling_info name) {
  check_not_recorded(self, "profiled");
  event_impl* impl = command_of(impl_of(self));
  if (impl == nullptr || !impl->lanes || !impl->lanes->is_profiling()) {
    detail::throw_error(errc::invalid, "the event has no times, since it is not from a queue with "
                                       "property::queue::enable_profiling");
  }
  if (impl->is_of_unprofiled_graph()) {
    detail::throw_error(errc::invalid, "the event has no times, since its graph was not finalized "
                                       "with property::graph::enable_profiling");
  }
  if (name != PI_PROFILING_SUBMIT) self.wait();
  if (name == PI_PROFILING_START) impl = &impl->first_of_submission();
  if (impl->*own_time != 0) return impl->*own_time;
  if (impl->current_stage() != event_impl::stage::enqueued)
    detail::throw_error(errc::profiling, "the event has no times, since its command failed");
  return impl->lanes->api().number(impl->native.load(), name);
}

} // namespace

event::event() : handle(new event_impl(nullptr)) { impl_->set_stage(event_impl::stage::done); }

backend event::get_backend() const noexcept {
  if (impl_ && impl_->lanes) return impl_->lanes->device().platform().get_backend();
  try {
    return device().get_backend();
  } catch (const exception&) {
    return backend::ext_oneapi_native_cpu; // There is no device at all.
  }
}

std::vector<event> event::get_wait_list() const {
  std::vector<event> events;
  if (!impl_) return events;
  for (auto& dependency : command_of(impl_)->wait_list())
    events.emplace_back(std::move(dependency));
  return events;
}

const void* event::original() const noexcept { return impl_ ? impl_->original : nullptr; }

bool event::is_same_command(const event& other) const noexcept {
  return impl_ && other.impl_ ? impl_->is_same_command(*other.impl_) : impl_ == other.impl_;
}

void event::wait() const {
  if (!impl_) return;
  check_not_recorded(*this, "waited for");
  impl_->wait();
  if (impl_->lanes) impl_->lanes->conclude_wait();
}

void event::wait_and_throw() const {
  wait();
  if (impl_ && impl_->lanes) impl_->lanes->deliver_with_upstream();
}

void event::wait(const std::vector<event>& events) {
  for (const event& each : events)
    if (each.impl_) each.impl_->wait();
  // Only now may one throw.
  for (const event& each : events) each.wait();
}

void event::wait_and_throw(const std::vector<event>& events) {
  wait(events);
  for (const event& each : events) each.wait_and_throw();
}

namespace info {

event_command_status event::command_execution_status::query(const sycl::event& self) {
  check_not_recorded(self, "asked for its status");
  event_impl* const impl = impl_of(self).get();
  if (impl == nullptr || impl->is_done()) return event_command_status::complete;
  bool is_running = impl->is_running;
  if (pi_event native = impl->native)
    is_running = impl->lanes->api().number(native, PI_EVENT_INFO_STATUS) != PI_EVENT_SUBMITTED;
  return is_running ? event_command_status::running : event_command_status::submitted;
}

std::uint64_t event_profiling::command_submit::query(const sycl::event& self) {
  return profiled(self, &event_impl::submit_time, PI_PROFILING_SUBMIT);
}
std::uint64_t event_profiling::command_start::query(const sycl::event& self) {
  return profiled(self, &event_impl::start_time, PI_PROFILING_START);
}
std::uint64_t event_profiling::command_end::query(const sycl::event& self) {
  return profiled(self, &event_impl::end_time, PI_PROFILING_END);
}

} // namespace info
} // namespace sycl
