#include "objects/queue_impl.hpp"
#include "scheduler/reclaimer.hpp"
#include "support/error.hpp"

#include <sycl/usm.hpp>

#include <algorithm>
#include <bit>

namespace sycl {
namespace detail {
namespace {

/// `dev` may be null for host memory.
void check_support(const context_impl& ctx, const device_impl* dev, usm::alloc kind) {
  if (kind == usm::alloc::host) {
    const auto has_host_usm = [](const device& each) {
      return each.has(aspect::usm_host_allocations);
    };
    if (std::ranges::none_of(ctx.devices, has_host_usm))
      throw_error(errc::feature_not_supported, "no device of the context has host USM");
    return;
  }
  ctx.index_of(*dev);
  if (kind == usm::alloc::shared && !dev->has(PI_FEATURE_USM_SHARED))
    throw_error(errc::feature_not_supported, dev->label(), " has no shared USM");
}

void* allocate(const usm_request& request, context_impl& ctx, const device_impl* dev,
               usm::alloc kind) {
  if (kind == usm::alloc::unknown) return nullptr;
  const bool is_read_only = kind == read_only_shared;
  if (is_read_only) kind = usm::alloc::shared;
  check_support(ctx, dev, kind);
  std::size_t size = 0;
  if (__builtin_mul_overflow(request.count, request.element_size, &size) || size == 0 ||
      (request.alignment != 0 && !std::has_single_bit(request.alignment)))
    return nullptr;
  constexpr pi_usm_kind kinds[] = {PI_USM_HOST, PI_USM_DEVICE, PI_USM_SHARED};
  constexpr std::size_t default_alignment = 64;
  const std::size_t alignment = std::max(request.alignment, request.element_alignment);
  reclaimer::collect();
  return ctx.allocate(kinds[static_cast<int>(kind)], dev, size,
                      alignment > default_alignment ? alignment : 0, is_read_only);
}

[[noreturn]] void throw_bad_free() {
  throw_error(errc::invalid, "sycl::free was given a pointer that is not the start of a live USM "
                             "allocation of this context");
}

} // namespace

void* context_impl::allocate(pi_usm_kind kind, const device_impl* owner, std::size_t size,
                             std::size_t alignment, bool is_read_only) {
  if (size > PTRDIFF_MAX) return nullptr;
  const pi_function_table& table = api().table();
  auto on_device = kind == PI_USM_SHARED ? table.piextUSMSharedAlloc : table.piextUSMDeviceAlloc;
  if (is_read_only && api().offers("piextUSMReadOnlySharedAlloc"))
    on_device = table.piextUSMReadOnlySharedAlloc;
  do {
    void* pointer = nullptr;
    const pi_result result = kind == PI_USM_HOST
                                 ? table.piextUSMHostAlloc(native(), size, alignment, &pointer)
                                 : on_device(native(), owner->native(), size, alignment, &pointer);
    if (result == PI_SUCCESS) return pointer;
    if (errc_of(result) != errc::memory_allocation) api().check(result, "a USM allocation");
  } while (reclaimer::collect_all());
  return nullptr;
}

void context_impl::free(void* pointer) {
  if (pointer == nullptr) return;
  std::vector<ref<event_impl>> pending;
  const std::uint64_t serial = lane_set::last_hold_serial();
  lane_set::pending_in(*this, serial, pending);
  if (pending.empty() && !has_deferred_) {
    const pi_result result = api().table().piextUSMFree(native(), pointer);
    if (result == PI_ERROR_INVALID_VALUE) throw_bad_free();
    return api().check(result, "piextUSMFree");
  }

  // Nothing tells which memory a pending kernel uses, so it waits for them all.
  const pi_usm_allocation allocation = find(pointer);
  if (allocation.kind == PI_USM_UNKNOWN || allocation.base != pointer) throw_bad_free();
  {
    const std::lock_guard lock(mutex_);
    deferred_.insert(pointer);
    has_deferred_ = true;
  }
  free_later(allocation, serial);
}

void context_impl::free_later(const pi_usm_allocation& allocation, std::uint64_t serial) {
  std::vector<ref<event_impl>> pending;
  const bool is_all = lane_set::pending_in(*this, serial, pending);
  const auto release = [self = ref(this), allocation, serial, is_all] {
    if (!is_all) return self->free_later(allocation, serial);
    void* const pointer = allocation.base;
    const std::lock_guard lock(self->mutex_);
    self->api().table().piextUSMFree(self->native(), pointer);
    self->deferred_.erase(pointer);
    self->has_deferred_ = !self->deferred_.empty();
  };
  reclaimer::run_after(std::move(pending), release, allocation.size);
}

pi_usm_allocation context_impl::find(const void* pointer) {
  pi_usm_allocation allocation{};
  const std::lock_guard lock(mutex_);
  api().piextUSMGetMemAllocInfo(native(), pointer, &allocation);
  return deferred_.contains(allocation.base) ? pi_usm_allocation{} : allocation;
}

void* usm_allocate(const usm_request& request, const queue& q, usm::alloc kind) {
  const lane_set& lanes = *impl_of(q)->lanes;
  return allocate(request, lanes.context(), &lanes.device(), kind);
}

void* usm_allocate(const usm_request& request, const device* dev, const context& ctx,
                   usm::alloc kind) {
  return allocate(request, *impl_of(ctx), dev != nullptr ? impl_of(*dev).get() : nullptr, kind);
}

void check_usm_support(const device& dev, const context& ctx, usm::alloc kind) {
  check_support(*impl_of(ctx), impl_of(dev).get(), kind);
}

} // namespace detail

void free(void* pointer, const context& ctx) { impl_of(ctx)->free(pointer); }
void free(void* pointer, const queue& q) { impl_of(q)->lanes->context().free(pointer); }

usm::alloc get_pointer_type(const void* pointer, const context& ctx) {
  constexpr usm::alloc kinds[] = {usm::alloc::unknown, usm::alloc::host, usm::alloc::device,
                                  usm::alloc::shared};
  return kinds[impl_of(ctx)->find(pointer).kind];
}

device get_pointer_device(const void* pointer, const context& ctx) {
  const pi_usm_allocation allocation = impl_of(ctx)->find(pointer);
  for (const device& dev : impl_of(ctx)->devices) {
    if (allocation.kind == PI_USM_HOST) return dev;
    if (auto* const owner = impl_of(dev)->find(allocation.device))
      return device(detail::ref(owner));
  }
  detail::throw_error(errc::invalid, "the pointer is not within a USM allocation of this context");
}

} // namespace sycl
