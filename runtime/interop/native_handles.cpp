// get_native.
#include "interop/native_handles.hpp"

#include "objects/buffer_impl.hpp"
#include "objects/bundle_impl.hpp"
#include "objects/queue_impl.hpp"
#include "support/error.hpp"

#include <algorithm>
#include <sstream>

namespace sycl::detail {
namespace {

void add_once(native_handles& handles, native_handle handle) {
  if (std::ranges::count(handles, handle) == 0) handles.push_back(handle);
}

native_handles retained(const plugin& api, pi_native_kind kind, native_handles handles) {
  for (const native_handle each : handles)
    api.check_optional(api.table().piextNativeHandleRetain(kind, each), "piextNativeHandleRetain");
  return handles;
}

void require_one(const native_handles& handles, bool wants_one, const char* if_none,
                 const char* what) {
  if (!wants_one || handles.size() == 1) return;
  if (handles.empty()) throw_error(errc::invalid, if_none);
  throw_error(errc::invalid, "each of ", handles.size(), " devices has its own native ", what,
              "; make a context of one device");
}

} // namespace

std::string name_of(backend which) { return (std::ostringstream() << which).str(); }

void require_backend(backend wanted, backend actual) {
  if (wanted == actual) return;
  throw_error(errc::backend_mismatch, "the object is of the ", name_of(actual), " backend, not of ",
              name_of(wanted));
}

native_handle handle_of(const device_impl& member) {
  return PISYCL_NATIVE(member.api(), piextDeviceGetNativeHandle, member.native());
}

native_handles handles_of(const platform_impl& owner) {
  if (owner.api().offers("piextPlatformGetNativeHandle"))
    return {PISYCL_NATIVE(owner.api(), piextPlatformGetNativeHandle, owner.native())};
  native_handles handles;
  for (const device& each : owner.devices()) handles.push_back(handle_of(*impl_of(each)));
  return handles;
}

native_handles handles_of(const context_impl& owner) {
  native_handles handles;
  for (const device& each : owner.devices)
    add_once(handles, PISYCL_NATIVE(owner.api(), piextContextGetNativeHandle, owner.native(),
                                    impl_of(each)->native()));
  return handles;
}

native_handle handle_of(const buffer_storage::allocation& place, region bytes, mem_handle& view) {
  std::byte* const start = place.address + bytes.begin;
  if (!place.lanes) return to_handle(start);
  const plugin& api = place.lanes->api();
  view = place.image;
  if (!view && api.offers("piextMemCreateWithUSM"))
    api.piextMemCreateWithUSM(place.lanes->context().native(), start, bytes.size(), view.out(api));
  return view ? PISYCL_NATIVE(api, piextMemGetNativeHandle, view.get()) : to_handle(start);
}

native_handles native_of(backend of, const platform& object, bool /*wants_one*/) {
  require_backend(of, object.get_backend());
  return handles_of(*impl_of(object));
}

native_handles native_of(backend of, const device& object, bool /*wants_one*/) {
  require_backend(of, object.get_backend());
  return retained(impl_of(object)->api(), PI_NATIVE_DEVICE, {handle_of(*impl_of(object))});
}

native_handles native_of(backend of, const context& object, bool wants_one) {
  require_backend(of, object.get_backend());
  native_handles handles = handles_of(*impl_of(object));
  require_one(handles, wants_one, "", "context");
  return retained(impl_of(object)->api(), PI_NATIVE_CONTEXT, std::move(handles));
}

native_handles native_of(backend of, const queue& object, bool /*wants_one*/) {
  require_backend(of, object.get_backend());
  lane_set& lanes = *impl_of(object)->lanes;
  return retained(
      lanes.api(), PI_NATIVE_QUEUE,
      {PISYCL_NATIVE(lanes.api(), piextQueueGetNativeHandle, lanes.share_first_lane())});
}

native_handles native_of(backend of, const event& object, bool wants_one) {
  require_backend(of, object.get_backend());
  event_impl* const command = command_of(impl_of(object));
  if (command != nullptr && command->current_stage() == event_impl::stage::held) command->wait();
  if (command == nullptr || command->current_stage() != event_impl::stage::enqueued) {
    require_one({}, wants_one, "only a command that ran on the device has a native event", "");
    return {};
  }
  lane_set& lanes = *command->lanes;
  return retained(lanes.api(), PI_NATIVE_EVENT,
                  {PISYCL_NATIVE(lanes.api(), piextEventGetNativeHandle, lanes.share(*command))});
}

native_handles native_of(backend of, const kernel& object, bool /*wants_one*/) {
  require_backend(of, object.get_backend());
  const bundle_impl& bundle = *impl_of(bundle_of(object));
  const plugin& api = bundle.context->api();
  native_handles handles;
  for (const device& each : bundle.devices)
    add_once(handles, PISYCL_NATIVE(api, piextKernelGetNativeHandle,
                                    bundle.built(*identity_of(object), *impl_of(each)).handle));
  require_one(handles, true, "", "kernel");
  return retained(api, PI_NATIVE_KERNEL, std::move(handles));
}

native_handles native_of(backend of, const bundle_base& object, bundle_state state) {
  require_backend(of, object.get_backend());
  const bundle_impl& bundle = *impl_of(object);
  const plugin& api = bundle.context->api();
  native_handles handles;
  for (const program_handle& each : bundle.native.programs)
    add_once(handles, PISYCL_NATIVE(api, piextProgramGetNativeHandle, each.get()));
  // SYCL's own kernels reach the driver only as executables.
  if (state == bundle_state::executable)
    for (const kernel_code* code : bundle.kernels)
      for (const device& each : bundle.devices)
        if (is_compatible(*code, *impl_of(each)))
          add_once(handles, PISYCL_NATIVE(api, piextKernelGetNativeProgram,
                                          bundle.built(*code, *impl_of(each)).handle));
  return retained(api, PI_NATIVE_PROGRAM, std::move(handles));
}

native_handles native_of(backend of, const ref<buffer_impl>& object, bool is_image,
                         bool wants_one) {
  buffer_storage& storage = *object->storage;
  if (const mem_handle& given = storage.adopted;
      given && !object->parent && given.owner().backend() == name_of(of))
    return retained(given.owner(), PI_NATIVE_MEM,
                    {PISYCL_NATIVE(given.owner(), piextMemGetNativeHandle, given.get())});
  native_handles handles;
  const std::lock_guard lock(storage.mutex);
  for (const auto& place : storage.allocations()) {
    if (place.address == nullptr || !place.lanes || is_image != static_cast<bool>(place.image) ||
        place.lanes->device().platform().get_backend() != of)
      continue;
    mem_handle view;
    const native_handle handle = handle_of(place, object->bytes, view);
    handles.push_back(retained(place.lanes->api(), PI_NATIVE_MEM, {handle}).front());
  }
  require_one(handles, wants_one,
              is_image ? "no device of the backend has the image in its texture units"
                       : "no device of the backend has memory for the buffer yet",
              "memory");
  return handles;
}

std::int32_t opencl_error_of(const exception& error) noexcept {
  const auto* const failure = dynamic_cast<const plugin_failure*>(&error);
  return failure != nullptr ? failure->opencl_code : 0;
}

} // namespace sycl::detail
