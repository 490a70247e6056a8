// What the library keeps for each work-item. The JIT drops the parts that a kernel never reads.
#pragma once

#include <sycl/detail/target.hpp>

namespace sycl::detail {

struct stream_state {
  /// Of the statement under way.
  std::uint32_t format;
  // A bit for each stream.
  std::uint32_t shows_base, shows_sign, is_unflushed;
  /// 1 in the group's scope of a hierarchical kernel, which is apart from its first work-item.
  std::uint32_t is_group;
};

struct item_state {
  /// The bytes of its `nd_item`. The primitives would not do: a reduction is launched in another
  /// shape than the user's, and they know no offset.
  std::size_t nd_item[22];

  stream_state streams;
};

inline item_state& this_item_state() noexcept {
#ifdef __SYCL_DEVICE_ONLY__
  return *static_cast<item_state*>(__pisycl_item_state(sizeof(item_state)));
#else
  static thread_local item_state state;
  return state;
#endif
}

} // namespace sycl::detail
