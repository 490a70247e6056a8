// What both directions of interop share.
#pragma once

#include "objects/context_impl.hpp"
#include "scheduler/buffer_storage.hpp"

#include <sycl/interop.hpp>

namespace sycl::detail {

std::string name_of(backend which);
/// Throws errc::backend_mismatch unless they are equal.
void require_backend(backend wanted, backend actual);

/// Calls an entry such as piextQueueGetNativeHandle, once the driver has all launches.
#define PISYCL_NATIVE(api, entry, ...)                                                             \
  [&] {                                                                                            \
    ::sycl::detail::lane_set::flush_all();                                                         \
    ::sycl::detail::native_handle native = 0;                                                      \
    (api).entry(__VA_ARGS__, &native);                                                             \
    return native;                                                                                 \
  }()

native_handle handle_of(const device_impl& member);
/// The platform's own, or else those of its devices.
native_handles handles_of(const platform_impl& owner);
/// Each once.
native_handles handles_of(const context_impl& owner);
/// For `bytes` of a buffer in `place`. `view` keeps it valid, if it is no address.
native_handle handle_of(const buffer_storage::allocation& place, region bytes, mem_handle& view);

} // namespace sycl::detail
