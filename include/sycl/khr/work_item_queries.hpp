#pragma once

#include <sycl/bit_cast.hpp>
#include <sycl/detail/item_state.hpp>
#include <sycl/khr/split_headers/version.hpp>
#include <sycl/nd_item.hpp>

namespace sycl::khr {

template <int Dimensions>
nd_item<Dimensions> this_nd_item() {
  struct bytes {
    std::size_t words[sizeof(nd_item<Dimensions>) / sizeof(std::size_t)];
  } found;
  __builtin_memcpy(&found, detail::this_item_state().nd_item, sizeof found);
  return sycl::bit_cast<nd_item<Dimensions>>(found);
}

template <int Dimensions>
group<Dimensions> this_group() {
  return this_nd_item<Dimensions>().get_group();
}

inline sycl::sub_group this_sub_group() {
  return detail::builder::make<sycl::sub_group>(__pisycl_sub_group_id());
}

} // namespace sycl::khr
