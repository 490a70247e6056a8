// interop_handle.
#include "interop/interop_state.hpp"
#include "interop/native_handles.hpp"
#include "support/error.hpp"

namespace sycl {

void detail::interop_state::run(host_callable& task) {
  std::exception_ptr thrown;
  try {
    task.run(interop_handle(lanes->device().platform().get_backend(), this));
  } catch (...) {
    thrown = std::current_exception();
  }
  if (lent_queue != nullptr) lanes->api().piQueueFinish(lent_queue);
  views.clear();
  if (thrown) std::rethrow_exception(thrown);
}

detail::native_handle interop_handle::native_memory(backend of, const detail::buffer_slot& slot,
                                                    bool is_image) const {
  detail::require_backend(of, backend_);
  for (const auto& [accessor, place] : state_->memories) {
    if (accessor.base() != slot.state) continue;
    if (is_image && !place.image)
      detail::throw_error(errc::feature_not_supported, state_->lanes->device().label(),
                          " keeps this image in plain memory, so it has no native image");
    return handle_of(place, accessor->use.ordered, state_->views.emplace_back());
  }
  detail::throw_error(errc::invalid, "the accessor is not of the host task's command group");
}

detail::native_handle interop_handle::native_queue(backend of) const {
  detail::require_backend(of, backend_);
  state_->lent_queue = state_->lanes->share_first_lane();
  return PISYCL_NATIVE(state_->lanes->api(), piextQueueGetNativeHandle, state_->lent_queue);
}

detail::native_handle interop_handle::native_device(backend of) const {
  detail::require_backend(of, backend_);
  return handle_of(state_->lanes->device());
}

detail::native_handles interop_handle::native_contexts(backend of, bool wants_one) const {
  detail::require_backend(of, backend_);
  const detail::lane_set& lanes = *state_->lanes;
  if (!wants_one) return handles_of(lanes.context());
  return {PISYCL_NATIVE(lanes.api(), piextContextGetNativeHandle, lanes.context().native(),
                        lanes.device().native())};
}

} // namespace sycl
