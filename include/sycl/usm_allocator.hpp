#pragma once

#include <sycl/queue.hpp>
#include <sycl/usm.hpp>

namespace sycl {

template <class T, usm::alloc AllocKind, std::size_t Alignment = 0>
class usm_allocator {
  static_assert(AllocKind == usm::alloc::host || AllocKind == usm::alloc::shared,
                "an allocator's memory must be accessible on the host");

public:
  using value_type = T;
  using propagate_on_container_copy_assignment = std::true_type;
  using propagate_on_container_move_assignment = std::true_type;
  using propagate_on_container_swap = std::true_type;

  template <class U>
  struct rebind {
    using other = usm_allocator<U, AllocKind, Alignment>;
  };

  usm_allocator(const context& ctx, const device& dev, const property_list& /*props*/ = {})
      : context_(ctx), device_(dev) {
    detail::check_usm_support(dev, ctx, AllocKind);
  }
  usm_allocator(const queue& q, const property_list& props = {})
      : usm_allocator(q.get_context(), q.get_device(), props) {}
  // A move copies too, since a container goes on using the allocator that it moved from.
  usm_allocator(const usm_allocator&) noexcept = default;
  usm_allocator& operator=(const usm_allocator&) = default;
  template <class U>
  usm_allocator(const usm_allocator<U, AllocKind, Alignment>& other) noexcept
      : context_(other.context_), device_(other.device_) {}

  T* allocate(std::size_t count) {
    T* const memory = sycl::aligned_alloc<T>(Alignment, count, device_, context_, AllocKind);
    if (memory == nullptr && count != 0)
      detail::throw_error(errc::memory_allocation, "usm_allocator found too little memory");
    return memory;
  }
  void deallocate(T* memory, std::size_t /*count*/) { sycl::free(memory, context_); }

  template <class U, usm::alloc KindU, std::size_t AlignmentU>
  bool operator==(const usm_allocator<U, KindU, AlignmentU>& other) const {
    return AllocKind == KindU && Alignment == AlignmentU && context_ == other.context_ &&
           device_ == other.device_;
  }
  template <class U, usm::alloc KindU, std::size_t AlignmentU>
  bool operator!=(const usm_allocator<U, KindU, AlignmentU>& other) const {
    return !(*this == other);
  }

private:
  template <class, usm::alloc, std::size_t>
  friend class usm_allocator;

  context context_;
  device device_;
};

} // namespace sycl
