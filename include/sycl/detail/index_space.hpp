// Translates between SYCL's dimensions and the axes of a launch, which run the other way.
#pragma once

#include <sycl/detail/item_state.hpp>
#include <sycl/detail/launch_shape.hpp>
#include <sycl/item.hpp>
#include <sycl/kernel_handler.hpp>
#include <sycl/nd_item.hpp>

namespace sycl::detail {

template <int Dimensions>
launch_shape shape_of(const range<Dimensions>& extent) noexcept {
  launch_shape shape;
  shape.dimensions = Dimensions;
  for (int d = 0; d < Dimensions; ++d) shape.global_size[Dimensions - 1 - d] = extent[d];
  return shape;
}

template <int Dimensions>
launch_shape shape_of(const nd_range<Dimensions>& space) noexcept {
  launch_shape shape = shape_of(space.get_global_range());
  shape.has_groups = true;
  for (int d = 0; d < Dimensions; ++d) {
    shape.local_size[Dimensions - 1 - d] = space.get_local_range()[d];
  }
  return shape;
}

/// Reads a primitive on each axis.
template <class Index, std::size_t (&Primitive)(int) noexcept>
Index query() noexcept {
  if constexpr (Index::dimensions == 1) {
    return Index(Primitive(0));
  } else if constexpr (Index::dimensions == 2) {
    return Index(Primitive(1), Primitive(0));
  } else {
    return Index(Primitive(2), Primitive(1), Primitive(0));
  }
}

/// The calling work-item, as one of the work-group `group_id`. It is also left in the item's state.
template <int Dimensions>
nd_item<Dimensions>
enter_nd_item(const id<Dimensions>& group_id, const range<Dimensions>& group_range,
              const id<Dimensions>& position, const range<Dimensions>& global_range,
              const id<Dimensions>& offset) noexcept {
  const auto made = builder::make<nd_item<Dimensions>>(
      builder::make<group<Dimensions>>(group_id, group_range,
                                       query<id<Dimensions>, __pisycl_local_id>(),
                                       query<range<Dimensions>, __pisycl_local_size>()),
      position, global_range, offset);
  static_assert(sizeof made <= sizeof item_state::nd_item);
  __builtin_memcpy(this_item_state().nd_item, &made, sizeof made);
  return made;
}

template <class Kernel, class... Arguments>
using accepts = std::disjunction<std::is_invocable<const Kernel&, Arguments...>,
                                 std::is_invocable<const Kernel&, Arguments..., kernel_handler>>;

/// The item that `Kernel` takes: the one with an offset, unless it insists on the other.
template <class Kernel, int Dimensions, class... Reducers>
using item_for =
    item<Dimensions,
         std::disjunction_v<accepts<Kernel, item<Dimensions, true>, Reducers&...>,
                            std::negation<accepts<Kernel, item<Dimensions, false>, Reducers&...>>>>;

} // namespace sycl::detail
