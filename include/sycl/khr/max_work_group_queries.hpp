#pragma once

#include <sycl/device.hpp>
#include <sycl/khr/split_headers/version.hpp>

namespace sycl::khr::info::device {

/// A launch has fewer than 2^63 work-items, and plugins cut it into what their device takes.
struct max_work_group_range_size {
  using return_type = std::size_t;
  static return_type query(const sycl::device& dev) {
    return __PTRDIFF_MAX__ / dev.get_info<sycl::info::device::max_work_group_size>();
  }
};

template <int Dimensions = 3>
struct max_work_group_range {
  using return_type = range<Dimensions>;
  static return_type query(const sycl::device& dev) {
    return return_type() + max_work_group_range_size::query(dev);
  }
};

} // namespace sycl::khr::info::device
