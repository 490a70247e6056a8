#include "graph/recording.hpp"
#include "objects/command_group.hpp"
#include "scheduler/reclaimer.hpp"
#include "support/error.hpp"

#include <algorithm>

namespace sycl {
namespace detail {
namespace {

std::atomic<std::uint64_t> queue_count = 0;

ref<lane_set> open_lanes(context_impl& context, device_impl& device, const async_handler& on_error,
                         const property_list& props) {
  const bool profiling = props.has_property<property::queue::enable_profiling>();
  if (profiling && !device.has(PI_FEATURE_PROFILING))
    throw_error(errc::feature_not_supported, device.label(), " cannot profile commands");
  return lane_set::open(context, device,
                        {props.has_property<property::queue::in_order>(), profiling, on_error});
}

} // namespace

queue_impl::queue_impl(context_impl& context, device_impl& device, const async_handler& on_error,
                       const property_list& props)
    : properties(props), kernels(context.kernels(device)),
      lanes(open_lanes(context, device, on_error, props)), serial(queue_count++) {}

queue_impl::~queue_impl() {
  if (is_recording()) recording::leave(*this);
  lanes->close();
}

} // namespace detail

queue::queue(props p) : queue(device(), p) {}
queue::queue(const async_handler& on_error, props p) : queue(device(), on_error, p) {}
queue::queue(const device& dev, props p) : queue(dev, async_handler(), p) {}
queue::queue(const device& dev, const async_handler& on_error, props p)
    : queue(impl_of(dev)->platform().default_context(), dev, on_error, p) {}
queue::queue(const context& ctx, const device& dev, props p)
    : queue(ctx, dev, async_handler(), p) {}
queue::queue(const context& ctx, const device& dev, const async_handler& on_error, props p)
    : handle(new detail::queue_impl(*impl_of(ctx), *impl_of(dev), on_error, p)) {}

backend queue::get_backend() const noexcept { return get_device().get_backend(); }
context queue::get_context() const { return context(detail::ref(&impl_->lanes->context())); }
device queue::get_device() const { return device(detail::ref(&impl_->lanes->device())); }
bool queue::is_in_order() const { return impl_->lanes->is_in_order(); }
const property_list& queue::properties() const noexcept { return impl_->properties; }

context info::queue::context::query(const sycl::queue& self) { return self.get_context(); }
device info::queue::device::query(const sycl::queue& self) { return self.get_device(); }

event queue::submit_group(detail::callback<void, handler&> function) {
  detail::command_group group(*impl_);
  group.record(function);
  const bool is_ordinary = !(int{group.involves_graph()} | int{impl_->is_recording()});
  event submitted(is_ordinary ? group.submit() : detail::recording::submit(*impl_, group));
  impl_->lanes->pace();
  return submitted;
}

void queue::wait() {
  if (impl_->is_recording())
    detail::throw_error(errc::invalid, "a queue cannot be waited for while it records to a graph");
  impl_->lanes->finish();
  detail::reclaimer::collect();
  impl_->lanes->conclude_wait();
}

void queue::wait_and_throw() {
  wait();
  throw_asynchronous();
}

void queue::throw_asynchronous() { impl_->lanes->errors().deliver(); }

void queue::khr_flush() const { impl_->lanes->flush(); }

bool queue::khr_empty() const {
  std::vector<detail::ref<detail::event_impl>> pending;
  impl_->lanes->add_pending(pending);
  return std::ranges::all_of(pending, [](const auto& each) { return each->is_done(); });
}

event queue::memcpy(void* destination, const void* source, std::size_t bytes, const event& after) {
  return submit_after(after, [&](handler& cgh) { cgh.memcpy(destination, source, bytes); });
}
event queue::memcpy(void* destination, const void* source, std::size_t bytes, events after) {
  return submit_after(after, [&](handler& cgh) { cgh.memcpy(destination, source, bytes); });
}
event queue::memset(void* destination, int value, std::size_t bytes, const event& after) {
  return submit_after(after, [&](handler& cgh) { cgh.memset(destination, value, bytes); });
}
event queue::memset(void* destination, int value, std::size_t bytes, events after) {
  return submit_after(after, [&](handler& cgh) { cgh.memset(destination, value, bytes); });
}
event queue::prefetch(const void* memory, std::size_t bytes, const event& after) {
  return submit_after(after, [&](handler& cgh) { cgh.prefetch(memory, bytes); });
}
event queue::prefetch(const void* memory, std::size_t bytes, events after) {
  return submit_after(after, [&](handler& cgh) { cgh.prefetch(memory, bytes); });
}
event queue::mem_advise(const void* memory, std::size_t bytes, int advice, const event& after) {
  return submit_after(after, [&](handler& cgh) { cgh.mem_advise(memory, bytes, advice); });
}
event queue::mem_advise(const void* memory, std::size_t bytes, int advice, events after) {
  return submit_after(after, [&](handler& cgh) { cgh.mem_advise(memory, bytes, advice); });
}

} // namespace sycl
