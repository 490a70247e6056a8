#include "objects/bundle_impl.hpp"
#include "objects/interop_state.hpp"
#include "objects/queue_impl.hpp"
#include "support/error.hpp"

#include <sycl/interop.hpp>

#include <algorithm>
#include <sstream>

namespace sycl {
namespace detail {
namespace {

std::string name_of(backend which) { return (std::ostringstream() << which).str(); }

void require_backend(backend wanted, backend actual) {
  if (wanted == actual) return;
  throw_error(errc::backend_mismatch, "the object is of the ", name_of(actual), " backend, not of ",
              name_of(wanted));
}

platform_impl& platform_of(backend which) {
  const auto found = std::ranges::find(all_platforms(), which, &platform::get_backend);
  if (found == all_platforms().end())
    throw_error(errc::backend_mismatch, "the ", name_of(which), " backend has no device");
  return *impl_of(*found);
}

device_impl& only_device(const std::vector<device>& devices, const char* what) {
  if (devices.size() == 1) return *impl_of(devices.front());
  throw_error(errc::invalid, "each of ", devices.size(), " devices has its own native ", what,
              "; make a context of one device");
}

const device& member_of(const context_impl& owner, pi_device native) {
  return *std::ranges::find(owner.devices, native,
                            [](const device& each) { return impl_of(each)->native(); });
}

native_handle handle_of(const device_impl& member) {
  native_handle handle = 0;
  member.api().piextDeviceGetNativeHandle(member.native(), &handle);
  return handle;
}

native_handle handle_of(const context_impl& owner, const device_impl& member) {
  native_handle handle = 0;
  owner.api().piextContextGetNativeHandle(owner.native(), member.native(), &handle);
  return handle;
}

native_handle handle_of(const plugin& api, pi_queue shared) {
  native_handle handle = 0;
  api.piextQueueGetNativeHandle(shared, &handle);
  return handle;
}

} // namespace

native_handle native_of(backend of, const device& object) {
  require_backend(of, object.get_backend());
  return handle_of(*impl_of(object));
}

native_handle native_of(backend of, const context& object) {
  require_backend(of, object.get_backend());
  return handle_of(*impl_of(object), only_device(object.get_devices(), "context"));
}

native_handle native_of(backend of, const queue& object) {
  require_backend(of, object.get_backend());
  lane_set& lanes = *impl_of(object)->lanes;
  return handle_of(lanes.api(), lanes.share_first_lane());
}

native_handle native_of(backend of, const event& object) {
  require_backend(of, object.get_backend());
  event_impl* const command = command_of(impl_of(object));
  if (command != nullptr && command->current_stage() == event_impl::stage::held) command->wait();
  if (command == nullptr || command->current_stage() != event_impl::stage::enqueued)
    throw_error(errc::invalid, "only a command that ran on the device has a native event");
  native_handle handle = 0;
  command->lanes->api().piextEventGetNativeHandle(command->lanes->share(*command), &handle);
  return handle;
}

native_handle native_of(backend of, const kernel& object) {
  require_backend(of, object.get_backend());
  const bundle_impl& bundle = *impl_of(bundle_of(object));
  const device_impl& member = only_device(bundle.devices, "kernel");
  native_handle handle = 0;
  member.api().piextKernelGetNativeHandle(bundle.built(*identity_of(object), member).handle,
                                          &handle);
  return handle;
}

device device_from(backend of, native_handle handle) {
  for (const device& each : platform_of(of).devices())
    if (handle_of(*impl_of(each)) == handle) return each;
  throw_error(errc::invalid, "no visible ", name_of(of), " device has the native handle ", handle);
}

context context_from(backend of, native_handle handle, const async_handler& on_error) {
  const platform_impl& owner = platform_of(of);
  pi_device found = nullptr;
  owner.api().piextNativeContextGetDevice(owner.native(), handle, &found);
  native_handle member = 0;
  owner.api().piextDeviceGetNativeHandle(found, &member);
  return context(device_from(of, member), on_error);
}

queue queue_from(backend of, native_handle handle, const context& target,
                 const async_handler& on_error) {
  require_backend(of, target.get_backend());
  const context_impl& owner = *impl_of(target);
  queue_handle adopted;
  pi_device found = nullptr;
  owner.api().piextQueueCreateWithNativeHandle(owner.native(), handle, &found,
                                               adopted.out(owner.api()));
  queue made(target, member_of(owner, found), on_error, property::queue::in_order());
  impl_of(made)->lanes->share_first_lane(std::move(adopted));
  return made;
}

event event_from(backend of, native_handle handle, const context& target) {
  require_backend(of, target.get_backend());
  queue waiter(target, target.get_devices().front(), property::queue::in_order());
  lane_set& lanes = *impl_of(waiter)->lanes;
  lanes.api().piextEnqueueNativeEventWait(lanes.share_first_lane(), handle);
  return waiter.submit([](handler&) {});
}

kernel kernel_from(backend of, native_handle handle, const context& target) {
  require_backend(of, target.get_backend());
  static const auto* const code =
      new kernel_code{.index = SIZE_MAX, .entry = "native", .description = "a native kernel"};
  const device_impl& member = only_device(target.get_devices(), "kernel");
  const ref<bundle_impl> bundle =
      new bundle_impl(impl_of(target), target.get_devices(), {code}, {});
  member.api().piextKernelCreateWithNativeHandle(impl_of(target)->native(), member.native(), handle,
                                                 bundle->native_kernel.out(member.api()));
  return {bundle_base(bundle), kernel_id(*code)};
}

std::pair<ref<buffer_impl>, std::size_t> buffer_from(backend of, native_handle handle,
                                                     const context& target, const event& available,
                                                     std::size_t element_size,
                                                     std::size_t alignment) {
  require_backend(of, target.get_backend());
  const context_impl& owner = *impl_of(target);
  pi_usm_allocation found{};
  owner.api().piextNativeMemGetAllocInfo(owner.native(), handle, &found);
  if (handle % alignment != 0)
    throw_error(errc::invalid, "the native memory is not aligned to ", alignment, " bytes");
  const std::size_t count = (to_handle(found.base) + found.size - handle) / element_size;
  const ref<buffer_storage> storage = new buffer_storage(count * element_size, alignment, {});
  const queue carrier(target, member_of(owner, found.device));
  storage->borrow_device_memory(from_handle<void*>(handle), *impl_of(carrier)->lanes,
                                impl_of(available).get());
  return {new buffer_impl(storage, {}), count};
}

void interop_state::run(host_callable& task) {
  std::exception_ptr thrown;
  try {
    task.run(interop_handle(lanes->device().platform().get_backend(), this));
  } catch (...) {
    thrown = std::current_exception();
  }
  if (lent_queue != nullptr) lanes->api().piQueueFinish(lent_queue);
  if (thrown) std::rethrow_exception(thrown);
}

} // namespace detail

detail::native_handle interop_handle::native_memory(backend of,
                                                    const detail::buffer_slot& slot) const {
  detail::require_backend(of, backend_);
  for (const auto& [accessor, buffer_start] : state_->memories)
    if (accessor.base() == slot.state) return detail::to_handle(buffer_start);
  detail::throw_error(errc::invalid, "the accessor is not of the host task's command group");
}

detail::native_handle interop_handle::native_queue(backend of) const {
  detail::require_backend(of, backend_);
  state_->lent_queue = state_->lanes->share_first_lane();
  return detail::handle_of(state_->lanes->api(), state_->lent_queue);
}

detail::native_handle interop_handle::native_device(backend of) const {
  detail::require_backend(of, backend_);
  return detail::handle_of(state_->lanes->device());
}

detail::native_handle interop_handle::native_context(backend of) const {
  detail::require_backend(of, backend_);
  return detail::handle_of(state_->lanes->context(), state_->lanes->device());
}

} // namespace sycl
