#pragma once

#include <sycl/accessor.hpp>
#include <sycl/backend_traits.hpp>

namespace sycl {
namespace detail {
class command_group;
class interop_state;
template <class DataT, int Dimensions, access_mode Mode, target Target, bool IsSampled>
class image_access;
} // namespace detail

/// What a host task may take as its argument. The members that name a backend throw
/// errc::backend_mismatch unless it is the queue's.
class PISYCL_EXPORT interop_handle {
public:
  interop_handle() = delete;
  backend get_backend() const noexcept { return backend_; }

  /// The start of the buffer on the device, whatever the accessor's offset. Throws errc::invalid
  /// unless the accessor is of the task's command group.
  template <
      backend Backend, class T, int Dimensions, access_mode Mode, target Target,
      access::placeholder IsPlaceholder,
      class Native = backend_return_t<Backend, buffer<T, detail::at_least_1(Dimensions), void>>>
  Native get_native_mem(const accessor<T, Dimensions, Mode, Target, IsPlaceholder>& acc) const {
    static_assert(Target == target::device || Target == target::constant_buffer,
                  "only an accessor for the device has native memory");
    return detail::from_handles<Native>({native_memory(Backend, slot_of(acc), false)});
  }
  /// Throws errc::feature_not_supported unless the image is in the device's texture units.
  template <backend Backend, class T, int Dimensions, access_mode Mode, bool IsSampled,
            class Native = backend_return_t<Backend, unsampled_image<Dimensions, void>>>
  Native get_native_mem(
      const detail::image_access<T, Dimensions, Mode, target::device, IsSampled>& acc) const {
    return detail::from_handles<Native>({native_memory(Backend, slot_of(acc), true)});
  }

  /// The task is complete only once the work that it puts in this queue is.
  template <backend Backend>
  backend_return_t<Backend, queue> get_native_queue() const {
    return detail::from_handle<backend_return_t<Backend, queue>>(native_queue(Backend));
  }
  template <backend Backend>
  backend_return_t<Backend, device> get_native_device() const {
    return detail::from_handle<backend_return_t<Backend, device>>(native_device(Backend));
  }
  template <backend Backend, class Native = backend_return_t<Backend, context>>
  Native get_native_context() const {
    return detail::from_handles<Native>(native_contexts(Backend, detail::is_one_handle<Native>));
  }

private:
  friend class detail::command_group;
  friend class detail::interop_state;
  /// `state` is null if the task takes no argument.
  interop_handle(backend of_queue, detail::interop_state* state)
      : backend_(of_queue), state_(state) {}

  detail::native_handle native_memory(backend of, const detail::buffer_slot& slot,
                                      bool is_image) const;
  detail::native_handle native_queue(backend of) const;
  detail::native_handle native_device(backend of) const;
  detail::native_handles native_contexts(backend of, bool wants_one) const;

  backend backend_;
  detail::interop_state* state_;
};

} // namespace sycl
