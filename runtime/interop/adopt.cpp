// Platforms, devices, contexts, queues and events from the driver's.
#include "interop/native_handles.hpp"
#include "objects/queue_impl.hpp"
#include "support/error.hpp"

#include <algorithm>

namespace sycl::detail {
namespace {

std::vector<platform> platforms_of(backend which) {
  std::vector<platform> found = all_platforms();
  std::erase_if(found, [&](const platform& each) { return each.get_backend() != which; });
  if (found.empty())
    throw_error(errc::backend_mismatch, "the ", name_of(which), " backend has no device");
  return found;
}

/// Looks among the sub-devices too.
device_impl* find_device(backend of, const std::function<bool(const device_impl&)>& is_wanted) {
  for (const platform& owner : platforms_of(of))
    for (const device& root : impl_of(owner)->devices())
      if (device_impl* const found = impl_of(root)->find_if(is_wanted)) return found;
  return nullptr;
}

device visible_device(backend of, pi_device native) {
  device_impl* const found =
      find_device(of, [&](const device_impl& each) { return each.native() == native; });
  if (found == nullptr)
    throw_error(errc::invalid, "the native object is on a device that the selector hides");
  return device(ref(found));
}

} // namespace

platform platform_from(backend of, const native_handles& handles) {
  for (const platform& each : platforms_of(of)) {
    const native_handles own = handles_of(*impl_of(each));
    const auto is_own = [&](native_handle handle) { return std::ranges::count(own, handle) != 0; };
    if (!handles.empty() && std::ranges::all_of(handles, is_own)) return each;
  }
  throw_error(errc::invalid, "no visible ", name_of(of), " platform has that native handle");
}

device device_from(backend of, native_handle handle) {
  if (device_impl* const found =
          find_device(of, [&](const device_impl& each) { return handle_of(each) == handle; }))
    return device(ref(found));
  throw_error(errc::invalid, "no visible ", name_of(of), " device has the native handle ", handle);
}

context context_from(backend of, native_handle handle, const async_handler& on_error) {
  const std::vector<platform> candidates = platforms_of(of);
  const plugin& api = impl_of(candidates.front())->api();
  context_handle adopted;
  pi_result result = PI_ERROR_INVALID_VALUE;
  for (auto next = candidates.begin(); next != candidates.end() && result == PI_ERROR_INVALID_VALUE;
       ++next)
    result = api.table().piextContextCreateWithNativeHandle(impl_of(*next)->native(), handle,
                                                            adopted.out(api));
  api.check(result, "piextContextCreateWithNativeHandle");
  std::vector<device> members;
  for (const pi_device each : api.devices(adopted.get()))
    members.push_back(visible_device(of, each));
  return context(ref(new context_impl(members, on_error, {}, std::move(adopted))));
}

queue queue_from(backend of, native_handle handle, const context& target,
                 const async_handler& on_error) {
  require_backend(of, target.get_backend());
  const context_impl& owner = *impl_of(target);
  queue_handle adopted;
  pi_device found = nullptr;
  owner.api().piextQueueCreateWithNativeHandle(owner.native(), handle, &found,
                                               adopted.out(owner.api()));
  queue made(target, visible_device(of, found), on_error, property::queue::in_order());
  impl_of(made)->lanes->share_first_lane(std::move(adopted));
  return made;
}

event event_from(backend of, const native_handles& handles, const context& target) {
  require_backend(of, target.get_backend());
  context_impl& owner = *impl_of(target);
  std::vector<event> parts;
  for (const native_handle each : handles) {
    event_handle adopted;
    owner.api().piextEventCreateWithNativeHandle(owner.native(), each, adopted.out(owner.api()));
    parts.emplace_back(lane_set::adopt(owner, std::move(adopted)));
  }
  if (parts.size() == 1) return parts.front();
  return queue(target, owner.devices.front()).submit([&](handler& cgh) { cgh.depends_on(parts); });
}

} // namespace sycl::detail
