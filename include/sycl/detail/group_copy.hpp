// The asynchronous copies that group and nd_item both offer.
#pragma once

#include <sycl/detail/index_array.hpp>
#include <sycl/detail/work_group.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl {

/// Each work-item copies its share at once, so waiting is a barrier.
class device_event {
public:
  void wait() noexcept { __pisycl_work_group_barrier(); }

private:
  friend struct detail::builder;
  device_event() = default;
};

namespace detail {

class group_copy {
  template <class Dest, addrspace DestSpace, class Source, addrspace SourceSpace>
  using event_if_copies =
      std::enable_if_t<std::is_same_v<Dest, std::remove_const_t<Source>> &&
                           ((DestSpace == addrspace_local && SourceSpace == addrspace_global) ||
                            (DestSpace == addrspace_global && SourceSpace == addrspace_local)),
                       device_event>;

public:
  /// `stride` applies to the side that is in global memory.
  template <class Dest, addrspace DestSpace, access::decorated DestDecorated, class Source,
            addrspace SourceSpace, access::decorated SourceDecorated>
  event_if_copies<Dest, DestSpace, Source, SourceSpace>
  async_work_group_copy(multi_ptr<Dest, DestSpace, DestDecorated> dest,
                        multi_ptr<Source, SourceSpace, SourceDecorated> source, std::size_t count,
                        std::size_t stride = 1) const noexcept {
    const std::size_t dest_stride = DestSpace == addrspace_global ? stride : 1;
    const std::size_t source_stride = SourceSpace == addrspace_global ? stride : 1;
    share_positions(count, [&](std::size_t i) {
      dest.get()[i * dest_stride] = source.get()[i * source_stride];
    });
    return builder::make<device_event>();
  }

  template <class... Events>
  void wait_for(Events... /*events*/) const noexcept {
    static_assert((std::is_same_v<Events, device_event> && ...), "wait_for takes device events");
    __pisycl_work_group_barrier();
  }
};

} // namespace detail
} // namespace sycl
